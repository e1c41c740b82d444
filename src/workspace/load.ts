import { readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { InputError } from "../core/errors.js";
import { compareText, formatBytes, formatCount } from "../core/format.js";
import { digest } from "../core/hash.js";
import { LIMITS } from "../core/limits.js";
import { decodeText, unreadable } from "../core/text-file.js";
import { findMarkers } from "./detect.js";
import { isInside, requireFolder } from "./folder.js";
import type { Workspace } from "./types.js";

/** Listed, but never opened. */
const CLOSED = new Set([".git", "node_modules"]);
/** Not even listed: they come and go, and would change what is sent. */
const UNLISTED = new Set([".promptstat", ".DS_Store"]);

interface Snapshot {
  dir: string;
  root: string;
  files: Map<string, string | null>;
  folders: string[];
  bytes: number;
}

/** Copies a folder into memory. A link is followed only if it stays inside; any other is left out. */
export function loadWorkspace(dir: string): Workspace {
  const root = requireFolder(dir).realPath;
  const snapshot: Snapshot = { dir, root, files: new Map(), folders: [], bytes: 0 };
  copyFolder(snapshot, root, "", []);
  const files = new Map([...snapshot.files].sort(([a], [b]) => compareText(a, b)));
  const folders = snapshot.folders.sort();
  return {
    files,
    folders,
    markers: findMarkers({ hasFile: (name) => files.has(name), hasFolder: (name) => folders.includes(name) }),
    digest: digest(JSON.stringify([[...files], folders])),
  };
}

function copyFolder(snapshot: Snapshot, folder: string, prefix: string, parents: readonly string[]): void {
  if (parents.length > LIMITS.nesting) throw tooLarge(snapshot, `${LIMITS.nesting} levels of folders`);
  const lineage = [...parents, folder];
  for (const name of requireFolder(folder).names) {
    const entry = UNLISTED.has(name) ? undefined : resolveInside(snapshot.root, join(folder, name));
    if (!entry || lineage.includes(entry.path)) continue;
    const closed = relative(snapshot.root, entry.path)
      .split(sep)
      .some((part) => CLOSED.has(part));
    if (entry.stats.isFile()) {
      snapshot.files.set(prefix + name, closed ? null : readText(snapshot, entry.path, entry.stats.size));
    } else if (entry.stats.isDirectory()) {
      snapshot.folders.push(prefix + name);
      if (!closed) copyFolder(snapshot, entry.path, `${prefix}${name}/`, lineage);
    }
    if (snapshot.files.size + snapshot.folders.length > LIMITS.workspaceFiles)
      throw tooLarge(snapshot, `${formatCount(LIMITS.workspaceFiles)} files and folders`);
  }
}

function resolveInside(root: string, entry: string): { path: string; stats: Stats } | undefined {
  try {
    const path = realpathSync.native(entry);
    return isInside(root, path) ? { path, stats: statSync(path) } : undefined;
  } catch {
    // A link to nothing, or to itself.
    return undefined;
  }
}

function readText(snapshot: Snapshot, file: string, size: number): string | null {
  if (size > LIMITS.workspaceFileBytes) return null;
  let text: string;
  try {
    text = decodeText(readFileSync(file));
  } catch (error) {
    throw unreadable(file, error);
  }
  if (text.includes("\0")) return null;
  snapshot.bytes += size;
  if (snapshot.bytes > LIMITS.workspaceBytes) throw tooLarge(snapshot, `${formatBytes(LIMITS.workspaceBytes)} of text`);
  return text.replaceAll("\r\n", "\n");
}

function tooLarge({ dir }: Snapshot, limit: string): InputError {
  return new InputError(`is over a workspace's limit of ${limit}. Name a smaller folder.`, { file: dir });
}
