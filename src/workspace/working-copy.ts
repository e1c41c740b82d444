import { posix } from "node:path";
import { formatBytes } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import type { Workspace } from "./types.js";

/** A call that can't be carried out. The model is told why, and may try again. */
export class ToolRefusal extends Error {}

const LONGEST_PATH = 1024;

/** A workspace under one trial's own changes. It holds no path to the disk. */
export class WorkingCopy {
  readonly #workspace: Workspace;
  readonly #changes: Map<string, string>;

  constructor(workspace: Workspace, changes: ReadonlyMap<string, string> = new Map()) {
    this.#workspace = workspace;
    this.#changes = new Map(changes);
  }

  fork(): WorkingCopy {
    return new WorkingCopy(this.#workspace, this.#changes);
  }

  /** Every path in order, folders with a final `/`. */
  entries(): string[] {
    const { files, folders } = this.#workspace;
    const changed = [...this.#changes.keys()];
    const allFolders = [...folders, ...changed.flatMap(parentsOf)].map((folder) => `${folder}/`);
    return [...new Set([...files.keys(), ...changed, ...allFolders])].sort();
  }

  /** Null for a file that is not readable text; undefined where there is no file. */
  text(path: string): string | null | undefined {
    return this.#changes.get(path) ?? this.#workspace.files.get(path);
  }

  isFolder(path: string): boolean {
    return path === "" || this.entries().includes(`${path}/`);
  }

  write(path: string, text: string): void {
    if (this.isFolder(path)) throw new ToolRefusal(`"${path || "."}" is a folder. Name a file.`);
    const inTheWay = parentsOf(path).find((parent) => this.text(parent) !== undefined);
    if (inTheWay) throw new ToolRefusal(`"${inTheWay}" is a file, so nothing can be put inside it.`);
    if (Buffer.byteLength(text) > LIMITS.workspaceFileBytes)
      throw new ToolRefusal(`A file may hold ${formatBytes(LIMITS.workspaceFileBytes)} at most.`);
    this.#changes.set(path, text);
  }
}

/** A path as the workspace keys it; the root is the empty string. */
export function workspacePath(given: string): string {
  if (given.length > LONGEST_PATH) throw new ToolRefusal("That path is too long.");
  const path = posix.normalize(given.replaceAll("\\", "/"));
  if (/^(?:\/|~\/|[a-z]:\/|\.\.(?:\/|$))/i.test(path))
    throw new ToolRefusal(`"${given}" is outside the workspace. Give a path relative to its root, which is ".".`);
  return path.replace(/^\.(?:\/|$)|\/$/, "");
}

function parentsOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}
