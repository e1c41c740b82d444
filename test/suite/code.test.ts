import { checkReply, defineSuite, loadSuite, measureBudget, runSuite, showTrial } from "promptstat";
import { describe, expect, test } from "vitest";
import { traceClosure } from "../../src/core/modules/closure.js";
import { makeProject } from "../support/project.js";
import { problemsOf } from "./load.js";

const echo = () => ({ server: "echo", complete: async ({ system }) => ({ text: system ?? "None.", stop: "end" }) });

/** The outcomes of one run, and the hash by which a baseline knows its rules. */
async function run(project, suite) {
  const outcomes = [];
  const { report } = await runSuite(typeof suite === "string" ? project.path(suite) : suite, {
    models: ["openai:echo"],
    provider: echo,
    write: false,
    cacheDir: project.path("cache"),
    onConversation: ({ turns }) => outcomes.push(...turns[0].scores.slice(1).map(({ outcome }) => outcome)),
  });
  return { outcomes, rulesHash: /"rulesHash":"(\w+)"/.exec(JSON.stringify(report))[1] };
}

const SUITE = `import { defineSuite } from "promptstat";
import { LIMIT, PROMPT } from "./shared.js";
const within = (most: number) => (reply: { text: string }) => reply.text.length <= most;
export default defineSuite({
  variants: { current: () => PROMPT },
  rules: [{ id: "short", check: within(LIMIT) }],
  tasks: ["Where is my order?"],
});`;
const shared = (limit, prompt) => `export const LIMIT: number = ${limit}; export const PROMPT = "${prompt}";`;

describe("a suite in code", () => {
  test("runs what its files say now, and only a changed check changes its rules' hash", async () => {
    const project = makeProject({ "suite.ts": SUITE, "shared.ts": shared(5, "Hi.") });
    const first = await run(project, "suite.ts");
    expect(first.outcomes).toEqual(["pass"]);
    project.write("shared.ts", shared(5, "Hello there."));
    expect(await run(project, "suite.ts")).toEqual({ outcomes: ["fail"], rulesHash: first.rulesHash });
    project.write("shared.ts", shared(50, "Hello there."));
    const last = await run(project, "suite.ts");
    expect(last.outcomes).toEqual(["pass"]);
    expect(last.rulesHash).not.toBe(first.rulesHash);
    const elsewhere = makeProject({ "suite.ts": SUITE, "shared.ts": shared(50, "Hello there.") });
    expect(await run(elsewhere, "suite.ts")).toEqual(last);
  });

  test("may be an object, whose checks are told apart by what they close over", async () => {
    const has = (word) => (reply) => reply.text.includes(word);
    const matches = (reply, { pattern }) => pattern.test(reply.text);
    const rules = [
      { id: "a", check: has("Hi") },
      { id: "b", check: has("Bye") },
      { id: "c", check: matches, options: { pattern: /Hi/ } },
      { id: "d", check: matches, options: { pattern: /Bye/ } },
    ];
    const keys = { variants: { v: { text: "Hi." } }, rules, tasks: ["Say it."] };
    for (const suite of [keys, defineSuite(keys)])
      expect((await run(makeProject(), suite)).outcomes).toEqual(["pass", "fail", "pass", "fail"]);
    expect((await checkReply("Hi.", { check: has("Bye") })).outcome).toBe("fail");
  });

  test("imports as a project does: promptstat with none installed, aliases, JSON, text and packages", async () => {
    const project = makeProject({
      "suite.mts": `import { composePrompt, defineSuite } from "promptstat";
        import { readFileSync } from "node:fs";
        import { createRequire } from "node:module";
        import { a } from "@/a"; import b from "./b.json" with { type: "json" }; import c from "./c.md";
        import d from "modern"; import e from "classic";
        const require = createRequire(import.meta.url);
        const f = readFileSync(new URL("./c.md", import.meta.url), "utf8");
        const text = composePrompt({ sections: [{ id: "x", text: [a, b.b, c, d, e.e, f, require("./g.cjs")].join(" ") }] }).text;
        export default defineSuite({ variants: { v: { text } }, tasks: ["Say it."] });`,
      "tsconfig.json": { compilerOptions: { paths: { "@/*": ["./src/*"] } } },
      "src/a.ts": "enum E { A = 'a' }\nexport const a = E.A;",
      "b.json": { b: "b" },
      "c.md": "c",
      "g.cjs": 'module.exports = "g";',
      "node_modules/modern/package.json": { type: "module", exports: { import: "./x.js" } },
      "node_modules/modern/x.js": 'export default "d";',
      "node_modules/classic/index.js": 'exports.e = "e";',
    });
    const { stdout, stderr } = await project.cli("show", "suite.mts");
    expect([stdout, stderr]).toEqual([expect.stringContaining("a b c d e c g"), ""]);
  });

  test("may await at its top level, except where the caller can't wait", async () => {
    const { path } = makeProject({
      "suite.mjs": 'import { text } from "./slow.mjs"; export default { variants: { v: { text } } };',
      "slow.mjs": 'export const text = await Promise.resolve("Hello");',
    });
    expect((await measureBudget(path("suite.mjs"))).arms[0].firstRequestBytes).toBe(5);
    expect(() => loadSuite(path("suite.mjs"))).toThrow(/slow.mjs {2}awaits at its top level/);
  });

  test.each([
    [
      'const rules = [\n  { id: "a", check: "word" },\n];\nexport default { rules } as const;',
      'suite.ts:2:14  unknown check "word"',
    ],
    [
      'import { defineSuite } from "promptstat";\nexport default defineSuite({\n  rulez: [] });',
      "suite.ts:3:3  unknown key",
    ],
    ["\nexport default {,};", "suite.ts:2:17  can't be loaded"],
    ['\n\nimport "./gone.js";', 'suite.ts:3  can\'t be loaded: "./gone.js" is not found'],
    ['import "./throws.ts";', "throws.ts:2  can't be loaded: no key"],
    ["export const suite = {};", "doesn't export a default suite"],
    ["export default { repeats: () => 1 };", "repeats: must be a number, not a function"],
  ])("%j is refused with its place", (suite, problem) => {
    const files = { "suite.ts": suite, "throws.ts": '\nthrow new Error("no key");' };
    expect(problemsOf(files)).toEqual([expect.stringContaining(problem)]);
  });
});

test.each(["ts", "mjs", "cjs"])("a check's .%s import, or a watched file, is edited between two runs", async (kind) => {
  const limit = (most) => (kind === "cjs" ? `exports.most = ${most};` : `export const most = ${most};`);
  const project = makeProject({
    "suite.json": { rules: [{ id: "a", check: "custom", file: "check.mjs", watch: ["data"] }], tasks: ["Say it."] },
    "check.mjs": `export default async ({ text }) => text.length < (await import("./limit.${kind}")).most;`,
    [`limit.${kind}`]: limit(1),
    "data/words.txt": "a",
  });
  const runs = [await run(project, "suite.json")];
  project.write(`limit.${kind}`, limit(99));
  runs.push(await run(project, "suite.json"));
  project.write("data/words.txt", "b");
  runs.push(await run(project, "suite.json"));
  expect(runs.flatMap(({ outcomes }) => outcomes)).toEqual(["fail", "pass", "pass"]);
  expect(new Set(runs.map(({ rulesHash }) => rulesHash)).size).toBe(3);
});

class Limit {
  #most;
  constructor(most) {
    this.#most = most;
  }
  allows(count) {
    return count <= this.#most;
  }
}

test.each([
  ["a number", (n) => n],
  ["a nested value", (n) => ({ a: [{ b: n }] })],
  ["a map", (n) => new Map([["a", new Set([n])]])],
  ["a pattern", (n) => new RegExp(`a{${n}}`)],
  ["a private field", (n) => new Limit(n)],
  ["a bound argument", (n) => Math.max.bind(null, n)],
  ["a getter", (n) => Object.defineProperty({}, "a", { get: () => n })],
  ["a proxy", (n) => new Proxy({}, { get: () => n })],
  ["a settled promise", (n) => Promise.resolve(n)],
  ["another closure", (n) => () => () => `${n}`],
])("a function's fingerprint follows %s", (_, make) => {
  const printOf = (n) =>
    traceClosure(
      (
        (value) => () =>
          value
      )(make(n)),
    ).fingerprint;
  expect(printOf(1)).toBe(printOf(1));
  expect(printOf(1)).not.toBe(printOf(2));
});

test("a count of calls is no part of a fingerprint, and a method that is named like one is", () => {
  let calls = 0;
  const counts = () => {
    calls++;
    return "Hi";
  };
  const before = traceClosure(counts).fingerprint;
  counts();
  expect([calls, traceClosure(counts).fingerprint]).toEqual([1, before]);
  const printOf = (sums) => traceClosure(() => sums.add(1)).fingerprint;
  expect(printOf({ add: (n) => n + 1 })).not.toBe(printOf({ add: (n) => n + 2 }));
});

describe("variants with vars", () => {
  const systemOf = (files, options) => showTrial(makeProject(files).path("suite.json"), options).turns[0].system;

  test("a value is inserted once, as text", () => {
    const vars = { name: "{{plan}} $& @other.md", plan: "pro", order: { id: 7 } };
    const files = {
      "suite.json": { variants: { v: { file: "CLAUDE.md", template: true } }, tasks: [{ prompt: "Hi", vars }] },
      "CLAUDE.md": '{{name}} is on {{ plan }}, order {{order.id}}. \\{{kept}} {{"a": 1}}',
      "other.md": "imported",
    };
    expect(systemOf(files)).toBe('{{plan}} $& @other.md is on pro, order 7. {{kept}} {{"a": 1}}');
  });

  test("a table's other columns reach a module, with the model and the defaults", () => {
    const files = {
      "suite.json": {
        models: ["claude-haiku-5-5"],
        variants: { v: { module: "prompt.ts", export: "build" } },
        defaults: { vars: { plan: "free" } },
        tasks: "tasks.csv",
      },
      "prompt.ts": "export const build = ({ model, vars }) => [model, vars.firstName, vars.plan].join();",
      "tasks.csv": "ID;Prompt;firstName;plan\na;Hi;Ada;pro\na;Bye;;\nb;Hi;Bo;",
    };
    expect(systemOf(files, { task: "a" })).toBe("anthropic:claude-haiku-5-5,Ada,pro");
    expect(systemOf(files, { task: "b" })).toBe("anthropic:claude-haiku-5-5,Bo,free");
  });

  test("the budget is the largest over the tasks", async () => {
    const tasks = ["a", "abcde"].map((name) => ({ id: name, prompt: "Hi", vars: { name } }));
    const { arms } = await measureBudget({ variants: { v: ({ vars }) => vars.name }, tasks });
    expect(arms[0].firstRequestBytes).toBe(5);
  });

  test.each([
    [{ text: "Hi {{nme}}", template: true }, 'Task "t" has no value for {{nme}}'],
    [({ vars }) => `Hi ${vars.nme}`, 'has "undefined" where vars.nme should be'],
    [({ vars }) => vars.a.b, /code.test.ts:\d+ {2}variant "v", for the task "t", threw/],
    [async () => "Hi", "returned a promise"],
    [() => ["Hi"], "returned object"],
    ["prompt.ts", "write { module: prompt.ts, export: NAME }"],
    [{ sections: [{ id: "a", file: "a.mjs" }] }, "a.mjs is code"],
  ])("%j is refused", (v, message) => {
    const tasks = [{ id: "t", prompt: "Hi", vars: { name: "Ada" } }];
    expect(() => showTrial({ variants: { v }, tasks })).toThrow(message);
  });
});
