import { InputError } from "../core/errors.js";
import { shortList } from "../core/shorten.js";
import type { ArmId } from "../core/transcript.js";
import type { ArmReport, Report, RuleInfo, TaskTally } from "./report.js";

const MOST_NAMED = 5;

type Digests = Pick<TaskTally, "taskHash" | "rulesHash">;
type Matchable = ArmId & { modelId?: string };

export interface Matching<Baseline, Candidate> {
  pairs: { baseline: Baseline; candidate: Candidate }[];
  /** Without one, the pairs set one model against another. */
  sharesModel: boolean;
}

/**
 * Pairs arms of two reports by model, variant and reminder; by the last two where no model is shared; and whatever
 * their names where each report has only one.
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
  if (all.length === 1) return { pairs: all, sharesModel };
  const pairs = (sharesModel ? sameModel : all).filter(
    ({ baseline, candidate }) => baseline.variant === candidate.variant && baseline.reminder === candidate.reminder,
  );
  return { pairs, sharesModel };
}

/** Why two reports' versions of a task can't be compared, if they can't. */
export function mismatch(baseline: Digests, candidate: Digests): "changed" | "scored under other rules" | undefined {
  if (baseline.taskHash !== candidate.taskHash) return "changed";
  return baseline.rulesHash === candidate.rulesHash ? undefined : "scored under other rules";
}

export interface PlannedArm {
  id: ArmId;
  modelId?: string;
  tasks: ReadonlyMap<string, Digests>;
}

export function asPlanned(arm: ArmReport): PlannedArm {
  return { id: arm, modelId: arm.modelId, tasks: new Map(arm.tasks.map((task) => [task.id, task])) };
}

/** Refuses a baseline against which some arm, or every arm, would be compared on nothing. */
export function checkComparable(
  baselineReport: Pick<Report, "arms" | "rules">,
  { arms: plannedArms, rules }: { arms: readonly PlannedArm[]; rules: readonly RuleInfo[] },
  names = { baseline: "the baseline", candidate: "this run" },
): void {
  const planned = plannedArms.map(({ id, modelId, tasks }) => ({ ...id, modelId, tasks }));
  const { pairs } = matchArms(baselineReport.arms, planned);
  const refuse = (cause: string): never => {
    throw new InputError(`Can't compare ${names.candidate} with ${names.baseline}: ${cause}`);
  };
  if (pairs.length === 0) {
    refuse(
      `they have no arm in common. The first has ${listArms(planned)}; the second has ${listArms(baselineReport.arms)}. ` +
        "Use the same variant and reminder names in both, or make a new baseline.",
    );
  }
  for (const { baseline, candidate } of pairs) {
    const cause =
      baseline.adherence.rate === null
        ? `${names.baseline} has no scored reply. Run it again until it finishes, or name another report.`
        : whyNoTasks(baseline.tasks, candidate.tasks, ruleChanges(baselineReport.rules, rules));
    if (cause) refuse(pairs.length > 1 ? `for ${listArms([candidate])}, ${cause}` : cause);
  }
}

function whyNoTasks(
  baseline: readonly TaskTally[],
  candidate: ReadonlyMap<string, Digests>,
  changedRules: string,
): string | undefined {
  const reasons = new Set<ReturnType<typeof mismatch>>();
  for (const task of baseline) {
    const other = candidate.get(task.id);
    if (other) reasons.add(mismatch(task, other));
  }
  if (reasons.has(undefined)) return undefined;
  if (reasons.has("scored under other rules")) {
    return (
      `they were scored under different rules (${changedRules}). Score the baseline's transcripts.jsonl again under today's rules ` +
      "(promptstat score), or make a new baseline."
    );
  }
  const detail = reasons.has("changed") ? ", since every task that shares an id has changed" : "";
  return `they have no task in common${detail}. Run both on the same tasks.`;
}

/** A report keeps only an outline of each rule, so not every edit can be traced to its rule. */
function ruleChanges(before: readonly RuleInfo[], after: readonly RuleInfo[]): string {
  const earlier = new Map(before.map((rule) => [rule.id, rule]));
  const isEdited = ({ id, check, group, maxWords }: RuleInfo): boolean => {
    const old = earlier.get(id);
    return old !== undefined && (old.check !== check || old.group !== group || old.maxWords !== maxWords);
  };
  const kinds = {
    added: after.filter(({ id }) => !earlier.has(id)),
    removed: before.filter(({ id }) => !after.some((rule) => rule.id === id)),
    edited: after.filter(isEdited),
  };
  const changes = Object.entries(kinds).flatMap(([kind, changed]) =>
    changed.length > 0
      ? `${shortList(
          changed.map(({ id }) => `"${id}"`),
          MOST_NAMED,
        )} ${kind}`
      : [],
  );
  return changes.join("; ") || "the same ids, with other options";
}

function listArms(arms: readonly ArmId[]): string {
  const names = arms.map(({ model, variant, reminder }) => `${model} / ${variant} / ${reminder}`);
  return shortList(names, MOST_NAMED);
}
