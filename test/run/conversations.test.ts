import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";
import { MODEL, RUN, repliesOf, suiteOf, TWO_VARIANTS } from "./suites.js";

test("repeats of a conversation run at once, and each sees only its own earlier replies", async () => {
  const server = await serve({ delayMs: 20, reply: (_, index) => `reply-${index}` });
  const project = makeProject({ "suite.json": suiteOf(1, { turns: 5, repeats: 3 }) }, server.env);
  expect((await project.cli(...RUN, "--concurrency", "32")).code).toBe(0);

  const conversations = project.readLines("out/transcripts.jsonl").map(repliesOf);
  expect(new Set(conversations.flat()).size).toBe(15);
  for (const replies of conversations) {
    for (const [turn, reply] of replies.entries()) {
      const { messages } = server.requests[Number(reply.replace("reply-", ""))];
      const history = replies.slice(0, turn).flatMap((earlier, at) => [`t1.${at + 1}`, earlier]);
      expect(messages.map(({ text }) => text)).toEqual([...history, `t1.${turn + 1}`]);
    }
  }
  expect(server.load.peak).toBeGreaterThan(1);
});

test("arms are interleaved task by task, and no more calls are in flight than allowed", async () => {
  const server = await serve({ delayMs: 10 });
  const project = makeProject({ "suite.json": suiteOf(3, { variants: TWO_VARIANTS }) }, server.env);
  await project.cli(...RUN, "--concurrency", "1");
  expect(server.requests.map(({ lastUser }) => lastUser)).toEqual(["t1.1", "t1.1", "t2.1", "t2.1", "t3.1", "t3.1"]);
  expect(server.load.peak).toBe(1);
});

test("passes, failures and errors are counted apart, and an error makes the run incomplete", async () => {
  const server = await serve(({ lastUser }) => {
    if (/^t(8|9|10)\./.test(lastUser)) return { status: 500, headers: { "retry-after": "0" } };
    return lastUser === "t7.1" ? "One two three four five six." : "Fine.";
  });
  const project = makeProject({ "suite.json": suiteOf(10) }, server.env);
  const { code, stdout } = await project.cli(...RUN);
  const [arm] = project.readJson("out/report.json").arms;
  expect(code).toBe(3);
  expect(arm.adherence).toMatchObject({ replies: 7, failed: 1, tasks: 7 });
  expect(arm.adherence.rate).toBeCloseTo(6 / 7, 4);
  expect(arm.counts.error).toBe(3);
  expect(stdout).toMatch(/answered 500/);
});

test.each([
  ["an error", { status: 400, message: "Bad." }, 2, 3],
  ["a refusal", { text: "No.", stop: "refusal" }, 2, 0],
  ["an empty reply", { text: "" }, 2, 0],
  ["a truncated reply", { text: "Half a", stop: "length" }, 5, 0],
])("after %s on turn 2 of 5, the conversation ends or goes on as it should", async (_, reply, calls, exit) => {
  const server = await serve(({ lastUser }) => (lastUser === "t1.2" ? reply : "Fine."));
  const project = makeProject({ "suite.json": suiteOf(1, { turns: 5 }) }, server.env);
  expect((await project.cli(...RUN)).code).toBe(exit);
  expect(server.requests).toHaveLength(calls);
  expect(project.readJson("out/report.json").arms[0].counts.unreached).toBe(5 - calls);
});

test("a report folder holds every format, and --json prints report.json and nothing else", async () => {
  const server = await serve();
  const project = makeProject({ "suite.json": suiteOf(2, { variants: TWO_VARIANTS }) }, server.env);
  const result = await project.cli(...RUN, "--json");
  expect(result.json()).toEqual(project.readJson("out/report.json"));
  expect(result.json()).toMatchObject({
    formatVersion: 1,
    arms: ["brief", "terse"].map((variant) => ({ model: MODEL, variant, reminder: "none", firstRequestBytes: 9 })),
  });
  expect(result.stderr).toMatch(/^4\/4 replies/m);
  expect(result.stderr).not.toContain("\r");
  expect(readdirSync(project.path("out")).sort().join(" ")).toBe(
    "budget.csv comparisons.csv junit.xml report.html report.json report.md scores.csv summary.csv transcripts.jsonl",
  );
  expect(project.read("out/scores.csv")).toMatch(
    /^model,variant,reminder,task,repeat,turn,rule,outcome,value,evidence\n/,
  );
});

test("without --out, one run's report never replaces another's", async () => {
  const server = await serve();
  const project = makeProject({ "suite.json": suiteOf(1) }, server.env);
  await Promise.all([project.cli("run", "suite.json"), project.cli("run", "suite.json", "--model", "openai:other")]);
  const folders = readdirSync(project.path("reports/suite"));
  const models = folders.map((folder) => project.readJson(`reports/suite/${folder}/report.json`).arms[0].model);
  expect(new Set(models).size).toBe(2);
});

test.each([
  ["a report folder that can't be made", ["--out", "suite.json/out"], /can't hold the report.*--out/],
  ["a cache that can't be made", ["--cache-dir", "suite.json/cache"], /can't hold the reply cache.*--cache-dir/],
  ["a second model with no key", ["--model", "openai:free", "--model", MODEL], /ANTHROPIC_API_KEY/],
  ["a mistyped flag", ["--repeat", "3"], /--repeats/],
  ["no repeats", ["--repeats", "0"], /whole number/],
])("%s is refused before any call", async (_, flags, message) => {
  const server = await serve();
  const { OPENAI_BASE_URL, ANTHROPIC_BASE_URL } = server.env;
  const project = makeProject(
    { "suite.json": suiteOf(2, { models: ["openai:free"] }) },
    { OPENAI_BASE_URL, ANTHROPIC_BASE_URL },
  );
  const { code, stderr } = await project.cli("run", "suite.json", ...flags);
  expect([code, server.requests.length]).toEqual([2, 0]);
  expect(stderr).toMatch(message);
});

test("a folder named in place of a suite is called one", async () => {
  const { code, stderr } = await makeProject({ "evals/a.json": suiteOf(1) }).cli("run", "evals");
  expect([code, stderr]).toEqual([2, "evals  is a folder. Name the suites in it, as in evals/*.yaml.\n"]);
});

test("show prints what run sends, and neither it nor budget calls a model or writes a file", async () => {
  const server = await serve();
  const reminders = { nudge: { place: "after", text: "Stay brief." } };
  const project = makeProject({ "suite.json": suiteOf(1, { reminders }) }, server.env);
  const [turn] = (await project.cli("show", "suite.json", "--json")).json().turns;
  const [arm] = (await project.cli("budget", "suite.json", "--json")).json().arms;
  expect([
    server.requests.length,
    existsSync(project.path(".promptstat")),
    existsSync(project.path("reports")),
  ]).toEqual([0, false, false]);

  await project.cli(...RUN);
  const [{ system, lastUser }] = server.requests;
  expect([turn.system, turn.messages[0].content]).toEqual([system, lastUser]);
  expect(arm.firstRequestBytes).toBe(system.length + lastUser.length - "t1.1".length);
});
