import { expect, test } from "vitest";
import { RULES, recordings, scoringProject, tasks } from "./recordings.js";

async function gate(before, after, { arm = {}, strict, ...settings } = {}) {
  const project = scoringProject({ gate: settings });
  await project.score("old", recordings(before));
  const result = await project.score("new", recordings(after, arm), { baseline: "old", strict });
  return {
    ...result,
    failures: result.report.gate.failures,
    kinds: result.report.gate.failures.map(({ kind }) => kind),
  };
}

test("a drop fails, naming the rule and the tasks, with a reply that failed", async () => {
  const { exitCode, failures, details } = await gate(tasks([30, "p"]), tasks([22, "p"], [8, "e"]));
  expect(exitCode).toBe(1);
  expect(failures).toMatchObject([{ kind: "worse", rules: ["no-emoji"], tasks: ["t22", "t23", "t24", "t25", "t26"] }]);
  expect(failures[0].message).toMatch(/^"v" is 27 points worse than the baseline on adherence/);
  expect(details.examples.map(({ task }) => task)).toEqual(failures[0].tasks);
  expect(details.examples[0].excerpt.slice(...details.examples[0].span)).toBe("🎉");
});

test("noise passes, unless --strict asks for proof", async () => {
  const [before, after] = [tasks([27, "p"], [3, "f"]), tasks([4, "f"], [26, "p"])];
  expect((await gate(before, after)).exitCode).toBe(0);
  expect((await gate(before, after, { strict: true })).kinds).toEqual(["strict"]);
  expect((await gate(tasks([80, "p"]), tasks([80, "p"]), { strict: true })).exitCode).toBe(0);
});

test("only the chosen metrics are gated", async () => {
  const [before, after] = [tasks([10, "f"], [20, "p"]), tasks([10, "e"], [20, "p"])];
  expect((await gate(before, after, { metrics: ["adherence"] })).kinds).toEqual([]);
  expect((await gate(before, after, { metrics: ["style"] })).kinds).toEqual(["worse"]);
});

test("Holm's correction widens the interval, so the verdict and the gate agree", async () => {
  const [before, after] = [tasks([30, "p"]), tasks([24, "p"], [6, "f"])];
  expect((await gate(before, after)).kinds).toEqual(["worse"]);
  const { report, exitCode } = await gate(before, after, { metrics: ["adherence", "style"] });
  expect(report.comparisons[0]).toMatchObject({
    p: 0.03125,
    adjustedP: 0.0625,
    confidence: 0.975,
    verdict: "inconclusive",
  });
  expect(report.comparisons[0].high).toBeGreaterThan(0);
  expect(exitCode).toBe(0);
});

test.each([
  [{ floors: { adherence: 0.9 } }, []],
  [{ floors: { adherence: 0.91 } }, ["floor"]],
  [{ floors: { style: 1, short: 0.95 } }, ["floor"]],
  [{ mustPass: { rules: ["no-emoji"], tasks: ["t0"] } }, []],
  [{ mustPass: { rules: ["short"] } }, ["must-pass"]],
  [{ mustPass: { tasks: ["t9"] } }, ["must-pass"]],
  [{ mustPass: { tasks: ["absent"] } }, ["unchecked"]],
])("with no baseline, %j on 9 passes in 10 gives %j", async (settings, kinds) => {
  const { report, exitCode } = await scoringProject({ gate: settings }).score(
    "one",
    recordings(tasks([9, "p"], [1, "f"])),
  );
  expect(report.gate.failures.map(({ kind }) => kind)).toEqual(kinds);
  expect(exitCode).toBe(kinds.length === 0 ? 0 : kinds[0] === "unchecked" ? 3 : 1);
});

test("a gated rule that was never scored is undecided, and is not passed unseen", async () => {
  const rules = [...RULES, { id: "name", check: "identity", name: "Quill", when: "identity" }];
  const project = scoringProject({ rules, gate: { metrics: ["identity"] } });
  await project.score("old", recordings(["p"]));
  const { report } = await project.score("new", recordings(["p"]), { baseline: "old" });
  expect(report.gate).toMatchObject({ status: "undecided", passed: false, failures: [{ kind: "unchecked" }] });
});

test.each([
  [9, []],
  [8, ["growth"]],
  ["100%", []],
  ["50%", ["growth"]],
])("growing from 9 to 18 bytes under maxGrowth %j gives %j", async (maxGrowth, kinds) => {
  expect((await gate(["p"], ["p"], { maxGrowth, arm: { system: "Be brief.Be brief." } })).kinds).toEqual(kinds);
});

test("the byte budget warns, and fails only where the suite sets one", async () => {
  const rows = recordings(["p"], { system: "x".repeat(17_210) });
  const warned = await scoringProject().score("one", rows);
  expect(warned.exitCode).toBe(0);
  expect(warned.report.warnings.join()).toContain("17,210 B, 826 B over the 16 KB budget");
  expect((await scoringProject({ budget: { high: 17_209 } }).score("one", rows)).exitCode).toBe(1);
  expect((await scoringProject({ budget: { high: 17_210 } }).score("one", rows)).exitCode).toBe(0);
});

test("a baseline of another model gates the change of model", async () => {
  expect((await gate(tasks([10, "p"]), tasks([10, "f"]), { arm: { model: "cheaper" } })).kinds).toEqual(["worse"]);
});

test("a must-pass task has its failing reply however many other tasks fail", async () => {
  const project = scoringProject({ gate: { mustPass: { tasks: ["t999"] } } });
  const { details } = await project.score("many", recordings(tasks([2100, "f"])));
  expect(details.examples.map(({ task }) => task)).toEqual(["t0", "t999"]);
});
