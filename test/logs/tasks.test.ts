import { existsSync } from "node:fs";
import { makeTasks, runSuite } from "promptstat";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { hasPublicData, makeProject, publicData } from "../support/project.js";
import { serve } from "../support/serve.js";
import { assistant, jsonLines, SHORT, user } from "./score.js";

const step = (id, name, input, result) => [
  assistant(null, { tool_calls: [{ id, function: { name, arguments: JSON.stringify(input) } }] }),
  { role: "tool", tool_call_id: id, content: result },
];
const messages = [
  { role: "system", content: "The old prompt." },
  user("Where is A1?"),
  ...step("1", "look", { id: "A1" }, "shipped"),
  assistant("Shipped."),
  user("And B2?"),
  ...step("2", "look", { id: "B2" }, "lost"),
  ...step("3", "refund", { id: "B2" }, "done"),
  user("Bye."),
];
const NO_REFUND = { id: "no-refund", check: "tools", forbid: ["refund"] };

function open(suite = {}, log = [{ messages }], files = {}) {
  const project = makeProject({
    "log.jsonl": jsonLines(...log),
    "suite.json": { rules: [NO_REFUND], ...suite },
    ...files,
  });
  const { path } = project;
  const make = (options) =>
    makeTasks([path("log.jsonl")], { out: path("new/t.yaml"), cacheDir: path("cache"), ...options });
  return { ...project, make, suite: path("suite.json"), tasks: () => parse(project.read("new/t.yaml")) };
}

test.each(["claude-haiku-5-5", "openai:m"])(
  "a turn that broke a rule runs again on %s, tools and all",
  async (model) => {
    const { cli, write, path, readJson } = open();
    const made = await cli("tasks", "log.jsonl", "--out", "t.json", "--suite", "suite.json", "--failed");
    expect([made.code, readJson("t.json")]).toMatchObject([0, [{ prompt: "And B2?", tags: ["broke:no-refund"] }]]);
    expect(made.stderr).toContain("guessed from the calls");

    const script = [
      { toolCalls: [{ name: "look", input: { id: "B2" } }] },
      { toolCalls: [{ name: "refund", input: {} }] },
    ];
    const server = await serve((_, index) => script[index] ?? "Refunded.");
    write("run.json", { models: [model], rules: [NO_REFUND], tasks: "t.json" });
    const { report } = await runSuite(path("run.json"), { env: server.env, write: false, cacheDir: path("cache") });
    expect(JSON.stringify(server.requests.at(-1).body.messages)).toMatch(
      /Where is A1.*shipped.*Shipped.*And B2.*lost.*done/,
    );
    expect(JSON.stringify(server.requests)).not.toContain("old prompt");
    expect(report.arms[0].adherence.rate).toBe(0);
  },
);

test("without --failed, each answered turn is a task, once", async () => {
  const tools = [
    { type: "function", function: { name: "look", description: "Looks.", parameters: { type: "object" } } },
  ];
  const { make, tasks, readJson } = open({}, Array(2).fill({ messages, tools }));
  expect(await make()).toMatchObject({ conversations: 2, tasks: 2, warnings: [] });
  expect(tasks().map(({ prompt, history = [] }) => [prompt, history.length])).toEqual([
    ["Where is A1?", 0],
    ["And B2?", 4],
  ]);
  expect(readJson("new/t.tools.json")).toEqual([{ name: "look", description: "Looks.", input: { type: "object" } }]);
});

test("the suite's tools keep their definitions, and a model that takes none is offered none", async () => {
  const own = open({ tools: ["look", "refund"].map((name) => ({ name, description: "Mine.", result: "canned" })) });
  expect((await own.make({ suite: own.suite })).written).toHaveLength(1);
  expect(own.tasks()[1].toolResults.refund).toEqual({ results: [{ when: { id: "B2" }, result: "done" }] });
  const host = open({ models: [{ id: "openai:m", tools: false }] });
  await host.make({ suite: host.suite });
  expect(Object.keys(host.tasks()[1])).toEqual(["id", "history", "prompt"]);
});

test("a task keeps the rules and vars of the suite's task that it came from", async () => {
  const rules = [
    { id: "mine", check: "custom", file: "no.mjs" },
    { id: "few", check: "emoji", max: 1, per: "10 words" },
  ];
  const suite = { rules: [], tasks: [{ id: "a", prompt: "A?", vars: { plan: "pro" }, rules }] };
  const {
    make,
    tasks,
    suite: file,
  } = open(suite, [{ prompt: "A?", response: "A." }], { "no.mjs": "export default () => false;" });
  await make({ suite: file, failed: true });
  expect(tasks()).toMatchObject([{ vars: { plan: "pro" }, rules: [{ id: "mine", file: "../no.mjs" }, rules[1]] }]);
});

test("with no failure nothing is written, and a turn that could not be scored is told of", async () => {
  const { make, suite, path } = open({ rules: [SHORT] }, [
    { prompt: "A?", response: "A." },
    { prompt: "B?", error: "Down." },
  ]);
  expect(await make({ suite, failed: true })).toMatchObject({
    tasks: 0,
    exitCode: 3,
    warnings: [expect.stringContaining("1 turn could not")],
  });
  expect(existsSync(path("new"))).toBe(false);
});

test("bad usage is refused", async () => {
  const { make, path } = open();
  await expect(make({ failed: true })).rejects.toThrow("Add --suite");
  await expect(make({ out: path("t.csv") })).rejects.toThrow("End --out with");
  await expect(make({ out: path("log.jsonl") })).rejects.toThrow("already exists");
});

test.skipIf(!hasPublicData)("tau-bench's 11 hand-overs become tasks that run", async () => {
  const rules = [{ id: "stays", check: "tools", forbid: ["transfer_to_human_agents"] }];
  const { path, write, suite } = open({ rules });
  const made = await makeTasks([publicData("tau-bench")], {
    out: path("t.jsonl"),
    suite,
    failed: true,
    cacheDir: path("cache"),
  });
  write("run.json", { models: ["claude-haiku-5-5"], rules, tasks: "t.jsonl" });
  const server = await serve();
  const { exitCode } = await runSuite(path("run.json"), { env: server.env, write: false, cacheDir: path("cache") });
  expect([made.tasks, server.requests.length, exitCode]).toEqual([11, 11, 0]);
});

test("a cap is refused where nothing is spent", async () => {
  await expect(open().make({ maxCost: 1 })).rejects.toThrow("--max-cost has no effect without --failed");
});
