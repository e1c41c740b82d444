import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import {
  ablateVariant,
  compareReports,
  estimateRun,
  estimateScoring,
  listFailures,
  loadSuite,
  mergeShards,
  renderReport,
  runSuite,
  scoreConversations,
} from "promptstat";
import { describe, expect, it } from "vitest";
import { hasPublicData, makeProject, publicData } from "../support/project.js";
import { serve } from "../support/serve.js";

const CLEARER = { id: "clearer", ask: "Which reply is clearer?" };
const FACTS = { id: "facts", check: "keeps-facts" };
const SUITE = {
  models: ["openai:writer"],
  judge: "openai:critic",
  variants: { full: "full.md", terse: "terse.md" },
  rules: [{ id: "short", check: "words", max: 50 }],
  preferences: [CLEARER],
  tasks: Array.from({ length: 8 }, (_, index) => ({ id: `t${index}`, prompt: `Port ${index}?` })),
};
const ONE_ARM = { variants: { full: "full.md" } };

const write = ({ system, question }) =>
  system.includes("fully") ? `${question} Use 443, and **back up** first.` : `${question} 443.`;
const pickLonger = ({ first, second }) => ({
  reason: "Fuller.",
  pick: first.length > second.length ? "first" : "second",
});
const findLoss = ({ reference, reply }) =>
  reference.includes("back up") && !reply.includes("back up")
    ? { evidence: "back up first", verdict: "fail" }
    : { evidence: "", verdict: "pass" };
const judgeFairly = (shown) => ("first" in shown ? pickLonger(shown) : findLoss(shown));

function setUp(keys = {}, { writer = write, judge = judgeFairly } = {}) {
  const project = makeProject({
    "suite.json": { ...SUITE, ...keys },
    "full.md": "# Depth\nAnswer fully.\n\n# Tone\nBe kind.\n",
    "terse.md": "Be terse.",
  });
  const calls = { writer: [], critic: [] };
  const provider = ({ name }) => ({
    server: "mine",
    async complete({ system = "", messages }, { seed }) {
      const question = messages.at(-1).content;
      calls[name === "critic" ? name : "writer"].push({ system, question });
      const answer = name === "critic" ? judge(JSON.parse(question)) : writer({ system, question, seed, name });
      const text = typeof answer === "string" ? answer : JSON.stringify(answer);
      return { text, stop: "end", usage: { input: 10, output: 10, cacheRead: 0, cacheWrite: 0 } };
    },
  });
  const suite = project.path("suite.json");
  const options = (more = {}) => ({
    cacheDir: project.path("cache"),
    provider,
    ...(more.out ? {} : { write: false }),
    ...more,
  });
  return { project, calls, suite, options, run: (more) => runSuite(suite, options(more)) };
}

const serveBoth = () =>
  serve(({ system, lastUser }) =>
    lastUser.startsWith("{")
      ? JSON.stringify(judgeFairly(JSON.parse(lastUser)))
      : write({ system, question: lastUser }),
  );

const preferred = ({ report }) => report.comparisons.filter(({ metric }) => metric === "prefer:clearer");
const factRates = ({ report }) => report.arms.map(({ rules }) => rules.find(({ id }) => id === "facts")?.rate);

describe("a preference", () => {
  it("is asked blind and in both orders, as the dry run said, and never twice", async () => {
    const { run, calls, suite, options, project } = setUp();
    expect(await estimateRun(suite, options())).toMatchObject({ calls: 32, shared: 0 });
    const result = await run({ out: project.path("out") });
    expect([calls.writer.length, calls.critic.length]).toEqual([16, 16]);
    expect(JSON.stringify(calls.critic)).not.toMatch(/terse|full|writer/);
    expect(preferred(result)).toMatchObject([
      { candidate: { variant: "terse" }, difference: -1, verdict: "worse", picks: { losses: 8, longerWon: 8 } },
    ]);
    expect(result.report.findings).toContainEqual(expect.stringContaining('prefers "full" to "terse" on "clearer"'));
    expect(renderReport(result)).toMatch(/terse +0 +8 +0 \(0%\) +0 of 8/);
    expect(project.read("out/report.md")).toContain("Which reply is clearer?");
    expect((await run()).report).toEqual(result.report);
    expect(calls.critic).toHaveLength(16);
  });

  it("that fails the gate shows both replies and the judge's reason, at the level of its interval", async () => {
    const { run, project } = setUp({ ...ONE_ARM, gate: { metrics: ["adherence", "prefer:clearer"] } });
    await run({ out: project.path("old") });
    project.write("full.md", "Be terse.");
    const result = await run({ baseline: project.path("old"), out: project.path("new") });
    const text = renderReport(result);
    expect(text).toMatch(/was │ Port 0\? Use 443.*\n +now │ Port 0\? 443\.\n.*lost to full@baseline: Fuller/);
    expect(text).toMatch(/lead +97\.5% CI/);
    expect(text).toMatch(/--filter\s+rule=prefer:clearer/);
    expect((await listFailures(result.directory, { filter: ["rule=prefer:clearer"] })).counts.failed).toBe(8);
    expect((await listFailures(result.directory)).counts.failed).toBe(0);
    expect(project.read("new/report.md")).toContain('than "`full@baseline`" on');
  });

  it("is not found by a judge that always picks the second reply, however many tasks there are", async () => {
    const tasks = Array.from({ length: 70 }, (_, index) => `Port ${index}?`);
    const result = await setUp({ tasks }, { judge: () => ({ pick: "second" }) }).run();
    expect(preferred(result)).toMatchObject([
      { difference: 0, verdict: "inconclusive", picks: { wins: 0, losses: 0, splits: 70 } },
    ]);
    expect(result.report.warnings.join()).toContain("changed with the order");
  });

  it("counts an empty reply as a loss and equal ones as a tie, with no call", async () => {
    const writer = ({ system, question }) => (system.includes("terse") && question < "Port 3" ? "" : "443.");
    const { run, calls } = setUp({}, { writer });
    expect(preferred(await run())).toMatchObject([{ difference: -0.375, picks: { losses: 3, ties: 5 } }]);
    expect(calls.critic).toEqual([]);
  });

  it("leaves the run incomplete where the judge gives no pick", async () => {
    const judge = (shown) => (shown.question === "Port 0?" ? "Both are fine." : pickLonger(shown));
    const result = await setUp({}, { judge }).run();
    expect(preferred(result)).toMatchObject([{ tasks: 7, picks: { losses: 7, errors: 1 } }]);
    expect([result.exitCode, result.details.errors[0].reason]).toEqual([
      3,
      expect.stringContaining("preference clearer"),
    ]);
  });

  it("needs no rule, and compares models that have one arm each", async () => {
    const writer = ({ name, question }) => (name === "big" ? `${question} It is 443.` : "443.");
    const result = await setUp({ ...ONE_ARM, rules: [], models: ["openai:small", "openai:big"] }, { writer }).run();
    expect(preferred(result)).toMatchObject([{ candidate: { model: "openai:big" }, verdict: "better" }]);
    expect(result.report.findings[0]).toContain("prefers openai:big");
  });

  it("says so when it had nothing to judge", async () => {
    expect((await setUp(ONE_ARM).run()).report.warnings.join()).toContain("there is only one setup");
    const { report } = await setUp({ preferences: [{ ...CLEARER, when: "nowhere" }] }).run();
    expect(report.warnings.join()).toContain('Nothing was judged for the preference "clearer"');
  });

  it.each([
    [{ judge: undefined }, "has no model to judge it"],
    [{ preferences: [CLEARER, CLEARER] }, "another preference has the id"],
    [{ preferences: [{ id: "clearer", asks: "Which?" }] }, "ask"],
    [{ preferences: { clearer: CLEARER.ask } }, "clearer"],
    [{ preferences: CLEARER.ask }, "preferences"],
    [{ gate: { metrics: ["prefer:clear"] } }, 'no preference "clear"'],
    [{ gate: { floors: { "prefer:clearer": 0.5 } } }, "has no floor"],
  ])("is refused before any call: %j", (keys, message) => {
    expect(() => loadSuite(setUp(keys).suite)).toThrow(message);
  });

  it("decides how long --until-clear goes on", async () => {
    const { report } = await setUp({ rules: [] }).run({ untilClear: true });
    expect(report.untilClear.rounds).toBeGreaterThan(1);
    expect(preferred({ report })[0].picks.losses).toBe(8 * report.settings.repeats);
  });
});

describe("keeps-facts", () => {
  const keys = { rules: [FACTS], preferences: [] };

  it("quotes what was lost from the baseline's reply", async () => {
    const result = await setUp(keys).run();
    expect(factRates(result)).toEqual([1, 0]);
    expect(result.details.examples[0].evidence).toBe('loses "back up** first", from the reply of "full"');
  });

  it("does not believe a loss that the baseline's reply never had", async () => {
    const result = await setUp(keys, { judge: () => ({ evidence: "use a firewall", verdict: "fail" }) }).run();
    expect([result.exitCode, result.report.arms[1].counts.ruleError]).toEqual([3, 8]);
  });

  it("holds the baseline to another draw of itself, which repeats make free", async () => {
    const writer = ({ question, seed }) => `${question} ${seed}`;
    const judge = ({ reference }) => ({ evidence: reference, verdict: "fail" });
    const { run, calls } = setUp({ ...keys, repeats: 2 }, { writer, judge });
    expect(factRates(await run())[0]).toBe(0);
    expect(calls.writer).toHaveLength(32);
  });
});

describe("a change that is judged against its earlier self", () => {
  const gated = { ...ONE_ARM, gate: { metrics: ["prefer:clearer"] } };
  const facts = { ...ONE_ARM, rules: [FACTS], preferences: [] };

  it.each([
    ["against", gated, "clearer"],
    ["baseline", gated, "clearer"],
    ["against", facts, "facts"],
    ["baseline", facts, "facts"],
  ])("passes under --%s until it is worse: %j", async (flag, keys, blamed) => {
    const { project, suite, options: usual } = setUp(keys);
    const { env } = await serveBoth();
    const run = (more) => runSuite(suite, { ...usual(more), provider: undefined, env });
    for (const command of ["init", "add .", "-c user.name=test -c user.email=test@example.com commit -m Start"])
      execFileSync("git", command.split(" "), { cwd: project.dir, stdio: "ignore" });
    await run({ out: project.path("before") });
    const options = flag === "against" ? { against: "HEAD" } : { baseline: project.path("before") };
    expect((await run(options)).report.gate.status).toBe("passed");
    project.write("full.md", "Answer fully, please.");
    expect((await run(options)).report.gate.status).toBe("passed");
    project.write("full.md", "Be brief.");
    const { report, exitCode } = await run(options);
    expect([exitCode, JSON.stringify(report.gate.failures[0])]).toEqual([1, expect.stringContaining(blamed)]);
  });

  it.each([[gated], [facts]])("is undecided by reports alone, which hold no replies: %j", async (keys) => {
    const { run, project } = setUp(keys);
    await run({ out: project.path("before") });
    project.write("full.md", "Be brief.");
    await run({ out: project.path("after") });
    const { report } = await compareReports(["before", "after"].map(project.path), { out: project.path("both") });
    expect(report.gate.status).toBe("undecided");
  });

  it("keeps holding the other arms, old and new, to today's baseline arm", async () => {
    const { run, project } = setUp({ rules: [FACTS], preferences: [] });
    await run({ out: project.path("before") });
    project.write("terse.md", "Be curt.");
    const result = await run({ baseline: project.path("before") });
    expect([factRates(result), result.report.gate.status]).toEqual([[1, 0, 0], "passed"]);
  });

  it("has nothing ruled out by a judge that goes by the order", async () => {
    const { run, project } = setUp(gated, { judge: () => ({ pick: "second" }) });
    await run({ out: project.path("before") });
    project.write("full.md", "Be brief.");
    const baseline = project.path("before");
    expect((await run({ baseline })).report.gate.notes.join()).toContain("Not ruled out: a drop of any size");
    expect((await run({ baseline, strict: true })).report.gate.status).toBe("undecided");
  });

  it("has a fact that one task lost confirmed on fresh draws", async () => {
    const writer = ({ system, question }) => write({ system: question === "Port 0?" ? system : "fully", question });
    const { run, project } = setUp(facts, { writer });
    await run({ out: project.path("before") });
    project.write("full.md", "Be brief.");
    const { report } = await run({ baseline: project.path("before") });
    expect(report.gate.suspects).toMatchObject([{ task: "t0", rule: "facts", status: "broken" }]);
  });
});

describe("both kinds of comparison", () => {
  const keys = { rules: [FACTS] };

  it("come out the same from shards, and from the run's transcripts in any order", async () => {
    const { run, project, suite, options, calls } = setUp({ ...keys, repeats: 2, baseline: { variant: "full" } });
    const whole = await run({ out: project.path("whole") });
    for (const index of [1, 2]) await run({ shard: { index, count: 2 }, out: project.path(`s${index}`) });
    const merged = await mergeShards(["s1", "s2"].map(project.path), { out: project.path("merged") });
    expect(merged.report.comparisons).toEqual(whole.report.comparisons);

    project.write("log.jsonl", project.read("whole/transcripts.jsonl").trim().split("\n").reverse().join("\n"));
    const before = calls.critic.length;
    expect(await estimateScoring([project.path("log.jsonl")], suite, options())).toMatchObject({ calls: 0 });
    const scored = await scoreConversations([project.path("log.jsonl")], suite, options());
    expect(preferred(scored)).toEqual(preferred(whole));
    expect(factRates(scored).sort()).toEqual([0, 1]);
    expect(calls.critic).toHaveLength(before);
  });

  it("set each cut of an ablation against the whole prompt", async () => {
    const { suite, options } = setUp({ ...keys, ...ONE_ARM });
    const result = await ablateVariant(suite, options());
    expect(factRates(result)).toEqual([1, 0, 1]);
    expect(preferred(result).map(({ difference }) => difference)).toEqual([-1, 0]);
    expect(renderReport(result)).toContain("Preference clearer");
  });

  it("keep --shrink from cutting the section that holds the facts", async () => {
    const { suite, options, project } = setUp({ ...keys, ...ONE_ARM, repeats: 3 });
    const { report } = await ablateVariant(
      suite,
      options({ shrink: true, includeUntested: true, to: project.path("short.md") }),
    );
    expect(report.shrink.kept[0]).toMatchObject({
      id: "depth",
      why: "needed",
      rules: expect.arrayContaining(["facts"]),
    });
  });

  it("go in batches, and stop at the cap with whole pairs", async () => {
    const server = await serveBoth();
    const model = { id: "claude-haiku-5-5", maxTokens: 100 };
    const { run } = setUp({ ...keys, models: [model], judge: model, prices: { [model.id]: { input: 1, output: 5 } } });
    const real = { provider: undefined, env: server.env };
    const capped = await run({ ...real, maxCost: 0.008 });
    expect([capped.exitCode, server.bill.dollars <= 0.008]).toEqual([3, true]);
    expect(capped.report.arms[0].counts.passed).toBe(capped.report.arms[1].counts.failed);
    const result = await run({ ...real, batch: true });
    expect([factRates(result), preferred(result)[0].picks.losses]).toEqual([[1, 0], 8]);
    expect(server.requests).toHaveLength(8 * (3 + 3));
    expect(server.batches.length).toBeLessThanOrEqual(3);
  });
});

it.skipIf(!hasPublicData)("recorded picks of the clearer style give their wins, losses and splits", async () => {
  const read = (name) => readFileSync(publicData("output-styles", name), "utf8").trim().split("\n").map(JSON.parse);
  const sha = (text) => createHash("sha256").update(text).digest("hex");
  const calls = read("judge-picks.2026-08-10.jsonl").filter(({ type }) => type === "call");
  const picks = new Map(calls.map((call) => [call.first_sha256 + call.second_sha256, call.output]));
  const judged = new Set(calls.map((call) => call.first_sha256));
  const log = read("runs/2026-08-10.jsonl")
    .filter(({ answer }) => judged.has(sha(answer)))
    .map(({ prompt_id: task, style, answer }) => ({
      task,
      variant: style ?? "unstyled",
      messages: [
        { role: "user", content: task },
        { role: "assistant", content: answer },
      ],
    }));
  const { project, suite, options } = setUp(
    { variants: undefined, tasks: undefined, rules: [], baseline: { variant: "unstyled" } },
    { judge: ({ first, second }) => picks.get(sha(first) + sha(second)) },
  );
  project.write("log.jsonl", log.map((line) => JSON.stringify(line)).join("\n"));
  const result = await scoreConversations([project.path("log.jsonl")], suite, options());
  const counts = preferred(result).map(({ candidate, picks }) => [
    candidate.variant,
    [picks.wins, picks.losses, picks.splits],
  ]);
  expect(Object.fromEntries(counts)).toEqual({
    "clarity-flow": [8, 13, 11],
    "classic-concise": [7, 16, 9],
    "developer-docs": [17, 6, 9],
    "plain-language": [14, 11, 7],
    "technical-simplified": [4, 17, 6],
  });
  expect(result.exitCode).toBe(0);
});
