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

  const clustering = (squares + IMAGINED_TASK) / (tasks * rate * (1 - rate) + IMAGINED_TASK);
  const pull = criticalT(alpha, tasks - 1) ** 2 / Math.min(replies, tasks / clustering);
  // Wilson's interval stops short on the side of the nearer boundary, so that end gets a continuity correction.
  const nudge = (rate - 0.5) / replies;
  const low = wilson(Math.max(0, rate + Math.min(0, nudge)), pull).low;
  const high = wilson(Math.min(1, rate + Math.max(0, nudge)), pull).high;
  return { rate, low, high };
}

/** `pull` is the squared critical value over the sample size. */
function wilson(rate: number, pull: number): Interval {
  const middle = (rate + pull / 2) / (1 + pull);
  const reach = Math.sqrt(pull * rate * (1 - rate) + (pull * pull) / 4) / (1 + pull);
  return { low: Math.max(0, middle - reach), high: Math.min(1, middle + reach) };
}
