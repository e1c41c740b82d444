import { existsSync, truncateSync } from "node:fs";
import { loadSuite, mergeShards, runSuite, scoreConversations } from "promptstat";
import { describe, expect, test } from "vitest";
import { hasPublicData, makeProject, publicData } from "../support/project.js";
import { serve } from "../support/serve.js";
import { assistant, jsonLines, SHORT, scoreFiles, scorePaths, scoreRecords, user } from "./score.js";

const LONG = "One two three four five six.";
const chat = (question, reply, names = {}) => ({ ...names, messages: [user(question), assistant(reply)] });

describe("recorded conversations", () => {
  test("need only messages, and the command prints report.json", async () => {
    const project = makeProject({
      "suite.json": { rules: [SHORT] },
      "log.jsonl": jsonLines(chat("A?", "A."), chat("B?", LONG)),
    });
    const { code, json } = await project.cli("score", "log.jsonl", "--suite", "suite.json", "--out", "out", "--json");
    expect(code).toBe(0);
    expect(json()).toEqual(project.readJson("out/report.json"));
    expect(json().arms).toMatchObject([
      { model: "recorded", variant: "default", reminder: "none", adherence: { rate: 0.5 } },
    ]);
  });

  test("take the rules and tags of the task with the same id, or else the same words", async () => {
    const suite = {
      rules: [{ ...SHORT, when: "brief" }],
      tasks: [
        {
          id: "port",
          turns: ["Port?", { user: "Sure?", tags: "brief" }],
          rules: [{ id: "right", check: "require", phrases: ["443"] }],
        },
      ],
    };
    const messages = [user("Port?"), assistant("443"), user("Sure?"), assistant(LONG)];
    const { scores } = await scoreRecords(
      [{ task: "port", messages }, { messages }, { task: "other", messages }],
      suite,
    );
    const failures = scores.filter(({ outcome }) => outcome === "fail");
    expect(failures.map(({ task, repeat, turn, rule }) => `${task} ${repeat} ${turn} ${rule}`)).toEqual([
      "port 1 2 short",
      "port 1 2 right",
      "port 2 2 short",
      "port 2 2 right",
    ]);
  });

  test("pair by their questions, against the first arm unless the suite names a baseline", async () => {
    const records = Array.from({ length: 12 }, (_, index) => [
      chat(`Q${index}?`, LONG, { variant: "old" }),
      chat(`Q${index}?`, "Short.", { variant: "new" }),
    ]).flat();
    const compared = async (suite) => (await scoreRecords(records, suite)).report.comparisons[0];
    expect(await compared({})).toMatchObject({
      baseline: { variant: "old" },
      tasks: 12,
      difference: 1,
      verdict: "better",
    });
    expect(await compared({ baseline: { variant: "new" } })).toMatchObject({ difference: -1, verdict: "worse" });
  });

  test("need not hold the baseline of a suite written for `run`, but a misspelt one is refused", async () => {
    const records = [chat("A?", "A.", { variant: "old" })];
    const forRun = { variants: { none: null, mine: { text: "Hi." } }, baseline: { variant: "mine" } };
    expect((await scoreRecords(records, forRun)).exitCode).toBe(0);
    await expect(scoreRecords(records, { baseline: { variant: "odl" } })).rejects.toThrow('Did you mean "old"?');
  });

  test("that repeat an arm, task and repeat are all counted, with a warning", async () => {
    const { conversations, warnings } = await scoreRecords(Array(2).fill(chat("A?", "A.", { task: "a", repeat: 1 })));
    expect(conversations.map(({ repeat }) => repeat)).toEqual([1, 2]);
    expect(warnings).toContain("counted as further repeats");
  });

  test("to which no rule applies are bad input", async () => {
    await expect(scoreRecords([chat("A?", "A.")], { rules: [{ ...SHORT, when: "absent" }] })).rejects.toThrow(
      "no rule applies",
    );
  });

  test("to which one rule never applies get a warning that names it", async () => {
    const rules = ["present", "absent"].map((tag) => ({ ...SHORT, id: tag, when: tag }));
    const { report } = await scoreRecords([chat("A?", "A.", { tags: ["present"] })], { rules });
    expect(report.warnings).toEqual([expect.stringContaining('rule "absent" applies to no recorded turn')]);
  });

  test("are all checked before a judge is paid, and leave no report when one is bad", async () => {
    const server = await serve();
    const { path } = makeProject({ "log.jsonl": jsonLines(chat("A?", "A."), { messages: 1 }) });
    const suite = loadSuite({ judge: "openai:m", rules: [{ id: "kind", check: "judge", rule: "It is kind." }] });
    const options = { env: server.env, out: path("out"), cacheDir: path("cache") };
    await expect(scoreConversations([path("log.jsonl")], suite, options)).rejects.toThrow("log.jsonl:2");
    expect([server.requests, existsSync(path("out/report.json"))]).toEqual([[], false]);
  });
});

describe("transcripts.jsonl", () => {
  async function ran() {
    const replies = {
      "Cut?": { text: "Half a", stop: "length" },
      "Fail?": { status: 400 },
      "No?": { text: "", stop: "refusal" },
    };
    const server = await serve(({ lastUser, system, messages, tools }, index) => {
      if (tools.length > 0 && messages.length === 1)
        return { text: "Looking.", toolCalls: [{ name: tools[0], input: {} }] };
      return replies[lastUser.split("\n")[0]] ?? { thinking: LONG, text: system || index % 3 ? "I am Quill." : LONG };
    });
    const suite = {
      models: ["claude-haiku-5-5"],
      variants: { none: null, terse: { text: "Be terse." } },
      reminders: { none: null, after: { place: "after" }, system: { place: "system" } },
      rules: [SHORT, { id: "name", check: "identity", name: "Quill", when: "identity" }],
      tasks: [
        { turns: ["A?", { user: "Who?", tags: "identity" }, "C?"], rotate: true },
        { turns: ["Cut?", "Fail?", "Never?"] },
        { prompt: "No?" },
        { prompt: "Files?", workspace: "work" },
        {
          prompt: "Now?",
          history: [{ user: "Then?", assistant: LONG }],
          probes: [{ user: "Who?", at: [0, 2], tags: "identity" }],
        },
      ],
      repeats: 2,
    };
    const project = makeProject({ "suite.json": suite, "work/a.txt": "apples" });
    const options = (out) => ({ env: server.env, out: project.path(out), cacheDir: project.path("cache") });
    const result = await runSuite(project.path("suite.json"), options("run"));
    return {
      project,
      result,
      score: (path) => scoreConversations([project.path(path)], project.path("suite.json"), options("score")),
    };
  }

  test("is read back to the same figures, scores and transcripts", async () => {
    const { project, result, score } = await ran();
    const { report, exitCode } = await score("run");
    for (const name of ["scores.csv", "summary.csv", "budget.csv"])
      expect(project.read(`score/${name}`)).toBe(project.read(`run/${name}`));
    expect(project.readLines("score/transcripts.jsonl")).toEqual(project.readLines("run/transcripts.jsonl"));
    expect(report.comparisons).toEqual(result.report.comparisons);
    expect([exitCode, result.exitCode]).toEqual([3, 3]);
  });

  test("holds a long prompt and the tools once, through shards and scoring, and reads without them", async () => {
    const prompt = `Marker $& ${"long ".repeat(400)}`.trim();
    const tasks = Array.from({ length: 6 }, (_, index) => ({ prompt: `Q${index}?`, workspace: "work", edits: true }));
    const suite = { models: ["openai:m"], variants: { long: { text: prompt } }, rules: [SHORT], tasks };
    const project = makeProject({ "suite.json": suite, "work/a.txt": "apples" });
    const { path, read } = project;
    // The first task ends last, so that lines are not drafted in the file's order.
    const complete = async ({ messages }) => {
      if (messages[0].content === "Q0?") await new Promise((resolve) => setTimeout(resolve, 30));
      return { text: "Fine.", stop: "end" };
    };
    const run = (out, more) =>
      runSuite(path("suite.json"), {
        provider: () => ({ server: "stand-in", complete }),
        out: path(out),
        cacheDir: path("cache"),
        ...more,
      });
    await run("whole");
    const whole = read("whole/transcripts.jsonl");
    expect([whole.split("Marker").length, whole.split('"description"').length > 1]).toEqual([2, true]);
    const [first, ...rest] = project.readLines("whole/transcripts.jsonl");
    expect([first.messages[0].content, rest.flatMap(({ tools = [] }) => tools)]).toEqual([prompt, []]);

    for (const index of [1, 2]) await run(`shard-${index}`, { shard: { index, count: 2 } });
    await mergeShards([path("shard-1"), path("shard-2")], { out: path("merged") });
    expect(read("merged/transcripts.jsonl")).toBe(whole);
    const systems = [];
    await scorePaths([path("whole")], {}, { onConversation: ({ system }) => systems.push(system) });
    expect(systems).toEqual(Array(6).fill(prompt));

    const { said, warnings, report } = await scoreRecords(rest);
    expect([said.length, report.arms[0].budget]).toEqual([5, undefined]);
    expect(warnings).toContain("lacks the earlier line");
  });

  test("of a newer version is refused, once", async () => {
    const line = { ...chat("A?", "A."), formatVersion: 3 };
    await expect(scoreRecords([line, line])).rejects.toThrow(
      /^\S+log.jsonl:1 {2}has format version 3.*Upgrade promptstat.$/,
    );
  });
});

describe("files", () => {
  const records = [chat("Café?", "Oui “€”."), chat("B?", "]},{")];
  const clean = jsonLines(...records);

  test.each([
    ["a byte-order mark, CRLF and blank lines", `\uFEFF\r\n${clean.replaceAll("\n", "\r\n\r\n")}`],
    ["UTF-16", Buffer.from(`\uFEFF${clean}`, "utf16le")],
    ["a list on one line", JSON.stringify(records)],
    ["an indented list", JSON.stringify(records, null, 2)],
    ["indented records", records.map((record) => JSON.stringify(record, null, 2)).join("\n")],
    ["Python's NaN", clean.replace("{", '{"score": NaN, ')],
  ])("with %s read alike", async (_name, content) => {
    expect((await scoreFiles({ "log.jsonl": content })).said).toEqual([["Café? → Oui “€”."], ["B? → ]},{"]]);
  });

  test("a torn last line is left out with a warning", async () => {
    const { said, warnings } = await scoreFiles({ "log.jsonl": clean.slice(0, -9) });
    expect(said).toHaveLength(1);
    expect(warnings).toMatch(/log.jsonl:2 {2}is cut short/);
  });

  test("every bad line of every file is named at once", async () => {
    const bad = [
      { messages: [{ role: "robot", content: "a" }] },
      { messages: [user("A?"), { role: "assistant", contnet: "A." }] },
    ];
    const deep = `{"messages":${"[".repeat(100_000)}${"]".repeat(100_000)}}\n`;
    const files = {
      "a.jsonl": `${clean}{"messages": [\n${jsonLines(...bad)}`,
      "b.jsonl": jsonLines({ hello: 1 }, chat("A?", "x".repeat(8 * 2 ** 20 + 1))) + deep,
    };
    const error = await scoreFiles(files, {}, ["missing.jsonl", "a.jsonl", "b.jsonl"]).catch((error) => error);
    expect(error.message.split("\n")).toEqual(
      [
        /missing.jsonl {2}does not exist/,
        /a.jsonl:3 {2}is not valid JSON/,
        /a.jsonl:4 {2}message 1 has the role "robot"/,
        /a.jsonl:5 {2}message 2 has no "content"/,
        /b.jsonl:1 {2}is not a conversation/,
        /b.jsonl:2 .*over the limit of 8 MB/,
        /b.jsonl:3 .*more than 64 levels/,
      ].map((line) => expect.stringMatching(line)),
    );
  });

  test("a record over the limit is refused", async () => {
    const { path } = makeProject({ "log.jsonl": clean.repeat(9) });
    truncateSync(path("log.jsonl"), 129 * 2 ** 20);
    await expect(scorePaths([path("log.jsonl")])).rejects.toThrow(/log.jsonl:19 .*over the limit of 128 MB/);
  });

  test("a folder gives each log below it once, and passes over other files", async () => {
    const files = {
      "logs/b/deep.json": chat("B?", "B."),
      "logs/a.jsonl": jsonLines(chat("A?", "A.")),
      "logs/notes.txt": "Words.",
      "logs/package.json": { name: "app" },
      "logs/.hidden/c.jsonl": jsonLines(chat("C?", "C.")),
    };
    const { said, warnings } = await scoreFiles(files, {}, ["logs", "logs/a.jsonl"]);
    expect(said).toEqual([["A? → A."], ["B? → B."]]);
    expect(warnings).toContain("package.json  is not a conversation log");
    await expect(scoreFiles({ "logs/notes.txt": "" }, {}, ["logs"])).rejects.toThrow("No conversation found");
  });
});

describe.skipIf(!hasPublicData)("public logs", () => {
  test("MT-Bench's three models make one report, with its questions and categories", async () => {
    const { report, scores, conversations } = await scorePaths([publicData("mt-bench")]);
    expect(report.arms.map(({ model }) => model)).toEqual([
      "claude-3-5-sonnet-20240620",
      "claude-3-opus-20240229",
      "gpt-4o",
    ]);
    expect(scores).toHaveLength(3 * 80 * 2);
    const { messages, turns } = conversations.find(({ task }) => task === "81");
    expect([messages[0].content, turns[0].tags]).toEqual([expect.stringContaining("Hawaii"), ["writing"]]);
  });

  test("tau-bench gives 20 tasks four times, and a turn for each thing that the user said", async () => {
    const { conversations, exitCode } = await scorePaths([publicData("tau-bench")]);
    expect(new Set(conversations.map(({ task, repeat }) => `${task} ${repeat}`)).size).toBe(80);
    expect(new Set(conversations.map(({ repeat }) => repeat))).toEqual(new Set([1, 2, 3, 4]));
    for (const { messages, turns } of conversations)
      expect(turns).toHaveLength(messages.filter(({ role }) => role === "user").length);
    expect(exitCode).toBe(0);
  });
});
