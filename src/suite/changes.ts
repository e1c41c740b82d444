/** Sets the parts of a suite as it was at a git ref against today's. */

import { isDeepStrictEqual } from "node:util";
import { fingerprint } from "../core/hash.js";
import type { OwnTool, Task } from "../prompt/types.js";
import { rulesOfTask, valuesAsWritten } from "./rules.js";
import type { Source } from "./source.js";
import { earlierTools, fingerprintOfTools } from "./tools.js";
import type { Suite } from "./types.js";

export interface Succession {
  /** Earlier names by today's. */
  earlier: Map<string, string>;
  gone: string[];
  added: string[];
}

/** Pairs by name, then what was only renamed, and then the one of its kind that has gone with the one that is new. */
export function succession<Part>(
  before: ReadonlyMap<string, Part>,
  now: ReadonlyMap<string, Part>,
  isSame: (was: Part, is: Part) => boolean,
  kind: (part: Part) => unknown = () => "",
): Succession {
  const earlier = new Map([...now.keys()].filter((name) => before.has(name)).map((name) => [name, name]));
  const gone = (): [string, Part][] => [...before].filter(([name]) => ![...earlier.values()].includes(name));
  const added = (): [string, Part][] => [...now].filter(([name]) => !earlier.has(name));
  for (const [name, part] of added()) {
    const renamed = gone().find(([, old]) => isSame(old, part));
    if (renamed) earlier.set(name, renamed[0]);
  }
  for (const [name, part] of added()) {
    const isAlike = ([, other]: [string, Part]): boolean => kind(other) === kind(part);
    const [replaced, ...others] = gone().filter(isAlike);
    if (replaced && others.length === 0 && added().filter(isAlike).length === 1) earlier.set(name, replaced[0]);
  }
  return { earlier, gone: gone().map(([name]) => name), added: added().map(([name]) => name) };
}

const wordsOf = ({ turns }: Task): string => JSON.stringify(turns.map(({ user }) => user));

/** A task, by what it asks and the values that it has. */
export interface Row {
  id: string;
  words: string;
  values: string;
}

/** The ids that stand for the same task as before, edited or not. */
export function keptIds(before: readonly Row[], now: readonly Row[]): Set<string> {
  const printOf = ({ words, values }: Row): string => words + values;
  const [oldRows, rows] = [new Set(before.map(printOf)), new Set(now.map(printOf))];
  const today = new Map(now.map((row) => [row.id, printOf(row)]));
  const kept = before.filter((old) => {
    const [was, is] = [printOf(old), today.get(old.id)];
    // Rows that differ only in their values are numbered, so a new one moves the ids of those after it.
    return is !== undefined && (is === was || !(rows.has(was) || oldRows.has(is)));
  });
  return new Set(kept.map(({ id }) => id));
}

/** By id, each earlier task that is still there. */
export function keptTasks(before: readonly Task[], now: readonly Task[]): Map<string, Task> {
  const rowOf = (task: Task): Row => ({ id: task.id, words: wordsOf(task), values: fingerprint(task.vars ?? {}) });
  const ids = keptIds(before.map(rowOf), now.map(rowOf));
  return new Map(before.flatMap((task) => (ids.has(task.id) ? [[task.id, task]] : [])));
}

/** A value that the question names, as it does an order's number, and that was edited with it, is the test's data. */
function earlierVars(old: Task, task: Task): Task["vars"] {
  const [before, now] = [wordsOf(old), wordsOf(task)];
  if (before === now) return old.vars;
  const asked = Object.entries(task.vars ?? {}).filter(([name, value]) => {
    const [was, is] = [String(old.vars?.[name]), String(value)];
    return before.includes(was) && !now.includes(was) && now.includes(is);
  });
  return asked.length > 0 ? { ...old.vars, ...Object.fromEntries(asked) } : old.vars;
}

export interface EarlierParts {
  kept: ReadonlyMap<string, Task>;
  /** The suite's own, then and now. */
  tools: [Suite["tools"], Suite["tools"]];
  roots: [Source, Source];
}

/** By id, those of the tasks that had other vars, tools or another subagent prompt, with the ones that they had. */
export function earlierTasks(tasks: readonly Task[], { kept, tools, roots }: EarlierParts): Map<string, Task> {
  const retool = earlierTools(...tools);
  const revars = withEarlierDefaults(...roots);
  const changed = tasks.flatMap((task): [string, Task][] => {
    const old = kept.get(task.id);
    const { subagent } = task;
    const earlier = {
      ...task,
      // Values that were edited with the rules that check them are the test's data.
      vars: old && keepsRules(old, task) ? earlierVars(old, task) : revars(task),
      tools: old ? old.tools?.map((tool) => withTodaysResults(tool, task)) : (retool?.(task.tools ?? []) ?? task.tools),
      subagent: subagent && { ...subagent, prompt: old?.subagent?.prompt ?? subagent.prompt },
    };
    return sentBy(earlier) === sentBy(task) ? [] : [[task.id, earlier]];
  });
  return new Map(changed);
}

export function sentBy({ vars = {}, tools = [], subagent }: Task): string {
  return fingerprint([vars, fingerprintOfTools(tools), subagent?.prompt]);
}

function keepsRules(old: Task, task: Task): boolean {
  const prints = (each: Task): string[] => rulesOfTask(each).map(({ id, options }) => fingerprint([id, options]));
  const today = prints(task);
  return prints(old).every((print) => today.includes(print));
}

/** Canned results are part of what the task asks. */
function withTodaysResults(was: OwnTool, { tools = [] }: Task): OwnTool {
  const is = tools.find(({ spec }) => spec.name === was.spec.name);
  if (!is) return was;
  // Its module is not in git at the ref. With no answer it would fail wherever today's does, and so clear the change.
  if (!was.code && was.results.length === 0) return { ...is, spec: was.spec };
  return Boolean(is.code) === Boolean(was.code) ? { ...was, results: is.results } : was;
}

/** A task that takes a var from `defaults` gets the value that it had there. */
function withEarlierDefaults(before: Source, now: Source): (task: Task) => Task["vars"] {
  const [was, is] = [valuesAsWritten(before.at("defaults", "vars")), valuesAsWritten(now.at("defaults", "vars"))];
  return ({ vars = {} }) => {
    const inherited = Object.entries(was).filter(([name]) => isDeepStrictEqual(vars[name], is[name]));
    return { ...vars, ...Object.fromEntries(inherited) };
  };
}
