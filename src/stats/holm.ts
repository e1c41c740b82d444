export interface Corrected {
  adjustedP: number;
  /** The level that this test is held to: its own p is under this exactly when `adjustedP` is under the family's. */
  alpha: number;
}

/** Holm's (1979) step-down correction: the chance of any false finding among the tests is at most `alpha`. */
export function holm<Test extends { p: number }>(tests: readonly Test[], alpha: number): Map<Test, Corrected> {
  const corrected = new Map<Test, Corrected>();
  let adjustedP = 0;
  let level = alpha;
  for (const [rank, test] of tests.toSorted((a, b) => a.p - b.p).entries()) {
    const left = tests.length - rank;
    // The steps end at the first test that fails, and the rest are held to its level.
    if (adjustedP < alpha) level = alpha / left;
    adjustedP = Math.min(1, Math.max(adjustedP, test.p * left));
    corrected.set(test, { adjustedP, alpha: level });
  }
  return corrected;
}
