import { criticalT } from "./distributions.js";
import { type Interval, moments, sum } from "./moments.js";

/**
 * An interval for the ratio of two means over the same tasks: Student's t on its logarithm, with the jackknife's
 * standard error. There is none where either total rests on a single task.
 */
export function ratioInterval(
  before: readonly number[],
  after: readonly number[],
  alpha: number,
): Interval | undefined {
  const isSpread = (values: readonly number[]): boolean => values.filter((value) => value > 0).length > 1;
  if (!isSpread(before) || !isSpread(after)) return undefined;
  const [tasks, from, to] = [before.length, sum(before), sum(after)];
  const withoutEach = before.map((value, index) => Math.log((to - (after[index] ?? 0)) / (from - value)));
  const error = Math.sqrt((moments(withoutEach).squares * (tasks - 1)) / tasks);
  const factor = Math.exp(criticalT(alpha, tasks - 1) * error);
  return Number.isFinite(factor) ? { low: to / from / factor, high: (to / from) * factor } : undefined;
}
