import { criticalT } from "./distributions.js";
import { type Interval, moments, sum } from "./moments.js";

/** An interval that reaches further than this factor each way says nothing. */
const WIDEST = 10;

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
  // A few long tasks can hold most of the totals, so the degrees of freedom go by Kish's effective number of tasks.
  const effective = 1 / sum(before.map((value, index) => ((value / from + (after[index] ?? 0) / to) / 2) ** 2));
  const factor = Math.exp(criticalT(alpha, Math.max(1, Math.round(effective) - 1)) * error);
  return factor <= WIDEST ? { low: to / from / factor, high: (to / from) * factor } : undefined;
}
