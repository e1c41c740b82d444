import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { compareReports, loadSuite, renderReport, runSuite, scoreConversations } from "promptstat";
import { describe, expect, test, vi } from "vitest";
import { hasPublicData, makeProject, publicData, repository } from "../support/project.js";
import { failuresOf, liveProject, questions } from "./live.js";
import { scoringProject, toLines } from "./recordings.js";

const words = (count, word = "word") => `${Array(count).fill(word).join(" ")}.`;

/** One recorded reply a task. */
const replies = (count, reply, arm = {}) =>
  Array.from({ length: count }, (_, task) => ({
    task: `t${task}`,
    prompt: `Question ${task}`,
    response: reply(task),
    ...(typeof arm === "function" ? arm(task) : arm),
  }));

const LOOSE = { rules: [{ id: "no-emoji", check: "emoji" }] };
const on = ({ comparisons }, metric) => comparisons.find((comparison) => comparison.metric === metric);

test("words, tokens and latency are compared as ratios, in every format", async () => {
  const project = makeProject();
  const arm = (variant, size) => (task) => ({
    variant,
    input_tokens: 5,
    output_tokens: 2 * size + task,
    ms: 10 * size * (task + 1),
  });
  const rows = [
    ...replies(20, (task) => words(100 + task), arm("none", 100)),
    ...replies(20, (task) => words(40 + task + (task % 2)), arm("terse", 50)),
  ];
  project.write("log.jsonl", toLines(rows));
  const options = { out: project.path("out"), fields: { latency: "ms" } };
  const result = await scoreConversations([project.path("log.jsonl")], loadSuite(LOOSE), options);
  const { report } = result;
  expect(on(report, "words").ratio.value).toBeCloseTo(50 / 109.5, 5);
  expect(on(report, "outputTokens").ratio.value).toBeCloseTo(109.5 / 209.5, 5);
  expect(on(report, "latency").ratio).toEqual({ value: 0.5, low: 0.5, high: 0.5 });
  expect(on(report, "cost")).toBeUndefined();
  expect(report.arms[0].perReply.latency).toEqual({ median: 10_500, p95: 19_050 });
  expect(report.findings.join()).toMatch(/54% fewer words \(.*95% interval -5\d% to -5\d%\).*50% lower mean latency/);
  for (const text of [renderReport(result), project.read("out/report.md")]) expect(text).toMatch(/-54% \\?\(-5\d/);
  expect(project.readCsv("out/comparisons.csv").find(({ metric }) => metric === "latency").ratio).toBe("0.5");
});

test("84 slips falling to 7 shows, though both arms always fail", async () => {
  const rows = [
    ...replies(7, (task) => `${words(12, "the")} ${task}`, { variant: "old" }),
    ...replies(7, (task) => `the ${words(11)} ${task}`, { variant: "new" }),
  ];
  const rules = [
    { id: "articles", check: "forbid", phrases: ["the"] },
    { id: "sum", check: "number", is: 1 },
  ];
  const { report } = await scoringProject({ rules }).score("out", rows);
  expect(on(report, "rule:articles").difference).toBe(0);
  expect(on(report, "value:articles")).toMatchObject({ baselineMean: 12, candidateMean: 1, high: -11 });
  expect(on(report, "value:sum")).toBeUndefined();
  expect(report.findings.join()).toContain('"articles" counts (a mean of 1 a reply, against 12 for "old"');
});

describe("gate.maxRise", () => {
  async function gate(maxRise, after, { tasks = 12, ...options } = {}) {
    const project = scoringProject({ ...LOOSE, gate: { maxRise } });
    const first = await project.score(
      "old",
      replies(tasks, (task) => words(20 + task)),
    );
    expect(first.report.warnings.join()).toContain("gate.maxRise was not checked");
    const { report, exitCode } = await project.score("new", replies(tasks, after), { baseline: "old", ...options });
    return [exitCode, [...report.gate.failures.map(({ message }) => message), ...report.gate.notes].join("\n")];
  }
  const scaled = (factor) => (task) => words(Math.round(factor * (20 + task)));
  const erratic = (factor) => (task) => scaled(task % 4 === 0 ? 4 * factor - 3 : 1)(task);

  test.each([
    ["a rise within it", { words: "20%" }, scaled(1.1), {}, 0, /Within gate.maxRise, as measured: 10% more words/],
    ["a rise over it", { words: 0.2 }, scaled(2), {}, 1, /100% more words .* allows 20% more/],
    ["a rise over it on three tasks", { words: "20%" }, scaled(5), { tasks: 3 }, 1, /400% more words/],
    ["a rise on a lone task", { words: "20%" }, scaled(5), { tasks: 1 }, 3, /can't tell/],
    ["a rise that may be chance", { words: "20%" }, erratic(1.3), {}, 3, /2\d% more words .* can't tell/],
    ["a rise that --strict can't rule out", { words: "20%" }, erratic(1.15), { strict: true }, 1, /whole interval/],
    ["one runaway reply", { words: "20%" }, (task) => scaled(task ? 1 : 100)(task), {}, 3, /can't tell/],
    [
      "a rise inside a code fence",
      { words: "20%" },
      (task) => `~~~\n${scaled(2)(task)}\n~~~`,
      {},
      1,
      /100% more words .*code included/,
    ],
    ["a saving that is made", { words: "-30%" }, scaled(0.5), {}, 0, /49% fewer words/],
    ["a saving that is not", { words: "-30%" }, scaled(1), {}, 1, /no change in words. .* demands 30% fewer/],
    ["an unknown cost", { cost: "10%" }, scaled(1), {}, 3, /lacks the cost/],
    ["unknown tokens", { outputTokens: "10%" }, scaled(1), {}, 3, /lacks the output tokens/],
    ["an unknown latency", { latency: "10%" }, scaled(1), {}, 3, /lacks the latency/],
  ])("%s", async (_, maxRise, after, options, code, text) => {
    expect(await gate(maxRise, after, options)).toEqual([code, expect.stringMatching(text)]);
  });

  test.each([
    [{ words: 20 }, /not a percentage/],
    [{ words: "-100%" }, /less than 100%/],
    [{ word: "20%" }, /words/],
    [{}, /limits nothing/],
  ])("%j is refused", (maxRise, message) => {
    expect(() => loadSuite({ ...LOOSE, gate: { maxRise } })).toThrow(message);
  });

  test("asking for long answers in place of a terse style fails, and a cached reply keeps its latency", async () => {
    const project = await liveProject({
      ...LOOSE,
      gate: { maxRise: { words: "20%", outputTokens: "20%", cost: "10%" } },
      reply: ({ system, lastUser }) => `${lastUser}: ${words(system.includes("brief") ? 5 : 80)}`,
    });
    const { directory } = await project.run();
    project.write("prompt.md", "Write long, thorough answers.");
    const { report, exitCode } = await project.run({ baseline: directory });
    expect([exitCode, failuresOf(report)]).toEqual([1, ["rise", "rise", "rise"]]);
    expect(project.read("out/2/junit.xml")).toContain('<failure type="rise"');
    const again = await project.run({ baseline: directory });
    expect(on(report, "latency").ratio.caveat).toBe("timed apart");
    expect(on(report, "latency").candidateMean).toBeGreaterThan(0);
    expect([again.sent, on(again.report, "latency")]).toEqual([[], on(report, "latency")]);

    project.editSuite({ gate: { maxRise: { latency: "50%" } } });
    await expect(project.run({ baseline: directory, batch: true })).rejects.toThrow(/without --batch/);
  });
});

test("a batch's discount is no saving of the prompt's", async () => {
  const reply = ({ system }) => ({ text: "Fine.", usage: { input: 10, output: system === "New." ? 150 : 100 } });
  const project = await liveProject({ ...LOOSE, reply, gate: { maxRise: { cost: "10%" } } });
  const direct = await project.run();
  project.write("prompt.md", "New.");
  const { report } = await project.run({ baseline: direct.directory, batch: true });
  expect([failuresOf(report), on(report, "cost").ratio.value]).toEqual([["rise"], expect.closeTo(760 / 510)]);
  expect(report.arms[0].cost / direct.report.arms[0].cost).toBeCloseTo(380 / 510);
});

test("a budget is not passed by a log that shows no prompt", async () => {
  const { report } = await scoringProject({ ...LOOSE, budget: { high: "16KB" } }).score("out", replies(2, words));
  expect([report.gate, report.warnings.join()]).toEqual([null, expect.stringContaining("budget was not checked")]);
});

test("--until-clear draws on while a rise may be chance", async () => {
  const asked = new Set();
  // Only the new prompt's first reply to the first question runs long.
  const model = ({ system, messages }) => {
    const isFirst = !asked.has(system + messages[0].content) && asked.add(system + messages[0].content);
    return words(isFirst && system === "New." && messages[0].content === "Question 0" ? 50 : 10);
  };
  const project = await liveProject({ ...LOOSE, tasks: questions(5), gate: { maxRise: { words: "50%" } } });
  const provider = () => ({ server: "mine", complete: async (request) => ({ text: model(request), stop: "end" }) });
  project.commit();
  project.write("prompt.md", "New.");
  expect((await project.run({ against: "HEAD", provider })).exitCode).toBe(3);
  const { exitCode, report } = await project.run({ against: "HEAD", provider, untilClear: true });
  expect([exitCode, report.untilClear.rounds]).toEqual([0, 2]);
});

test("a gate on latency times both sides together, and other comparisons say when they were not", async () => {
  const project = await liveProject({ ...LOOSE, tasks: questions(6) });
  project.commit();
  const now = Date.now;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => now() - 3_600_000);
  await project.run().finally(() => clock.mockRestore());
  project.write("prompt.md", "Be very brief.");
  const apart = await project.run({ against: "HEAD" });
  expect([apart.sent.length, on(apart.report, "latency").ratio.caveat]).toEqual([6, "timed apart"]);

  project.editSuite({ gate: { maxRise: { latency: "900%" } } });
  const together = await project.run({ against: "HEAD" });
  expect([together.sent.length, on(together.report, "latency").ratio.caveat]).toEqual([12, undefined]);
  const again = await project.run({ against: "HEAD" });
  expect([again.sent, again.report.gate]).toEqual([[], together.report.gate]);

  project.write("prompt.md", "Be brief, please.");
  const stored = await project.run({ baseline: together.directory });
  expect([stored.sent.length, on(stored.report, "latency").ratio.caveat]).toEqual([12, undefined]);
  const compared = await compareReports([together.directory, stored.directory], { out: project.path("compared") });
  expect(compared.report.gate.notes.join()).toContain("The two sides were timed apart");
});

test.each([{ floors: { adherence: 0.9 } }, { mustPass: { rules: ["no-emoji"] } }])(
  "%j names the tasks that it did not reach, and --strict is undecided",
  async (gate) => {
    const project = scoringProject({ rules: [{ ...LOOSE.rules[0], when: "chat" }], gate });
    const rows = [
      ...replies(2, words, (task) => ({ tags: task ? [] : ["chat"] })),
      { task: "t2", messages: ["user", "assistant", "user"].map((role) => ({ role, content: "Anyone?" })) },
    ];
    const loose = await project.score("loose", rows);
    expect(loose.exitCode).toBe(0);
    expect(loose.report.gate.notes.join()).toMatch(/2 of 3 tasks: "t1".*"t2".*1 question with no reply/);
    const unanswered = { task: "t3", tags: ["chat"], messages: [{ role: "user", content: "Anyone?" }] };
    expect((await project.score("unanswered", [...rows, unanswered])).exitCode).toBe(3);
    const strict = await project.score("strict", rows, { strict: true });
    expect([strict.exitCode, strict.report.warnings.join()]).toEqual([3, expect.not.stringContaining("no effect")]);
  },
);

describe("saying nothing", () => {
  const SHORT = { id: "short", check: "words", max: 5 };

  test("an arm with one reply to every question is called out first, and is never the best", async () => {
    const project = scoringProject({ rules: [SHORT] });
    const result = await project.score("out", [
      ...replies(12, (task) => words(4 + task), { variant: "none" }),
      ...replies(12, (task) => (task % 2 ? "k" : "K."), { variant: "mute" }),
      ...replies(12, (task) => words(1 + task), { variant: "terse" }),
    ]);
    const { cautions, best, arms, findings } = result.report;
    expect(cautions).toEqual([expect.stringMatching(/^"mute" gave the same reply to every question/)]);
    expect([best[0].arm.variant, arms[1].unbeaten]).toEqual(["terse", false]);
    expect(findings.join()).not.toMatch(/"mute" is [^.;]*better/);
    for (const text of [renderReport(result), project.read("out/report.md")])
      expect(text.split("\n\n")[1]).toContain("gave the same reply");
  });

  test("near-empty replies are called out too, and are no gain", async () => {
    const { report } = await scoringProject({ rules: [SHORT] }).score("out", [
      ...replies(12, (task) => words(9 + task), { variant: "none" }),
      ...replies(12, (task) => ["k", "ok", "K.", "kk", "👍"][task % 5], { variant: "mute" }),
    ]);
    expect(report.cautions).toEqual([expect.stringMatching(/^"mute" gave a near-empty reply to every question/)]);
    expect([report.best, report.comparisons[0].verdict]).toEqual([[], "better"]);
    expect(report.findings.join()).not.toMatch(/"mute" is [^.;]*better/);
    expect(report.findings[0]).toContain("no gain");
  });

  test("replies that coincide are no such thing: to one question, as yes and no, or where content is checked", async () => {
    const cautions = async (rows, rules = [SHORT]) =>
      (await scoringProject({ rules }).score("out", rows)).report.cautions;
    expect(await cautions(replies(12, () => "443", { prompt: "Which port?" }))).toBeUndefined();
    expect(await cautions(replies(12, (task) => (task % 3 ? "Yes" : "No")))).toBeUndefined();
    expect(
      await cautions(
        replies(12, () => "No"),
        [{ id: "no", check: "answer", is: "no" }],
      ),
    ).toBeUndefined();
    expect(await cautions(replies(600, () => "No"))).toHaveLength(1);
  });

  test("a run warns, before any call, of rules that one word would pass", async () => {
    const project = await liveProject({ judge: "claude-haiku-5-5" });
    const warns = async (...rules) => {
      project.editSuite({ rules: [SHORT, ...rules] });
      const { stderr, code } = await project.cli("run", "evals/suite.json", "--dry-run");
      return [code, stderr.includes("one-word reply")];
    };
    expect(await warns()).toEqual([0, true]);
    expect(await warns({ id: "port", check: "require", phrases: ["443"] })).toEqual([0, false]);
    expect(await warns({ id: "kind", check: "judge", rule: "It is kind." })).toEqual([0, false]);
    expect(project.server.requests).toEqual([]);
  });
});

test("a run of several models compares them, and marks those that nothing beats", async () => {
  const traits = { large: [12, 9, 900], small: [4, 1, 100], slow: [4, 2, 2000], unpriced: [2, undefined, 50] };
  const provider = ({ name }) => ({
    server: "in-process",
    async complete({ messages }) {
      const [passes, cost, milliseconds] = traits[name];
      const task = Number(messages[0].content.split(" ")[1]);
      return { text: task < passes ? `Yes ${task}` : words(9 + task), stop: "end", cost, milliseconds };
    },
  });
  const suite = loadSuite({
    models: Object.keys(traits).map((name) => `openai:${name}`),
    rules: [{ id: "short", check: "words", max: 5 }],
    tasks: questions(12),
  });
  const result = await runSuite(suite, { provider, write: false, cacheDir: makeProject().path("cache") });
  const { comparisons, choices } = result.report;
  expect(comparisons.filter(({ metric }) => metric === "adherence").map(({ verdict }) => verdict)).toEqual(
    Array(3).fill("worse"),
  );
  expect(choices.map(({ unbeaten, beatenBy }) => [unbeaten, beatenBy?.model])).toEqual([
    [true, undefined],
    [true, undefined],
    [false, "openai:small"],
    [false, undefined],
  ]);
  expect(renderReport(result)).toMatch(/slow .* 2\.0 s +beaten by openai:small/);
});

test.skipIf(!hasPublicData)("the output styles' example gives each style's length, slips and drift", () => {
  const project = makeProject();
  const logs = ["runs/2026-08-10.jsonl", "sessions.2026-08-10.jsonl"].map((file) => publicData("output-styles", file));
  const script = join(repository, "examples/output-styles/study.mjs");
  const stdout = execFileSync(process.execPath, [script, ...logs], { cwd: project.dir, encoding: "utf8" });
  const records = readFileSync(logs[0], "utf8").trim().split("\n").map(JSON.parse);
  const tokens = (style) => records.reduce((sum, each) => sum + (each.style === style ? each.output_tokens : 0), 0);
  const { comparisons } = project.readJson("reports/styles/report.json");
  const concise = { comparisons: comparisons.filter(({ candidate }) => candidate.variant === "classic-concise") };
  expect(on(concise, "outputTokens").ratio.value).toBeCloseTo(tokens("classic-concise") / tokens(null), 4);
  expect(stdout).toMatch(/^classic-concise +-24% \(/m);
  expect(stdout).toMatch(/Slips in 100 words +semicolons +contractions.*\ndefault +0\.\d\d +1\.73/);
  expect(stdout.match(/over 3 sessions/g)).toHaveLength(6);
});
