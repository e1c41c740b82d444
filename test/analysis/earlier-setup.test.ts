import { relative } from "node:path";
import { runSuite, saveBaseline } from "promptstat";
import { describe, expect, test } from "vitest";
import { LONG, liveProject, questions, SHORT } from "./live.js";

const tasks = questions(8);
const told = ({ report: { gate } }) => [...gate.failures.map(({ message }) => message), ...gate.notes].join("\n");
const lookup = { name: "lookup", description: "Finds an order.", result: "ok" };
const each = (own) => tasks.map((task) => ({ ...task, ...own }));
/** Long wherever "ramble" is anywhere in the request. */
const reply = ({ body }) => (/ramble|haiku/.test(JSON.stringify(body)) ? LONG : SHORT);

/** Commits the suite, and then gates it with these edits and a harmless one to its prompt. */
async function gateEdit(before, after, prompt = "Be brief.") {
  const project = await liveProject({ prompt, reply, tasks, ...before });
  project.commit();
  project.editSuite(after);
  project.write("prompt.md", `${prompt} Be kind.`);
  return project.run({ against: "HEAD" });
}

describe("beside an edit to the prompt", () => {
  const reminder = (text) => ({ place: "after", text });

  test.each([
    ["a reminder's text", { reminders: { r: reminder("Hush") } }, { reminders: { r: reminder("ramble") } }],
    ["a first reminder", {}, { reminders: { r: reminder("ramble") } }],
    ["a swapped model", {}, { models: ["claude-haiku-5-5"] }],
    ["a model's settings", {}, { models: [{ id: "claude-haiku-5-5", label: "claude-sonnet-5-5" }] }],
    [
      "a task's tools",
      { tasks: each({ tools: [lookup] }) },
      { tasks: each({ tools: [{ ...lookup, description: "ramble" }] }) },
    ],
    [
      "default tools",
      { defaults: { tools: [lookup] } },
      { defaults: { tools: [{ ...lookup, description: "ramble" }] } },
    ],
  ])("%s is run as it was", async (_, before, after) => {
    expect((await gateEdit(before, after)).exitCode).toBe(1);
  });

  test("a task's vars are run as they were, but a new row is not taken for an edited one", async () => {
    const variants = { current: { file: "../prompt.md", template: true } };
    const edited = await gateEdit(
      { variants, tasks: each({ vars: { x: "ok" } }) },
      { tasks: each({ vars: { x: "ramble" } }) },
      "{{x}}",
    );
    expect(edited.exitCode).toBe(1);
    const rows = (...values) => values.map((x) => ({ prompt: "Hi", vars: { x } }));
    const added = await gateEdit({ variants, tasks: rows("a", "b") }, { tasks: rows("ramble", "a", "b") }, "{{x}}");
    expect([added.exitCode, added.report.gate.suspects]).toEqual([0, []]);
  });

  test.each([
    ["`models`", {}, { models: ["claude-opus-5-5", "claude-haiku-5-5"] }],
    ["`reminders`", { reminders: { r: reminder("A") } }, { reminders: { s: reminder("B"), t: reminder("C") } }],
    [
      'the task "t0"',
      { tasks: [{ id: "t0", turns: ["Hi"] }] },
      { tasks: [{ id: "t0", turns: [{ user: "Hi", model: "claude-opus-5-5" }] }] },
    ],
  ])("a change to %s that has no one earlier form is undecided", async (name, before, after) => {
    const result = await gateEdit(before, after);
    expect([result.exitCode, told(result)]).toEqual([3, expect.stringContaining(name)]);
  });

  test("an added model, reminder, task or rule is no change", async () => {
    const { exitCode } = await gateEdit(
      {},
      {
        models: ["claude-sonnet-5-5", "claude-haiku-5-5"],
        reminders: { none: null, r: reminder("ramble") },
        tasks: [...tasks, { prompt: "New", tools: [lookup] }],
        rules: [
          { id: "short", check: "words", max: 3 },
          { id: "plain", check: "emoji" },
        ],
      },
    );
    expect(exitCode).toBe(0);
  });
});

describe("code", () => {
  const app = { models: ["app:../agent.mjs"], variants: undefined, tasks };
  const run = (project, options) => project.run({ against: "HEAD", concurrency: 1, ...options });

  test("an entry that names another application is set against the one that it named", async () => {
    const project = await liveProject(app);
    project.write("agent.mjs", `export default () => "${SHORT}";`);
    project.write("v2.mjs", `export default () => "${LONG}";`);
    project.commit();
    project.editSuite({ models: ["app:../v2.mjs"] });
    const result = await run(project);
    expect([result.exitCode, told(result)]).toEqual([1, expect.stringContaining("app:../agent.mjs@HEAD")]);
  });

  test.each([
    ["package.json", (name, version) => `{ "dependencies": {\n"${name}": "^${version}" } }`],
    ["package-lock.json", (name, version) => `"node_modules/${name}": {\n  "version": "${version}"`],
    ["yarn.lock", (name, version) => `"${name}@^1.0.0":\n  version "${version}"`],
    ["pnpm-lock.yaml", (name, version) => `packages:\n  '${name}@${version}':`],
  ])("an upgrade in %s is undecided only if the package is imported", async (file, entry) => {
    const project = await liveProject({ variants: { current: { module: "../lib/prompt.cjs" } }, tasks: questions(1) });
    const lock = (voice, other) =>
      project.write(
        `lib/${file}`,
        file === "package.json"
          ? { dependencies: { "@my/voice": voice, other } }
          : `${entry("@my/voice", voice)}\n${entry("other", other)}\n`,
      );
    project.write(".gitignore", "node_modules");
    project.write("lib/prompt.cjs", 'module.exports = require("@my/voice");');
    project.write("node_modules/@my/voice/index.js", 'module.exports = "Be brief.";');
    project.write("node_modules/@my/voice/package.json", { version: "1.0.0" });
    lock("1.0.0", "1.0.0");
    project.commit();
    lock("1.0.0", "1.1.0");
    const unrelated = await run(project);
    expect([unrelated.exitCode, told(unrelated)]).toEqual([0, ""]);
    project.write("node_modules/@my/voice/package.json", { version: "1.1.0" });
    expect(told(await run(project))).toContain('any upgrade of the package "@my/voice"');
    lock("1.1.0", "1.1.0");
    const result = await run(project);
    expect([result.exitCode, told(result)]).toEqual([3, expect.stringMatching(/"@my\/voice".*--baseline/)]);
  });

  test("a file that a package may read is tested where the code names it, and else named at no cost", async () => {
    const project = await liveProject(app);
    project.write(".gitignore", "node_modules");
    project.write(
      "node_modules/tpl/index.js",
      'exports.render = (dir, name) => require("fs").readFileSync(dir + "/" + name + ".md", "utf8");',
    );
    project.write(
      "agent.mjs",
      'import { render } from "tpl"; export default () => render(import.meta.dirname, "tone");',
    );
    project.write("tone.md", SHORT);
    project.write("README.md", "Old");
    project.write("notes.md", "Old");
    project.commit();
    const baseline = saveBaseline({ from: (await run(project)).directory, to: project.path("base.json") }).to;
    project.write("README.md", "New");
    project.write("notes.md", "New");
    const harmless = await run(project);
    expect([harmless.exitCode, harmless.details.activity.calls, told(harmless)]).toEqual([
      0,
      0,
      expect.stringMatching(/changes to \S*notes.md, which.*`watch`/),
    ]);
    expect(told(await run(project, { against: undefined, baseline }))).toMatch(/tpl.*`watch`/);
    project.write("tone.md", LONG);
    expect((await run(project)).exitCode).toBe(1);
  });

  test("an application that starts a program is not gated on old replies, and goes by its own name", async () => {
    const project = await liveProject(app);
    project.write("agent.mjs", `import "node:child_process"; export default () => "${SHORT}";`);
    const baseline = saveBaseline({
      from: (await project.run({ concurrency: 1 })).directory,
      to: project.path("base.json"),
    }).to;
    expect((await project.run({ baseline, concurrency: 1 })).details.activity.calls).toBe(8);
    project.write("agent.mjs", `export default () => "${SHORT}";`);
    const { report } = await project.run({ baseline, concurrency: 1 });
    expect(report.warnings.join()).toContain("The baseline's app:../agent.mjs can't be run again");
  });

  test("a committed env file misses an application's cache, and leaves a prompt's gate undecided", async () => {
    const project = await liveProject({ variants: { current: { module: "../prompt.mjs" } }, tasks: questions(1) });
    const loads = `export const load = () => process.loadEnvFile(${JSON.stringify(relative(".", project.path("config.env")))});`;
    project.write("prompt.mjs", `${loads} export default "Be brief.";`);
    project.write("agent.mjs", `${loads} export default () => "${SHORT}";`);
    project.write("config.env", "TONE=brief");
    project.commit();
    const callsOfApp = async () =>
      (await project.run({ models: [`app:${project.path("agent.mjs")}`] })).details.activity.calls;
    await callsOfApp();
    project.write("config.env", "TONE=long");
    const result = await run(project);
    expect([result.exitCode, told(result), await callsOfApp()]).toEqual([3, expect.stringContaining("config.env"), 1]);
  });

  test("a tool's file that the old code would read from today's folder is undecided, and a README is not", async () => {
    const project = await liveProject({ tools: [{ name: "lookup", module: "tool.mjs" }], tasks: questions(1) });
    project.write(
      "evals/tool.mjs",
      'import fs from "node:fs"; export default ({ id }) => fs.readFileSync("orders/" + id);',
    );
    project.write("orders/a1", "old");
    project.write("README.md", "Old");
    project.commit();
    project.write("README.md", "New");
    expect((await run(project)).exitCode).toBe(0);
    project.write("orders/a1", "new");
    expect((await run(project)).exitCode).toBe(3);
    project.editSuite({ tools: [{ name: "lookup", module: "tool.mjs", watch: ["../orders"] }] });
    expect((await run(project)).exitCode).toBe(3);
  });

  test("a tool's definition that the library was handed is said not to be compared", async () => {
    const project = await liveProject();
    const define = (description) =>
      project.write("tools.mjs", `export default ${JSON.stringify({ ...lookup, description })};`);
    define("Old");
    project.commit();
    const gate = (description) => {
      const suite = {
        models: ["claude-sonnet-5-5"],
        variants: { current: "prompt.md" },
        rules: [{ id: "plain", check: "emoji" }],
        tasks: [{ prompt: "Hi" }],
        tools: [{ ...lookup, description }],
      };
      suite[Symbol.for("promptstat.definedAt")] = { file: project.path("prompt.md"), line: 1 };
      return runSuite(suite, {
        against: "HEAD",
        env: project.server.env,
        write: false,
        cacheDir: project.path(".promptstat"),
      });
    };
    const same = await gate("Old");
    expect([same.exitCode, told(same)]).toEqual([0, expect.stringContaining("Not compared: the definitions")]);
    define("New");
    expect((await gate("New")).exitCode).toBe(3);
  });
});

test("a baseline's gate names the setups that have gone, and edits to the gate, rules and tags", async () => {
  const rules = (max) => [
    { id: "short", check: "words", max },
    { id: "plain", check: "emoji", when: "pet" },
  ];
  const tagged = (tag) => [
    { id: "cat", prompt: "Cat", tags: [tag] },
    { id: "dog", prompt: "Dog", tags: ["pet"] },
  ];
  const reminders = { none: null, r: { place: "after", text: "Hush" } };
  const project = await liveProject({ reminders, rules: rules(3), tasks: tagged("pet"), gate: { maxGrowth: 5 } });
  const baseline = saveBaseline({ from: (await project.run()).directory, to: project.path("base.json") }).to;
  expect(told(await project.run({ baseline }))).not.toContain("today's suite");
  project.editSuite({ reminders: undefined, rules: rules(300), tasks: tagged("pets"), gate: undefined });
  expect(told(await project.run({ baseline }))).toContain(
    'the setup "current + r" was removed or left out; the rule "short" was edited; the task "cat" was edited; `gate` was edited since the baseline',
  );
});

describe("what the earlier side never had, or can't be given", () => {
  const variants = { current: { file: "../prompt.md", template: true } };
  const preferences = [{ id: "helps", ask: "Which helps more?" }];
  const judged = { judge: "claude-opus-5-5", preferences };

  async function sinceBaseline(before, after, prompt = "Be {{x}}.") {
    const project = await liveProject({ prompt, reply, variants, ...before });
    const baseline = saveBaseline({ from: (await project.run()).directory, to: project.path("base.json") }).to;
    project.editSuite(after);
    return project.run({ baseline });
  }
  const withX = (x, more) => each({ vars: { x }, ...more });
  const reworded = (some) => some.map((task) => ({ ...task, prompt: `${task.prompt}?` }));

  test.each([
    ["a harmful edit", {}, withX("ramble"), 1],
    ["a harmful edit, beside a preference", judged, withX("ramble"), 1],
    ["a harmful edit, beside one to the words", {}, reworded(withX("ramble")), 1],
    ["a harmless edit", {}, withX("kind"), 0],
  ])("a baseline runs its own vars again: %s", async (_, more, tasks, exitCode) => {
    const result = await sinceBaseline({ ...more, tasks: withX("ok") }, { tasks });
    expect([result.exitCode, result.report.findings.join()]).toEqual([
      exitCode,
      expect.not.stringContaining("unchanged"),
    ]);
  });

  test("a baseline does not take a new row for an edited one", async () => {
    const rows = (...values) => ({ tasks: values.map((x) => ({ prompt: "Hi", vars: { x } })) });
    const { exitCode, report } = await sinceBaseline(rows("a", "b"), rows("ramble", "a", "b"));
    expect([exitCode, report.gate.suspects]).toEqual([0, []]);
  });

  test("a baseline that would not send what it sent says so, and is not called unchanged", async () => {
    const asked = (model) => ({
      tasks: [...withX("ok"), { id: "own", vars: { x: "ok" }, turns: [{ user: "Hi", model }] }],
    });
    const { report } = await sinceBaseline({ ...judged, ...asked("claude-opus-5-5") }, asked("claude-haiku-5-5"));
    expect(report.warnings.join()).toMatch(/can't be run again.*the task "own"/);
    expect(report.findings.join()).not.toContain("unchanged");
  });

  test("rotation is no change to a baseline's setup", async () => {
    const tasks = [{ id: "two", turns: ["One", "Two"], vars: { x: "ok" } }];
    const { report } = await sinceBaseline({ tasks, repeats: 2 }, { defaults: { rotate: true } });
    expect(report.warnings.join()).not.toContain("can't be run again");
  });

  test("a ref's vars are run beside edited words, unless the words name them", async () => {
    const before = { variants, tasks: withX("ok") };
    expect((await gateEdit(before, { tasks: reworded(withX("ramble")) }, "{{x}}")).exitCode).toBe(1);
    const order = (x) => ({ variants, tasks: [{ id: "order", prompt: `Find ${x}`, vars: { x } }] });
    const { sent } = await gateEdit(order("A100"), order("B200"), "{{x}}");
    expect(sent.map(({ system }) => system).sort()).toEqual(["B200", "B200 Be kind."]);
  });

  test.each([
    ["model", { models: ["claude-sonnet-5-5", "claude-haiku-5-5"] }],
    ["reminder", { reminders: { none: null, r: { place: "after", text: "Hush" } } }],
  ])("a new %s has no earlier side", async (_, after) => {
    const result = await gateEdit({}, after);
    expect([result.exitCode, result.report.arms.filter(({ extra }) => extra).length]).toEqual([0, 1]);
    expect(told(result)).toContain("Not compared with a baseline");
  });

  test("a suite that may replace one of the ref's is undecided, and a first suite is not", async () => {
    const project = await liveProject({ tasks });
    project.write("evals/split.json", project.read("evals/suite.json"));
    const gate = () => project.run({ suite: "evals/split.json", against: "HEAD" });
    project.commit("prompt.md");
    expect((await gate()).exitCode).toBe(0);
    project.commit("evals/suite.json");
    const result = await gate();
    expect([result.exitCode, told(result)]).toEqual([3, expect.stringContaining("not in git at HEAD")]);
  });
});
