import { ablateVariant } from "promptstat";
import { expect, test } from "vitest";
import { LONG, PROMPTS, reportingProject } from "../html/reports.js";

const FLOOR = { variants: { v: { text: PROMPTS.new } }, gate: { floors: { adherence: 0.5 } } };

/** How each case of that name ended. */
const outcomes = (project, name) =>
  Array.from(
    project.read("out/junit.xml").matchAll(new RegExp(`name="${name}"(?:/>|>\\s*<([\\w-]+))`, "g")),
    ([, child = "passed"]) => child,
  );

test("a floor that was met passes, but not in a shard, which leaves it to the merge", async () => {
  const project = reportingProject();
  const suite = { ...FLOOR, gate: { ...FLOOR.gate, mustPass: { rules: ["short"] } } };
  await project.run("out", suite, { reply: () => "Fine." });
  expect(outcomes(project, "floors")).toEqual(["passed"]);
  await project.run("out", suite, { reply: () => "Fine.", shard: { index: 1, count: 2 } });
  expect(outcomes(project, "floors")).toEqual(["skipped"]);
});

test("a floor that could not be checked does not pass because something else failed", async () => {
  const project = reportingProject();
  const rules = [
    { id: "short", check: "words", max: 1 },
    { id: "french", check: "language", is: "fr" },
  ];
  const gate = { floors: { "rule:french": 0.9 }, mustPass: { rules: ["short"] } };
  const { report } = await project.run("out", { ...FLOOR, rules, gate }, { reply: () => "1 2" });
  expect(report.gate.failures.map(({ kind }) => kind)).toEqual(["must-pass", "unchecked"]);
  expect(outcomes(project, "floors")).toEqual(["skipped"]);
  expect(outcomes(project, "must-pass rules and tasks")).toEqual(["failure"]);
});

test("a prompt with a section cut out is not said to meet a floor that it was never held to", async () => {
  const project = reportingProject();
  const sections = [
    { id: "name", text: "You are Quill." },
    { id: "length", text: "Be brief." },
  ];
  const reply = ({ system }) => (system.includes("brief") ? "Fine." : LONG);
  const options = project.options("out", { ...FLOOR, variants: { v: { sections } } }, reply);
  await ablateVariant(project.path("suite.json"), options);
  expect(outcomes(project, "measured")).toHaveLength(3);
  expect(outcomes(project, "floors")).toEqual(["passed"]);
});
