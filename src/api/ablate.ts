import type { Ablation } from "../analysis/ablation.js";
import { rounded } from "../analysis/rounding.js";
import { type Arm, armsOf, baselineOf, withVariant } from "../plan/arms.js";
import { type CutSelection, type PlannedCut, planCuts } from "../plan/cuts.js";
import { type Selection, select } from "../plan/select.js";
import { estimateTokens } from "../prompt/budget.js";
import { Session, type SessionOptions } from "../run/session.js";
import { toSuite } from "../suite/load.js";
import type { Suite } from "../suite/types.js";
import { type ExecuteOptions, prepareExecution } from "./execute.js";
import { type Experiment, experimentFrame, planExperiment, requireRunnable } from "./experiment.js";
import { type PreparedRun, using } from "./prepared-run.js";
import type { Result } from "./result.js";
import { planShorterPrompt } from "./shorter-prompt.js";

export interface AblateOptions
  extends CutSelection,
    Selection,
    SessionOptions,
    Omit<ExecuteOptions, "shard" | "stopEarly"> {
  /** A new file for the shorter prompt of `cut`. By default, `<variant>.cut.md` in the report folder. */
  to?: string;
}

export interface AblateResult extends Result {
  /** Where the shorter prompt of `cut` was written. */
  promptFile?: string;
}

interface PreparedAblation extends PreparedRun {
  sections: { id: string; bytes: number }[];
  execute(): Promise<AblateResult>;
}

/** A model's whole prompt, and its arm for each cut. */
interface Lineup {
  full: Arm;
  without: { cut: PlannedCut; arm: Arm }[];
}

/** Runs a variant whole and without each of its sections. The effects are in the result's `report.sections`. */
export function ablateVariant(suite: string | Suite, options: AblateOptions = {}): Promise<AblateResult> {
  return using(prepareAblation(suite, options), (run) => run.execute());
}

export async function prepareAblation(source: string | Suite, options: AblateOptions): Promise<PreparedAblation> {
  const selected = select(toSuite(source), options);
  requireRunnable(selected);
  const { suite, cuts, warnings } = planCuts(selected, options);
  const [combined] = options.cut ? cuts : [];
  // The replies that suggested a cut can't also confirm it, so both sides of it are drawn anew.
  const wholeArms = armsOf(suite).map((arm) => (combined ? { ...arm, draw: `cut ${combined.id}` } : arm));
  const baseline = baselineOf(
    {},
    wholeArms.map(({ id }) => id),
  );
  const writePrompt = planShorterPrompt(baseline.variant, combined?.variant, options.to);
  const lineups = wholeArms.map((full) => ({
    full,
    without: cuts.map((cut) => ({ cut, arm: withVariant(full, `${full.id.variant} without ${cut.id}`, cut.variant) })),
  }));

  const arms = lineups.flatMap(({ full, without }) => [full, ...without.map(({ arm }) => arm)]);
  const experiment = await planExperiment(new Session(suite, options), suite, arms);
  const ablation = lineups.map((lineup) => describeCuts(experiment, lineup));
  const frame = {
    ...experimentFrame(experiment),
    kind: "ablate" as const,
    baseline,
    strict: false,
    ablation,
    warnings: [...experiment.warnings, ...warnings],
  };
  const run = await prepareExecution(experiment, frame, options);
  return {
    ...run,
    sections: ablation[0]?.without.map(({ id, bytes }) => ({ id, bytes })) ?? [],
    async execute() {
      const result = await run.execute();
      return { ...result, promptFile: writePrompt(result.directory) };
    },
  };
}

function describeCuts({ session, arms, entries }: Experiment, { full, without }: Lineup): Ablation {
  const bytesOf = (arm: Arm): number => entries[arms.indexOf(arm)]?.budget?.firstRequestBytes ?? 0;
  const { price } = session.laneOf(full.setup.model);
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
