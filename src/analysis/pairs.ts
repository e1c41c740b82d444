import { compareText } from "../core/format.js";
import { ruleMetric, ruleOf } from "../core/metric.js";
import { COMPLETE_RULE } from "../core/rule.js";
import type { ArmId } from "../core/transcript.js";
import { mean } from "../stats/moments.js";
import { isComparable, matchArms, mismatch, type RuleChanges } from "./match.js";
import { completeReplies, shareOf } from "./metrics.js";
import type { PicksByTask } from "./pick-tally.js";
import type { ArmRef, ArmReport, Passes, Report, TaskTally } from "./report.js";

/** Two arms to be compared, and the tasks to compare them on. */
export interface Pair {
  /** `within` one model of a report, across its `models`, a `change` from an earlier version, a `noise` check, or a `cut` of a section. */
  purpose: "within" | "models" | "change" | "noise" | "cut";
  baseline: ArmReport;
  candidate: ArmReport;
  tasks: [baseline: TaskTally, candidate: TaskTally][];
  gated: boolean;
  /** Both sides are the very same replies. */
  unchanged: boolean;
  /** Though of one run, one side's replies were drawn well before the other's. */
  timedApart?: boolean;
  /** The name under which the baseline can be drawn again, if it can. */
  redraw?: ArmId;
  /** The baseline can't be drawn again, and the candidate can. */
  redrawsAlone?: boolean;
  /** The same requests may have been answered by other code. */
  isUntraced?: boolean;
  /** Edited rules that mostly passed and now mostly fail, where the requests have changed too. */
  collapsedRules?: string[];
  /** A stored baseline's arm, as it did today on the tasks that its figures lack. */
  rerun?: ArmReport;
  /** Rules that differ between the sides. On their tasks only the other rules are compared. */
  staleRules?: string[];
  /** The baseline's tasks that the candidate should have, and lacks. */
  absent?: TaskTally[];
  picks?: PicksByTask;
}

export function refOf({ model, variant, reminder, source }: ArmRef): ArmRef {
  return source === undefined ? { model, variant, reminder } : { model, variant, reminder, source };
}

/** Arms of one report, where an id is enough to say that two tasks are the same. */
export function pairArms(purpose: Pair["purpose"], baseline: ArmReport, candidate: ArmReport): Pair {
  const before = new Map<string, TaskTally>();
  for (const task of baseline.tasks) before.set(task.id, task);
  const tasks: Pair["tasks"] = [];
  for (const task of candidate.tasks) {
    const earlier = before.get(task.id);
    if (earlier) tasks.push([earlier, task]);
  }
  return { purpose, baseline, candidate, tasks, gated: false, unchanged: false };
}

export interface Across {
  pairs: Pair[];
  sharesModel: boolean;
  leftOut: Report["leftOut"];
}

/** Arms of two reports, on the tasks that are the same in both. */
export function pairReports(
  baselines: readonly ArmReport[],
  candidates: readonly ArmReport[],
  names: { baseline: string; candidate: string },
  changesFor: (baseline: TaskTally) => RuleChanges,
): Across {
  const matching = matchArms(baselines, candidates);
  const reasons = new Map<string, string>();
  const pairs = matching.pairs.map(({ baseline, candidate }): Pair => {
    const pair = pairArms("change", baseline, candidate);
    const shared = new Set(pair.tasks.map(([{ id }]) => id));
    const absent = baseline.tasks.filter(({ id }) => !shared.has(id));
    for (const { id } of absent) reasons.set(id, onlyIn(names.baseline));
    for (const { id } of candidate.tasks) if (!shared.has(id)) reasons.set(id, onlyIn(names.candidate));
    const found = pair.tasks.map(([before, after]) => mismatch(before, after, changesFor(before)));
    // Where no task escapes a change of rules, it is the rules that are named.
    const isGeneral = found.every(Boolean);
    const stale = new Set<string>();
    const tasks = pair.tasks.flatMap(([earlier, later], index): Pair["tasks"] => {
      const [before, after] = [asCountedNow(earlier, baseline), asCountedNow(later, candidate)];
      const difference = found[index];
      if (!difference) return [[before, after]];
      const { reason, staleRules = [] } = difference;
      if (!isGeneral || !isComparable(before, difference)) reasons.set(after.id, reason);
      if (!isComparable(before, difference)) return [];
      for (const id of staleRules) stale.add(id);
      return [[withoutRules(before, staleRules), withoutRules(after, staleRules)]];
    });
    return { ...pair, tasks, absent, staleRules: stale.size > 0 ? [...stale] : undefined };
  });
  const leftOut = [...reasons].sort(([a], [b]) => compareText(a, b)).map(([task, reason]) => ({ task, reason }));
  return { pairs, sharesModel: matching.sharesModel, leftOut };
}

/** Either change could be the cause. A rule that was added as another was removed may be that one, renamed. */
export function collapsedRules(pair: Pair, { added, removed, edited }: RuleChanges, isUntraced = false): string[] {
  const changed = pair.tasks.filter(
    ([before, after]) => before.taskHash === after.taskHash && (isUntraced || before.requestHash !== after.requestHash),
  );
  const rateOn = (side: 0 | 1, ids: readonly string[]): number =>
    mean(changed.flatMap((tasks) => ids.flatMap((id) => shareOf(tasks[side], ruleMetric(id)) ?? [])));
  return [...edited, ...added].filter((id) => {
    const [before, after] = [rateOn(0, edited.includes(id) ? [id] : removed), rateOn(1, [id])];
    return before > 0.5 && after < 0.5 && before - after > 0.25;
  });
}

/** Adherence and the groups rest on every rule, so they go too. */
function withoutRules(task: TaskTally, ids: readonly string[]): TaskTally {
  const isKept = ([metric]: [string, Passes]): boolean =>
    ruleOf(metric) !== undefined && !ids.includes(ruleOf(metric) ?? "");
  return {
    ...task,
    adherence: [0, 0],
    rates: Object.fromEntries(Object.entries(task.rates).filter(isKept)),
    drift: undefined,
  };
}

/**
 * Promptstat 0.1 counted no conversations, so each failure is taken to have been in another. It also took a reply on
 * which no rule was decided for a pass.
 */
function asCountedNow(task: TaskTally, arm: ArmReport): TaskTally {
  if (task.trials !== undefined) return task;
  const trials = Math.max(1, Math.round(arm.counts.trials / arm.tasks.length));
  const [complete, replies] = completeReplies(task);
  const counts = Object.entries(task.rates).map(([metric, [passed, scored]]) => {
    const count = Math.min(trials, scored);
    const clean = Math.max(0, count - (scored - passed));
    return [metric, [clean, clean, count]] as const;
  });
  const isJudged = Object.keys(task.rates).some((metric) => metric !== ruleMetric(COMPLETE_RULE));
  return {
    ...task,
    trials,
    adherence: isJudged ? task.adherence : [0, replies - complete],
    conversations: replies > trials ? Object.fromEntries(counts) : undefined,
  };
}

/** The pair as it would be if each result that one side has and the other lacks were a failure; none if there is no such. */
export function withGapsAsFailures(pair: Pair): Pair | undefined {
  const lost = (pair.absent ?? []).map((task): Pair["tasks"][number] => {
    const before = asCountedNow(task, pair.baseline);
    const rates = { [ruleMetric(COMPLETE_RULE)]: completeReplies(before) };
    return [before, { ...before, adherence: [0, 0], rates, conversations: undefined }];
  });
  let hasGap = false;
  const tasks = [...pair.tasks, ...lost].map(([before, after]): Pair["tasks"][number] => {
    const padded: Pair["tasks"][number] = [padTask(before, after), padTask(after, before)];
    hasGap ||= padded[0] !== before || padded[1] !== after;
    return padded;
  });
  if (!hasGap) return undefined;
  const known = new Set(pair.candidate.rules.map(({ id }) => id));
  const rules = [...pair.candidate.rules, ...pair.baseline.rules.filter(({ id }) => !known.has(id))];
  return { ...pair, candidate: { ...pair.candidate, rules }, tasks };
}

/** The pair as it would be if the baseline had passed everything on the tasks where it crashed; none if it never did. */
export function withCrashesAsPasses(pair: Pair): Pair | undefined {
  if (!pair.tasks.some(([{ crashed }]) => crashed)) return undefined;
  const flawless = (task: TaskTally): TaskTally => ({
    ...task,
    adherence: [task.adherence[1], task.adherence[1]],
    rates: Object.fromEntries(Object.entries(task.rates).map(([metric, [, all]]) => [metric, [all, all]])),
    conversations:
      task.conversations &&
      Object.fromEntries(Object.entries(task.conversations).map(([metric, [, , all]]) => [metric, [all, all, all]])),
  });
  return { ...pair, tasks: pair.tasks.map(([before, after]) => [before.crashed ? flawless(after) : before, after]) };
}

/** Until each rule covers as large a share of its replies as it does of the other's. The task itself, if each does. */
function padTask(task: TaskTally, other: TaskTally): TaskTally {
  const scale = completeReplies(task)[1] / completeReplies(other)[1];
  if (!Number.isFinite(scale)) return task;
  const isShort = (own: Passes | undefined, others: Passes): boolean => (own?.[1] ?? 0) < Math.round(others[1] * scale);
  const pad = (own: Passes | undefined, others: Passes): Passes => [own?.[0] ?? 0, Math.round(others[1] * scale)];
  const short = Object.entries(other.rates).filter(([metric, others]) => isShort(task.rates[metric], others));
  if (short.length === 0 && !isShort(task.adherence, other.adherence)) return task;
  const padded = { ...task, rates: { ...task.rates }, conversations: task.conversations && { ...task.conversations } };
  if (isShort(task.adherence, other.adherence)) padded.adherence = pad(task.adherence, other.adherence);
  for (const [metric, others] of short) {
    padded.rates[metric] = pad(task.rates[metric], others);
    const [all, most] = task.conversations?.[metric] ?? [0, 0];
    if (padded.conversations) padded.conversations[metric] = [all, most, task.trials ?? 1];
  }
  return padded;
}

export function onlyIn(side: string): string {
  return `only in ${side}`;
}

/** Arms of one run that send the same requests share their calls. Each arm's tasks are in the order of their ids. */
export function sharesEveryCall(one: ArmReport, other: ArmReport): boolean {
  return (
    one.model === other.model &&
    one.tasks.length > 0 &&
    one.tasks.length === other.tasks.length &&
    one.tasks.every(({ requestHash, words, adherence }, index) => {
      const twin = other.tasks[index];
      return (
        requestHash !== undefined &&
        requestHash === twin?.requestHash &&
        words === twin.words &&
        String(adherence) === String(twin.adherence)
      );
    })
  );
}
