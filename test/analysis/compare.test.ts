import { expect, test } from "vitest";
import { RULES, recordings, scoringProject, tasks } from "./recordings.js";

const GOOD = tasks([12, "p"]);
const BAD = tasks([4, "p"], [8, "f"]);
const twoArms = (sketch, arm = {}) => ["a", "b"].flatMap((variant) => recordings(sketch, { variant, ...arm }));
const adherence = ({ comparisons }) => comparisons.filter(({ metric }) => metric === "adherence");

test("compare exits 1 on a drop and 0 on a gain, and prints its comparisons", async () => {
  const project = scoringProject();
  await project.score("good", recordings(GOOD, { varied: true }));
  await project.score("bad", recordings(BAD, { variant: "renamed" }));
  const [drop, gain] = await Promise.all([
    project.cli("compare", "good", "bad", "--json"),
    project.cli("compare", "bad", "good/report.json"),
  ]);
  expect([drop.code, gain.code]).toEqual([1, 0]);
  expect(drop.json().comparisons[0]).toMatchObject({ metric: "adherence", difference: -0.666667, verdict: "worse" });
  expect(gain.stdout).toContain("67 points better");
});

test("reports read back give the figures of one report that holds both arms", async () => {
  const project = scoringProject();
  const before = recordings(["ppf pfe pff", "ppp ppe fpp", "pep ppp ppp", "fff fpf pff"], { variant: "old" });
  const after = recordings(["ppp pfp ppf", "ppp ppp fpp", "eep ppp ppf", "ffp ppf pfp"], { variant: "new" });
  const together = await project.score("both", [...before, ...after]);
  await project.score("old", before);
  await project.score("new", after);
  const figures = ({ report }) => report.comparisons.map(({ baseline, candidate, gated, adjustedP, ...rest }) => rest);
  expect(figures(await project.compare(["old", "new"]))).toEqual(figures(together));
});

test("arms are matched by name, and one without a partner is named", async () => {
  const project = scoringProject();
  await project.score("old", twoArms(GOOD));
  await project.score("new", [...recordings(BAD, { variant: "b" }), ...recordings(GOOD, { variant: "c" })]);
  const { report } = await project.compare(["old", "new"]);
  expect(adherence(report).map(({ baseline, candidate }) => [baseline.variant, candidate.variant])).toEqual([
    ["b", "b"],
  ]);
  expect(report.warnings.join()).toContain('"a" in old and "c" in new');
  expect(report.movers[0]).toMatchObject({ kind: "rule", id: "short", baselineRate: 1, candidateRate: 0.333333 });
});

test("reports of different models are described, not gated", async () => {
  const project = scoringProject({ gate: { floors: { adherence: 0.9 } } });
  await project.score("opus", twoArms(GOOD, { model: "opus", varied: true }));
  await project.score("haiku", twoArms(BAD, { model: "haiku" }));
  const { report, exitCode } = await project.compare(["opus", "haiku"]);
  expect(adherence(report).map(({ verdict, gated }) => [verdict, gated])).toEqual([
    ["worse", false],
    ["worse", false],
  ]);
  expect([exitCode, report.gate, report.best.length]).toEqual([0, null, 2]);
  expect(report.findings[0]).toMatch(/^With "a", haiku is 67 points worse than opus \(/);
});

test("tasks that changed, were scored otherwise or are on one side are named and left out", async () => {
  const project = scoringProject();
  const rows = recordings(GOOD);
  await project.score("old", rows.slice(0, 11));
  rows[1].messages[1].content = "Another question";
  const own = { id: "t2", prompt: "Question 2.0", rules: [{ id: "right", check: "require", phrases: ["Fine"] }] };
  await project.score("new", rows.slice(1), { tasks: [own] });
  const { report } = await project.compare(["old", "new"]);
  expect(report.leftOut).toEqual([
    { task: "t0", reason: "only in old" },
    { task: "t1", reason: "changed" },
    { task: "t11", reason: "only in new" },
    { task: "t2", reason: "scored under other rules" },
  ]);
  expect(report.comparisons[0].tasks).toBe(8);
});

test.each([
  ["different rules", twoArms(GOOD), { rules: [{ ...RULES[0], max: 4 }] }],
  ["no task in common", twoArms(GOOD).map((row) => ({ ...row, task: `other-${row.task}` })), {}],
  ["no arm in common", twoArms(GOOD, { reminder: "loud" }), {}],
])("reports with %s are refused", async (cause, rows, changes) => {
  const project = scoringProject();
  await project.score("old", twoArms(GOOD));
  await project.score("new", rows, changes);
  await expect(project.compare(["old", "new"])).rejects.toThrow(cause);
  await expect(project.score("gated", rows, { ...changes, baseline: "old" })).rejects.toThrow(cause);
});

test("several candidates share one correction, and a margin can be given", async () => {
  const project = scoringProject();
  for (const name of ["a", "b", "c"]) await project.score(name, recordings(GOOD));
  const { report } = await project.compare(["a", "b", "c"], { margin: 0.3 });
  expect(adherence(report)).toMatchObject([
    { candidate: { source: "b" }, confidence: 0.975, verdict: "equivalent" },
    { candidate: { source: "c" }, confidence: 0.975, verdict: "equivalent" },
  ]);
});
