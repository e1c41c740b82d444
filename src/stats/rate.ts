import { criticalT } from "./distributions.js";
import { type Interval, moments } from "./moments.js";

/** The weight of an imagined task whose replies all fail together. Without it, coverage falls near a rate of 1. */
const IMAGINED_TASK = 0.5;

/**
 * The mean of the tasks' pass rates, with Wilson's interval on an effective sample size (Kish 1965). That size runs
 * from the number of tasks, when a task's replies always agree, to the number of replies, when they are independent.
 */
export function estimateRate(shares: readonly number[], replies: number, alpha: number): Interval & { rate: number } {
  const tasks = shares.length;
  const { centre: rate, squares } = moments(shares);
  if (tasks < 2) return { rate, low: 0, high: 1 };

  const spread = rate * (1 - rate);
  const clustering = (squares + IMAGINED_TASK) / (tasks * spread + IMAGINED_TASK);
  const size = Math.min(replies, tasks / clustering);
  const pull = criticalT(alpha, tasks - 1) ** 2 / size;
  const middle = (rate + pull / 2) / (1 + pull);
  const reach = Math.sqrt(pull * spread + (pull * pull) / 4) / (1 + pull);
  return { rate, low: Math.max(0, middle - reach), high: Math.min(1, middle + reach) };
}
