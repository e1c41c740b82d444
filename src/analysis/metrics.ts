import type { GateSettings } from "../core/gate.js";
import { ADHERENCE, ruleMetric, ruleOf } from "../core/metric.js";
import { COMPLETE_RULE } from "../core/rule.js";
import type { ArmRef, ArmReport, Comparison, Passes, Rate, Report, SectionEffect, TaskTally } from "./report.js";

const COMPLETE_METRIC = ruleMetric(COMPLETE_RULE);
const NEARLY_ALL = 0.9;
const FEWEST_TO_SINK = 5;

export type BrokenRule = { id: string } & Pick<Rate, "failed" | "replies">;

export function rateOf(arm: ArmReport, metric: string): Rate | undefined {
  if (metric === ADHERENCE) return arm.adherence.rate === null ? undefined : arm.adherence;
  const rule = ruleOf(metric);
  if (rule !== undefined) return arm.rules.find(({ id }) => id === rule);
  return Object.entries(arm.groups).find(([group]) => group === metric)?.[1];
}

export function passesOf(task: TaskTally, metric: string): Passes | undefined {
  if (metric === ADHERENCE) return task.adherence;
  return Object.hasOwn(task.rates, metric) ? task.rates[metric] : undefined;
}

/** The task's pass rate; none where no reply was scored. */
export function shareOf(task: TaskTally, metric: string): number | undefined {
  const passes = passesOf(task, metric);
  return passes && passes[1] > 0 ? passes[0] / passes[1] : undefined;
}

/** Of all its replies, those that were not refused, empty or cut off. */
export function completeReplies(task: TaskTally): Passes {
  return task.rates[COMPLETE_METRIC] ?? [task.adherence[1], task.adherence[1]];
}

/** Turns that have no result because a call or a rule gave an error. */
export function errorsOf({ counts }: ArmReport): number {
  return counts.error + counts.ruleError;
}

/** Of those, the crashes of an earlier version's own code, which no change can mend. */
export function earlierCrashes({ extra, tasks }: ArmReport): number {
  return extra ? tasks.reduce((total, { crashed = 0 }) => total + crashed, 0) : 0;
}

/** Those that were scored without an error, whether or not any rule of the suite's was decided. */
export function repliesOf({ counts }: ArmReport): number {
  return counts.passed + counts.failed + (counts.unjudged ?? 0);
}

/** Over all these arms, most failures first. */
export function mostBroken(arms: readonly Pick<ArmReport, "rules">[]): BrokenRule[] {
  const rules = new Map<string, BrokenRule>();
  for (const { id, failed, replies } of arms.flatMap((arm) => arm.rules)) {
    const known = rules.get(id);
    rules.set(id, { id, failed: failed + (known?.failed ?? 0), replies: replies + (known?.replies ?? 0) });
  }
  return [...rules.values()].filter(({ failed }) => failed > 0).sort((a, b) => b.failed - a.failed);
}

/** A rule that so many of every arm's replies fail that adherence says nothing about the others. */
export function sinkingRule(arms: readonly ArmReport[]): BrokenRule | undefined {
  const scored = arms.filter(({ adherence, sameAs, extra }) => adherence.rate !== null && !sameAs && !extra);
  const sinks = (id: string, { rules, adherence }: ArmReport): boolean =>
    rules.some((rule) => rule.id === id && rule.failed >= NEARLY_ALL * adherence.replies);
  return mostBroken(scored).find(
    ({ id, replies }) => replies >= FEWEST_TO_SINK && scored.every((arm) => sinks(id, arm)),
  );
}

/** One figure for several rates of an arm, such as those of a run of turns. */
export function pooledRate(rates: readonly Rate[]): number {
  const replies = rates.reduce((sum, rate) => sum + rate.replies, 0);
  return rates.reduce((sum, rate) => sum + rate.rate * rate.replies, 0) / replies;
}

/** No rule names it, and nothing fell without it. One whose removal had an effect was tested after all. */
export function isUntested({ untested, verdict, holdsUp }: SectionEffect): boolean {
  return untested && verdict !== "worse" && verdict !== "better" && holdsUp.length === 0;
}

/** The highest of their models, ties included. */
export function highestArms({ best }: Pick<Report, "best">): ArmRef[] {
  return best.flatMap(({ arm, tiedWith = [] }) => [arm, ...tiedWith]);
}

/** Its interval leaves out zero, and that of its ratio leaves out 1. */
export function hasMoved({ low, high, ratio }: Comparison): boolean {
  const mayBeOne = ratio && ratio.low !== null && ratio.low <= 1 && (ratio.high ?? 1) >= 1;
  return !mayBeOne && ((low ?? 0) > 0 || (high ?? 0) < 0);
}

/** Whether the gate asks anything of an arm's replies by themselves, with no baseline. */
export function hasStandards({ floors, mustPass }: GateSettings): boolean {
  return Object.keys(floors).length + mustPass.rules.length + mustPass.tasks.length > 0;
}
