import { isObject } from "../core/json.js";
import { NONE } from "../core/transcript.js";
import type { Source } from "./source.js";

/** Variants or reminders by name. A suite that gives none has one, called `none`; so does a faulty entry's name. */
export function readNamed<T>(
  source: Source,
  example: string,
  none: T,
  read: (entry: Source) => T | undefined,
): Map<string, T> {
  if (source.value === undefined) return new Map([[NONE, none]]);
  if (!isObject(source.value) || Object.keys(source.value).length === 0) {
    source.problem(`${source.key}: must give each one a name, such as ${example}. Or leave the key out.`);
  }
  return new Map(source.entries().map((entry) => [entry.key, read(entry) ?? none]));
}
