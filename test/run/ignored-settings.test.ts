import { runSuite, scoreConversations } from "promptstat";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";

const short = { id: "short", check: "words", max: 3 };
const tasks = [{ prompt: "Hi", tags: ["urgent"], vars: { name: "Ada" } }];

async function run(changes, { reply = "Fine.", ...options } = {}) {
  const suite = { models: ["openai:m"], variants: { current: "p.md" }, rules: [short], tasks: ["Say hi."], ...changes };
  const project = makeProject({ "p.md": "Help {{name}}.", "suite.json": suite });
  const provider = () => ({ server: "mine", complete: async () => ({ text: reply, stop: "end" }) });
  return (
    await runSuite(project.path("suite.json"), { write: false, cacheDir: project.path("cache"), provider, ...options })
  ).report;
}

const FENCED = "```\nOne two three four five.\n```";
const price = { input: 1, output: 1 };

test.each([
  ['skipped by the rule "safe"', { rules: [short, { id: "safe", check: "tools", forbid: ["refund"] }] }],
  ["{{name}} in p.md is sent as written", { tasks }],
  ["{{name}} in p.md is sent as written. To fill it in", {}],
  ["{{name}} is taken as written", { tasks, rules: [{ id: "no-name", check: "forbid", phrases: ["{{name}}"] }] }],
  ["{{name}} is taken as written", { tasks, reminders: { on: { text: "You are helping {{name}}." } } }],
  [
    "{{name}} is taken as written",
    { tasks: [{ ...tasks[0], history: [{ user: "I am {{name}}.", assistant: "Hi." }] }] },
  ],
  ["{{name}} is taken as written", { tasks, variants: { current: { text: "Help.", guard: { name: "{{name}}" } } } }],
  ["nothing to fill in", { tasks, variants: { current: { text: "Help {name}.", template: true } } }],
  ["`unless: urgnet`", { tasks, judge: "openai:m", preferences: [{ id: "p", ask: "Which?", unless: "urgnet" }] }],
  ["no rule or preference asks this judge", { judge: "openai:m" }],
  [
    "gain nothing at temperature 0",
    {
      judge: { id: "openai:j", temperature: 0 },
      rules: [short, { id: "kind", check: "judge", rule: "Kind.", votes: 3 }],
    },
  ],
  ["in the suite reads them", { defaults: { vars: { plan: "pro" } } }],
  ['the words "p.md" are sent', { variants: { current: { text: "p.md" } } }],
  ["gate.maxGrowth was not checked", { gate: { maxGrowth: 10 } }],
  ["gate.maxBroken was not checked", { gate: { maxBroken: 1 } }],
  ["gate.maxRise", { gate: { maxRise: { words: "10%" } } }],
  ["--stop-early has no effect", {}, { stopEarly: true }],
  ["`unless: urgnet`, but no task has that tag", { tasks, rules: [{ ...short, unless: "urgnet" }] }],
  ['`prices` names "openai:n"', { prices: { "openai:n": price } }],
  ["have no prose", {}, { reply: FENCED }],
])("a run warns: %s", async (warning, changes, options) => {
  expect((await run(changes, options)).warnings.join()).toContain(warning);
});

test("settings that take effect get no warning", async () => {
  const changes = {
    tasks: ["Say hello.", ...tasks],
    defaults: { vars: { name: "Bo" } },
    variants: { current: { file: "p.md", template: true } },
    rules: [{ ...short, in: "all", unless: "urgent" }],
    prices: { m: price, other: price },
  };
  expect((await run(changes, { reply: FENCED, limit: 1 })).warnings).toEqual([]);
});

test("an application with no variant goes by its own name", async () => {
  const suite = {
    models: [{ id: () => "Far too many words.", label: "shop" }],
    rules: [short],
    tasks: ["Say hi."],
    gate: { floors: { adherence: 1 } },
  };
  const { report } = await runSuite(suite, { write: false, cacheDir: makeProject().dir });
  expect(report.gate.failures[0].message).toMatch(/^shop scores 0%/);
});

test("a fault on every line of a log is said once", async () => {
  const project = makeProject({ "log.jsonl": '{"q":"Hi","res":{"text":"Hello"}}\n'.repeat(28) });
  const scoring = scoreConversations(
    [project.path("log.jsonl")],
    { rules: [short] },
    { write: false, cacheDir: project.dir },
  );
  await expect(scoring).rejects.toThrow(/^[^\n]*The same goes for lines 2, 3, 4 and 24 more\.$/);
});
