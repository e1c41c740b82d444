import { readdirSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { InputError } from "../core/errors.js";
import { unreadable } from "../core/text-file.js";

/** A folder's path with links resolved, and the names in it, sorted. */
export function requireFolder(dir: string): { realPath: string; names: string[] } {
  try {
    if (statSync(dir).isDirectory()) return { realPath: realpathSync.native(dir), names: readdirSync(dir).sort() };
  } catch (error) {
    throw unreadable(dir, error);
  }
  throw new InputError("is not a folder. Name the folder that holds it.", { file: dir });
}

/** By the paths alone: resolve any links first. A folder is inside itself. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** With forward slashes on any system, as git and a suite write it. */
export function relativePath(folder: string, path: string): string {
  return relative(folder, path).split(sep).join("/");
}
