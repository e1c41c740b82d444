import { InputError } from "../core/errors.js";
import { formatCount, plural, shortList } from "../core/format.js";
import { ruleMetric, ruleOf } from "../core/metric.js";
import { COMPLETE_RULE } from "../core/rule.js";
import type { ArmId } from "../core/transcript.js";
import type { ArmReport, Report, RuleInfo, TaskTally } from "./report.js";

const MOST_NAMED = 5;
/** A gate that left out more of its tasks than this would say little of the run. */
const MOST_LEFT_OUT = 1 / 3;

export const SIDES = { baseline: "the baseline", candidate: "this run" };

type Digests = Pick<TaskTally, "taskHash" | "rulesHash">;
type Matchable = ArmId & Pick<ArmReport, "modelId" | "file">;

export interface Matching<Baseline, Candidate> {
  pairs: { baseline: Baseline; candidate: Candidate }[];
  /** Without one, the pairs set one model against another. */
  sharesModel: boolean;
  /** Arms of one model that both have no partner, as a renamed variant or reminder leaves them. */
  strays: { baseline: Baseline; candidate: Candidate }[];
}

/**
 * Pairs arms of two reports by model, variant and reminder; by the last two where no model is shared; a renamed variant
 * by its file; and whatever their names where each report has only one.
 */
export function matchArms<Baseline extends Matchable, Candidate extends Matchable>(
  baselines: readonly Baseline[],
  candidates: readonly Candidate[],
): Matching<Baseline, Candidate> {
  const isLabelIn = (arms: readonly Matchable[], { model }: Matchable): boolean =>
    arms.some((arm) => arm.model === model);
  // One id may run under two labels, at two efforts say, so the id counts only where the labels find no partner.
  const isSameModel = (baseline: Matchable, candidate: Matchable): boolean =>
    baseline.model === candidate.model ||
    ((baseline.modelId ?? baseline.model) === (candidate.modelId ?? candidate.model) &&
      !isLabelIn(candidates, baseline) &&
      !isLabelIn(baselines, candidate));

  const all = candidates.flatMap((candidate) => baselines.map((baseline) => ({ baseline, candidate })));
  const sameModel = all.filter(({ baseline, candidate }) => isSameModel(baseline, candidate));
  const sharesModel = sameModel.length > 0;
  if (all.length === 1) return { pairs: all, sharesModel, strays: [] };
  const possible = sharesModel ? sameModel : all;
  const pairs = possible.filter(
    ({ baseline, candidate }) => baseline.variant === candidate.variant && baseline.reminder === candidate.reminder,
  );
  const isFree = (each: (typeof all)[number]): boolean =>
    !pairs.some(({ baseline, candidate }) => baseline === each.baseline || candidate === each.candidate);
  for (const each of possible) {
    const { baseline, candidate } = each;
    const isRenamed = baseline.file !== undefined && baseline.file === candidate.file;
    if (isRenamed && baseline.reminder === candidate.reminder && isFree(each)) pairs.push(each);
  }
  return { pairs, sharesModel, strays: all.filter(isFree) };
}

/** Ids of rules. `rescored` ones are written the same, but their built-in check or their judge is another. */
export type RuleChanges = Record<"added" | "removed" | "edited" | "rescored", string[]>;

/**
 * A report of promptstat 0.1 keeps only an outline of each rule, so not every edit can be traced to its rule. `exact`
 * also counts a revision that touches only odd replies.
 */
export function ruleChanges(
  before: readonly RuleInfo[],
  after: readonly RuleInfo[],
  { exact = false } = {},
): RuleChanges {
  const revisionOf = ({ revision = 1 }: RuleInfo): number => (exact ? revision : Math.floor(revision));
  const earlier = new Map(before.map((rule) => [rule.id, rule]));
  const later = new Set(after.map(({ id }) => id));
  const differing = (differs: (old: RuleInfo, now: RuleInfo) => unknown): string[] =>
    after.flatMap((now) => {
      const old = earlier.get(now.id);
      return old && differs(old, now) ? now.id : [];
    });
  return {
    added: after.filter(({ id }) => !earlier.has(id)).map(({ id }) => id),
    removed: before.filter(({ id }) => !later.has(id)).map(({ id }) => id),
    edited: differing((old, now) =>
      old.hash && now.hash
        ? old.hash !== now.hash
        : old.check !== now.check || old.group !== now.group || old.maxWords !== now.maxWords,
    ),
    rescored: differing(
      (old, now) =>
        old.check === now.check &&
        (revisionOf(old) !== revisionOf(now) || (old.judge && now.judge && old.judge !== now.judge)),
    ),
  };
}

export interface Mismatch {
  reason: "changed" | "scored under other rules";
  /** Where only these rules stand in the way, and the others can be compared. */
  staleRules?: readonly string[];
}

/** Why two reports' versions of a task can't be compared in full, if they can't. */
export function mismatch(
  baseline: TaskTally,
  candidate: Digests & Partial<TaskTally>,
  changes: RuleChanges,
): Mismatch | undefined {
  if (baseline.taskHash !== candidate.taskHash) return { reason: "changed" };
  const reason = "scored under other rules";
  const rescored = changes.rescored.filter((id) =>
    [baseline, candidate].some(({ rates = {} }) => Object.hasOwn(rates, ruleMetric(id))),
  );
  if (baseline.rulesHash === candidate.rulesHash)
    return rescored.length > 0 ? { reason, staleRules: rescored } : undefined;
  const rewritten = [...changes.added, ...changes.removed, ...changes.edited];
  const staleRules = [...rewritten, ...rescored];
  return rewritten.length > 0 ? { reason, staleRules } : { reason };
}

/** Whether any rule of the suite's own is left to compare on. */
export function isComparable(baseline: TaskTally, found: Mismatch | undefined): boolean {
  if (!found) return true;
  const isLeft = (id: string | undefined): boolean =>
    id !== undefined && id !== COMPLETE_RULE && !found.staleRules?.includes(id);
  return found.staleRules !== undefined && Object.keys(baseline.rates).map(ruleOf).some(isLeft);
}

export interface PlannedArm extends Matchable, Pick<ArmReport, "unchanged"> {
  tasks: ReadonlyMap<string, Digests>;
}

export function asPlanned(arm: ArmReport): PlannedArm {
  return { ...arm, tasks: new Map(arm.tasks.map((task) => [task.id, task])) };
}

export interface Comparability {
  names?: { baseline: string; candidate: string };
  /** Every arm is to be gated, and on most of its tasks. */
  isGate?: boolean;
  /** Whether the baseline's arm is run again wherever its figures won't do. */
  isRerun?(baseline: ArmReport, candidate: PlannedArm): boolean;
}

/** Refuses a baseline against which some arm, or every arm, would be compared on nothing. */
export function checkComparable(
  baselineReport: Pick<Report, "arms" | "rules">,
  { arms, rules }: { arms: readonly PlannedArm[]; rules: readonly RuleInfo[] },
  { names = SIDES, isGate, isRerun }: Comparability = {},
): void {
  const { pairs, strays } = matchArms(baselineReport.arms, arms);
  const refuse = (cause: string): never => {
    throw new InputError(`Can't compare ${names.candidate} with ${names.baseline}: ${cause}`);
  };
  const wayOut = isGate
    ? "Give the setup that replaces another its old name in this change, and rename it in the next."
    : "Use the same variant and reminder names in both.";
  if (pairs.length === 0)
    refuse(
      `they have no arm in common: ${names.candidate} has ${listArms(arms)}; ${names.baseline} has ${listArms(baselineReport.arms)}. ${wayOut}`,
    );
  if (isGate && strays.length > 0) {
    const [added, gone] = [strays.map(({ candidate }) => candidate), strays.map(({ baseline }) => baseline)].map(
      listArms,
    );
    refuse(`${added} would not be gated, and ${gone} of the baseline has no partner. ${wayOut}`);
  }
  const changes = ruleChanges(baselineReport.rules, rules);
  for (const { baseline, candidate } of pairs) {
    if (baseline.adherence.rate === null)
      refuse(`${names.baseline} has no scored reply. Run it again until it finishes, or name another report.`);
    const cause = isRerun?.(baseline, candidate) ? undefined : whyTooFewTasks(baseline, candidate, changes, isGate);
    if (cause) refuse(pairs.length > 1 ? `for ${listArms([candidate])}, ${cause}` : cause);
  }
}

function whyTooFewTasks(
  baseline: ArmReport,
  candidate: PlannedArm,
  changes: RuleChanges,
  isGate = false,
): string | undefined {
  const reasons = new Set<Mismatch["reason"]>();
  let comparable = 0;
  for (const task of baseline.tasks) {
    const other = candidate.tasks.get(task.id);
    const found = other && mismatch(task, other, changes);
    if (other && isComparable(task, found)) comparable += Number(Object.keys(task.rates).length > 0);
    else if (found) reasons.add(found.reason);
  }
  const { size } = candidate.tasks;
  if (comparable > 0 && (!isGate || size - comparable <= size * MOST_LEFT_OUT)) return undefined;
  const wayOut = "Run the old prompt on today's suite and save that as the baseline, or use --against.";
  if (reasons.has("scored under other rules"))
    return `they were scored under different rules (${describeChanges(changes) || "the same ids, with other options"}). ${wayOut}`;
  if (comparable > 0)
    return `${formatCount(size - comparable)} of ${plural(size, "task")} are new, changed or unscored, and would not be gated. ${wayOut}`;
  const detail = reasons.has("changed") ? ", since every task that shares an id has changed" : "";
  return `they have no task in common${detail}. Run both on the same tasks.`;
}

export function describeChanges(changes: Partial<RuleChanges>): string {
  const parts = Object.entries(changes).flatMap(([kind, ids]) => {
    const how = kind === "rescored" ? "decided by a newer check or another judge" : kind;
    const quoted = ids.map((id) => `"${id}"`);
    return ids.length > 0 ? `${shortList(quoted, MOST_NAMED)} ${how}` : [];
  });
  return parts.join("; ");
}

function listArms(arms: readonly ArmId[]): string {
  const names = arms.map(({ model, variant, reminder }) => `${model} / ${variant} / ${reminder}`);
  return shortList([...new Set(names)], MOST_NAMED);
}
