import tCdf from "@stdlib/stats-base-dists-t-cdf";
import tQuantile from "@stdlib/stats-base-dists-t-quantile";
import { remembered } from "../core/memo.js";

/** With this many degrees of freedom, Student's t is the normal distribution to eight digits. */
const NEARLY_NORMAL = 1e10;

// A quantile takes 0.1 ms, and a report asks for the same few once for every rule.
const knownT = new Map<string, number>();

/** The value that |T| exceeds with probability `alpha`. */
export function criticalT(alpha: number, degreesOfFreedom: number): number {
  return remembered(knownT, `${alpha} ${degreesOfFreedom}`, () => -tQuantile(alpha / 2, degreesOfFreedom));
}

/** The value that |Z| exceeds with probability `alpha`. */
export function criticalZ(alpha: number): number {
  return criticalT(alpha, NEARLY_NORMAL);
}

/** The probability that |Z| exceeds `z`. */
export function normalTails(z: number): number {
  return 2 * tCdf(-Math.abs(z), NEARLY_NORMAL);
}
