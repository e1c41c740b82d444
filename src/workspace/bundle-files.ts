import { readFileSync, realpathSync, type Stats, statSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../core/errors.js";
import { formatBytes, formatCount } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import { decodeText, unreadable } from "../core/text-file.js";
import { requireFolder } from "./folder.js";
import type { BundleFile } from "./types.js";

/** No part of what ships, or written by running it. */
const NEVER_SHIPPED = new Set([".git", "node_modules", ".promptstat", ".DS_Store", "__pycache__", ".venv"]);

/** Collects files under a root byte for byte, with links followed, as installing a plugin does. */
export class BundleFiles {
  readonly files = new Map<string, BundleFile>();
  private readonly root: string;
  private readonly isLeftOut: (path: string) => boolean;
  private bytes = 0;

  constructor(root: string, isLeftOut: (path: string) => boolean) {
    this.root = root;
    this.isLeftOut = isLeftOut;
  }

  /** A file, or all of a folder. A path that names nothing adds nothing. */
  add(path: string, parents: readonly string[] = []): void {
    const full = join(this.root, path);
    const stats = this.files.has(path) || this.isLeftOut(path) ? undefined : statsOf(full);
    if (stats?.isFile()) this.addFile(path, stats);
    if (!stats?.isDirectory()) return;
    const { realPath, names } = requireFolder(full);
    if (parents.includes(realPath) || (path !== "" && holdsResults(names))) return;
    for (const name of names)
      if (!NEVER_SHIPPED.has(name)) this.add(path ? `${path}/${name}` : name, [...parents, realPath]);
  }

  text(path: string): string | undefined {
    const file = this.files.get(path);
    return file && textOf(file);
  }

  private addFile(path: string, { size, mode }: Stats): void {
    this.bytes += size;
    if (this.bytes > LIMITS.workspaceBytes || this.files.size >= LIMITS.workspaceFiles) {
      const limit = `${formatBytes(LIMITS.workspaceBytes)} or ${formatCount(LIMITS.workspaceFiles)} files`;
      throw new InputError(`is over the limit of ${limit}. Name a folder that holds only what ships.`, {
        file: this.root,
      });
    }
    try {
      this.files.set(path, { data: readFileSync(join(this.root, path)), isExecutable: (mode & 0o100) !== 0 });
    } catch (error) {
      throw unreadable(join(this.root, path), error);
    }
  }
}

export function textOf({ data }: BundleFile): string {
  return decodeText(data).replaceAll("\r\n", "\n");
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(realpathSync.native(path));
  } catch {
    // Nothing there, or a link to nothing.
    return undefined;
  }
}

/** A report or a reply cache. Counting these would make each run miss the cache of the one before. */
function holdsResults(names: readonly string[]): boolean {
  const isReport = names.includes("report.json") && names.includes("report.html");
  const isCache = names.includes("replies") && names.includes(".gitignore");
  return isReport || isCache || names.some((name) => /^\.draft-\d+-/.test(name));
}
