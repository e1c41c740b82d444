import { basename } from "node:path";
import { InputError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { readTextFile } from "../core/text-file.js";
import type { Todo } from "./types.js";

const STATUSES: readonly unknown[] = ["pending", "in_progress", "completed"];

/** The list in a `todos.json`, or why there is none. A bad file costs one part of a reminder, so it is not an error. */
export function readTodos(file: string): Todo[] | { unreadable: string } {
  const unreadable = (cause: string | undefined): { unreadable: string } => ({
    unreadable: `${basename(file)} ${cause}`,
  });
  let list: unknown;
  try {
    list = JSON.parse(readTextFile(file, LIMITS.workspaceFileBytes));
  } catch (error) {
    return unreadable(error instanceof InputError ? error.problems[0]?.message : "is not valid JSON.");
  }
  if (Array.isArray(list) && list.every(isTodo)) return list;
  return unreadable(`must hold a list of { content, activeForm, status }, with a status of ${STATUSES.join(", ")}.`);
}

function isTodo(item: unknown): item is Todo {
  const { content, activeForm, status } = (item ?? {}) as Record<string, unknown>;
  return typeof content === "string" && typeof (activeForm ?? "") === "string" && STATUSES.includes(status);
}
