import type { Ablation } from "../analysis/ablation.js";
import { rounded } from "../analysis/rounding.js";
import { InputError } from "../core/errors.js";
import { type Arm, armsOf, baselineOf, withVariant } from "../plan/arms.js";
import { type CutPlan, type PlannedCut, planCuts } from "../plan/cuts.js";
import { requireRunnable } from "../plan/plan.js";
import { select } from "../plan/select.js";
import { estimateTokens } from "../prompt/budget.js";
import { using } from "../run/session.js";
import { openSuite, type SuiteSource } from "../suite/load.js";
import { oneWordWarnings } from "./cautions.js";
import { prepareExperiment } from "./experiment.js";
import { checkOptions, OUTPUT, SELECTION, SESSION } from "./options.js";
import { planSetup, withWarnings } from "./report-setup.js";
import { planShorterPrompt } from "./shorter-prompt.js";
import type { AblateOptions, AblateResult, PreparedAblation } from "./types.js";
import { type Experiment, planExperiment } from "./workload.js";

/** A model's whole prompt, and its arm for each cut. */
interface Lineup {
  full: Arm;
  without: { cut: PlannedCut; arm: Arm }[];
}

/** Runs a variant whole and without each of its sections. The effects are in the result's `report.sections`. */
export async function ablateVariant(suite: SuiteSource, options: AblateOptions = {}): Promise<AblateResult> {
  const cutting = ["variant", "reminder", "by", "cut", "shrink", "includeUntested", "to"] as const;
  checkOptions(options, [...SELECTION, ...SESSION, ...OUTPUT, ...cutting, "batch", "fresh", "onProgress"]);
  return using(prepareAblation(suite, options), (run) => run.execute());
}

export async function prepareAblation(source: SuiteSource, options: AblateOptions): Promise<PreparedAblation> {
  const suite = select(await openSuite(source), options);
  requireRunnable(suite);
  if (options.shrink && options.cut)
    throw new InputError("--shrink finds a cut, and --cut tests one of yours. Use one.");
  if (options.includeUntested && !options.shrink) throw new InputError("--include-untested is for --shrink. Add that.");
  if ((options.cut || options.shrink) && options.write === false && options.to === undefined)
    throw new InputError("With no report folder, the shorter prompt needs a file. Name one with `to`.");
  const prepare = options.shrink ? (await import("./shrink.js")).prepareShrink : prepareCuts;
  const run = await prepare(planCuts(suite, options), options);
  return { ...run, warnings: [...run.warnings, ...(await oneWordWarnings(suite))] };
}

async function prepareCuts({ suite, cuts, warnings }: CutPlan, options: AblateOptions): Promise<PreparedAblation> {
  const [combined] = options.cut ? cuts : [];
  // The replies that suggested a cut can't also confirm it, so both sides of it are drawn anew.
  const wholeArms = armsOf(suite).map((arm) => (combined ? { ...arm, draw: `cut ${combined.id}` } : arm));
  const baseline = baselineOf({}, wholeArms);
  const writePrompt = planShorterPrompt(baseline.variant, combined?.variant, options.to);
  const lineups = wholeArms.map((full) => ({
    full,
    without: cuts.map((cut) => ({ cut, arm: withVariant(full, `${full.id.variant} without ${cut.id}`, cut.variant) })),
  }));

  const arms = lineups.flatMap(({ full, without }) => [full, ...without.map(({ arm }) => arm)]);
  const experiment = await planExperiment(suite, arms, options);
  const ablation = lineups.map((lineup) => describeCuts(experiment, lineup));
  const setup = { ...planSetup(experiment.plan), kind: "ablate" as const, baseline, strict: false, ablation };
  const run = prepareExperiment(experiment, withWarnings(setup, warnings), options);
  return {
    ...run,
    sections: ablation[0]?.without.map(({ id, bytes }) => ({ id, bytes })) ?? [],
    async execute() {
      const result = await run.execute();
      return { ...result, promptFile: writePrompt(result.directory) };
    },
  };
}

function describeCuts({ session, plan }: Experiment, { full, without }: Lineup): Ablation {
  const bytesOf = (arm: Arm): number => plan.budgetOf(arm).firstRequestBytes;
  const { price } = session.models.clientOf(full.setup.model);
  return {
    full: full.id,
    without: without.map(({ cut: { id, untested }, arm }) => {
      const bytes = bytesOf(full) - bytesOf(arm);
      // A price is for a million tokens.
      const costPerThousand = price ? rounded((estimateTokens(bytes).count * price.input) / 1000) : null;
      return { arm: arm.id, id, bytes, untested, costPerThousand };
    }),
  };
}
