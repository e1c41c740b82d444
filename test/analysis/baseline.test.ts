import { compareReports, readReport, saveBaseline } from "promptstat";
import { expect, test } from "vitest";
import { adherenceOf, failuresOf, LONG, liveProject, questions, SHORT } from "./live.js";

/** A project whose first run is saved as its baseline. `gate` starts from an empty cache, as CI may. */
async function withBaseline(changes = {}) {
  const project = await liveProject(changes);
  const baseline = project.path("baseline.json");
  saveBaseline({ from: (await project.run()).directory, to: baseline });
  return {
    ...project,
    baseline,
    gate: (options = {}) => project.run({ baseline, cacheDir: project.path("ci"), ...options }),
  };
}

/** As promptstat 0.1 wrote it: with no prompt, and only an outline of each rule. */
function asReleased({ read, write }) {
  const report = JSON.parse(read("baseline.json"));
  for (const rule of report.rules) Object.assign(rule, { hash: undefined, revision: undefined, judge: undefined });
  for (const arm of report.arms) {
    Object.assign(arm, { setup: undefined, file: undefined });
    for (const task of arm.tasks) Object.assign(task, { trials: undefined, conversations: undefined });
  }
  write("baseline.json", report);
}

test("an unchanged arm makes no call on an empty cache and passes --strict, while a changed one is run", async () => {
  const project = await withBaseline({ variants: { current: "../prompt.md", none: null } });
  const same = await project.gate({ strict: true, env: { ANTHROPIC_BASE_URL: project.server.url } });
  expect([same.exitCode, same.sent.length]).toEqual([0, 0]);
  expect(same.report.arms.map(({ unchanged, adherence }) => [unchanged, adherence.rate])).toEqual([
    [true, 1],
    [true, 0],
  ]);

  project.write("prompt.md", "Be thorough.");
  const edited = await project.gate();
  expect([edited.exitCode, failuresOf(edited.report)]).toEqual([1, ["worse"]]);
  expect(edited.sent.map(({ system }) => system)).toEqual(Array(12).fill("Be thorough."));
});

test.each([
  ["--fresh", { fresh: true }, 12],
  ["more repeats", { repeats: 2 }, 24],
  ["another token limit", { maxTokens: 50 }, 12],
])("with %s the arm is run again", async (_, options, calls) => {
  const { sent, exitCode } = await (await withBaseline()).gate(options);
  expect([sent.length, exitCode]).toEqual([calls, 0]);
});

test("a change of model is gated against the old one", async () => {
  const project = await withBaseline({ reply: ({ model }) => (model.includes("haiku") ? LONG : SHORT) });
  const { report, exitCode } = await project.gate({ models: ["claude-haiku-5-5"] });
  expect(exitCode).toBe(1);
  expect(report.findings[0]).toMatch(/^claude-haiku-5-5 is 100 points worse than the baseline's claude-sonnet-5-5/);
});

test("a floor or a must-pass task that is added later holds for an unchanged arm", async () => {
  const project = await withBaseline({ reply: ({ lastUser }) => (lastUser === "Question 3" ? LONG : SHORT) });
  project.editSuite({ gate: { floors: { adherence: 0.95 }, mustPass: { tasks: ["t3"] } } });
  const { report, sent } = await project.gate();
  expect([failuresOf(report), sent]).toEqual([["floor", "must-pass"], []]);
});

test("growth and --strict each fail an edit that changes no reply", async () => {
  const project = await withBaseline({ gate: { maxGrowth: 5 } });
  project.write("prompt.md", "Be brief, now.");
  expect((await project.gate()).exitCode).toBe(0);
  const strict = await project.gate({ strict: true });
  expect(failuresOf(strict.report)).toEqual(["strict"]);
  expect(strict.report.warnings.join()).toContain("--strict may fail even a harmless change");
  project.write("prompt.md", "Be brief, okay.");
  expect(failuresOf((await project.gate()).report)).toEqual(["growth"]);
});

test("under an old baseline, a new task is left out by name, and changed rules are refused before any call", async () => {
  const project = await withBaseline();
  asReleased(project);
  project.editSuite({ tasks: questions(13) });
  const { report } = await project.gate();
  expect([report.leftOut, adherenceOf(report)[0].tasks]).toEqual([[{ task: "t12", reason: "only in this run" }], 12]);

  const calls = project.server.requests.length;
  project.editSuite({ rules: [{ id: "short", check: "words", max: 30 }] });
  await expect(project.gate({ fresh: true })).rejects.toThrow("scored under different rules");
  expect(project.server.requests).toHaveLength(calls);
});

test("a run in which every call failed is incomplete, and no pass", async () => {
  const project = await withBaseline({ reply: ({ system }) => (system === "Be brief." ? SHORT : { status: 400 }) });
  project.write("prompt.md", "Be very brief.");
  const { report, exitCode, directory } = await project.gate();
  expect([exitCode, report.gate.status]).toEqual([3, "undecided"]);
  expect(() => saveBaseline({ from: directory, to: project.baseline })).toThrow("it is incomplete");
});

test("saving the same figures changes no byte, and leaves out a noise check's arm", async () => {
  const project = await withBaseline();
  const saved = project.read("baseline.json");
  for (const { directory } of [await project.gate(), await project.run({ noise: true })]) {
    saveBaseline({ from: directory, to: project.baseline });
    expect(project.read("baseline.json")).toBe(saved);
  }
  expect(readReport(project.baseline).arms).toHaveLength(1);
});

test("in CI, a failed gate exits 1, writes its reports and adds to the job's summary", async () => {
  const project = await liveProject();
  await project.cli("run", "evals/suite.json");
  expect((await project.cli("baseline")).stdout).toContain("reports/baselines/suite.json");
  project.write("prompt.md", "Be thorough.");
  project.write("summary.md", "An earlier step.\n");
  const gate = ["run", "evals/suite.json", "--baseline", "reports/baselines/suite.json", "--out", "out"];
  const { code, stdout } = await project.start(gate, { GITHUB_STEP_SUMMARY: project.path("summary.md") }).finished;

  expect(code).toBe(1);
  expect(stdout).toContain(`│ ${LONG}`);
  expect(project.read("summary.md")).toMatch(/^An earlier step\.\n## suite: gate failed\n/);
  expect(project.read("out/junit.xml")).toMatch(/name="no worse than the baseline">\s*<failure type="worse"/);

  project.write("reports/baselines/suite.json", { formatVersion: 2 });
  expect(await project.cli(...gate)).toMatchObject({ code: 2, stderr: expect.stringContaining("format version 2") });
});

test("--out may not replace the baseline, which would lose its replies and turn a failure into a pass", async () => {
  const project = await liveProject();
  const { directory } = await project.run();
  const kept = () => ["report.json", "transcripts.jsonl"].map((file) => project.read(`out/1/${file}`));
  const before = kept();
  project.write("prompt.md", "Be thorough.");
  for (const baseline of [directory, `${directory}/report.json`])
    await expect(project.run({ baseline, out: `${directory}/` })).rejects.toThrow("Choose another --out");
  expect([kept(), project.server.requests.length]).toEqual([before, 12]);
});

test("a baseline with no scored reply is refused before any call", async () => {
  const project = await liveProject({ reply: () => ({ status: 400 }) });
  const { directory } = await project.run();
  await expect(project.run({ baseline: directory })).rejects.toThrow("the baseline has no scored reply");
  expect(project.server.requests).toHaveLength(12);
});

test("comparing with a run that got no reply is incomplete, and no failed gate", async () => {
  const project = await liveProject({ reply: ({ system }) => (system === "Be brief." ? SHORT : { status: 400 }) });
  const good = await project.run();
  project.write("prompt.md", "Be thorough.");
  const dead = await project.run();
  const { exitCode, report } = await compareReports([good.directory, dead.directory], { out: project.path("both") });
  expect([exitCode, report.gate.status]).toEqual([3, "undecided"]);
  expect(report.findings).toEqual(["No reply was scored in 2, so there is nothing to find."]);
});

test("an arm that ran only for --against is no arm of the report when that is compared later", async () => {
  const project = await liveProject();
  project.commit();
  const { directory } = await project.run({ against: "HEAD" });
  project.editSuite({ variants: { renamed: { text: "Be thorough." } } });
  const later = await project.run({ baseline: directory });
  const compared = await compareReports([directory, later.directory], { out: project.path("both") });
  expect([later.exitCode, compared.exitCode]).toEqual([1, 1]);
  expect(compared.report.arms.map(({ variant }) => variant)).toEqual(["current", "renamed"]);
});

test.each([
  [[{ id: "short", check: "words", max: 4 }], '("short" edited)'],
  [[{ id: "plain", check: "emoji" }], '("plain" added; "short" removed)'],
  [[{ id: "short", check: "words", max: 3, min: 1 }], "(the same ids, with other options)"],
])("the refusal of other rules says how they differ: %j", async (rules, said) => {
  const project = await withBaseline();
  asReleased(project);
  project.write("prompt.md", "Be brief, now.");
  project.editSuite({ rules });
  await expect(project.gate()).rejects.toThrow(said);
});
