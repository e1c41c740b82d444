/** `--until-clear`: each round doubles the repeats, and each look at the result spends part of the error rate. */

import { ADHERENCE, ALPHA } from "../core/metric.js";
import { criticalT } from "../stats/distributions.js";
import { moments } from "../stats/moments.js";
import { fewestTasks, fewestTasksForMargin } from "../stats/power.js";
import type { GateDecision } from "./gate.js";
import type { Report } from "./report.js";
import { rounded } from "./rounding.js";
import { rateSample, type Sample } from "./samples.js";

export const MOST_ROUNDS = 5;
const EARLY_ALPHA = 0.005;
/** How many standard errors of the replies' noise a difference is still expected to move by. */
const HOPE = 1.5;

export type Ending = NonNullable<Report["untilClear"]>["ended"];

/** So many rounds are done. `ended` is set for the look that goes into the report. */
export interface Rounds {
  done: number;
  ended?: Ending;
  /** Every verdict is in at this last look, though the run ended for another reason. */
  isClear?: boolean;
}

/** A run that ends for want of money or tasks has no later look to save for, and spends what is left. */
export function alphaAfter({ done, ended }: Rounds): number {
  return ended === undefined || ended === "clear" ? EARLY_ALPHA : rounded(ALPHA - EARLY_ALPHA * (done - 1));
}

/** Why no further round should be drawn, if none should. */
export function endingOf(decision: GateDecision, margin: number, { done }: Rounds): Ending | undefined {
  const { pairs, shortfalls, compared } = decision;
  // More replies can meet --strict, and a suspect has yet to be confirmed.
  if (shortfalls.some(({ kind }) => !["strict", "broken", "fell", "unchecked"].includes(kind))) return "clear";
  const hasOpenRise = compared.some(({ rises }) => rises.some(({ status }) => status === "open"));
  const isGate = pairs.some(({ gated }) => gated);
  const unclear = pairs.flatMap((pair) =>
    pair.comparisons
      .filter(({ gated, metric, picks }) =>
        isGate ? gated : (metric === ADHERENCE || picks) && pair.purpose !== "noise",
      )
      .filter(({ verdict }) => verdict === "inconclusive")
      .map(({ metric }) => ({ pair, sample: rateSample(pair, metric) })),
  );
  if (unclear.length === 0 && !hasOpenRise) return "clear";
  // After the last round, the question is only whether any number of repeats would have helped.
  const shrinksTo = done < MOST_ROUNDS ? 2 ** (done - MOST_ROUNDS) : 0;
  const mayClear = unclear.some(({ pair: { candidate }, sample }) => {
    const hasRepeats = candidate.counts.trials > candidate.tasks.length;
    return sample && repeatsMayHelp(sample, margin, hasRepeats ? shrinksTo : undefined);
  });
  if (!mayClear && !hasOpenRise) return "tasks";
  return done < MOST_ROUNDS ? undefined : "rounds";
}

/** Repeats shrink the noise within tasks, and leave the differences between them. One repeat can't tell the two apart. */
function repeatsMayHelp({ differences, replies }: Sample, margin: number, shrinksTo: number | undefined): boolean {
  const tasks = differences.length;
  if (tasks < fewestTasks(ALPHA)) return false;
  if (shrinksTo === undefined) return true;
  const { centre, squares } = moments(differences);
  const noise = (replies?.variance ?? 0) / tasks;
  if (noise === 0) return false;
  const between = Math.max(0, squares / (tasks - 1) - noise);
  const reach = criticalT(ALPHA, tasks - 1) * Math.sqrt((between + noise * shrinksTo) / tasks);
  const play = HOPE * Math.sqrt(noise / tasks);
  const mayDiffer = Math.abs(centre) + play > Math.max(reach, margin);
  const mayMatch =
    tasks >= fewestTasksForMargin(ALPHA, margin) && Math.max(0, Math.abs(centre) - play) + reach < margin;
  return mayDiffer || mayMatch;
}
