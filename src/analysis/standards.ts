/** What the gate asks of an arm by itself, with no baseline. */

import type { GateSettings } from "../core/gate.js";
import { ADHERENCE, ruleMetric, ruleOf } from "../core/metric.js";
import { COMPLETE_RULE } from "../core/rule.js";
import { armKey } from "../core/transcript.js";
import { mean, sum } from "../stats/moments.js";
import type { Confirmation } from "./confirm.js";
import { errorsOf, mostBroken, passesOf, rateOf, shareOf } from "./metrics.js";
import type { ArmRef, ArmReport, RuleInfo, TaskTally } from "./report.js";
import { rounded } from "./rounding.js";
import { type Lack, type Shortfall, unchecked } from "./shortfall.js";

const MOST_BLAMED = 5;

/** A rule is skipped on a reply that was refused, empty or cut off. Such a reply meets no standard. */
function unfinishedUnder(arm: ArmReport, metric: string): number {
  return sum(arm.tasks.map(({ unfinished }) => unfinished?.[metric] ?? 0));
}

/** The replies that are missing, or on which a rule could not tell: those that the rate takes for passes, and those that it lacks. */
function doubtsOf({ unsure, unanswered = 0 }: TaskTally, metric: string): [passed: number, unscored: number] {
  const [passed, unscored] = unsure?.[metric] ?? [0, 0];
  return [passed, unscored + unanswered];
}

function shareOfAll(task: TaskTally, metric: string, [doubted, unscored] = [0, 0]): number | undefined {
  const [passed, scored] = passesOf(task, metric) ?? [0, 0];
  const replies = scored + (task.unfinished?.[metric] ?? 0) + unscored;
  return replies > 0 ? (passed - doubted) / replies : undefined;
}

/** A run that is not `complete` is undecided already. */
export function standardFailures(arm: ArmReport, gate: GateSettings, complete: boolean): Shortfall[] {
  const found = [...floorFailures(arm, gate), ...mustPassFailures(arm, gate)];
  return found.length > 0 || !complete ? found : unsureStandards(arm, gate);
}

function floorFailures(arm: ArmReport, { floors }: GateSettings): Shortfall[] {
  return Object.entries(floors).flatMap(([metric, floor]): Shortfall | [] => {
    const scored = rateOf(arm, metric)?.rate;
    const unfinished = (scored ?? 1) < floor ? 0 : unfinishedUnder(arm, metric);
    const rate = unfinished > 0 ? rounded(mean(arm.tasks.flatMap((task) => shareOfAll(task, metric) ?? []))) : scored;
    if (rate === undefined) return unchecked(arm, "floor", [metric]);
    if (rate >= floor) return [];
    const rule = unfinished > 0 ? COMPLETE_RULE : ruleOf(metric);
    const rules = rule === undefined ? mostBroken([arm]).map(({ id }) => id) : [rule];
    const blame = { rules: rules.slice(0, MOST_BLAMED), tasks: weakestTasks(arm, metric) };
    return { kind: "floor", arm, metric, rate, floor, unfinished, ...blame };
  });
}

/** Standards that are met only if the replies in doubt were good ones. */
function unsureStandards(arm: ArmReport, { floors, mustPass }: GateSettings): Shortfall[] {
  const doubt = (metric: string, floor: number, tasks = arm.tasks): Shortfall[] => {
    const unsure = tasks.filter((task) => sum(doubtsOf(task, metric)) > 0);
    if (unsure.length === 0) return [];
    if (rounded(mean(tasks.flatMap((task) => shareOfAll(task, metric, doubtsOf(task, metric)) ?? []))) >= floor)
      return [];
    const replies = sum(unsure.flatMap((task) => doubtsOf(task, metric)));
    return [{ ...unchecked(arm, "certainty", [metric], replies), tasks: unsure.map(({ id }) => id) }];
  };
  const least = { ...floors, ...Object.fromEntries(mustPass.rules.map((id) => [ruleMetric(id), 1])) };
  const listed = new Set(mustPass.tasks);
  const mustPassTasks = arm.tasks.filter(({ id }) => listed.has(id));
  return [
    ...Object.entries(least).flatMap(([metric, floor]) => doubt(metric, floor)),
    ...doubt(ADHERENCE, 1, mustPassTasks),
  ];
}

/** The other rules would meet a floor on adherence, or on a group, without these. */
export function idleUnderFloors(
  arm: ArmReport,
  { floors }: GateSettings,
  rules: readonly RuleInfo[],
  idle: readonly string[] | undefined,
  lacks: Lack,
): Shortfall[] {
  const rates = Object.keys(floors).filter((metric) => rateOf(arm, metric));
  const ids = rules
    .filter(({ id, group }) => idle?.includes(id) && rates.some((rate) => rate === ADHERENCE || rate === group))
    .map(({ id }) => id);
  return ids.length > 0 ? [unchecked(arm, lacks, ids)] : [];
}

/** What a floor or a must-pass list says nothing of: tasks on which no rule was decided, and questions with no reply. */
export function leftUnchecked(arm: ArmReport, gate: GateSettings): Shortfall[] {
  if (Object.keys(gate.floors).length + gate.mustPass.rules.length === 0 || errorsOf(arm) > 0) return [];
  const ids = arm.tasks.filter(({ adherence }) => adherence[1] === 0).map(({ id }) => id);
  const { unreached, refused, empty, truncated } = arm.counts;
  // Turns that a bad reply cut off are counted as failures.
  const unanswered = refused + empty + truncated > 0 ? 0 : unreached;
  return [
    ...(ids.length > 0 ? [{ ...unchecked(arm, "coverage", ids, arm.tasks.length), tasks: ids }] : []),
    ...(unanswered > 0 ? [unchecked(arm, "answers", [], unanswered)] : []),
  ];
}

function mustPassFailures(arm: ArmReport, { mustPass }: GateSettings): Shortfall[] {
  const found = mustPass.rules.flatMap((id): Shortfall | [] => {
    const metric = ruleMetric(id);
    const [rate, unfinished] = [rateOf(arm, metric), unfinishedUnder(arm, metric)];
    const failure = { kind: "must-pass" as const, arm, tasks: weakestTasks(arm, metric) };
    if (rate?.failed) return { ...failure, rate, rules: [id] };
    if (unfinished > 0) return { ...failure, unfinished, rules: [id, COMPLETE_RULE] };
    return rate ? [] : unchecked(arm, "rule", [id]);
  });
  if (mustPass.tasks.length === 0) return found;

  const shares = new Map(arm.tasks.map((task) => [task.id, shareOf(task, ADHERENCE)]));
  const failed = mustPass.tasks.filter((id) => (shares.get(id) ?? 1) < 1);
  const unscored = mustPass.tasks.filter((id) => shares.get(id) === undefined);
  if (failed.length > 0) found.push({ kind: "must-pass", arm, tasks: failed });
  if (unscored.length > 0) found.push(unchecked(arm, "tasks", unscored));
  return found;
}

/** The draws that confirm a suspect enter no rate, but a must-pass list is about any reply. */
export function freshMustPassFailures(
  arm: ArmReport,
  { mustPass }: GateSettings,
  confirmations: readonly Confirmation[] = [],
): Shortfall[] {
  const broken = confirmations.flatMap(({ arm: drawn, task, failedRules = [] }) =>
    failedRules
      .filter(
        (rule) => armKey(drawn) === armKey(arm) && (mustPass.rules.includes(rule) || mustPass.tasks.includes(task)),
      )
      .map((rule) => ({ task, rule })),
  );
  if (broken.length === 0) return [];
  const all = (key: "task" | "rule"): string[] => [...new Set(broken.map((each) => each[key]))];
  return [{ kind: "must-pass", arm, inFreshDraws: { rules: all("rule"), tasks: all("task") } }];
}

export function overBudget(
  arm: ArmRef & Pick<ArmReport, "firstRequestBytes" | "budget">,
  high: number,
): Shortfall | undefined {
  const bytes = arm.firstRequestBytes;
  if (bytes === null || bytes <= high) return undefined;
  const [largest] = arm.budget?.sections.toSorted((a, b) => b.bytes - a.bytes) ?? [];
  return { kind: "budget", arm, bytes, high, largest };
}

function weakestTasks(arm: ArmReport, metric: string): string[] {
  const share = (task: TaskTally): number => shareOfAll(task, metric) ?? 1;
  const failing = arm.tasks.filter((task) => share(task) < 1).sort((a, b) => share(a) - share(b));
  return failing.slice(0, MOST_BLAMED).map(({ id }) => id);
}
