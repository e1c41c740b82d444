import { remembered } from "../core/memo.js";
import { ruleMetric } from "../core/metric.js";
import type { ArmId } from "../core/transcript.js";
import { type Counts, stratifiedP } from "../stats/same-tasks.js";
import { passesOf, shareOf } from "./metrics.js";
import type { Pair } from "./pairs.js";
import type { Passes, Suspect, TaskTally } from "./report.js";

/**
 * One rule on one task, in conversations. A conversation of several replies is looked at twice: it fails if `any` reply
 * does, which sees one turn break, and if `most` do, which sees past a turn that always failed.
 */
export interface Cell extends Counts {
  task: string;
  rule: string;
  failsOn: "any" | "most";
  /** How many cells its task has, which share the task's part of the error rate. */
  siblings: number;
}

/** A cell that is to be drawn again. */
export interface OpenSuspect extends Cell {
  /** With no `before`, only the later arm can be drawn. */
  arms: { before?: ArmId; after: ArmId };
  /** Names these draws in the cache. It follows both arms' requests, so an old arm's draws are as new as the change. */
  label: string;
  /** The evidence that confirms it. */
  bar: number;
  /** How many cells the earlier arm mostly failed. Each was a chance for it to have passed one by luck. */
  hardCells: number;
}

/** For each rule, the gated rates that it counts toward. */
export type Watched = ReadonlyMap<string, readonly string[]>;

/** Those in which anything failed: the rest can't be suspects, and add nothing to any test. */
export function cellsOf({ tasks }: Pair, rules: Watched): Cell[] {
  const metrics = new Map([...rules.keys()].map((rule) => [ruleMetric(rule), rule]));
  const cells: Cell[] = [];
  for (const [earlier, later] of tasks) {
    const own = Object.keys(earlier.rates).filter((metric) => metrics.has(metric));
    const ways = earlier.conversations || later.conversations ? (["any", "most"] as const) : (["any"] as const);
    for (const metric of own) {
      for (const failsOn of ways) {
        const [before, after] = [conversationsOf(earlier, metric, failsOn), conversationsOf(later, metric, failsOn)];
        if (!before?.[1] || !after?.[1] || before[0] + after[0] === before[1] + after[1]) continue;
        const rule = metrics.get(metric) ?? metric;
        // Under the suite's own choice of rates, a task that never met them has nothing to lose.
        if (rules.get(rule)?.every((rate) => shareOf(earlier, rate) === 0 && shareOf(later, rate) === 0)) continue;
        cells.push({ task: later.id, rule, failsOn, before, after, siblings: own.length * ways.length });
      }
    }
  }
  return cells;
}

function conversationsOf(task: TaskTally, metric: string, failsOn: Cell["failsOn"]): Passes | undefined {
  const counts = task.conversations?.[metric];
  return counts ? [counts[failsOn === "any" ? 0 : 1], counts[2]] : passesOf(task, metric);
}

export function addPasses(first: Passes, more: Passes): Passes {
  return [first[0] + more[0], first[1] + more[1]];
}

export function freshTotals(suspects: readonly Suspect[]): Counts {
  const total = (side: keyof Counts): Passes =>
    suspects.reduce<Passes>((all, { fresh }) => addPasses(all, fresh?.[side] ?? [0, 0]), [0, 0]);
  return { before: total("before"), after: total("after") };
}

export function fallOf({ before, after }: Counts): number {
  return before[0] / before[1] - after[0] / after[1];
}

/** It mostly passed and now mostly fails, and not by a hair. */
export function looksBroken(counts: Counts): boolean {
  return fallOf(counts) > 0.5 + 1e-9;
}

/** The largest fall first, and of equal ones that with the most draws. */
export function worstFirst(a: Counts, b: Counts): number {
  return fallOf(b) - fallOf(a) || b.before[1] + b.after[1] - a.before[1] - a.after[1];
}

/** For each rule, the p of its having fallen on these very tasks, corrected for the two ways to look at a conversation. */
export function fallsByRule(cells: readonly Cell[]): Map<string, number> {
  const byRule = new Map<string, Record<Cell["failsOn"], Cell[]>>();
  for (const cell of cells) remembered(byRule, cell.rule, () => ({ any: [], most: [] }))[cell.failsOn].push(cell);
  return new Map(
    Array.from(byRule, ([rule, { any, most }]) => [
      rule,
      most.length > 0 ? 2 * Math.min(stratifiedP(any), stratifiedP(most)) : stratifiedP(any),
    ]),
  );
}
