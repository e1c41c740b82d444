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
import { fingerprint } from "../core/hash.js";
import { preferenceOf, ruleMetric } from "../core/metric.js";
import { setupName } from "../core/transcript.js";
import type { Arm } from "../plan/arms.js";
import { Plan } from "../plan/plan.js";
import { comparesArms, isPairwise, type Side } from "../plan/rivalry.js";
import type { Task } from "../prompt/types.js";
import { valuesIn } from "../prompt/vars.js";
import { keptIds } from "../suite/changes.js";
import { allRules, rulesOfTask } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { codeOf, codeOfApp } from "../suite/unseen.js";
import { appNamer } from "../wording/arms.js";
import { listOf, named } from "../wording/figures.js";
import { armEntry, type ReportSetup, suiteSetup, withWarnings } from "./report-setup.js";
import { type Restored, restoreSetup } from "./stored-setup.js";
import { editsSinceBaseline } from "./suite-edits.js";
import type { RunOptions } from "./types.js";
import type { Experiment, Rerun } from "./workload.js";

interface Setting extends Experiment {
  baseline: Report;
  changes: RuleChanges;
  options: RunOptions;
}

/** What becomes of one of the baseline's arms. With none of the first three, only its stored figures are compared. */
interface Treatment {
  /** Today's arm sends the same, so it takes these figures and is not run. */
  isReused?: boolean;
  /** Today's arm is unchanged, so its replies stand for both sides. */
  isOwnRerun?: boolean;
  rerun?: Rerun;
  warnings: string[];
}

/**
 * Decides, for each arm, whether it can take the baseline's figures, and where the baseline's arm is to be run again.
 * Refuses a baseline that the run could not be gated against.
 */
export async function applyBaseline(
  { session, plan }: Experiment,
  setup: ReportSetup,
  options: RunOptions & { whole: Suite },
): Promise<{ setup: ReportSetup; reruns: Rerun[] }> {
  const baseline = setup.baselineReport;
  if (!baseline) return { setup, reruns: [] };
  const setting = {
    session,
    plan,
    baseline,
    changes: ruleChanges(baseline.rules, setup.rules, { exact: true }),
    options,
  };
  const planned = plan.arms.flatMap((arm, index) => {
    const tasks = new Map(plan.suite.tasks.map((task) => [task.id, plan.hashesOf(arm, task)]));
    return arm.draw ? [] : { ...setup.arms[index], ...arm.id, arm, tasks };
  });
  const treated: (Treatment & { earlier: ArmReport; arm: Arm })[] = [];
  for (const { baseline: earlier, candidate } of matchArms(baseline.arms, planned).pairs)
    treated.push({ earlier, arm: candidate.arm, ...(await treatmentOf(earlier, candidate.arm, setting)) });

  const covered = treated.filter(({ isReused, isOwnRerun, rerun }) => isReused || isOwnRerun || rerun);
  const isRerun = (arm: ArmReport): boolean => covered.some(({ earlier }) => earlier === arm);
  checkComparable(baseline, { arms: planned, rules: setup.rules }, { isGate: true, isRerun });
  if (covered.length < treated.length) refuseStaleMetric(baseline, setup);

  const { whole } = options;
  const reruns = treated.flatMap(({ rerun }) => rerun ?? []);
  const extras = reruns.filter(({ tasks }) => tasks.size > 0).map(({ plan, arm }) => armEntry(plan, arm));
  const arms = setup.arms.map((entry) => ({
    ...entry,
    reuse: treated.find(({ arm, isReused }) => isReused && arm.id === entry.id)?.earlier,
  }));
  return {
    reruns,
    setup: {
      ...withWarnings(
        setup,
        treated.flatMap(({ warnings }) => warnings),
      ),
      arms: [...arms, ...extras],
      extraArms: [...(setup.extraArms ?? []), ...extras.map(({ id }) => id)],
      reruns: covered.flatMap(({ earlier: { model, variant, reminder }, arm, isReused, rerun }) =>
        isReused ? [] : { of: { model, variant, reminder }, arm: (rerun?.arm ?? arm).id },
      ),
      redrawsAlone: canRedrawAlone(baseline),
      edits: editsSinceBaseline(baseline, treated, { plan, whole, rules: suiteSetup(whole).rules }),
      unfollowed: unfollowedPackages(
        treated.flatMap(({ arm, isReused }) => (isReused ? arm : [])),
        plan.suite,
      ),
    },
  };
}

/** A baseline holds no commit, so it can't tell which other files have changed. */
function unfollowedPackages(reused: readonly Arm[], { file, tasks }: Suite): string[] {
  if (reused.length === 0) return [];
  const apps = [...new Set(reused.map(({ setup }) => setup.model))].filter(({ app }) => app && !app.watch);
  const tools = tasks.flatMap(({ tools = [] }) =>
    tools.flatMap(({ code }) => (code && !code.watch ? code.entries : [])),
  );
  const codes = [...apps.map((model) => codeOfApp(model, file)), codeOf([...new Set(tools)])];
  const packages = [...new Set(codes.flatMap((code) => code.packages))];
  const note = `Not followed: any file that ${listOf(packages)} reads for your code. List such files in \`watch\`, or write \`watch: []\`.`;
  return packages.length > 0 ? [note] : [];
}

/** A baseline of promptstat 0.1, or of `score`, is gated on the replies in hand. */
export function canRedrawAlone({ kind, rules }: Report): boolean {
  return kind === "run" && rules.some(({ hash }) => hash);
}

async function treatmentOf(earlier: ArmReport, arm: Arm, setting: Setting): Promise<Treatment> {
  const { plan, baseline, changes, options } = setting;
  const stale = staleTasks(earlier, arm, setting);
  const warnings = stale.length > 0 ? [staleWarning(stale, changes)] : [];
  // A report holds no replies, and a judge of two arms needs both.
  const needsReplies = isPairwise(plan.suite);
  if (sendsAsBefore(earlier, arm, plan) && !options.fresh && baseline.complete) {
    if (needsReplies && plan.arms.length > 1) return { isOwnRerun: true, warnings };
    if (stale.length === 0) return { isReused: true, warnings };
    const isReused = await keepsOldScores(earlier, arm, setting);
    return isReused ? { isReused, warnings: [oldScoresWarning(arm, changes)] } : { isOwnRerun: true, warnings };
  }
  const old = await restoreArm(earlier, arm, setting);
  if (typeof old === "string")
    return { warnings: withoutRerun(`${nameOf(earlier)} can't be run again: ${old}`, setting) };
  if (plan.suite.tasks.some((task) => requestOf(old, task) !== requestOf({ plan, arm }, task))) {
    // The server's own speed may have changed since the baseline was timed.
    const isTimed = plan.suite.gate.maxRise?.latency !== undefined;
    if (isTimed) plan.drawTogether([arm], old);
    const tasks = new Set(
      options.untilClear || needsReplies || isTimed ? plan.suite.tasks : [...stale, ...old.renewed],
    );
    return { rerun: { plan: old.plan, arm: old.arm, tasks, today: arm }, warnings };
  }
  // The arm has not changed, though the tasks may have.
  const isWanted = (stale.length + old.renewed.length > 0 || needsReplies) && !options.fresh;
  return { isOwnRerun: isWanted && old.isChecked, warnings: [] };
}

/** Says what is lost, or refuses where the gate can't do without the baseline's replies. */
function withoutRerun(cause: string, { plan: { suite }, baseline, changes: { rescored } }: Setting): string[] {
  const name = suite.gate.metrics.find((metric) => preferenceOf(metric)) ?? allRules(suite).find(comparesArms)?.id;
  if (name !== undefined)
    throw new InputError(
      `"${name}" needs the baseline's replies, and the baseline's ${cause}. Use --against, or save a new baseline if you accept the change.`,
    );
  const suspects = canRedrawAlone(baseline)
    ? "suspects are drawn again under the new setup alone"
    : "no suspect is confirmed on fresh draws";
  return [
    `The baseline's ${cause}. So ${suspects}, and no new task or rule is gated.`,
    ...(rescored.length > 0 ? [`Since the baseline: ${describeChanges({ rescored })}.`] : []),
  ];
}

const nameOf = (arm: ArmReport): string => appNamer([arm])(arm) ?? `"${setupName(arm)}"`;

const requestOf = ({ plan, arm }: Side, task: Task): string | undefined => plan.hashesOf(arm, task).requestHash;

function sendsAsBefore(earlier: ArmReport, arm: Arm, plan: Plan): boolean {
  const before = new Map(earlier.tasks.map(({ id, requestHash }) => [id, requestHash]));
  const { tasks } = plan.suite;
  return before.size === tasks.length && tasks.every((task) => before.get(task.id) === requestOf({ plan, arm }, task));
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

/** A baseline's arm that has been shown to send what it sent. */
interface OldSide extends Side {
  /** Tasks whose values are new data, and so today's on both sides. */
  renewed: Task[];
  /** False where every task was edited, so that there was nothing to check it on. */
  isChecked: boolean;
}

async function restoreArm(earlier: ArmReport, today: Arm, setting: Setting): Promise<OldSide | string> {
  const { session, plan } = setting;
  if (earlier.setup === undefined)
    return canRedrawAlone(setting.baseline)
      ? "code, a plugin or a project builds its prompt. --against runs the old one"
      : "it is from promptstat 0.1 or from `score`, and holds no prompt";
  const restored = restoreSetup(earlier.setup, plan.suite);
  if (typeof restored === "string") return restored;
  const { tasks, renewed } = withStoredValues(restored, earlier, today, setting);
  const setup = { ...restored.setup, ...(tasks.size > 0 && { tasks }) };
  const withdrawn = setup.host?.tools.find((tool) => !plan.suite.hostAccess?.tools.includes(tool));
  if (withdrawn) return `it had ${withdrawn}, which the suite no longer gives`;
  const arm = {
    id: { model: earlier.model, variant: `${earlier.variant}@${BASELINE_SOURCE}`, reminder: earlier.reminder },
    setup,
  };
  try {
    await session.open({ models: [setup.model], prices: plan.suite.prices });
    const old = { arm, plan: new Plan(plan.suite, [arm], session.models) };
    const before = new Map(earlier.tasks.map(({ id, taskHash }) => [id, taskHash]));
    const same = plan.suite.tasks.filter((task) => before.get(task.id) === old.plan.hashesOf(arm, task).taskHash);
    const astray = sentOtherwise(earlier, old, same, setting);
    if (setup.model.app && astray.length === same.length)
      return "the application, or the `vars` that it gets, have changed. --against runs the old ones";
    if (astray.length > 0)
      return `something that it does not hold has changed for ${named("task", astray)}, such as the server, \`vars\`, a subagent's prompt or a turn's model`;
    const found = { renewed, isChecked: same.length > 0 };
    if (renewed.length === 0) return { ...old, ...found };
    for (const { id } of renewed) tasks.delete(id);
    return { arm, plan: new Plan(plan.suite, [arm], session.models), ...found };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return (error.problems[0]?.message ?? error.message).replace(/\.$/, "");
  }
}

/** By id, the tasks that filled its template in otherwise, with the values that they had. */
function withStoredValues(
  { setup, values }: Restored,
  earlier: ArmReport,
  arm: Arm,
  { plan, changes }: Setting,
): { tasks: Map<string, Task>; renewed: Task[] } {
  const [tasks, renewed] = [new Map<string, Task>(), [] as Task[]];
  if (values.size === 0) return { tasks, renewed };
  const today = valuesIn(setup.variant, plan.suite.tasks);
  const before = new Map(earlier.tasks.map((task) => [task.id, task]));
  const kept = keptIds(
    earlier.tasks.map(({ id, taskHash }) => ({ id, words: taskHash, values: fingerprint(values.get(id) ?? {}) })),
    plan.suite.tasks.map((task) => ({
      id: task.id,
      words: plan.hashesOf(arm, task).taskHash,
      values: fingerprint(today.get(task.id) ?? {}),
    })),
  );
  for (const task of plan.suite.tasks) {
    const edited = Object.entries(values.get(task.id) ?? {}).filter(
      ([name, was]) => today.get(task.id)?.[name] !== was,
    );
    if (edited.length === 0) continue;
    // Values that were edited with the rules that check them are the test's data.
    const isRechecked =
      before.get(task.id)?.rulesHash !== plan.hashesOf(arm, task).rulesHash &&
      rulesOfTask(task).some(({ id }) => changes.edited.includes(id));
    if (isRechecked || !kept.has(task.id)) renewed.push(task);
    tasks.set(task.id, { ...task, vars: { ...task.vars, ...Object.fromEntries(edited) } });
  }
  return { tasks, renewed };
}

/** The ids of the tasks for which the arm does not send what it sent then, to the same server or code. */
function sentOtherwise(earlier: ArmReport, old: Side, tasks: Task[], { baseline, plan, session }: Setting): string[] {
  const before = new Map(earlier.tasks.map(({ id, requestHash }) => [id, requestHash]));
  const repeats = (baseline.settings.repeats ?? 1) / 2 ** ((baseline.untilClear?.rounds ?? 1) - 1);
  const differing = (some: Task[], side: Side): Task[] =>
    some.filter((task) => before.get(task.id) !== requestOf(side, task));
  const asThen = (some: Task[]): Task[] =>
    differing(some, { ...old, plan: new Plan({ ...plan.suite, tasks: some, repeats }, [old.arm], session.models) });
  // Repeats and rotation are how a task is asked, and no part of the setup.
  const turned = (task: Task): Task => ({ ...task, rotate: !task.rotate });
  let left = differing(tasks, old);
  if (left.length > 0) left = asThen(left);
  if (left.length > 0) left = asThen(left.map(turned));
  return left.map(({ id }) => id);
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
