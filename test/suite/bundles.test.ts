import { expect, test } from "vitest";
import { initSuite, loadSuite, measureBudget } from "../../src/index.js";
import { makeProject } from "../support/project.js";

const models = ["claude-code:claude-haiku-5-5"];
const command = (text) => [{ hooks: [{ type: "command", command: text }] }];
const PLUGIN = {
  "p/.claude-plugin/plugin.json": { name: "p" },
  "p/skills/notes/SKILL.md": "---\ndescription: Writes notes\n---\nWrite them.",
  "p/output-styles/terse.md": "---\nname: Terse\n---\nBe terse.",
};

function suiteFile(suite, files = {}) {
  const keys = { models, variants: { v: { plugin: "p" } }, tasks: [{ prompt: "Hi." }], ...suite };
  return makeProject({ ...PLUGIN, ...files, "suite.json": keys }).path("suite.json");
}

test.each([
  ["hooks that are not JSON", {}, { "p/hooks/hooks.json": "{ hooks: }" }, /hooks\.json.*not a valid JSON/],
  ["events with nothing around them", {}, { "p/hooks/hooks.json": { Stop: command("true") } }, /not in the form/],
  [
    "a misspelt event",
    {},
    { "p/hooks/hooks.json": { hooks: { UserPromptSumbit: command("true") } } },
    /"UserPromptSubmit"\?/,
  ],
  [
    "a missing script",
    {},
    { "p/hooks/hooks.json": { hooks: { Stop: command("python3 $CLAUDE_PLUGIN_ROOT/a.py") } } },
    /runs a\.py/,
  ],
  ["a misspelt style", { variants: { v: { plugin: "p", style: "Ters" } } }, {}, /Did you mean "Terse"/],
  ["a style with no plugin", { variants: { v: { style: "Terse" } } }, {}, /style picks/],
  ["text beside a plugin", { variants: { v: { plugin: "p", text: "Hi." } } }, {}, /can't have `text`/],
  ["a plugin named as a project", { variants: { v: { project: "p" } } }, {}, /write `plugin:`/],
  ["a misspelt skill", { rules: [{ id: "a", check: "skill", forbid: ["note"] }] }, {}, /Did you mean "notes"/],
  ["an unknown MCP server", { allowTools: ["mcp__docs"] }, {}, /no variant has the MCP server "docs"/],
  ["a model that is no host", { models: ["claude-haiku-5-5"] }, {}, /runs only in Claude Code/],
])("refuses %s", async (_, suite, files, message) => {
  await expect(measureBudget(suiteFile(suite, files))).rejects.toThrow(message);
});

test("says which parts of a plugin are not in use", () => {
  const { warnings } = loadSuite(suiteFile({}, { "p/.mcp.json": { mcpServers: { docs: { command: "x" } } } }));
  expect(warnings.join()).toMatch(/add style: Terse.*allowTools: \[mcp__docs\]/);
});

test("a workspace's CLAUDE.md is counted on a host, without its comments", async () => {
  const suite = { variants: { v: null }, tasks: [{ prompt: "Hi.", workspace: "w" }] };
  const { arms } = await measureBudget(suiteFile(suite, { "w/CLAUDE.md": "Be kind.<!-- why -->\n" }));
  expect(arms[0].sections).toEqual([{ id: "CLAUDE.md", kind: "memory", bytes: 8 }]);
});

test.each([
  [undefined, [], 0],
  [{ low: 1, high: 99_999 }, [], 3],
  [{ low: 1, high: 99_999 }, ["variant=stock"], 3],
  [{ low: 1, high: 5 }, [], 1],
])("a plugin's files alone never pass the budget %j, filtered by %j", async (budget, filter, exitCode) => {
  const suite = suiteFile({ budget, variants: { stock: null, v: { plugin: "p" } } });
  expect(await measureBudget(suite, { filter })).toMatchObject({ passed: false, exitCode });
});

test.each([
  ["Be kind. <!-- why -->", true],
  ["Write `<!-- why -->` in HTML.\n<!-- reminder -->Be kind.<!-- /reminder -->", false],
])("sent through the API, the CLAUDE.md %j is warned of: %s", async (text, isWarned) => {
  const suite = { models: ["claude-haiku-5-5"], variants: { v: "CLAUDE.md" } };
  const { warnings } = await measureBudget(suiteFile(suite, { "CLAUDE.md": text }));
  expect(warnings.join().includes("HTML comments")).toBe(isWarned);
});

test.each([
  ["p", {}, /shipped: \{ plugin: p, style: Terse \}[\s\S]*max: 40[\s\S]*require: \[notes\]/],
  ["app", { "app/.claude/commands/ship.md": "Ship it." }, /shipped: \{ project: app \}/],
])("init writes a suite around the folder %s", async (folder, files, text) => {
  const project = makeProject({
    ...PLUGIN,
    ...files,
    "p/output-styles/terse.md": "---\nname: Terse\n---\nUse at most 40 words.",
  });
  const { suiteFile } = await initSuite(project.path(folder), { out: project.path("suite.yaml") });
  expect(project.read("suite.yaml")).toMatch(text);
  const { arms } = await measureBudget(suiteFile);
  expect(arms.map(({ model, firstRequestBytes }) => [model, firstRequestBytes > 0])).toEqual([
    [models[0], false],
    [models[0], true],
  ]);
});
