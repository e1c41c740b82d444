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
  const todos = Array.isArray(list) ? list.map((item) => ({ status: "pending", ...item })) : undefined;
  if (todos?.every(isTodo)) return todos;
  return unreadable(`must hold a list of { content, activeForm, status }, with a status of ${STATUSES.join(", ")}.`);
}

function isTodo({ content, activeForm, status }: Record<string, unknown>): boolean {
  return typeof content === "string" && typeof (activeForm ?? "") === "string" && STATUSES.includes(status);
}
