// Every expected figure here is from SciPy 1.17.1 or its NumPy, by the call named above it.
import { expect, test } from "vitest";
import { differenceInterval } from "../../src/stats/difference.js";
import { criticalT, criticalZ, normalTails } from "../../src/stats/distributions.js";
import { Histogram } from "../../src/stats/histogram.js";
import { signFlipP } from "../../src/stats/sign-flip.js";

// t.isf(alpha / 2, df)
test.each([
  [0.05, 1, 12.706204736174705],
  [0.05, 9, 2.2621571627982053],
  [0.05, 99, 1.9842169515864176],
  [0.005, 24, 3.090513548716992],
  [0.035, 9999, 2.1086454753798316],
])("the t quantile at alpha %d and %d degrees of freedom", (alpha, degrees, expected) => {
  expect(criticalT(alpha, degrees)).toBeCloseTo(expected, 9);
});

// norm.isf(alpha / 2) and 2 * norm.sf(z)
test("normal quantiles and tails", () => {
  expect(criticalZ(0.05)).toBeCloseTo(1.9599639845400545, 9);
  expect(criticalZ(1e-12)).toBeCloseTo(7.130506848171324, 7);
  expect(criticalZ(1e-30)).toBeCloseTo(11.523883577380248, 7);
  expect(normalTails(0.5)).toBeCloseTo(0.6170750774519738, 6);
  expect(normalTails(1.96)).toBeCloseTo(0.04999579029644087, 7);
  expect(normalTails(6) / 1.973175290075389e-9).toBeCloseTo(1, 5);
});

// binomtest(up, up + down).pvalue
test.each([
  [0, 5, 0.0625],
  [0, 6, 0.03125],
  [2, 10, 0.03857421875],
  [19, 12, 0.28104151505976915],
  [700, 800, 0.010559255466711506],
  [4900, 5100, 0.04658552770494645],
])("%d tasks up and %d down is McNemar's exact test", (up, down, expected) => {
  expect(signFlipP([...Array(up).fill(1), ...Array(20).fill(0), ...Array(down).fill(-1)])).toBeCloseTo(expected, 9);
});

// permutation_test((d,), np.mean, permutation_type="samples", n_resamples=np.inf).pvalue
const thirds = [1, 2, -1, 3, 0, 2, 1, 1, -2, 3, 2, 0].map((count) => count / 3);
test.each([
  ["thirds", thirds, 0.072265625],
  ["thirds as a report stores them", thirds.map((third) => Number(third.toFixed(6))), 0.072265625],
  ["words", [-61, -48, -75, 12, -30, -55, -90, 4, -41, -66], 0.0078125],
  ["mixed fractions", [1 / 2, -1 / 3, 2 / 7, 1 / 5, 3 / 4, -1 / 7, 1 / 6, 2 / 5, 1 / 3], 0.05859375],
  [
    "sizes with no common step",
    [0.4137, -0.2519, 1.3071, 0.9283, 0.0712, -0.6634, 1.1409, 0.5861, 0.7793, 0.3347, -0.1181].map(
      (d) => d * Math.SQRT2,
    ),
    0.0537109375,
  ],
])("the sign-flip test on %s", (_name, differences, expected) => {
  expect(signFlipP(differences)).toBeCloseTo(expected, 12);
});

// The same with n_resamples=100_000, whose own standard error is 0.0005.
test("the sign-flip test on 600 tasks", () => {
  const differences = Array.from({ length: 600 }, (_, task) => ((task * 37) % 101) - 47);
  expect(Math.abs(signFlipP(differences) - 0.01432)).toBeLessThan(0.0015);
});

// ttest_1samp(d, 0).confidence_interval()
test("the interval for symmetric differences in words is the paired t interval", () => {
  const differences = [-12, -9, -6, -3, -10, -5, -8, -7];
  const { low, high } = differenceInterval({ differences, p: signFlipP(differences) }, 0.05);
  expect(low).toBeCloseTo(-9.906479257615938, 9);
  expect(high).toBeCloseTo(-5.093520742384062, 9);
});

// np.quantile(words, [0.1, 0.25, 0.5, 0.75, 0.9])
test("quantiles of length", () => {
  const words = new Histogram();
  for (const count of [3, 1, 4, 1, 5, 9, 2, 6, 53, 58]) words.add(count);
  expect([0.1, 0.25, 0.5, 0.75, 0.9].map((share) => words.quantile(share))).toEqual([
    1,
    2.25,
    4.5,
    8.25,
    expect.closeTo(53.5),
  ]);
});
