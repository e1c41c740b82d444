// A quick version of `npm run simulate`.
import fc from "fast-check";
import { expect, test } from "vitest";
import { differenceIsCovered, rateIsCovered, shareOfRuns } from "../../bench/simulation/coverage.js";
import { gateWorld, outcomesOf } from "../../bench/simulation/gate.js";
import { replay, STYLE, scoreRuns } from "../../bench/simulation/replay.js";
import { ablate, addTask, blamesIdleSection, driftIsCovered, gateEdit, reportOn } from "../../bench/simulation/runs.js";
import { createTally } from "../../src/analysis/tally.js";
import { differenceInterval } from "../../src/stats/difference.js";
import { holm } from "../../src/stats/holm.js";
import { tasksNeeded } from "../../src/stats/power.js";
import { estimateRate } from "../../src/stats/rate.js";
import { signFlipP } from "../../src/stats/sign-flip.js";
import { testsAll } from "../support/peers.js";
import { hasPublicData, publicData } from "../support/project.js";
import { seededRandom } from "../support/random.js";

const size = (tasks, repeats, turns = 1) => ({ tasks, repeats, turns });

test("with one reply a task, a rate's exact coverage is at least 93% at every size and rate", () => {
  let worst = 1;
  for (let tasks = 10; tasks <= 200; tasks++) {
    const intervals = Array.from({ length: tasks + 1 }, (_, failed) =>
      estimateRate(Array(tasks).fill(1).fill(0, 0, failed), tasks, 0.05),
    );
    for (let percent = 50; percent <= 98; percent++) {
      const rate = percent / 100;
      let [chance, coverage] = [rate ** tasks, 0];
      for (const [failed, { low, high }] of intervals.entries()) {
        if (low <= rate && rate <= high) coverage += chance;
        chance *= (((tasks - failed) / (failed + 1)) * (1 - rate)) / rate;
      }
      worst = Math.min(worst, coverage);
    }
  }
  expect(worst).toBeGreaterThanOrEqual(0.93);
});

test.each([size(10, 10, 3), size(30, 1), size(60, 3)])("intervals cover at $tasks × $repeats × $turns", (size) => {
  const random = seededRandom(1);
  for (const rate of [0.5, 0.98]) {
    expect(shareOfRuns(1000, () => rateIsCovered(random, size, rate))).toBeGreaterThanOrEqual(0.93);
    for (const change of ["even", "broken", "reshuffled"] as const) {
      expect(shareOfRuns(1000, () => differenceIsCovered(random, size, rate, change, 0.1))).toBeGreaterThanOrEqual(
        0.93,
      );
    }
  }
});

test("drift and a change in drift are covered", () => {
  const random = seededRandom(2);
  expect(
    shareOfRuns(200, () => driftIsCovered(random, size(15, 1, 4), 0.85, 0.03).every(Boolean)),
  ).toBeGreaterThanOrEqual(0.93);
});

test("the whole gate, with four metrics and early stopping, raises few false alarms", () => {
  const random = seededRandom(3);
  const edit = { size: size(40, 2), rate: 0.7, change: "reshuffled", drop: 0, whole: true } as const;
  expect(shareOfRuns(200, () => !gateEdit(random, edit).gate.passed)).toBeLessThanOrEqual(0.05);
});

test.runIf(testsAll)("the default gate sees a drop from 85% to 75% at 100 × 3", () => {
  const random = seededRandom(4);
  const edit = { size: size(100, 3), rate: 0.85, change: "even", drop: 0.1 } as const;
  // The power is near 93%, which a few hundred runs can't tell from 90%.
  expect(shareOfRuns(1000, () => !gateEdit(random, edit).gate.passed)).toBeGreaterThanOrEqual(0.9);
});

test("with fresh draws and ten rules, the gate seldom stops a harmless change, and catches one broken task of 12", async () => {
  const random = seededRandom(8);
  const outcomes = (runs, world, trying) =>
    outcomesOf(runs, () => gateWorld(random, { size: size(12, 1), rules: 10, ...world }, trying));
  const same = await outcomes(300, {});
  expect(same.stopped).toBeLessThanOrEqual(0.05);
  expect(same.extra).toBeLessThanOrEqual(0.25);
  expect((await outcomes(60, {}, { untilClear: true })).stopped).toBeLessThanOrEqual(0.05);
  expect((await outcomes(200, { broken: 1 })).failed).toBeGreaterThanOrEqual(0.9);
  expect((await outcomes(50, { broken: 3 })).failed).toBe(1);
});

test("the tasks that a dozen are advised to grow to would see that change, even on a few that break outright", () => {
  const random = seededRandom(9);
  const tasks = tasksNeeded(
    { tasks: 12, variance: 0.002, replyVariance: 0.002, repliesPerTask: 10, alpha: 0.05 },
    0.25,
  );
  const edit = { size: size(tasks, 10), rate: 0.98, change: "broken", drop: 0.25 } as const;
  expect(shareOfRuns(100, () => gateEdit(random, edit).comparisons[0].verdict === "worse")).toBeGreaterThan(0.7);
});

test("on replays of real runs, the gate passes the same style and fails one that was lost", async ({ skip }) => {
  skip(!hasPublicData, "the public data is absent");
  const replies = await scoreRuns(publicData("output-styles", "runs"));
  const stopped = async (lost) =>
    (await replay(seededRandom(10), replies, STYLE, lost)).filter(({ report }) => !report.gate.passed).length / 72;
  expect(await stopped(0)).toBeLessThanOrEqual(0.05);
  expect(await stopped(4)).toBeGreaterThanOrEqual(0.9);
});

test("the change that a run says it could see is seen about four times in five", () => {
  const random = seededRandom(5);
  const edit = { size: size(40, 3), rate: 0.85, change: "even" } as const;
  const claims = Array.from({ length: 21 }, () => gateEdit(random, { ...edit, drop: 0 }).comparisons[0].detectable);
  const drop = claims.sort((a, b) => a - b)[10];
  const power = shareOfRuns(200, () => !gateEdit(random, { ...edit, drop }).gate.passed);
  expect(power).toBeGreaterThan(0.7);
  expect(power).toBeLessThan(0.95);
});

test("an ablation finds what was planted, and seldom blames an idle section", () => {
  const random = seededRandom(6);
  const [essential, harmful, ...rest] = ablate(random, size(150, 3), "each").sections;
  expect([essential.verdict, harmful.verdict]).toEqual(["worse", "better"]);
  expect(essential.holdsUp).not.toEqual([]);
  expect(rest.filter(({ verdict }) => verdict === "worse" || verdict === "better")).toEqual([]);
  expect(ablate(random, size(150, 3), "twins").sections[0].verdict).toBe("worse");
  expect(shareOfRuns(150, () => blamesIdleSection(ablate(random, size(20, 2), "each")))).toBeLessThanOrEqual(0.05);
});

test("an ablation says what it could have missed, and never that a cut is safe", () => {
  const findings = ablate(seededRandom(7), size(100, 3), "each").findings.join("\n");
  expect(findings).toMatch(/^"essential" \(500 B\) earns its place/);
  expect(findings).toMatch(/A loss of up to [\d.]+ points could have been missed/);
  expect(findings).toContain("Two sections that say the same thing each look idle");
  expect(findings).not.toMatch(/safe/i);
});

test("an interval holds its mean, and leaves out zero exactly when p is under alpha", () => {
  const steps = fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 2, maxLength: 60, size: "max" });
  const lifts = fc.integer({ min: -3, max: 3 });
  fc.assert(
    fc.property(
      steps,
      lifts,
      fc.constantFrom(0.05, 0.005),
      fc.constantFrom(1, undefined),
      (counts, lift, alpha, bound) => {
        const differences = counts.map((count) => (count + lift) / 9);
        const mean = differences.reduce((total, difference) => total + difference) / differences.length;
        const p = signFlipP(differences);
        const { low, high } = differenceInterval({ differences, p, bound }, alpha);
        return low <= mean && mean <= high && (low > 0 || high < 0) === p < alpha;
      },
    ),
    { seed: 1, numRuns: 2000 },
  );
});

test("Holm's correction holds each test to a level that agrees with its adjusted p", () => {
  const corrected = [...holm([{ p: 0.04 }, { p: 0.001 }, { p: 0.03 }, { p: 0.015 }], 0.05).values()];
  expect(corrected.map(({ adjustedP }) => adjustedP)).toEqual([0.004, 0.045, 0.06, 0.06]);
  expect(corrected.map(({ alpha }) => alpha)).toEqual([0.05 / 4, 0.05 / 3, 0.05 / 2, 0.05 / 2]);
});

test("the order in which trials finish changes no figure", () => {
  const report = (order) => {
    const tally = createTally();
    for (const task of order) {
      for (const [arm, variant] of ["a", "b"].entries())
        addTask(tally, seededRandom(task * 2 + arm), variant, task, size(0, 3, 3), () => 0.7);
    }
    return JSON.stringify(reportOn(tally, ["a", "b"]));
  };
  const order = Array.from({ length: 50 }, (_, task) => task);
  expect(report(order.map((task) => (task * 17) % 50))).toBe(report(order));
});
