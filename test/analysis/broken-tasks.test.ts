import { estimateRun, mergeShards, renderReport, saveBaseline } from "promptstat";
import { describe, expect, test } from "vitest";
import { failuresOf, LONG, liveProject, questions, SHORT } from "./live.js";

const taskOf = ({ lastUser }) => Number(lastUser.split(" ")[1]);
const isOld = ({ system }) => system === "Be brief.";
/** Under any prompt but the first, these tasks get a long reply. */
const breaking =
  (...tasks) =>
  (request) =>
    !isOld(request) && tasks.includes(taskOf(request)) ? LONG : SHORT;
const statuses = ({ gate }) => gate.suspects.map(({ task, status }) => `${task} ${status}`);

/** A project with its first prompt saved as a baseline and then edited. Each gate starts from an empty cache. */
async function edited(changes) {
  const project = await liveProject(changes);
  const baseline = project.path("baseline.json");
  saveBaseline({ from: (await project.run()).directory, to: baseline });
  project.write("prompt.md", "Be brief, mostly.");
  const options = { baseline, cacheDir: project.path("ci") };
  return { ...project, options, gate: (more = {}) => project.run({ ...options, ...more }) };
}

test("one broken task of 12 fails at one repeat, with the old reply beside the new in every format", async () => {
  const project = await edited({ reply: breaking(3) });
  const result = await project.gate();
  const { report, exitCode, directory, sent } = result;
  expect([exitCode, report.gate.status, statuses(report)]).toEqual([1, "failed", ["t3 broken"]]);
  expect(report.gate.failures).toMatchObject([{ kind: "broken", tasks: ["t3"], rules: ["short"] }]);
  expect(report.findings[0]).toBe('"current" broke the rule "short" on the task "t3".');
  expect(sent.slice(12).map(taskOf)).toEqual(Array(16).fill(3));
  expect(report.arms).toMatchObject([{ adherence: { replies: 12 } }]);

  expect(renderReport(result)).toContain(`was │ ${SHORT}\n  now │ ${LONG}`);
  const read = (name) => project.read(`${directory.slice(project.dir.length + 1)}/${name}`);
  expect(read("report.md")).toMatch(/^## suite: gate failed[^|]*\*\*Was:\*\* Fine\.[^|]*\*\*Now:\*\* This one/);
  expect(read("junit.xml")).toMatch(/name="no task broke">\s*<failure type="broken"[^<]*Was: Fine/);
  expect(read("confirmations.jsonl").trim().split("\n")).toHaveLength(16);

  const again = await project.gate();
  expect([again.sent, JSON.stringify(again.report)]).toEqual([[], JSON.stringify(report)]);
  expect(() => saveBaseline({ from: directory, to: project.options.baseline })).toThrow("its gate failed");
  saveBaseline({ from: directory, to: project.options.baseline, force: true });
  expect((await project.gate()).exitCode).toBe(0);
});

test("a reply that failed by chance is cleared by one more call, and the pass says what it ruled out", async () => {
  const project = await edited({ reply: (_, index) => (index === 15 ? LONG : SHORT) });
  const { report, exitCode, sent } = await project.gate();
  expect([exitCode, sent.length, report.gate.suspects[0].status]).toEqual([0, 13, "cleared"]);
  expect(report.gate.notes).toEqual([
    expect.stringMatching(/^No task of 12 broke outright\. 1 suspect did not hold up on fresh draws/),
    expect.stringMatching(
      /^Ruled out with 95% confidence: a drop of over \d+ points in adherence\. A smaller one is not/,
    ),
  ]);
});

test("a task that the old prompt now fails too is not blamed on the change, and is named", async () => {
  const project = await edited({
    repeats: 6,
    reply: (request, index) => (index >= 72 && taskOf(request) === 3 ? LONG : SHORT),
  });
  const { report, exitCode } = await project.gate();
  expect([exitCode, report.gate.notes.join()]).toEqual([0, expect.stringContaining('now fails the task "t3" too')]);
});

test("maxBroken tolerates so many tasks, and names them", async () => {
  const project = await edited({ reply: breaking(3, 5), gate: { maxBroken: 2 } });
  const { report, exitCode } = await project.gate();
  expect([exitCode, report.gate.notes.join()]).toEqual([0, expect.stringContaining('"t3" and "t5" broke')]);
  project.editSuite({ gate: { maxBroken: 1 } });
  expect(failuresOf((await project.gate()).report)).toEqual(["broken", "broken"]);
});

test("one turn of a conversation that breaks is a broken task", async () => {
  const tasks = questions(12).map(({ id }, task) => ({ id, turns: ["Hello 99", "Again 99", `Question ${task}`] }));
  const project = await liveProject({ tasks, reply: breaking(7) });
  project.commit();
  project.write("prompt.md", "Be brief, mostly.");
  const { report, details } = await project.run({ against: "HEAD" });
  expect(statuses(report)).toEqual(["t7 broken"]);
  expect(details.examples.find(({ isFresh }) => isFresh)).toMatchObject({ turn: 3, earlier: SHORT, excerpt: LONG });
});

test("a suspect that the cap leaves unconfirmed makes the gate undecided, and a dry run says what confirming takes", async () => {
  const prices = { "claude-sonnet-5-5": { input: 1000, output: 0, cacheRead: 1000, cacheWrite: 1000 } };
  const project = await edited({ reply: breaking(3), prices });
  const estimate = await estimateRun(project.path("evals/suite.json"), { ...project.options, env: project.server.env });
  expect(estimate).toMatchObject({ calls: 12, confirmation: { calls: 3, mostForOneTask: 48 } });

  const { spent } = (await project.run({ cacheDir: project.path("ci") })).details.activity;
  const { report, exitCode, details } = await project.gate({ maxCost: spent / 3 });
  expect([exitCode, report.gate.status, statuses(report)]).toEqual([3, "undecided", ["t3 unconfirmed"]]);
  expect(report.gate.failures[0].message).toContain("--max-cost");
  expect(details.activity.spent).toBeLessThanOrEqual(spent / 3);
});

test("shards confirm their own suspects, and merge into the report of one machine", async () => {
  const project = await edited({ reply: breaking(3, 4) });
  project.editSuite({ tasks: questions(13) });
  const shards = [];
  for (const index of [1, 2]) shards.push(await project.gate({ shard: { index, count: 2 } }));
  expect(shards.map(({ exitCode }) => exitCode)).toEqual([0, 0]);
  const merged = await mergeShards(
    shards.map(({ directory }) => directory),
    { out: project.path("merged") },
  );
  const whole = await project.gate();
  expect([merged.exitCode, whole.sent]).toEqual([1, []]);
  expect(JSON.stringify(merged.report)).toBe(JSON.stringify(whole.report));
  expect(renderReport(merged)).toContain(`was │ ${SHORT}`);
});

describe("a baseline's prompt is run again", () => {
  test("on tasks that were reworded", async () => {
    const project = await edited({
      reply: (request) => (!isOld(request) && request.lastUser.endsWith("?") ? LONG : SHORT),
    });
    project.editSuite({
      tasks: questions(12).map((task, at) => (at < 10 ? { ...task, prompt: `${task.prompt} ?` } : task)),
    });
    const { report, sent } = await project.gate();
    expect([failuresOf(report), report.leftOut, sent.filter(isOld).length]).toEqual([["worse"], [], 10]);
  });

  test("under a rule that is new, so that a stricter rule is no regression", async () => {
    const project = await edited({ reply: (request) => (isOld(request) ? "Fine 🎉" : "Fine, yes 🎉") });
    const rules = [
      { id: "short", check: "words", max: 3 },
      { id: "no-emoji", check: "emoji" },
    ];
    project.editSuite({ rules });
    const stricter = await project.gate();
    expect([stricter.exitCode, stricter.report.warnings.join()]).toEqual([
      0,
      expect.stringContaining('"no-emoji" added'),
    ]);
    project.editSuite({ rules: [{ ...rules[0], max: 1 }, rules[1]] });
    const { report, sent } = await project.gate();
    expect([report.gate.failures, sent]).toMatchObject([[{ kind: "worse", rules: ["short"] }], []]);
  });

  test("when the judge behind a label is another", async () => {
    const verdict = (pass) =>
      JSON.stringify({ reasoning: "So it is.", reason: "So it is.", pass, verdict: pass ? "pass" : "fail" });
    const reply = ({ model }) => (model.includes("sonnet") ? SHORT : verdict(model.includes("opus")));
    const rules = [{ id: "kind", check: "judge", rule: "It is kind.", model: "referee" }];
    const project = await liveProject({ reply, rules, judge: { id: "claude-opus-5-5", label: "referee" } });
    const first = await project.run();
    project.editSuite({ judge: { id: "claude-haiku-5-5", label: "referee" } });
    const { report, exitCode } = await project.run({ baseline: first.directory });
    expect([first.report.arms[0].adherence.rate, report.arms[0].adherence.rate, exitCode]).toEqual([1, 0, 0]);
  });

  test("when a built-in check has been revised, and never read as a change in the prompt", async () => {
    const rules = [
      { id: "short", check: "words", max: 30 },
      { id: "no-offer", check: "closing-offer" },
    ];
    const project = await edited({ rules, reply: () => "Done. Let me know if you need more." });
    const saved = JSON.parse(project.read("baseline.json"));
    saved.rules[2].revision = undefined;
    for (const task of saved.arms[0].tasks)
      Object.assign(task, { adherence: [1, 1], rates: { ...task.rates, "rule:no-offer": [1, 1] } });
    project.write("baseline.json", saved);
    const rerun = await project.gate();
    expect([rerun.exitCode, rerun.sent.filter(isOld).length]).toEqual([0, 12]);

    saved.arms[0].setup = undefined;
    project.write("baseline.json", saved);
    const { exitCode, report } = await project.gate();
    expect([exitCode, report.gate.notes.at(-1)]).toEqual([0, 'Not compared with a baseline: the rule "no-offer".']);
  });
});

test("a baseline that can't be run again says so, names its suspects, and refuses a suite that it hardly covers", async () => {
  const project = await edited({ reply: breaking(3) });
  const saved = JSON.parse(project.read("baseline.json"));
  saved.arms[0].setup.variant.plugin = "../plugin";
  project.write("baseline.json", saved);
  const result = await project.gate();
  expect([result.exitCode, result.sent.length, statuses(result.report)]).toEqual([3, 36, ["t3 unconfirmed"]]);
  expect(result.report.warnings.join()).toContain("can't be run again");
  expect(renderReport(result)).toMatch(/keeps failing the task "t3"/);

  project.editSuite({
    tasks: questions(12).map((task, at) => (at < 10 ? { ...task, prompt: `${task.prompt} ?` } : task)),
  });
  await expect(project.gate()).rejects.toThrow("10 of 12 tasks are new, changed or unscored");
  expect(project.server.requests).toHaveLength(48);
});

test("a baseline holds no header, URL or config of its model", async () => {
  const project = await liveProject({
    models: [{ id: "claude-sonnet-5-5", headers: { "x-team": "secret-value" } }],
    reply: breaking(3),
  });
  const { directory } = await project.run();
  expect(project.read("out/1/report.json")).not.toContain("secret-value");
  project.write("prompt.md", "Be brief, mostly.");
  expect(statuses((await project.run({ baseline: directory })).report)).toEqual(["t3 broken"]);
});

test("a renamed variant is matched by its file, and otherwise refused", async () => {
  const project = await edited({
    variants: { current: "../prompt.md", none: null },
    reply: (request) => (isOld(request) ? SHORT : LONG),
  });
  project.editSuite({ variants: { renamed: "../prompt.md", none: null } });
  expect((await project.gate()).report.gate.failures).toMatchObject([{ kind: "worse", arm: { variant: "renamed" } }]);
  project.editSuite({ variants: { renamed: { text: "Be long." }, none: null } });
  await expect(project.gate()).rejects.toThrow("renamed / none would not be gated");
});

test("a run of some of the tasks is no baseline without force", async () => {
  const project = await liveProject();
  const { directory } = await project.run({ limit: 2 });
  expect(() => saveBaseline({ from: directory, to: project.path("b.json") })).toThrow("only 2 of the suite's 12 tasks");
});

test("a gate that a filter has made undecidable is refused before any call", async () => {
  const project = await liveProject({ gate: { mustPass: { tasks: ["t9"] } } });
  await expect(project.run({ limit: 2 })).rejects.toThrow('The gate names the task "t9"');
  expect(project.server.requests).toEqual([]);
});

test("fresh draws go through batches too", async () => {
  const project = await edited({ reply: breaking(3) });
  const { report, details } = await project.gate({ batch: true });
  expect([statuses(report), details.activity.calls, project.server.batches.length]).toEqual([["t3 broken"], 28, 8]);
});

describe("--until-clear", () => {
  const variants = { old: { text: "Be brief." }, new: { text: "Be brief, always." } };
  /** The old prompt fails every third draw of a task, starting at a place of the task's own. */
  function flaky() {
    const draws = new Map();
    return (request) => {
      if (!isOld(request)) return `Fine ${taskOf(request)}.`;
      const count = draws.get(taskOf(request)) ?? taskOf(request);
      draws.set(taskOf(request), count + 1);
      return count % 3 === 0 ? LONG : SHORT;
    };
  }

  test("draws until there is a verdict, and a rerun reads the same rounds from the cache", async () => {
    const project = await liveProject({ variants, reply: flaky() });
    const { report, sent } = await project.run({ untilClear: true });
    expect([report.untilClear, report.settings.repeats, sent.length]).toEqual([{ rounds: 3, ended: "clear" }, 4, 96]);
    expect(report.comparisons[0]).toMatchObject({ verdict: "better", confidence: 0.995 });
    const again = await project.run({ untilClear: true });
    expect([again.sent, again.report.findings]).toEqual([[], report.findings]);
  });

  test("stops where only more tasks could help, or the cap is near, and says which", async () => {
    const steady = await (await liveProject({ variants, reply: () => SHORT })).run({ untilClear: true });
    expect([steady.sent.length, steady.report.findings.at(-1)]).toEqual([
      48,
      expect.stringContaining("Only more tasks could"),
    ]);

    const project = await liveProject({
      variants,
      reply: flaky(),
      models: [{ id: "claude-sonnet-5-5", maxTokens: 20 }],
    });
    const { spent } = (await project.run()).details.activity;
    const { report, exitCode } = await project.run({ untilClear: true, maxCost: spent * 1.5 });
    expect([exitCode, report.untilClear]).toEqual([0, { rounds: 1, ended: "cap" }]);
  });

  test("is refused where it could do nothing", async () => {
    const project = await liveProject();
    await expect(project.run({ untilClear: true })).rejects.toThrow("needs a comparison");
    await expect(project.run({ untilClear: true, stopEarly: true })).rejects.toThrow("can't go with");
  });
});

describe("a baseline whose prompt code builds", () => {
  async function built(changes) {
    const project = await liveProject({ variants: { current: { module: "../prompt.mjs" } }, ...changes });
    project.write("prompt.mjs", 'export default () => "Be brief.";');
    const baseline = project.path("baseline.json");
    const { warnings } = saveBaseline({ from: (await project.run()).directory, to: baseline });
    project.write("prompt.mjs", 'export default () => "Be brief, mostly.";');
    return { ...project, warnings, gate: () => project.run({ baseline }) };
  }

  test("is saved with a warning, and a failure by chance is cleared by one call", async () => {
    const project = await built({ reply: (_, index) => (index === 15 ? LONG : SHORT) });
    expect(project.warnings).toEqual([expect.stringMatching(/can't run "current" again.*--against/)]);
    const { exitCode, sent } = await project.gate();
    expect([exitCode, sent.length]).toEqual([0, 13]);
  });

  test("fails a task that keeps failing, where it had passed often enough", async () => {
    const { report } = await (await built({ reply: breaking(3), repeats: 4 })).gate();
    expect(report.gate.failures).toMatchObject([{ kind: "broken", message: expect.stringContaining("0 of 28") }]);
  });

  test.each([
    ["short", 4, 3],
    ["renamed", 4, 3],
    ["short", 30, 0],
  ])("with the rule %s at %i words exits %i", async (id, max, exit) => {
    const other = { id: "plain", check: "emoji" };
    const rules = [{ id: "short", check: "words", max: 3 }, other];
    const project = await built({ rules, reply: (request) => (isOld(request) ? SHORT : LONG) });
    project.editSuite({ rules: [{ id, check: "words", max }, other] });
    expect((await project.gate()).exitCode).toBe(exit);
  });
});

test("a suspect that is let go only because the earlier arm failed too is called too noisy to tell", async () => {
  const project = await edited({ reply: (request, index) => (index >= 12 && taskOf(request) === 3 ? LONG : SHORT) });
  const { report } = await project.gate();
  expect(report.gate.notes.join(" ")).toMatch(
    /^No task of 12 was shown to break\. One.*Too noisy to tell: the task "t3"/,
  );
});

test("one unlucky draw of the earlier arm does not clear a task that now always fails", async () => {
  let earlierDraws = 0;
  const reply = (request) => (taskOf(request) === 3 && (!isOld(request) || ++earlierDraws === 2) ? LONG : SHORT);
  expect(statuses((await (await edited({ reply })).gate()).report)).toEqual(["t3 broken"]);
});

test("a task that failed on both sides is not said to have held", async () => {
  const { report } = await (await edited({ reply: (request) => (taskOf(request) === 3 ? LONG : SHORT) })).gate();
  expect(report.gate.notes.join(" ")).toMatch(/^No task of 12 was shown to break.*the task "t3" never passed/);
});

test("a must-pass rule holds for the draws that confirm a suspect", async () => {
  const project = await edited({
    rules: [
      { id: "short", check: "words", max: 3 },
      { id: "plain", check: "emoji" },
    ],
    gate: { mustPass: { rules: ["plain"] } },
    reply: (_, index) => (index === 15 ? LONG : index === 24 ? "Fine 🎉" : SHORT),
  });
  const { exitCode, report } = await project.gate();
  expect([exitCode, report.gate.failures[0].message]).toEqual([1, expect.stringMatching(/mustPass.*"plain"/)]);
});

test("a rule that now fails half of the time fails the gate on its suspects' fresh draws together", async () => {
  const draws = new Map();
  const reply = (request) => {
    if (isOld(request) || taskOf(request) > 4) return SHORT;
    draws.set(taskOf(request), (draws.get(taskOf(request)) ?? 0) + 1);
    return draws.get(taskOf(request)) <= 3 ? LONG : SHORT;
  };
  const { report } = await (await edited({ reply })).gate();
  expect([report.gate.status, report.gate.failures[0].message]).toEqual([
    "failed",
    expect.stringContaining("Drawn again"),
  ]);
});
