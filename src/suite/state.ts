import type { z } from "zod";
import { parseTime } from "../prompt/context.js";
import type { ContextState } from "../prompt/types.js";
import { readTodos } from "../workspace/todos.js";
import type { stateSchema } from "./schema.js";
import type { Source } from "./source.js";

type WrittenState = z.infer<typeof stateSchema>;

const MINUTE = 60_000;

/** Keys that were not written stay absent, so that a turn's state changes only what it names. */
export function readState(source: Source, written: WrittenState | undefined): ContextState | undefined {
  if (!written) return undefined;
  const { todos, files, lastTest, ...plain } = written;
  const state: ContextState = plain;
  if (plain.date !== undefined) readTime(source.at("date"));
  if (todos !== undefined) state.todos = typeof todos === "string" ? readTodos(source.resolve(todos)) : todos;
  if (lastTest !== undefined) state.lastTest = readTime(source.at("lastTest"));
  if (files !== undefined) {
    state.files = files.map(({ path, change, mtime }, index) => {
      const readMtime = readTime(source.at("files", index, "readMtime")) ?? 0;
      if (change === "deleted" || mtime === null) return { path, readMtime, mtime: null };
      return {
        path,
        readMtime,
        mtime: readTime(source.at("files", index, "mtime")) ?? readMtime + (change ? MINUTE : 0),
      };
    });
  }
  return state;
}

function readTime(source: Source): number | undefined {
  if (source.value === undefined || (typeof source.value === "number" && source.key !== "date")) return source.value;
  const time = parseTime(String(source.value));
  if (time !== undefined) return time;
  return source.problem(`${source.key}: "${source.value}" is not a date. Write 2026-03-09, or 2026-03-09T14:30:00Z.`);
}
