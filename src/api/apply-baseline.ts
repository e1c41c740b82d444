import {
  checkComparable,
  describeChanges,
  matchArms,
  mismatch,
  type RuleChanges,
  ruleChanges,
} from "../analysis/match.js";
import { hasStandards } from "../analysis/metrics.js";
import { type ArmReport, BASELINE_SOURCE, type Report } from "../analysis/report.js";
import { InputError } from "../core/errors.js";
import { plural } from "../core/format.js";
import { preferenceOf, ruleMetric } from "../core/metric.js";
import { armKey, setupName } from "../core/transcript.js";
import type { Arm } from "../plan/arms.js";
import { Plan } from "../plan/plan.js";
import { comparesArms, isPairwise } from "../plan/rivalry.js";
import type { Task } from "../prompt/types.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import type { Experiment, Rerun } from "./experiment.js";
import type { ReportSetup } from "./report-setup.js";
import { restoreSetup } from "./stored-setup.js";

interface Setting extends Experiment {
  baseline: Report;
  changes: RuleChanges;
}

/**
 * Decides, for each arm, whether it can take the baseline's figures, and where the baseline's arm is to be run again.
 * Refuses a baseline that the run could not be gated against.
 */
export async function applyBaseline(
  experiment: Experiment,
  setup: ReportSetup,
  baseline: Report,
  options: { fresh?: boolean; untilClear?: boolean },
): Promise<void> {
  const { plan } = experiment;
  const changes = ruleChanges(baseline.rules, setup.rules, { exact: true });
  // One of promptstat 0.1, or of `score`, is gated on the replies in hand.
  setup.redrawsAlone = baseline.kind === "run" && baseline.rules.some(({ hash }) => hash);
  const setting = { ...experiment, baseline, changes };
  const planned = plan.arms.flatMap((arm, index) => {
    const entry = setup.arms[index];
    const tasks = new Map(plan.suite.tasks.map((task) => [task.id, plan.hashesOf(arm, task)]));
    return entry && !arm.draw ? { ...entry, ...arm.id, arm, entry, tasks } : [];
  });
  const reruns: NonNullable<ReportSetup["reruns"]> = [];
  const { pairs } = matchArms(baseline.arms, planned);
  // A report holds no replies, and a judge of two arms needs both.
  const needsReplies = isPairwise(plan.suite);
  const isJudgedAgainstOthers = needsReplies && plan.arms.length > 1;
  for (const { baseline: earlier, candidate } of pairs) {
    const { arm, entry } = candidate;
    const of = { model: earlier.model, variant: earlier.variant, reminder: earlier.reminder };
    const stale = staleTasks(earlier, arm, setting);
    const sendsTheSame = sendsAsBefore(earlier, arm, plan) && earlier.tasks.length === plan.suite.tasks.length;
    if (sendsTheSame && !options.fresh && baseline.complete) {
      if (!isJudgedAgainstOthers && (stale.length === 0 || (await keepsOldScores(earlier, arm, setting))))
        entry.reuse = earlier;
      else reruns.push({ of, arm: arm.id });
      if (stale.length > 0)
        setup.warnings.push(entry.reuse ? oldScoresWarning(arm, changes) : staleWarning(stale, changes));
      continue;
    }
    const old = await restoreArm(earlier, setting);
    if (typeof old === "string") {
      refuseWithoutReplies(plan.suite, `the baseline's "${setupName(earlier)}" can't be run again: ${old}`);
      const without = `So ${setup.redrawsAlone ? "suspects are drawn again under the new arm alone" : "no suspect is confirmed on fresh draws"}, and no new task or rule is gated.`;
      setup.warnings.push(`The baseline's "${setupName(earlier)}" can't be run again: ${old}. ${without}`);
      if (changes.rescored.length > 0)
        setup.warnings.push(`Since the baseline: ${describeChanges({ rescored: changes.rescored })}.`);
    } else if (!plan.suite.tasks.every((task) => requestOf(old, task) === requestOf({ plan, arm }, task))) {
      // The server's own speed may have changed since the baseline was timed.
      const isTimed = plan.suite.gate.maxRise?.latency !== undefined;
      if (isTimed) plan.drawTogether([arm], old);
      const tasks = options.untilClear || needsReplies || isTimed ? plan.suite.tasks : stale;
      experiment.reruns.push({ ...old, tasks: new Set(tasks), today: arm });
      reruns.push({ of, arm: old.arm.id });
      if (tasks.length === 0) continue;
      setup.arms.push({ id: old.arm.id, modelId: old.arm.setup.model.id, budget: old.plan.budgetOf(old.arm) });
      setup.extraArms = [...(setup.extraArms ?? []), old.arm.id];
      if (stale.length > 0) setup.warnings.push(staleWarning(stale, changes));
    } else if ((stale.length > 0 || needsReplies) && !options.fresh && isAsStored(earlier, old.arm, setting)) {
      // The arm has not changed, so it is its own earlier self on the tasks that have.
      reruns.push({ of, arm: arm.id });
    }
  }
  setup.reruns = reruns;
  const isCovered = (arm: ArmReport): boolean =>
    reruns.some(({ of }) => armKey(of) === armKey(arm)) || setup.arms.some(({ reuse }) => reuse === arm);
  checkComparable(baseline, { arms: planned, rules: setup.rules }, { isGate: true, isRerun: isCovered });
  if (!pairs.every((pair) => isCovered(pair.baseline))) refuseStaleMetric(baseline, setup);
}

const requestOf = ({ plan, arm }: Pick<Rerun, "plan" | "arm">, task: Task): string | undefined =>
  plan.hashesOf(arm, task).requestHash;

function sendsAsBefore(earlier: ArmReport, arm: Arm, plan: Plan): boolean {
  const before = new Map(earlier.tasks.map(({ id, requestHash }) => [id, requestHash]));
  return plan.suite.tasks.every((task) => before.get(task.id) === requestOf({ plan, arm }, task));
}

/** Those for which the baseline's figures won't do: they are new or edited, are scored otherwise, or had no reply. */
function staleTasks(earlier: ArmReport, arm: Arm, { plan, changes }: Setting): Task[] {
  const before = new Map(earlier.tasks.map((task) => [task.id, task]));
  const wasSkipped = changes.rescored.some((id) => earlier.skippedRules?.includes(id));
  return plan.suite.tasks.filter((task) => {
    const old = before.get(task.id);
    return (
      !old || wasSkipped || Object.keys(old.rates).length === 0 || mismatch(old, plan.hashesOf(arm, task), changes)
    );
  });
}

/**
 * An arm that has not changed since a baseline of promptstat 0.1 is not paid for again only because a built-in check has,
 * unless a floor or a must-pass list rests on its figures.
 */
async function keepsOldScores(earlier: ArmReport, arm: Arm, setting: Setting): Promise<boolean> {
  const { baseline, plan, session, changes } = setting;
  if (baseline.rules.some(({ hash }) => hash) || hasStandards(plan.suite.gate)) return false;
  if (staleTasks(earlier, arm, { ...setting, changes: { ...changes, rescored: [] } }).length > 0) return false;
  return (await session.estimate({ trials: plan.trials({ arms: [arm] }) })).calls > 0;
}

function oldScoresWarning({ id }: Arm, { rescored }: RuleChanges): string {
  return `"${setupName(id)}" is unchanged and its replies are not in the cache, so it shows the baseline's figures, from before this: ${describeChanges({ rescored })}. --fresh scores it anew.`;
}

function staleWarning(tasks: readonly Task[], changes: RuleChanges): string {
  const why = describeChanges(changes) || "new or edited";
  return `The baseline's prompt is scored anew on ${plural(tasks.length, "task")} (${why}), with calls where the cache lacks its replies.`;
}

async function restoreArm(earlier: ArmReport, setting: Setting): Promise<Pick<Rerun, "plan" | "arm"> | string> {
  const { session, plan } = setting;
  const setup = restoreSetup(earlier.setup, plan.suite);
  if (typeof setup === "string") return setup;
  const withdrawn = setup.host?.tools.find((tool) => !plan.suite.hostAccess?.tools.includes(tool));
  if (withdrawn) return `it had ${withdrawn}, which the suite no longer gives`;
  const arm = {
    id: { model: earlier.model, variant: `${earlier.variant}@${BASELINE_SOURCE}`, reminder: earlier.reminder },
    setup,
  };
  try {
    await session.open({ models: [setup.model], prices: plan.suite.prices });
    if (setup.model.app && !isAsStored(earlier, arm, setting))
      return "the application has changed. --against runs its old code";
    return { arm, plan: new Plan(plan.suite, [arm], session.models) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return (error.problems[0]?.message ?? error.message).replace(/\.$/, "");
  }
}

/** Whether, on some task that the baseline has, the arm sends what it sent then, to the same server or code. */
function isAsStored(earlier: ArmReport, arm: Arm, { baseline, plan, session }: Setting): boolean {
  const before = new Map(earlier.tasks.map(({ id, requestHash }) => [id, requestHash]));
  const repeats = (baseline.settings.repeats ?? 1) / 2 ** ((baseline.untilClear?.rounds ?? 1) - 1);
  const then = new Plan({ ...plan.suite, repeats }, [arm], session.models);
  const shared = plan.suite.tasks.filter((task) => before.has(task.id));
  return shared.some((task) => before.get(task.id) === requestOf({ plan: then, arm }, task));
}

/** Known before any call: the gate names a rule that can't be compared, so it could only be undecided. */
function refuseStaleMetric(baseline: Report, { rules, settings }: ReportSetup): void {
  const { added, rescored } = ruleChanges(baseline.rules, rules);
  const id = [...added, ...rescored].find((each) => settings.gate.metrics.includes(ruleMetric(each)));
  if (id !== undefined)
    throw new InputError(
      `gate.metrics names the rule "${id}", which the baseline did not score as it is scored now. Save a new baseline, or use --against.`,
    );
}

function refuseWithoutReplies(suite: Suite, cause: string): void {
  const name = suite.gate.metrics.find((metric) => preferenceOf(metric)) ?? allRules(suite).find(comparesArms)?.id;
  if (name !== undefined) throw new InputError(`"${name}" needs the baseline's replies, and ${cause}. Use --against.`);
}
