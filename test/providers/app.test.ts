import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { ablateVariant, runSuite } from "promptstat";
import { describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";

const rules = [{ id: "polite", check: "require", phrases: ["please"] }];
const tasksOf = (count) => Array.from({ length: count }, (_, index) => `Question ${index}?`);

function appProject(files, suite = {}) {
  const project = makeProject({
    "suite.json": { models: ["app:./agent.ts"], rules, tasks: tasksOf(2), ...suite },
    ...files,
  });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
      cwd: project.dir,
    }).toString();
  return {
    ...project,
    git,
    commit() {
      project.write(".gitignore", "cache\nnode_modules\n");
      for (const args of [
        ["init", "-q"],
        ["add", "."],
        ["commit", "-qm", "."],
      ])
        git(...args);
    },
    async run({ suite = "suite.json", ...options } = {}) {
      const conversations = [];
      const result = await runSuite(typeof suite === "string" ? project.path(suite) : suite, {
        write: false,
        concurrency: 1,
        cacheDir: project.path("cache"),
        onConversation: (conversation) => conversations.push(conversation),
        ...options,
      });
      const replies = (variant) =>
        conversations.filter((each) => each.variant === variant).map(({ turns }) => turns[0].messages.at(-1).content);
      return {
        ...result,
        activity: result.details.activity,
        replies,
        turns: conversations.flatMap(({ turns }) => turns),
      };
    },
  };
}

const AGENT = 'import { WORD } from "./word.js";\nexport default () => WORD;';
const word = (text) => `export const WORD: string = "${text}";`;

test("it gets the prompt, the conversation and the task, and rules see its steps", async () => {
  const project = appProject(
    {
      "agent.ts": `export default ({ system, messages, vars, task, signal }) => ({
        text: [system, messages.length, vars.name, task, signal.aborted].join(),
        steps: messages.length > 1 ? [] : [{ name: "lookup", input: { id: 1 }, result: { status: "lost" } }],
        usage: { input: 1000, output: 500 },
      });`,
    },
    {
      variants: { v: { text: "Be kind." } },
      prices: { "app:./agent.ts": { input: 1, output: 2 } },
      rules: [{ id: "looks", check: "tools", require: ["lookup"] }],
      tasks: [{ id: "late", vars: { name: "Ada" }, turns: ["Where is it?", "And now?"] }],
    },
  );
  const { turns } = await project.run();
  expect(turns[0].messages.slice(1)).toMatchObject([
    { role: "assistant", toolCalls: [{ name: "lookup", input: { id: 1 } }] },
    { role: "tool", content: '{"status":"lost"}' },
    { role: "assistant", content: "Be kind.,1,Ada,late,false" },
  ]);
  expect(turns[1].messages.at(-1).content).toBe("Be kind.,5,Ada,late,false");
  expect(turns.map(({ scores, cost }) => [scores[1].outcome, cost])).toEqual([
    ["pass", 0.002],
    ["fail", 0.002],
  ]);
});

test.each([
  [[{ toolName: "f", args: '{"a":1}', output: "ok" }]],
  [
    [
      {
        text: "",
        toolCalls: [{ toolCallId: "1", toolName: "f", input: { a: 1 } }],
        toolResults: [{ toolCallId: "1", output: "ok" }],
      },
      { text: "Done.", toolCalls: [] },
    ],
  ],
  [
    [
      { role: "assistant", content: "", toolCalls: [{ id: "1", name: "f", input: { a: 1 } }] },
      { role: "tool", toolCallId: "1", content: "ok" },
    ],
  ],
  [
    [
      { role: "assistant", content: [{ type: "tool_use", id: "1", name: "f", input: { a: 1 } }] },
      { role: "user", content: [{ type: "tool_result", tool_use_id: "1", content: "ok" }] },
    ],
  ],
])("steps may be %j", async (steps) => {
  const { turns } = await appProject().run({
    suite: { models: [() => ({ text: "Done.", steps })], rules, tasks: tasksOf(1) },
  });
  expect(turns[0].messages.slice(1)).toMatchObject([
    { toolCalls: [{ name: "f", input: { a: 1 } }] },
    { content: "ok" },
    { content: "Done." },
  ]);
});

test("an edit to an import, a file that it reads, or a watched one misses the cache, and nothing else does", async () => {
  const project = appProject(
    {
      "agent.ts": `import { readFileSync } from "node:fs";
        export default async () => (await import("./word.js")).WORD + readFileSync(new URL("./end.md", import.meta.url));`,
      "word.ts": word("please"),
      "end.md": ".",
      "data/a.txt": "a",
    },
    { models: [{ id: "app:./agent.ts", watch: ["data"] }], tasks: tasksOf(1) },
  );
  const runs = [];
  for (const [file, text] of [
    ["other.ts", ""],
    ["other.ts", "1"],
    ["word.ts", word("no")],
    ["end.md", "!"],
    ["data/a.txt", "b"],
  ]) {
    project.write(file, text);
    const { activity, replies } = await project.run();
    runs.push(`${activity.calls} ${replies("none")}`);
  }
  expect(runs).toEqual(["1 please.", "0 please.", "1 no.", "1 no!", "1 no!"]);
});

test("whatever goes wrong costs one turn", async () => {
  const faults = {
    throws: ['throw new Error("no order")', /threw at .*agent.ts:2: no order/],
    exits: ["process.exit(7)", /exited with code 7/],
    strays: ['setTimeout(() => { throw new Error("late") }); return new Promise(() => {})', /crashed at .*: late/],
    spins: ["for (;;);", /no answer within 2 seconds/],
    misshapen: ['return { text: "please", steps: [{ nme: "f" }] }', /steps\[0\], which is not a tool call/],
    forgets: ["return", /returned nothing/],
  };
  const branches = Object.entries(faults).map(([id, [code]]) => `if (task === "${id}") { ${code} }`);
  const tasks = [...Object.keys(faults), "a", "b"].map((id) => ({ id, prompt: id }));
  const project = appProject(
    { "agent.ts": `export default ({ task }) => {\n${branches.join("\n")}\nreturn "please"; };` },
    { tasks },
  );
  const { turns, exitCode } = await project.run({ timeout: 2, concurrency: 2 });
  expect(exitCode).toBe(3);
  for (const { question: typed, status, reason } of turns)
    expect([status, reason]).toEqual(
      faults[typed] ? ["error", expect.stringMatching(faults[typed][1])] : ["ok", undefined],
    );
  expect(turns.length).toBe(8);
});

test.each([
  [{ id: "app:./gone.ts" }, "gone.ts does not exist"],
  [{ id: "app:./agent.ts", temperature: 1 }, "is not told `temperature`"],
  [{ id: "local", watch: ["a"] }, "`watch` is for an application"],
  [{ id: "app:./agent.ts" }, "doesn't export a default function"],
])("%j is refused", async (model, message) => {
  await expect(appProject({ "agent.ts": "export const a = 1;" }, { models: [model] }).run()).rejects.toThrow(message);
});

test("a function or a provider in a suite is told apart by what it closes over", async () => {
  const project = appProject();
  const saying = (text) => [() => text, { server: "mine", complete: async () => ({ text, stop: "end" }) }];
  const run = (text) => project.run({ suite: { models: saying(text), rules, tasks: tasksOf(1) } });
  const runs = [await run("please"), await run("please"), await run("no")];
  expect(runs.map(({ activity, replies }) => `${activity.calls} ${replies("none")}`)).toEqual([
    "2 please,please",
    "0 please,please",
    "2 no,no",
  ]);
  expect(runs[0].report.arms.map(({ model }) => model)).toEqual(["app:function", "app:mine"]);
});

test("--max-cost holds, or says that it can't", async () => {
  const prices = { "app:function": { input: 1, output: 1 } };
  const run = (reply, more) =>
    appProject().run({
      suite: { models: [() => reply], rules, tasks: tasksOf(9), ...more },
      maxCost: 1,
      concurrency: 8,
    });
  const { activity, exitCode } = await run({ text: "please", usage: { input: 300_000, output: 0 } }, { prices });
  expect([activity.spent <= 1, activity.calls > 0, exitCode]).toEqual([true, true, 3]);
  await expect(run("please")).rejects.toThrow("its price is unknown");
  await expect(run("please", { prices })).rejects.toThrow("returned no `usage`");
});

describe("against a ref", () => {
  test("the old code runs, with today's packages and its own workspace, and nothing is left behind", async () => {
    const project = appProject(
      {
        "agent.ts":
          'import { WORD } from "@my/word"; import end from "end";\nexport default () => { return WORD + end + "|" + import.meta.dirname; };',
        "word/package.json": { main: "index.ts" },
        "word/index.ts": word("please"),
        "node_modules/end/index.js": 'module.exports = ".";',
      },
      { tasks: tasksOf(12) },
    );
    mkdirSync(project.path("node_modules/@my"));
    symlinkSync("../../word", project.path("node_modules/@my/word"));
    project.commit();
    const same = await project.run({ against: "HEAD" });
    expect([same.exitCode, same.activity.calls]).toEqual([0, 12]);

    project.write("word/index.ts", word("no"));
    const { exitCode, replies } = await project.run({ against: "HEAD", fresh: true });
    const [text, tree] = replies("none@HEAD")[0].split("|");
    expect([exitCode, text, replies("none")[0]]).toEqual([1, "please.", `no.|${project.dir}`]);
    expect(existsSync(dirname(tree))).toBe(false);
    expect(project.git("status", "--porcelain")).toBe(" M word/index.ts\n");
    expect(readdirSync(project.path("node_modules"))).toEqual(["@my", "end"]);
  });

  test("a suite in code gives its old functions", async () => {
    const suite = (prompt) => `import { WORD } from "./word.js";
      export default { models: [({ system }) => system + WORD], variants: { v: () => "${prompt}" }, rules: ${JSON.stringify(rules)}, tasks: ["Say it."] };`;
    const project = appProject({ "suite.ts": suite("Old "), "word.ts": word("please") });
    project.commit();
    project.write("suite.ts", suite("New "));
    project.write("word.ts", word("no"));
    const { replies } = await project.run({ suite: "suite.ts", against: "HEAD" });
    expect([...replies("v@HEAD"), ...replies("v")]).toEqual(["Oldplease", "Newno"]);
  });

  const echo = () => ({ server: "echo", complete: async ({ system }) => ({ text: system, stop: "end" }) });

  test("a module's and a template's old text is filled with its old vars, under a new name too", async () => {
    const suite = (built) => ({
      models: ["openai:echo"],
      rules,
      variants: { [built]: { module: "prompt.ts" }, filled: { file: "prompt.md", template: true } },
      tasks: [{ prompt: "Hi", vars: { name: built } }],
    });
    const prompt = 'import { WORD } from "./word.js"; export default ({ vars }) => WORD + vars.name;';
    const project = appProject(
      { "prompt.ts": prompt, "word.ts": word("old "), "prompt.md": "old {{name}}!" },
      suite("a"),
    );
    project.commit();
    project.write("suite.json", suite("b"));
    project.write("word.ts", word("new "));
    project.write("prompt.md", "new {{name}}!");
    project.git("add", ".");
    const { replies } = await project.run({ against: "HEAD", provider: echo });
    expect(["b", "b@HEAD", "filled", "filled@HEAD"].flatMap(replies)).toEqual(["new b", "old a", "new b!", "old a!"]);
  });

  test("old code that reads a file by a relative path gets the old file", async () => {
    const suite = `import { readFileSync } from "node:fs";
      const atLoad = readFileSync("word.md", "utf8");
      export default {
        models: [({ system }) => system + readFileSync("word.md")],
        variants: { v: () => atLoad + readFileSync("word.md") },
        rules: ${JSON.stringify(rules)},
        tasks: ["Say it."],
      };`;
    const project = appProject({ "suite.mjs": suite, "word.md": "old" });
    project.commit();
    project.write("word.md", "new");
    const { stderr } = await project.cli("run", "suite.mjs", "--against", "HEAD", "--out", "out");
    expect(project.read("out/transcripts.jsonl").match(/(old|new){3}/g)).toEqual(["newnewnew", "oldoldold"]);
    expect(stderr).not.toContain("`watch`");
  });

  test("code that can't be had at the ref is refused", async () => {
    const variants = { v: "prompt.md" };
    const project = appProject({ "prompt.md": "please" }, { models: ["openai:echo"], variants });
    project.commit();
    project.write("agent.ts", AGENT);
    project.write("word.ts", word("please"));
    const refused = (options) => expect(project.run({ against: "HEAD", ...options })).rejects;
    await refused({ provider: echo }).toThrow("can't run the `provider`");
    await refused({ models: [`app:${project.path("agent.ts")}`] }).toThrow("has no version at HEAD");
    project.write("suite.json", { models: ["openai:echo"], rules, tasks: tasksOf(1), variants: { w: { text: "no" } } });
    await refused({}).toThrow('"v" has gone since HEAD and "w" is new');
  });
});

test("ablate takes a section out of each task's prompt", async () => {
  const systems = new Set();
  const project = makeProject();
  const suite = {
    models: [
      ({ system }) => {
        systems.add(system);
        return system;
      },
    ],
    variants: { v: ({ vars }) => `# Who\nHelp ${vars.name}.\n\n# Tone\nSay please.` },
    rules,
    tasks: ["Ada", "Bo"].map((name) => ({ id: name, prompt: "Hi", vars: { name } })),
  };
  await ablateVariant(suite, { write: false, cacheDir: project.path("cache") });
  expect([...systems].filter((text) => !/Who[\s\S]*Tone/.test(text)).sort()).toEqual([
    "# Tone\nSay please.",
    "# Who\nHelp Ada.",
    "# Who\nHelp Bo.",
  ]);
  await expect(ablateVariant(suite, { cut: ["Tone"], to: project.path("a.md") })).rejects.toThrow(
    "built for each task",
  );
});

test("a provider that could take no call is refused", async () => {
  const models = [{ server: "mine", concurrency: 0, complete: async () => ({ text: "please", stop: "end" }) }];
  await expect(appProject().run({ suite: { models, rules, tasks: tasksOf(1) } })).rejects.toThrow("`concurrency` of 0");
});

test.each([
  [{ text: "Done." }, "skipped", 3],
  [{ text: "Done.", steps: [] }, "pass", 0],
])("a ban on a tool, where the reply is %j, is %s", async (reply, outcome, exitCode) => {
  const suite = {
    models: [() => reply],
    rules: [{ id: "asks", check: "tools", forbid: ["cancel"] }],
    gate: { mustPass: { rules: ["asks"] } },
    tasks: tasksOf(2),
  };
  const project = appProject();
  for (const run of [await project.run({ suite }), await project.run({ suite })]) {
    expect([run.turns[0].scores[1].outcome, run.exitCode]).toEqual([outcome, exitCode]);
    if (outcome === "skipped") expect(run.turns[0].scores[1].evidence).toContain("`steps: []`");
  }
});
