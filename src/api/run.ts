import { hasStandards } from "../analysis/metrics.js";
import { overBudget } from "../analysis/standards.js";
import { InputError } from "../core/errors.js";
import { type Arm, armsOf, baselineOf, withVariant } from "../plan/arms.js";
import { chainTasks } from "../plan/depth.js";
import { type Plan, requireRunnable } from "../plan/plan.js";
import { type Selection, select } from "../plan/select.js";
import { countReplies } from "../run/progress.js";
import { using } from "../run/session.js";
import type { Estimate, SessionOptions } from "../run/types.js";
import { passesWithOneWord } from "../score/one-word.js";
import { openSuite, type SuiteSource } from "../suite/load.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { phraseArms } from "../wording/arms.js";
import { describeShortfall, IDLE_STRICT, strictWarning } from "../wording/gate.js";
import { ONE_WORD_PASSES } from "../wording/measures.js";
import type { ExtraArm } from "./against.js";
import { applyBaseline } from "./apply-baseline.js";
import { planExperiment, prepareExperiment } from "./experiment.js";
import { idleSettings } from "./idle-settings.js";
import { readForComparison } from "./read-report.js";
import { planSetup, type ReportSetup } from "./report-setup.js";
import type { Result } from "./result.js";
import { storedSetup } from "./stored-setup.js";
import type { ExperimentOptions, PreparedRun } from "./types.js";
import { refuseIdleRules, refuseUndecidable, refuseUnmeasurable } from "./undecidable.js";
import { untracedCode } from "./untraced.js";

export interface RunOptions extends Selection, SessionOptions, ExperimentOptions {
  /** A report folder or file to gate against. */
  baseline?: string;
  /** A git ref: gate against the variants and applications as they are there. */
  against?: string;
  /** Fail the gate unless a drop of more than the margin is ruled out. */
  strict?: boolean;
  /** Chain the one-turn tasks into rotated conversations of this many turns, to measure drift. */
  depth?: number;
  /** Also run each model's baseline arm against fresh draws of itself. */
  noise?: boolean;
  /** Double the repeats until each comparison has a verdict, more repeats can't help, or `maxCost` is near. */
  untilClear?: boolean;
}

/** Sends every task under every arm, scores the replies, and writes a report folder. */
export function runSuite(suite: SuiteSource, options: RunOptions = {}): Promise<Result> {
  return using(prepareRun(suite, options), (run) => run.execute());
}

/** What `runSuite` would send and cost. Nothing is sent or written. */
export function estimateRun(suite: SuiteSource, options: RunOptions = {}): Promise<Estimate> {
  return using(prepareRun(suite, options), (run) => run.estimate());
}

export async function prepareRun(source: SuiteSource, given: RunOptions): Promise<PreparedRun> {
  const options = { ...given };
  const { against, strict = false } = options;
  if (options.baseline !== undefined && against !== undefined)
    throw new InputError("Gate against --baseline or --against, not both.");
  if (options.untilClear && (options.shard || options.stopEarly))
    throw new InputError(
      "--until-clear looks at all the tasks after each round, so it can't go with --shard or --stop-early.",
    );
  const whole = await openSuite(source);
  const chosen = select(whole, options);
  requireRunnable(chosen);
  const suite = options.depth === undefined ? chosen : chainTasks(chosen, options.depth, options.repeats);
  refuseUndecidable(suite);
  const baselineReport = options.baseline === undefined ? undefined : readForComparison(options.baseline, options.out);
  const ownArms = armsOf(suite);
  const isCompared = baselineReport !== undefined || against !== undefined;
  const untraced = isCompared ? untracedCode(suite) : undefined;
  if (untraced) options.fresh = true;
  if (options.untilClear && !isCompared && ownArms.length === 1)
    throw new InputError(
      "--until-clear needs a comparison. Add a second variant, reminder or model, or use --against or --baseline.",
    );
  const baseline = baselineOf(
    suite.baseline,
    ownArms.map(({ id }) => id),
  );
  const earlier =
    against === undefined
      ? undefined
      : await (await import("./against.js")).armsAtRef(suite, ownArms, against, { ...options, whole });
  const noisy = options.noise
    ? ownArms.filter(({ id }) => id.variant === baseline.variant && id.reminder === baseline.reminder)
    : [];
  const extras = [...(earlier?.extras ?? []), ...noisy.map(freshDrawsOf)];

  const experiment = await planExperiment(suite, [...ownArms, ...extras.map(({ extra }) => extra)], options);
  const { plan } = experiment;
  refuseIdleRules(plan, whole, isCompared);
  if (earlier && suite.gate.maxRise?.latency !== undefined)
    for (const { label } of suite.models) plan.drawTogether(plan.arms.filter(({ id }) => id.model === label));
  const setup: ReportSetup = {
    ...planSetup(plan),
    kind: "run",
    baseline,
    strict,
    baselineReport,
    canRedraw: true,
    isUntraced: untraced !== undefined,
    untested: earlier?.untested,
    edits: earlier?.edits,
    selected:
      chosen.tasks.length < whole.tasks.length ? { tasks: chosen.tasks.length, of: whole.tasks.length } : undefined,
    pairs: extras.map(({ pair }) => pair),
    extraArms: extras.map(({ extra }) => extra.id),
  };
  for (const [index, arm] of ownArms.entries())
    Object.assign(setup.arms[index] ?? {}, { file: arm.setup.variant.file, setup: storedSetup(arm.setup, plan.suite) });
  if (baselineReport) await applyBaseline(experiment, setup, baselineReport, options);
  setup.warnings.push(...(earlier?.warnings ?? []), ...(untraced ? [untraced] : []));
  setup.warnings.push(...idleSettings(whole, chosen));
  if (options.stopEarly && !isCompared && plan.arms.length === 1)
    setup.warnings.push("--stop-early has no effect, because one arm has nothing to be compared with.");
  if (strict && isCompared) setup.warnings.push(...strictWarnings(plan, setup));
  else if (strict && !hasStandards(suite.gate)) setup.warnings.push(IDLE_STRICT);
  if (isCompared) refuseUnmeasurable(experiment, options);
  const cautions = await oneWordWarnings(suite);
  const run = prepareExperiment(experiment, setup, options);
  return {
    ...run,
    warnings: [...run.warnings, ...oversizeWarnings(plan, ownArms), ...cautions],
    close: () => run.close().finally(earlier?.close),
  };
}

/** Known before any call, so said before any money is spent, and by a dry run too. */
function oversizeWarnings(plan: Plan, ownArms: readonly Arm[]): string[] {
  const names = phraseArms(ownArms.map(({ id }) => id));
  return ownArms.flatMap((arm) => {
    const budget = plan.budgetOf(arm);
    const excess = overBudget(
      { ...arm.id, budget, firstRequestBytes: budget.firstRequestBytes },
      plan.suite.budget.high,
    );
    return excess ? describeShortfall(excess, names) : [];
  });
}

function freshDrawsOf(arm: Arm): ExtraArm {
  const extra = { ...withVariant(arm, `${arm.id.variant} (fresh draws)`, arm.setup.variant), draw: "noise" };
  return { extra, pair: { baseline: arm.id, candidate: extra.id, gated: false } };
}

function strictWarnings(plan: Plan, setup: ReportSetup): string[] {
  const { suite } = plan;
  const arm = plan.arms.find((_, index) => !setup.arms[index]?.reuse);
  if (!arm) return [];
  const replies = countReplies(plan.trials({ arms: [arm] }));
  const warning = strictWarning(suite.tasks.length, replies / suite.tasks.length, suite.gate.margin);
  return warning === undefined ? [] : [warning];
}

/** @internal Said before any call, and kept out of the report, which says what the replies were really like. */
export async function oneWordWarnings(suite: Suite): Promise<string[]> {
  return suite.preferences.length === 0 && (await passesWithOneWord(allRules(suite))) ? [ONE_WORD_PASSES] : [];
}
