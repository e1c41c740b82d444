import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { requireFolder } from "./folder.js";
import { readTodos } from "./todos.js";
import type { Todo } from "./types.js";

/** What only the host knows. Times are milliseconds since 1970, and paths are relative to the directory. */
export interface HostFacts {
  /** By default, the clock's. */
  now?: number;
  mode?: string;
  /** A list, or the path of a file that holds one once there are any. */
  todos?: readonly Todo[] | string;
  /** The files that the model has read, each with its mtime then. */
  files?: readonly { path: string; readMtime: number }[];
  edits?: number;
  lastTest?: number;
}

interface Observation extends Pick<HostFacts, "mode" | "edits" | "lastTest"> {
  date: string;
  cwd: string;
  rootFiles: string[];
  todos: readonly Todo[] | { unreadable: string };
  files: { path: string; readMtime: number; mtime: number | null }[];
}

/** The state for a context reminder, from a real directory and clock. */
export function observeContext(dir: string, facts: HostFacts = {}): Observation {
  const { now = Date.now(), todos = [], files = [], ...rest } = facts;
  return {
    ...rest,
    date: new Date(now).toISOString(),
    cwd: resolve(dir),
    rootFiles: requireFolder(dir).names,
    todos: typeof todos === "string" ? todosAt(resolve(dir, todos)) : todos,
    files: files.map((file) => ({ ...file, mtime: mtimeOf(resolve(dir, file.path)) })),
  };
}

function todosAt(file: string): Observation["todos"] {
  return existsSync(file) ? readTodos(file) : [];
}

function mtimeOf(file: string): number | null {
  try {
    return statSync(file).mtimeMs;
  } catch {
    // Removed, or no longer within reach: either way, what the model read can't be trusted.
    return null;
  }
}
