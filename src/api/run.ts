import { overBudget } from "../analysis/gate.js";
import type { Report } from "../analysis/report.js";
import { InputError } from "../core/errors.js";
import { type Arm, armsOf, baselineOf, withVariant } from "../plan/arms.js";
import { type Selection, select } from "../plan/select.js";
import type { Estimate } from "../run/estimate.js";
import { Session, type SessionOptions } from "../run/session.js";
import { toSuite } from "../suite/load.js";
import type { Suite } from "../suite/types.js";
import { phraseArms } from "../wording/arms.js";
import { describeShortfall, IDLE_STRICT, strictWarning } from "../wording/gate.js";
import { applyBaseline } from "./apply-baseline.js";
import { type ExecuteOptions, prepareExecution } from "./execute.js";
import { type Experiment, experimentFrame, planExperiment, requireRunnable } from "./experiment.js";
import { type PreparedRun, using } from "./prepared-run.js";
import { readForComparison } from "./read-report.js";
import type { Result } from "./result.js";

export interface RunOptions extends Selection, SessionOptions, ExecuteOptions {
  /** A report folder or file to gate against. */
  baseline?: string;
  /** A git ref: gate against the variants as they are there. */
  against?: string;
  /** Fail the gate unless a drop of more than the margin is ruled out. */
  strict?: boolean;
  /** Also run each model's baseline arm against fresh draws of itself. */
  noise?: boolean;
}

/** An arm that is run only to be set against one of the suite's. */
interface Twin {
  twin: Arm;
  pair: { baseline: Arm["id"]; candidate: Arm["id"]; gated: boolean };
}

/** Sends every task under every arm, scores the replies, and writes a report folder. */
export function runSuite(suite: string | Suite, options: RunOptions = {}): Promise<Result> {
  return using(prepareRun(suite, options), (run) => run.execute());
}

/** What `runSuite` would send and cost. Nothing is sent or written. */
export function estimateRun(suite: string | Suite, options: RunOptions = {}): Promise<Estimate> {
  return using(prepareRun(suite, options), (run) => run.estimate());
}

export async function prepareRun(source: string | Suite, options: RunOptions): Promise<PreparedRun> {
  const { against, strict = false } = options;
  if (options.baseline !== undefined && against !== undefined)
    throw new InputError("Gate against --baseline or --against, not both.");
  const suite = select(toSuite(source), options);
  requireRunnable(suite);
  const baselineReport = options.baseline === undefined ? undefined : readForComparison(options.baseline, options.out);
  const ownArms = armsOf(suite);
  const baseline = baselineOf(
    suite.baseline,
    ownArms.map(({ id }) => id),
  );
  const earlier = against === undefined ? undefined : await earlierSelves(suite, ownArms, against);
  const noisy = options.noise
    ? ownArms.filter(({ id }) => id.variant === baseline.variant && id.reminder === baseline.reminder)
    : [];
  const twins = [...(earlier?.twins ?? []), ...noisy.map(noiseTwin)];

  const experiment = await planExperiment(new Session(suite, options), suite, [
    ...ownArms,
    ...twins.map(({ twin }) => twin),
  ]);
  if (baselineReport) applyBaseline(experiment, baselineReport, { reuse: !options.fresh });
  const frame = {
    ...experimentFrame(experiment),
    kind: "run" as const,
    baseline,
    strict,
    baselineReport,
    pairs: twins.map(({ pair }) => pair),
    extraArms: twins.map(({ twin }) => twin.id),
    warnings: [
      ...experiment.warnings,
      ...(earlier?.warnings ?? []),
      ...(strict ? strictWarnings(experiment, baselineReport ?? against) : []),
    ],
  };
  const run = await prepareExecution(experiment, frame, options);
  return { ...run, warnings: [...run.warnings, ...oversizeWarnings(experiment, ownArms)] };
}

/** Known before any call, so said before any money is spent, and by a dry run too. */
function oversizeWarnings({ suite, entries }: Experiment, ownArms: readonly Arm[]): string[] {
  const names = phraseArms(ownArms.map(({ id }) => id));
  return entries.slice(0, ownArms.length).flatMap(({ id, budget }) => {
    const arm = { ...id, budget, firstRequestBytes: budget?.firstRequestBytes ?? null };
    const excess = overBudget(arm, suite.budget.high);
    return excess ? describeShortfall(excess, names) : [];
  });
}

async function earlierSelves(
  suite: Suite,
  arms: readonly Arm[],
  ref: string,
): Promise<{ twins: Twin[]; warnings: string[] }> {
  const { variants, warnings } = (await import("../suite/git-ref.js")).variantsAtRef(suite, ref);
  const twins = arms.flatMap((arm): Twin[] => {
    const variant = variants.get(arm.id.variant);
    const twin = variant && withVariant(arm, `${arm.id.variant}@${ref}`, variant);
    return twin ? [{ twin, pair: { baseline: twin.id, candidate: arm.id, gated: true } }] : [];
  });
  // "No prompt" is the same at every ref, so it is never something to compare.
  const prompts = twins.filter(({ twin, pair }) =>
    [twin.setup.variant, suite.variants.get(pair.candidate.variant)].some(hasContent),
  );
  if (prompts.length === 0)
    throw new InputError([`--against: there is no prompt at ${ref} to compare with.`, ...warnings].join("\n"));
  return { twins: prompts, warnings };
}

function hasContent(variant: object | undefined): boolean {
  return Object.keys(variant ?? {}).length > 0;
}

function noiseTwin(arm: Arm): Twin {
  const twin = { ...withVariant(arm, `${arm.id.variant} (fresh draws)`, arm.setup.variant), draw: "noise" };
  return { twin, pair: { baseline: arm.id, candidate: twin.id, gated: false } };
}

function strictWarnings(
  { suite, arms, entries, repliesOf }: Experiment,
  gatedAgainst: Report | string | undefined,
): string[] {
  if (gatedAgainst === undefined) return [IDLE_STRICT];
  const arm = arms.find((_, index) => !entries[index]?.reuse);
  if (!arm) return [];
  const replies = suite.tasks.reduce((sum, task) => sum + repliesOf(arm, task), 0);
  const warning = strictWarning(suite.tasks.length, replies / suite.tasks.length, suite.gate.margin);
  return warning === undefined ? [] : [warning];
}
