import { InputError } from "../core/errors.js";
import { memoised } from "../core/memo.js";
import type { Model } from "../core/model.js";
import { suggest } from "../core/suggest.js";
import type { Task } from "../prompt/types.js";
import { findModel } from "../suite/models.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { readFilters } from "./filters.js";

export interface Selection {
  /** In place of the suite's models. One that the suite lists keeps its settings. */
  models?: readonly string[];
  /** Gives every model this family's notes. */
  family?: string;
  maxTokens?: number;
  repeats?: number;
  /** Each is `task=`, `tag=`, `variant=` or `reminder=`, then names between commas, in which `*` is any text. */
  filter?: readonly string[];
  /** Only the first so many tasks, after the filter. */
  limit?: number;
}

type Kind = "task" | "tag" | "variant" | "reminder";

/** The suite as the command line narrows it. */
export function select(suite: Suite, selection: Selection): Suite {
  for (const key of ["maxTokens", "repeats", "limit"] as const) requireCount(key, selection[key]);
  const chosen = selection.filter?.length
    ? readFilters(namesIn(suite), selection.filter)
    : new Map<Kind, Set<string>>();
  const keeps = (kind: Kind, names: readonly string[]): boolean =>
    !chosen.has(kind) || names.some((name) => chosen.get(kind)?.has(name));
  const tasks =
    chosen.size === 0
      ? suite.tasks
      : suite.tasks.filter((task) => keeps("task", [task.id]) && keeps("tag", tagsOf(task)));
  if (tasks.length === 0 && suite.tasks.length > 0) throw new InputError("No task passes every --filter. Loosen one.");
  const variants = new Map([...suite.variants].filter(([name]) => keeps("variant", [name])));
  const reminders = new Map([...suite.reminders].filter(([name]) => keeps("reminder", [name])));
  const { variant, reminder } = suite.baseline;
  return {
    ...suite,
    models: chooseModels(suite, selection),
    variants,
    reminders,
    baseline: {
      variant: variant !== undefined && keeps("variant", [variant]) ? variant : undefined,
      reminder: reminder !== undefined && keeps("reminder", [reminder]) ? reminder : undefined,
    },
    tasks: withModelFlags(tasks.slice(0, selection.limit), selection),
    repeats: selection.repeats ?? suite.repeats,
  };
}

export function requireCount(name: string, value: number | undefined): void {
  if (value !== undefined && !(Number.isSafeInteger(value) && value >= 1)) {
    throw new InputError(`${name} must be a whole number of at least 1, not ${value}.`);
  }
}

function chooseModels(suite: Suite, selection: Selection): Model[] {
  if (
    selection.models &&
    !(Array.isArray(selection.models) && selection.models.every((name) => typeof name === "string"))
  )
    throw new InputError(
      "The option `models` takes a list of ids or labels. Give a function or settings in the suite's `models`.",
    );
  const named = selection.models?.length ? selection.models.map((name) => findModel(name, suite.models)) : suite.models;
  return [...new Map(named.map((model) => [model.label, model])).values()].map((model) => flagged(model, selection));
}

/** @internal */
export function flagged(model: Model, { family, maxTokens }: Selection): Model {
  return { ...model, family: family ?? model.family, maxTokens: maxTokens ?? model.maxTokens };
}

/** @internal A judge or a simulator is part of the measure, so the flag leaves its requests as they are. */
export function unflaggedWarnings({ tasks, preferences, rules }: Suite, { maxTokens }: Selection): string[] {
  if (maxTokens === undefined) return [];
  const roles = {
    judge: [...allRules({ rules, tasks }), ...preferences].flatMap(({ judge }) => judge ?? []),
    simulator: tasks.flatMap(({ simulate }) => simulate?.model ?? []),
  };
  return Object.entries(roles).flatMap(([role, models]) =>
    [...new Set(models)]
      .filter((model) => model.maxTokens !== maxTokens)
      .map(
        ({ label, maxTokens: own }) =>
          `--max-tokens does not apply to the ${role} ${label}, whose limit stays ${own}. To change that, give it \`maxTokens\` in the suite.`,
      ),
  );
}

/** The flags are for every model under test, those that a turn or a subagent names included. */
function withModelFlags(tasks: Task[], selection: Selection): Task[] {
  if (selection.family === undefined && selection.maxTokens === undefined) return tasks;
  const once = memoised((model: Model) => flagged(model, selection));
  const apply = <Part extends { model?: Model }>(part: Part): Part =>
    part.model ? { ...part, model: once(part.model) } : part;
  return tasks.map((task) => ({
    ...task,
    turns: task.turns.map(apply),
    subagent: task.subagent && apply(task.subagent),
  }));
}

export function tagsOf(task: Task): string[] {
  return [task, ...task.turns, ...task.probes].flatMap(({ tags }) => tags);
}

function namesIn(suite: Suite): Record<Kind, string[]> {
  return {
    task: suite.tasks.map(({ id }) => id),
    tag: [...new Set(suite.tasks.flatMap(tagsOf))],
    variant: [...suite.variants.keys()],
    reminder: [...suite.reminders.keys()],
  };
}

export function requireAmong(kind: string, name: string | undefined, names: readonly string[]): void {
  if (name !== undefined && !names.includes(name))
    throw new InputError(`The suite has no ${kind} "${name}". ${suggest(name, names)}`);
}
