import { ADHERENCE, preferenceOf, ruleMetric, ruleOf } from "../core/metric.js";
import { type ComparedPair, comparisonOf } from "./comparison.js";
import { shareOf } from "./metrics.js";
import { refOf } from "./pairs.js";
import type { Mover } from "./report.js";
import { rounded } from "./rounding.js";

const MOST_MOVERS = 5;

type Move = Pick<Mover, "id" | "baselineRate" | "candidateRate" | "sharedTasks"> & { weight: number };

export function moversOf(pair: ComparedPair): Mover[] {
  const largest = (kind: Mover["kind"], moves: Move[]): Mover[] =>
    moves
      .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight))
      .slice(0, MOST_MOVERS)
      .map(({ id, baselineRate, candidateRate, sharedTasks }) => ({
        baseline: refOf(pair.baseline),
        candidate: refOf(pair.candidate),
        kind,
        id,
        baselineRate: rounded(baselineRate),
        candidateRate: rounded(candidateRate),
        difference: rounded(candidateRate - baselineRate),
        sharedTasks,
      }));
  return [...largest("rule", ruleMoves(pair)), ...largest("task", taskMoves(pair, ADHERENCE))];
}

/** The rules and tasks that lost most on a metric, worst first. */
export function blameFor(pair: ComparedPair, metric: string): { rules: string[]; tasks: string[] } {
  const fallen = (moves: Move[]): string[] =>
    moves
      .filter(({ weight }) => weight < 0)
      .sort((a, b) => a.weight - b.weight)
      .slice(0, MOST_MOVERS)
      .map(({ id }) => id);
  const picks = pair.picks?.get(preferenceOf(metric) ?? "");
  if (picks) {
    const moves = pair.tasks.map(([, { id }]) => {
      const { wins = 0, losses = 0 } = picks.get(id) ?? {};
      return { id, baselineRate: losses, candidateRate: wins, weight: wins - losses };
    });
    return { rules: [], tasks: fallen(moves) };
  }
  const rule = ruleOf(metric);
  const moves = ruleMoves(pair);
  const most = Math.min(0, ...moves.map(({ weight }) => weight));
  // Beside the rule that fell most, one that slipped a little has probably done so by chance.
  const blamed = moves.filter(
    ({ id, weight }) => weight <= most / 2 || comparisonOf(pair, ruleMetric(id))?.verdict === "worse",
  );
  return { rules: rule === undefined ? fallen(blamed) : [rule], tasks: fallen(taskMoves(pair, metric)) };
}

/** Weighed by their tasks, so that a rule of one task doesn't outrank one that slipped everywhere. */
function ruleMoves({ comparisons }: ComparedPair): Move[] {
  return comparisons.flatMap(({ metric, difference, tasks, baselineMean, candidateMean, meansDiffer }) => {
    const id = ruleOf(metric);
    if (id === undefined || difference === 0) return [];
    const sharedTasks = meansDiffer === "shared-tasks" ? tasks : undefined;
    return { id, baselineRate: baselineMean, candidateRate: candidateMean, sharedTasks, weight: difference * tasks };
  });
}

function taskMoves({ tasks }: ComparedPair, metric: string): Move[] {
  const moves: Move[] = [];
  for (const [before, after] of tasks) {
    const baselineRate = shareOf(before, metric);
    const candidateRate = shareOf(after, metric);
    if (baselineRate === undefined || candidateRate === undefined || baselineRate === candidateRate) continue;
    moves.push({ id: after.id, baselineRate, candidateRate, weight: candidateRate - baselineRate });
  }
  return moves;
}
