import { relative } from "node:path";
import { runSuite, saveBaseline, scoreConversations } from "promptstat";
import { describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { LONG, liveProject, questions, SHORT } from "./live.js";

const short = { id: "short", check: "words", max: 3 };
const plain = { id: "plain", check: "emoji" };

describe("against a ref", () => {
  test("each side has its own defaults.vars, and a task its own value", async () => {
    const tasks = [...questions(12), { id: "own", prompt: "Own", vars: { tone: "brief, always" } }];
    const variants = { current: { file: "../prompt.md", template: true } };
    const project = await liveProject({
      prompt: "Be {{tone}}.",
      variants,
      tasks,
      defaults: { vars: { tone: "brief" } },
    });
    project.commit();
    project.editSuite({ defaults: { vars: { tone: "thorough" } } });
    const { exitCode, sent } = await project.run({ against: "HEAD" });
    expect([exitCode, ...new Set(sent.map(({ system }) => system).sort())]).toEqual([
      1,
      "Be brief, always.",
      "Be brief.",
      "Be thorough.",
    ]);
  });

  test("a change that both sides share is undecided, alone or beside another", async () => {
    const project = await liveProject();
    project.commit();
    project.editSuite({ defaults: { history: [{ user: "Hi", assistant: "Hello" }] } });
    const alone = await project.run({ against: "HEAD" });
    expect([alone.exitCode, alone.report.gate.failures[0].message]).toEqual([
      3,
      expect.stringContaining("`defaults.history`"),
    ]);
    project.write("prompt.md", "Be brief!");
    const { exitCode, report } = await project.run({ against: "HEAD" });
    expect([exitCode, report.gate.failures[0].message]).toEqual([3, expect.stringContaining("`defaults.history`")]);
  });

  test("an edit to a turn's application, or to a promptfoo script, is not called unchanged", async () => {
    const project = await liveProject({ tasks: [{ turns: [{ user: "Hi", model: "app:./turn.mjs" }] }] });
    project.write("evals/turn.mjs", `export default () => "${SHORT}";`);
    project.write("script.py", "old");
    project.commit();
    project.write("evals/turn.mjs", `export default () => "${LONG}";`);
    project.write("script.py", "new");
    const models = [`promptfoo:file://${relative(".", project.path("script.py"))}`];
    const provider = ({ app }) =>
      app ? undefined : { server: "mine", complete: async () => ({ text: SHORT, stop: "end" }) };
    const { exitCode, report } = await project.run({ against: "HEAD" });
    expect([exitCode, report.gate.failures[0].message]).toEqual([3, expect.stringContaining("app:./turn.mjs")]);
    project.write("prompt.md", "Be brief!");
    expect((await project.run({ against: "HEAD", models, provider })).report.gate.failures[0].message).toContain(
      "script.py",
    );
  });

  test("a loosened or deleted rule and a deleted task are named, and --limit deletes none", async () => {
    const project = await liveProject({ rules: [short, plain], tasks: "tasks.json" });
    project.write("evals/tasks.json", questions(4));
    project.commit();
    project.editSuite({ rules: [{ ...short, max: 300 }] });
    project.write("evals/tasks.json", questions(3));
    const { report } = await project.run({ against: "HEAD", limit: 2 });
    expect(report.gate.notes).toContain(
      'Both sides are judged by today\'s suite, in which the rule "plain" was removed; the rule "short" was edited; the task "t3" was removed or renamed since HEAD.',
    );
  });
});

test.each([
  ["by a path from the working directory", (path) => JSON.stringify(path), false],
  ["by a name that it works out", (path) => `[${JSON.stringify(path)}].pop()`, true],
])("an application that reads its prompt %s is not gated on old replies", async (_, name, isDrawnAnew) => {
  const project = await liveProject({ models: ["app:./agent.mjs"], variants: undefined, tasks: questions(8) });
  const path = name(relative(".", project.path("reply.md")));
  project.write("evals/agent.mjs", `import fs from "node:fs";\nexport default () => fs.readFileSync(${path}, "utf8");`);
  project.write("reply.md", SHORT);
  const baseline = project.path("baseline.json");
  saveBaseline({ from: (await project.run({ concurrency: 1 })).directory, to: baseline });
  project.write("reply.md", LONG);
  const { exitCode, report } = await project.run({ baseline, concurrency: 1 });
  expect([exitCode, /draws every reply anew/.test(report.warnings.join())]).toEqual([1, isDrawnAnew]);
});

describe("a gated rule that decides nothing", () => {
  const tasks = [{ prompt: "Calm" }, { prompt: "Now!", tags: ["urgent"] }];
  const gate = { floors: { adherence: 0.8 } };
  const run = (rule, options) =>
    runSuite(
      { models: [() => SHORT], rules: [plain, rule], tasks, gate },
      { write: false, cacheDir: makeProject().dir, ...options },
    );

  test("is refused where it applies to no turn, unless --limit is why", async () => {
    await expect(run({ ...short, when: "urgnet" }, { limit: 1 })).rejects.toThrow(
      '"short" is gated but applies to no turn',
    );
    expect((await run({ ...short, when: "urgent" }, { limit: 1 })).exitCode).toBe(0);
  });

  test("leaves a floor undecided where every reply skips it, or no recorded turn has its tag", async () => {
    expect((await run({ id: "french", check: "language", is: "fr" })).exitCode).toBe(3);
    const messages = [
      { role: "user", content: "Hi" },
      { role: "assistant", content: SHORT },
    ];
    const log = makeProject({ "log.jsonl": JSON.stringify({ messages }) });
    const suite = { rules: [plain, { ...short, when: "urgnet" }], gate };
    expect(
      (await scoreConversations([log.path("log.jsonl")], suite, { write: false, cacheDir: log.dir })).exitCode,
    ).toBe(3);
  });
});
