import { InputError } from "../core/errors.js";
import { formatCount, plural } from "../core/format.js";
import { seedFrom } from "../core/hash.js";
import { LIMITS } from "../core/limits.js";
import type { Rivals } from "../core/rule.js";
import { type Rule, ruleApplies, tagsForRules } from "../core/rule.js";
import type { TrialHashes } from "../core/transcript.js";
import type { Script, Task } from "../prompt/types.js";
import type { Arm } from "./arms.js";

export interface Trial {
  arm: Arm;
  task: Task;
  repeat: number;
  /** Sets its replies apart from those of another trial that sends the same requests. */
  draw?: string;
  readonly script: Script;
  /** Those for every turn. Each step of the script has its own as well. */
  readonly rules: readonly Rule[];
  hashes: TrialHashes;
  /** Only where the suite judges one arm against another. */
  rivals?: Rivals<Trial>;
}

export interface Shard {
  /** From 1. */
  index: number;
  count: number;
}

export function refuseTooManyTrials(arms: number, tasks: number, repeats: number): void {
  if (arms * tasks * repeats <= LIMITS.trials) return;
  const sum = [`${formatCount(arms)} setups`, `${formatCount(tasks)} tasks`, `${formatCount(repeats)} repeats`].join(
    " × ",
  );
  throw new InputError(
    `${sum} is over the limit of ${formatCount(LIMITS.trials)} trials. Lower the repeats, or use --limit.`,
  );
}

export function tasksOfShard(tasks: readonly Task[], { index, count }: Shard): Task[] {
  if (!(Number.isInteger(index) && Number.isInteger(count) && index >= 1 && index <= count)) {
    throw new InputError(`--shard ${index}/${count} is no shard. Write I/N, with I from 1 to N.`);
  }
  if (index > tasks.length)
    throw new InputError(`Shard ${index}/${count} has no task to run. Use at most ${plural(tasks.length, "shard")}.`);
  return tasks.filter((_, position) => position % count === index - 1);
}

/** A fixed order that owes nothing to the file's, so that an early look sees a fair sample. */
export function shuffleTasks(tasks: readonly Task[]): Task[] {
  const ranked = tasks.map((task) => ({ task, rank: seedFrom(`order ${task.id}`) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ task }) => task);
}

/** Those of the suite's rules, and of the script's own, that apply to any of its turns. */
export function rulesApplying(rules: readonly Rule[], { steps }: Script): Rule[] {
  return steps.flatMap((step) =>
    [...rules, ...step.rules].filter((rule) => ruleApplies(rule, tagsForRules(step, steps))),
  );
}
