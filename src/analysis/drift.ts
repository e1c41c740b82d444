import { compareText } from "../core/format.js";
import { remembered } from "../core/memo.js";
import { differenceInterval } from "../stats/difference.js";
import { mean } from "../stats/moments.js";
import { signFlipP } from "../stats/sign-flip.js";
import type { ByDepth, DepthTally } from "./depth-tally.js";
import type { Drift, TaskTally } from "./report.js";
import { rounded, roundedP } from "./rounding.js";
import type { Series } from "./series.js";

type Slope = NonNullable<TaskTally["drift"]>;

export interface Slopes {
  basis: Drift["basis"];
  /** By the task's place. */
  byTask: Map<number, Slope>;
}

/** Each task's slope of a rate on depth, from the best basis that the arm has. */
export function taskSlopes(tally: DepthTally, places: Uint32Array): Slopes | undefined {
  const bases: [Drift["basis"], ByDepth[]][] = [
    ["probes", [...tally.probes].sort(([a], [b]) => compareText(a, b)).map(([, byDepth]) => byDepth)],
    ["rotated", [...tally.rotated].sort(([a], [b]) => a - b).map(([, byDepth]) => byDepth)],
    ["turns", [tally.turns]],
  ];
  for (const [basis, questions] of bases) {
    const byTask = fitSlopes(questions, places);
    if (byTask.size > 0) return { basis, byTask };
  }
  return undefined;
}

/** Least squares with a level for each question, so that a question is only ever compared with itself. */
function fitSlopes(questions: readonly ByDepth[], places: Uint32Array): Map<number, Slope> {
  const fits = new Map<number, { rise: number; greatestRise: number; run: number }>();
  for (const question of questions) {
    if (question.size < 2) continue;
    const depths = [...question].sort(([a], [b]) => a - b);
    const middles = meanDepths(depths, places);
    for (const [depth, series] of depths) {
      series.forEachTask(places, (place, passed, scored) => {
        const offset = depth - (middles.get(place) ?? depth);
        if (offset === 0) return;
        const fit = remembered(fits, place, () => ({ rise: 0, greatestRise: 0, run: 0 }));
        fit.rise += offset * passed;
        fit.greatestRise += Math.max(0, offset) * scored;
        fit.run += offset * offset * scored;
      });
    }
  }
  const slopes = new Map<number, Slope>();
  for (const [place, fit] of fits)
    slopes.set(place, [rounded(fit.rise / fit.run), rounded(fit.greatestRise / fit.run)]);
  return slopes;
}

function meanDepths(depths: readonly [number, Series][], places: Uint32Array): Map<number, number> {
  const totals = new Map<number, { depth: number; replies: number }>();
  for (const [depth, series] of depths) {
    series.forEachTask(places, (place, _passed, scored) => {
      const total = remembered(totals, place, () => ({ depth: 0, replies: 0 }));
      total.depth += depth * scored;
      total.replies += scored;
    });
  }
  return new Map(Array.from(totals, ([place, total]) => [place, total.depth / total.replies]));
}

export function estimateDrift({ basis, byTask }: Slopes, alpha: number): Drift {
  const slopes = [...byTask].sort(([a], [b]) => a - b).map(([, slope]) => slope);
  const differences = slopes.map(([perTurn]) => perTurn);
  const bound = slopes.reduce((most, [, steepest]) => Math.max(most, steepest), 0);
  const p = signFlipP(differences);
  const { low, high } =
    slopes.length > 1 ? differenceInterval({ differences, p, bound }, alpha) : { low: -bound, high: bound };
  const perTurn = rounded(mean(differences));
  return { perTurn, low: rounded(low), high: rounded(high), p: roundedP(p), tasks: slopes.length, basis };
}
