import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fingerprint } from "../../src/core/hash.js";
import { createProvider } from "../../src/providers/catalog.js";
import { toModel } from "../../src/suite/models.js";
import { withTurnMessages } from "../support/models.js";
import { needsPeer } from "../support/peers.js";
import { makeProject, repository } from "../support/project.js";
import { linkPackages, promptfooEnv, promptfooObstacle, runIsolated } from "../support/promptfoo.js";
import { serve } from "../support/serve.js";

const TEMPLATE = "{{ 7 * 7 }} {% if x %} {# note #} {{ env.OPENAI_API_KEY }}";
const short = { id: "short", check: "words", max: 50 };
const rule = (id, assert) => ({ id, check: "promptfoo", assert });

async function run(suite, server, files = {}, env = {}) {
  const project = makeProject({ "evals/suite.json": suite, ...files });
  linkPackages(project.dir);
  const result = await runIsolated(
    [join(repository, "dist", "cli.js"), "run", "evals/suite.json", "--out", "out", "--json"],
    {
      cwd: project.dir,
      env: { ...promptfooEnv(project.dir), ...server.env, ...env },
      servers: [server.url],
    },
  );
  return { ...result, project };
}

test("without promptfoo, a suite that needs it exits 2 with the install command", async () => {
  const server = await serve();
  const tasks = [{ id: "a", prompt: "Hi" }];
  for (const suite of [
    { models: ["promptfoo:echo"], rules: [short], tasks },
    { models: ["openai:m"], rules: [rule("json", { type: "is-json" })], tasks },
  ]) {
    const { code, stderr } = await makeProject({ "suite.json": suite }, server.env).cli("run", "suite.json");
    expect(stderr).toContain("npm install --save-dev promptfoo");
    expect(code).toBe(2);
  }
  expect(server.requests).toEqual([]);
});

describe("a script that promptfoo runs", () => {
  function scripted(idOf, files) {
    const project = makeProject(files);
    const models = [idOf(project.path)];
    const server = async () => (await createProvider(toModel(models[0]), { env: {} })).server;
    return { project, server, models };
  }
  const asFile = (path) => `promptfoo:file://${path("mine.mjs")}`;

  test("misses the cache when what it imports changes", async () => {
    const { project, server } = scripted(asFile, { "mine.mjs": 'import "./word.mjs";', "word.mjs": "1" });
    const before = await server();
    project.write("other.mjs", "2");
    expect(await server()).toBe(before);
    project.write("word.mjs", "2");
    expect(await server()).not.toBe(before);
  });

  test("keeps its released key if it stands alone", async () => {
    const text = 'import "node:fs";\r\n';
    const { server } = scripted(asFile, { "mine.mjs": text });
    expect(await server()).toBe(`promptfoo:${fingerprint(text)}`);
  });

  test("in another language counts by its own text, with a warning", async () => {
    const { project, server, models } = scripted((path) => `promptfoo:exec:python ${path("a.py")}`, { "a.py": "1" });
    const before = await server();
    project.write("a.py", "2");
    expect(await server()).not.toBe(before);
    const { warnings } = await createProvider(toModel(models[0], { effort: "low" }), { env: {} });
    expect(warnings).toEqual([
      expect.stringContaining("`effort` has no effect"),
      expect.stringMatching(/a\.py.*--fresh/),
    ]);
  });
});

describe("with the real promptfoo", () => {
  needsPeer(promptfooObstacle());

  test("its providers hold conversations, with text untouched, settings passed on, and a call for each repeat", async () => {
    const server = await serve((_, index) => ({
      thinking: "Hmm.",
      text: `${TEMPLATE} ${index}`,
      usage: { input: 10, output: 2 },
    }));
    const suite = {
      models: [
        {
          id: "promptfoo:openai:chat:gpt-4o-mini",
          label: "openai",
          maxTokens: 77,
          temperature: 0.5,
          config: { top_p: 0.25 },
        },
        { id: "promptfoo:anthropic:messages:claude-fable-5-1", label: "anthropic" },
      ],
      variants: { v: { text: `Be brief. ${TEMPLATE}` } },
      rules: [short],
      tasks: [{ id: "chat", turns: [TEMPLATE, "Again"] }],
      repeats: 2,
    };
    const { code, stdout, stderr, project } = await run(suite, server);
    expect(code, stderr).toBe(0);
    expect(JSON.parse(stdout).arms).toHaveLength(2);

    expect(server.requests).toHaveLength(8);
    for (const { system, messages } of server.requests)
      expect([system, messages[0].text]).toEqual([`Be brief. ${TEMPLATE}`, TEMPLATE]);
    expect(server.requests.find(({ api }) => api === "openai").body).toMatchObject({
      max_tokens: 77,
      temperature: 0.5,
      top_p: 0.25,
    });
    const firstTurns = project
      .readLines("out/transcripts.jsonl")
      .map(withTurnMessages)
      .map(({ turns }) => turns[0]);
    const histories = server.requests.flatMap(({ messages }) => messages[1]?.text ?? []);
    expect(histories.sort()).toEqual(firstTurns.map(({ messages }) => messages.at(-1).content).sort());
    for (const history of histories) expect(history.replace(/ \d+$/, "")).toBe(TEMPLATE);
    for (const { usage } of firstTurns) expect(usage).toMatchObject({ input: 10, output: 2 });
  });

  test("cut, refused and failed replies are counted as such, and a script is found beside the suite", async () => {
    const replies = {
      cut: { text: "Half a", stop: "length" },
      no: { text: "", stop: "refusal" },
      bad: { status: 400, message: "Bad." },
    };
    let wasLimited = false;
    const server = await serve(({ lastUser }) => {
      if (lastUser !== "busy" || wasLimited) return replies[lastUser];
      wasLimited = true;
      return { status: 503 };
    });
    const suite = {
      models: ["promptfoo:openai:chat:gpt-4o-mini", "promptfoo:file://mine.mjs"],
      rules: [short],
      tasks: ["cut", "no", "bad", "busy"].map((id) => ({ id, prompt: id })),
    };
    const script =
      'export default class { id() { return "mine"; } async callApi(prompt) { return { output: JSON.parse(prompt)[0].content }; } }';
    const { code, project } = await run(suite, server, { "evals/mine.mjs": script });
    const transcripts = project.readLines("out/transcripts.jsonl").map(withTurnMessages);
    const turnsOf = (model) => transcripts.filter((one) => one.model === model).map(({ turns }) => turns[0]);
    expect(turnsOf(suite.models[0]).map(({ status }) => status)).toEqual(["truncated", "refused", "error", "ok"]);
    expect(turnsOf(suite.models[1]).map(({ messages }) => messages.at(-1).content)).toEqual([
      "cut",
      "no",
      "bad",
      "busy",
    ]);
    expect(code).toBe(3);
  });

  test.each([
    ["promptfoo:openai:chat:gpt-4o-mini", "401"],
    ["promptfoo:no-such-vendor:x", "promptfoo can't load"],
  ])("%s with a wrong key exits 2 and keeps the key to itself", async (model, cause) => {
    const suite = { models: [model], rules: [short], tasks: [{ id: "a", prompt: "Hi" }] };
    const { code, stdout, stderr } = await run(suite, await serve(), {}, { OPENAI_API_KEY: "wrong-key-12345" });
    expect(stderr).toContain(cause);
    expect(stdout + stderr).not.toContain("wrong-key-12345");
    expect(code).toBe(2);
  });

  test("its assertions are rules, and neither a reply nor a value is a template", async () => {
    const server = await serve(({ model, lastUser }) => {
      if (model === "broken") return "I would rather not say.";
      return model === "grader" ? JSON.stringify({ pass: lastUser.includes("7 * 7"), reason: "Looked." }) : lastUser;
    });
    const rules = [
      rule("json", { type: "is-json" }),
      rule("no-digits", { type: "not-regex", value: "\\d" }),
      rule("literal", { type: "equals", value: TEMPLATE }),
      rule("not-filled-in", { type: "contains-any", value: ["{{ missing }}", "49", "{{{#}"] }),
      rule("file", { type: "javascript", value: "file://long.mjs:isLong" }),
      rule("throws", { type: "javascript", value: "output.nothing.here" }),
      rule("either", {
        type: "assert-set",
        threshold: 0.5,
        assert: [{ type: "is-json" }, { type: "contains", value: "zebra" }],
      }),
      rule("graded", { type: "llm-rubric", value: "Has a sum.", provider: "openai:chat:grader" }),
      rule("ungraded", { type: "not-llm-rubric", value: "Has a sum.", provider: "openai:chat:broken" }),
    ];
    const suite = {
      models: ["openai:m"],
      rules,
      tasks: [
        { id: "object", prompt: '{"a":true}' },
        { id: "template", prompt: TEMPLATE },
      ],
    };
    const { project, stderr } = await run(suite, server, {
      "evals/long.mjs": "export const isLong = (output) => output.length > 20;",
    });
    const scores = project.readCsv("out/scores.csv");
    const outcomes = rules.map(({ id }) => [
      id,
      scores
        .filter((score) => score.rule === id)
        .map(({ outcome }) => outcome)
        .join(" "),
    ]);
    expect(Object.fromEntries(outcomes), stderr).toEqual({
      json: "pass fail",
      "no-digits": "pass fail",
      literal: "fail pass",
      "not-filled-in": "fail fail",
      file: "fail pass",
      throws: "error error",
      either: "pass fail",
      graded: "fail pass",
      ungraded: "error error",
    });
    expect(server.requests.some(({ model, lastUser }) => model === "grader" && lastUser.includes(TEMPLATE))).toBe(true);
  });

  test("assertions that can't work are all refused before any call", async () => {
    const server = await serve();
    const refusals = [
      [{ type: "is-jsno" }, 'Did you mean "is-json"?'],
      [{ type: "latency", threshold: 100 }, "needs more than one reply's text"],
      [{ type: "regex", value: "(" }, "Invalid regex"],
      [{ type: "contains" }, 'refuses this "contains"'],
      [{ type: "javascript", value: "file://missing.js" }, "there is no file"],
      [{ type: "assert-set" }, "goes with `type: assert-set`"],
    ];
    const rules = refusals.map(([assert], index) => rule(`r${index}`, assert));
    const { code, stderr } = await run({ models: ["openai:m"], rules, tasks: [{ id: "a", prompt: "Hi" }] }, server);
    for (const [, message] of refusals) expect(stderr).toContain(message);
    expect(code).toBe(2);
    expect(server.requests).toEqual([]);
  });
});
