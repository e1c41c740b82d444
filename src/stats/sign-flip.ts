import { normalTails } from "./distributions.js";
import { sum } from "./moments.js";

/** Smaller differences are floating-point error. */
const NEGLIGIBLE = 1e-12;
/** Additions allowed for one exact count: a few milliseconds. */
const WORK = 2_000_000;
/** Past this many changed tasks, the grid that `WORK` allows is coarser than the normal approximation. */
const MOST_ON_A_GRID = 200;

/**
 * The two-sided p of Fisher's sign-flip test: if the arms are alike, each task's difference is as likely to have had
 * the other sign. It is counted, not sampled, so it needs no seed. With one outcome a task it is McNemar's exact test.
 */
export function signFlipP(differences: readonly number[]): number {
  const changed = differences.filter((difference) => Math.abs(difference) > NEGLIGIBLE);
  if (changed.length === 0) return 1;
  const sizes = changed.map(Math.abs);
  const total = sum(sizes);
  const inSteps = (step: number): number[] => changed.map((difference) => Math.round(difference / step));

  const step = commonStep(sizes);
  if (step !== undefined) {
    if (sizes.every((size) => Math.round(size / step) === 1)) return signTestP(changed);
    if ((total / step) * changed.length <= 4 * WORK) return countedP(inSteps(step));
  }
  // Rounding the sizes ignores the signs, so the test on the rounded sizes still keeps its level exactly.
  if (changed.length <= MOST_ON_A_GRID) return countedP(inSteps(total / Math.min(WORK / changed.length, 50_000)));
  const distance = Math.max(0, Math.abs(sum(changed)) - (step ?? 0));
  return normalTails(distance / Math.sqrt(sum(sizes.map((size) => size * size))));
}

/** The largest number of which every size is a multiple, by Euclid's algorithm; none if it is very fine. */
function commonStep(sizes: readonly number[]): number | undefined {
  const largest = sizes.reduce((most, size) => Math.max(most, size));
  const finest = largest / 2000;
  // Loose enough that a third stored as 0.333333 is still a third.
  const tolerance = largest * 1e-5;
  let step = 0;
  for (const size of sizes) {
    let rest = size;
    while (rest > tolerance) [step, rest] = [rest, Math.abs(step - rest * Math.round(step / rest))];
    if (step > 0 && step < finest) return undefined;
  }
  return step;
}

/** Builds up the chance of each total that the negative differences could have had, as far as the total seen. */
function countedP(steps: readonly number[]): number {
  const sizes = steps.map(Math.abs).sort((a, b) => a - b);
  const seen = (sum(sizes) - Math.abs(sum(steps))) / 2;
  const chances = new Float64Array(seen + 1);
  chances[0] = 1;
  let reached = 0;
  for (const size of sizes) {
    reached = Math.min(seen, reached + size);
    for (let total = reached; total >= 0; total--) {
      const withIt = total >= size ? (chances[total - size] ?? 0) : 0;
      chances[total] = ((chances[total] ?? 0) + withIt) / 2;
    }
  }
  return Math.min(1, 2 * sum(chances));
}

/** Where all sizes are equal, the count is binomial. In logarithms, since 2⁻ⁿ underflows at 1,075 tasks. */
function signTestP(changed: readonly number[]): number {
  const rises = changed.filter((difference) => difference > 0).length;
  let logChance = -changed.length * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= Math.min(rises, changed.length - rises); count++) {
    tail += Math.exp(logChance);
    logChance += Math.log((changed.length - count) / (count + 1));
  }
  return Math.min(1, 2 * tail);
}
