import * as z from "zod";
import { isObject, tryJson } from "../../core/json.js";
import { brackets } from "../../logs/json-values.js";
import { withoutThinking } from "../../text/thinking.js";
import { ENTRIES } from "./request.js";

const names = z.array(z.string()).default([]);

/** Where a server enforces no schema, a model leaves out what is empty, and may write options as the object that they are. */
const READERS = {
  ...ENTRIES,
  rules: ENTRIES.rules.extend({
    options: z.unknown().optional(),
    when: names,
    unless: names,
    onActions: z.boolean().default(false),
  }),
  tasks: ENTRIES.tasks.extend({ history: ENTRIES.tasks.shape.history.default([]), tags: names, tempts: names }),
};

export type WrittenDraft = { [List in keyof typeof READERS]: z.infer<(typeof READERS)[List]>[] };

/** No real answer has more in one list, and tasks are compared in pairs. */
const MOST_ENTRIES = 2000;

/** Takes each entry that has the right shape, even from an answer that was cut off. `malformed` counts the others. */
export function readAnswer(text: string): WrittenDraft & { malformed: number } {
  const answer = objectIn(withoutThinking(text));
  let malformed = 0;
  const lists = Object.entries(READERS).map(([name, reader]) => {
    const written: unknown[] = Array.isArray(answer[name]) ? answer[name] : [];
    const read = written.slice(0, MOST_ENTRIES).flatMap((entry) => reader.safeParse(entry).data ?? []);
    malformed += written.length - read.length;
    return [name, read];
  });
  return { ...(Object.fromEntries(lists) as WrittenDraft), malformed };
}

function objectIn(text: string): Record<string, unknown> {
  const json = text.slice(Math.max(0, text.search(/\{\s*"/)));
  const read = tryJson(json.slice(0, json.lastIndexOf("}") + 1)) ?? tryJson(closedEarly(json));
  return isObject(read?.value) ? read.value : {};
}

/** The text up to the last whole entry of a list, with that list and the object closed. */
function closedEarly(json: string): string {
  let [depth, end] = [0, 0];
  for (const [at, step] of brackets(json)) {
    depth += step;
    if (step < 0 && depth === 2) end = at + 1;
  }
  return `${json.slice(0, end)}]}`;
}
