import { isDeepStrictEqual } from "node:util";
import { memoised } from "../core/memo.js";
import { namesOwnCode } from "../core/model.js";
import type { Setup, Task } from "../prompt/types.js";
import { valuesAsWritten } from "./rules.js";
import type { Source } from "./source.js";

// What differs between a suite as it was written at a git ref, and as it is today.

/** What an arm sends apart from its variant and its application. Both sides get today's, so a change to these is not tested. */
export const SHARED_KEYS = ["models", "reminders", "texts", "simulator", "allowTools"];
/** Those of `defaults` that are sent. Each side gets its own `vars`. */
const SHARED_DEFAULTS = ["history", "state", "tools", "toolResults", "workspace", "expose", "edits", "subagent"];

export function isApp(item: Source): boolean {
  const id = item.at("id").value ?? item.value;
  return typeof id !== "string" || namesOwnCode(id);
}

export function changedKeys(before: Source, now: Source): string[] {
  const differs = (...path: string[]): boolean => !isDeepStrictEqual(before.at(...path).value, now.at(...path).value);
  const [oldModels, models] = [before.at("models").items(), now.at("models").items()];
  const isNew = (item: Source): boolean =>
    !isApp(item) && !oldModels.some((old) => isDeepStrictEqual(old.value, item.value));
  return [
    ...SHARED_KEYS.filter((key) => (key === "models" ? models.some(isNew) : differs(key))),
    ...SHARED_DEFAULTS.filter((key) => differs("defaults", key)).map((key) => `defaults.${key}`),
  ];
}

export interface EarlierVars {
  /** The names in `defaults.vars` whose values have changed. */
  defaultVars: string[];
  /** Absent where there are none. */
  revars?: Setup["revars"];
}

/** A task that takes a var from `defaults` gets the value that it had. Its own vars are part of the task, and stay today's. */
export function earlierVars(before: Source, now: Source, tasks: readonly Task[]): EarlierVars {
  const defaultsOf = (root: Source): Map<string, unknown> =>
    new Map(Object.entries(valuesAsWritten(root.at("defaults", "vars"))));
  const [was, is] = [defaultsOf(before), defaultsOf(now)];
  const defaultVars = [...new Set([...was.keys(), ...is.keys()])].filter(
    (name) => !isDeepStrictEqual(was.get(name), is.get(name)),
  );
  if (defaultVars.length === 0) return { defaultVars };
  const oldTasks = new Map(tasks.map((task) => [task.id, task]));
  const revars = memoised(({ id, vars }: Task) => {
    const old = oldTasks.get(id);
    const inherited = defaultVars.filter((name) => isDeepStrictEqual(vars?.[name], is.get(name)));
    const values = inherited.map((name) => [name, old ? old.vars?.[name] : (was.get(name) ?? is.get(name))]);
    const all = Object.entries({ ...vars, ...Object.fromEntries(values) });
    return Object.fromEntries(all.filter(([, value]) => value !== undefined));
  });
  return { defaultVars, revars };
}
