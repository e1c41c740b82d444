import { type Arm, armsOf, baselineOf, withVariant } from "../plan/arms.js";
import { chainTasks } from "../plan/depth.js";
import { type Plan, requireRunnable } from "../plan/plan.js";
import { select } from "../plan/select.js";
import { using } from "../run/session.js";
import type { Estimate } from "../run/types.js";
import { openSuite, type SuiteSource } from "../suite/load.js";
import type { Suite } from "../suite/types.js";
import type { ArmsAtRef, ExtraArm } from "./against.js";
import { applyBaseline } from "./apply-baseline.js";
import {
  idleFlags,
  idleSettings,
  oneWordWarnings,
  oversizeWarnings,
  untestedWarnings,
  untracedCode,
} from "./cautions.js";
import { prepareExperiment } from "./experiment.js";
import { checkOptions, OUTPUT, SELECTION, SESSION } from "./options.js";
import { readBaseline } from "./read-report.js";
import { isCompared, refuseConflicts, refuseIdleRules, refuseUndecidable, refuseUnmeasurable } from "./refusals.js";
import { planSetup, type ReportSetup, withWarnings } from "./report-setup.js";
import type { Result } from "./result.js";
import { storedSetup } from "./stored-setup.js";
import type { PreparedRun, RunOptions } from "./types.js";
import { planExperiment } from "./workload.js";

const GATING = ["baseline", "against", "strict", "noise", "untilClear", "stopEarly"] as const;
const OPTIONS = [
  ...SELECTION,
  ...SESSION,
  ...OUTPUT,
  ...GATING,
  "batch",
  "fresh",
  "shard",
  "depth",
  "onProgress",
] as const;

/** A suite as it is written, and as the options narrow it. */
interface Chosen {
  whole: Suite;
  suite: Suite;
  selected: ReportSetup["selected"];
}

/** Sends every task under every arm, scores the replies, and writes a report folder. */
export async function runSuite(suite: SuiteSource, options: RunOptions = {}): Promise<Result> {
  checkOptions(options, OPTIONS);
  return using(prepareRun(suite, options), (run) => run.execute());
}

/** What `runSuite` would send and cost. Nothing is sent or written. */
export async function estimateRun(suite: SuiteSource, options: RunOptions = {}): Promise<Estimate> {
  checkOptions(options, [...OPTIONS, "dryRun"]);
  return using(prepareRun(suite, options), (run) => run.estimate());
}

export async function prepareRun(source: SuiteSource, options: RunOptions): Promise<PreparedRun> {
  const chosen = choose(await openSuite(source), options);
  const arms = armsOf(chosen.suite);
  refuseConflicts(options, arms.length);
  refuseUndecidable(chosen.suite);
  if (options.against === undefined) return prepareArms(chosen, arms, options);
  const { armsAtRef } = await import("./against.js");
  const earlier = await armsAtRef(chosen.suite, arms, options.against, { ...options, whole: chosen.whole });
  try {
    const run = await prepareArms(chosen, arms, options, earlier);
    return { ...run, close: () => run.close().finally(earlier.close) };
  } catch (error) {
    earlier.close();
    throw error;
  }
}

function choose(whole: Suite, options: RunOptions): Chosen {
  const suite = select(whole, options);
  requireRunnable(suite);
  return {
    whole,
    suite: options.depth === undefined ? suite : chainTasks(suite, options.depth, options.repeats),
    selected:
      suite.tasks.length < whole.tasks.length ? { tasks: suite.tasks.length, of: whole.tasks.length } : undefined,
  };
}

async function prepareArms(
  { whole, suite, selected }: Chosen,
  arms: readonly Arm[],
  given: RunOptions,
  earlier?: ArmsAtRef,
): Promise<PreparedRun> {
  const untraced = isCompared(given) ? [...untracedCode(suite), ...(earlier?.staleReplies ?? [])] : [];
  const options = { ...given, fresh: given.fresh || untraced.length > 0 };
  const baselineReport = readBaseline(options);
  const baseline = baselineOf(suite.baseline, arms);
  const extras = [...(earlier?.extras ?? []), ...(options.noise ? noiseArms(arms, baseline) : [])];
  const { session, plan } = await planExperiment(suite, [...arms, ...extras.map(({ extra }) => extra)], options);
  refuseIdleRules(plan, whole, options);
  if (earlier && suite.gate.maxRise?.latency !== undefined)
    for (const { label } of suite.models) {
      const modelOf = (arm: Arm): string => (extras.find(({ extra }) => extra === arm)?.pair.candidate ?? arm.id).model;
      plan.drawTogether(plan.arms.filter((arm) => modelOf(arm) === label));
    }

  const planned: ReportSetup = {
    ...runSetup(plan, extras),
    baseline,
    baselineReport,
    selected,
    strict: options.strict ?? false,
    isUntraced: untraced.length > 0,
    untested: earlier?.untested,
    unfollowed: earlier?.unfollowed,
    edits: earlier?.edits,
  };
  const { setup, reruns } = await applyBaseline({ session, plan }, planned, { ...options, whole });
  refuseUnmeasurable({ session, plan }, options);
  const warnings = [
    ...(earlier?.warnings ?? []),
    ...untraced,
    ...idleSettings(whole, suite),
    ...idleFlags(plan, setup, options),
  ];
  const run = prepareExperiment({ session, plan, reruns }, withWarnings(setup, warnings), options);
  const ahead = [
    ...untestedWarnings(earlier?.untested),
    ...oversizeWarnings(plan, arms),
    ...(await oneWordWarnings(suite)),
  ];
  return { ...run, warnings: [...run.warnings, ...ahead] };
}

/** Each model's baseline arm once more, on draws of its own. */
function noiseArms(arms: readonly Arm[], { variant, reminder }: ReportSetup["baseline"]): ExtraArm[] {
  return arms
    .filter(({ id }) => id.variant === variant && id.reminder === reminder)
    .map((arm) => {
      const extra = { ...withVariant(arm, `${variant} (fresh draws)`, arm.setup.variant), draw: "noise" };
      return { extra, pair: { baseline: arm.id, candidate: extra.id, gated: false } };
    });
}

/** The suite's own arms are stored whole, so that a report saved as a baseline can run them again. */
function runSetup(plan: Plan, extras: readonly ExtraArm[]): Omit<ReportSetup, "baseline" | "strict"> {
  const setup = planSetup(plan);
  const arms = setup.arms.map((entry, index) => {
    const arm = plan.arms[index] as Arm;
    const isExtra = extras.some(({ extra }) => extra === arm);
    return isExtra ? entry : { ...entry, file: arm.setup.variant.file, setup: storedSetup(arm.setup, plan.suite) };
  });
  const [pairs, extraArms] = [extras.map(({ pair }) => pair), extras.map(({ extra }) => extra.id)];
  return { ...setup, kind: "run", canRedraw: true, arms, pairs, extraArms };
}
