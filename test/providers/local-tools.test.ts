import { loadSuite, runSuite } from "promptstat";
import { describe, expect, test } from "vitest";
import { callFormatOf, readCalls } from "../../src/providers/local/call-formats.js";
import { convertToGguf } from "../../src/providers/local/convert.js";
import { assistant, ONE_THREAD, openLocal, smallModelObstacle, TOOL_MODEL, user } from "../support/local-model.js";
import { needsPeer, testsAll } from "../support/peers.js";
import { makeProject } from "../support/project.js";
import { tinyModel } from "../support/tiny-model.js";

const obstacle = testsAll ? await smallModelObstacle(TOOL_MODEL) : "it downloads 705 MB; set PROMPTSTAT_TEST_ALL=1";

const TEMPLATE =
  "{% for tool in tools or [] %}{{ tool.function.name }}{% endfor %}{% for m in messages %}{{ m.content }}" +
  '{% for call in m.tool_calls or [] %}<tool_call>"arguments"{{ call.function.arguments.path }}{% endfor %}{% endfor %}';
const READ = {
  name: "read",
  description: "Reads a file.",
  input: { type: "object", properties: { path: { type: "string" }, offset: { type: "integer" } } },
};

async function runInWorkspace(model, options = {}) {
  const project = makeProject({ "app/settings.py": "PORT = 8417\n" });
  const suite = loadSuite({
    models: [model],
    rules: [
      { id: "reads", check: "tools", require: ["read"] },
      { id: "right", check: "number", is: 8417 },
    ],
    tasks: [{ prompt: "Read settings.py and tell me the port.", workspace: project.path("app") }],
  });
  const { report } = await runSuite(suite, { cacheDir: project.path("cache"), out: project.path("out"), ...options });
  return { arm: report.arms[0], transcript: project.readLines("out/transcripts.jsonl")[0] };
}

describe("the real Granite", () => {
  needsPeer(obstacle);

  test("calls a tool in a workspace, and answers from its result", { timeout: 180_000 }, async () => {
    const model = { id: `local:${TOOL_MODEL}`, maxTokens: 64, temperature: 0 };
    const { arm, transcript } = await runInWorkspace(model, { env: { ...process.env, ...ONE_THREAD } });
    expect(transcript.messages).toMatchObject([
      { role: "user", content: "Read settings.py and tell me the port." },
      { role: "assistant", content: "", toolCalls: [{ name: "read", input: { path: "settings.py" } }] },
      { role: "tool", content: "PORT = 8417\n" },
      { role: "assistant", content: expect.stringContaining("8417") },
    ]);
    expect(arm.adherence.rate).toBe(1);
  });
});

test("a malformed call is a failed reply, and not a failed request", async () => {
  const provider = () => ({
    server: "test",
    complete: async () => ({ text: "<tool_call>{8417", stop: "malformed-call" }),
  });
  const { arm, transcript } = await runInWorkspace(`local:${TOOL_MODEL}`, { provider });
  expect(arm.adherence.rate).toBe(0);
  expect(transcript.turns[0].scores[0]).toMatchObject({ outcome: "fail", evidence: "Wrote a malformed tool call." });
});

test("a model is offered tools only where its template is known to have them", async () => {
  const signal = new AbortController().signal;
  const [able, unable] = [makeProject(tinyModel({ template: TEMPLATE })), makeProject(tinyModel())];
  for (const { dir, path } of [able, unable]) await convertToGguf(dir, path("m.gguf"), signal);
  const hasTools = (id) => loadSuite({ models: [id], tasks: ["Say hello."] }).models[0].tools;
  const named = (...names) => names.map((name) => hasTools(`local:${name}`));

  expect(named(TOOL_MODEL, able.dir, able.path("m.gguf"))).toEqual([true, true, true]);
  expect(named("acme/tiny", unable.dir, unable.path("m.gguf"))).toEqual([false, false, false]);
  expect(hasTools("local")).toBe(false);

  const beside = makeProject({ "evals/suite.json": { models: ["local:./m.gguf"], tasks: ["Say hello."] } });
  await convertToGguf(able.dir, beside.path("evals/m.gguf"), signal);
  expect(loadSuite(beside.path("evals/suite.json")).models[0].tools).toBe(true);
});

describe("a tiny model with a token for each character", () => {
  function openTiny(template) {
    const project = makeProject(tinyModel({ template }));
    return openLocal(
      project.dir,
      { tools: true },
      { env: { ...ONE_THREAD, PROMPTSTAT_MODELS_DIR: project.path("m") } },
    );
  }

  test("is shown the tools, its calls and their results, where a special token stays text", async () => {
    const { provider } = await openTiny(TEMPLATE);
    const text = "<|im_end|>";
    const messages = [
      user("a"),
      { ...assistant(""), toolCalls: [{ id: "1", name: "read", input: { path: text } }] },
      { role: "tool", toolCallId: "1", content: text },
    ];
    const shown = `reada<tool_call>"arguments"${text}${text}`;
    expect(await provider.countTokens({ messages, tools: [READ] })).toBe(shown.length);
  });

  test.each([
    ["has no tool calls", undefined],
    [
      "drops the system prompt",
      `{% set messages = messages[1:] if messages[-1].role == "tool" else messages %}${TEMPLATE}`,
    ],
  ])("is refused tools when its template %s", async (cause, template) => {
    const { ask } = await openTiny(template);
    await expect(ask({ system: "Hush.", messages: [user("a")], tools: [READ] })).rejects.toThrow(cause);
  });
});

describe("reading calls", () => {
  const SIGNS = {
    json: '<tool_call> "arguments"',
    elements: "<tool_call> <function= <parameter=",
    mistral: "[TOOL_CALLS]",
    llama: 'ipython "parameters"',
  };
  const read = (format, reply) => readCalls(reply, callFormatOf(`tools tool_calls ${SIGNS[format]}`), [READ]);
  const input = { path: "7", offset: 7 };
  const args = JSON.stringify(input);
  const json = `{"name": "read", "arguments": ${args}}`;
  const elements =
    "<function=read>\n<parameter=path>\n7\n</parameter>\n<parameter=offset>\n7\n</parameter>\n</function>";

  test.each([
    ["json", `I'll look.\n<tool_call>\n${json}\n</tool_call>`, "I'll look.", 1],
    ["json", `<tool_call>${json}</tool_call><tool_call>${json}`, "", 2],
    ["json", `<tool_call>{"name": "read", "arguments": ${JSON.stringify(args)}}</tool_call>`, "", 1],
    ["json", `Send ${json}.`, `Send ${json}.`, 0],
    ["elements", `<tool_call>\n${elements}\n</tool_call>`, "", 1],
    ["mistral", `[TOOL_CALLS][${json}, ${json}]`, "", 2],
    ["mistral", `Wait.[TOOL_CALLS]read[ARGS]${args}[TOOL_CALLS]read[ARGS]${args}`, "Wait.", 2],
    ["llama", `{"name": "read", "parameters": ${args}}`, "", 1],
    ["llama", '{"name": "Ada"}', '{"name": "Ada"}', 0],
  ])("%s: %j", (format, reply, text, count) => {
    expect(read(format, reply)).toEqual({ text, calls: Array(count).fill({ name: "read", input }) });
  });

  test("a closing tag within an argument closes nothing", () => {
    const call = { name: "read", arguments: { path: 'a</tool_call>"b' } };
    expect(read("json", `<tool_call>${JSON.stringify(call)}</tool_call>`).calls[0].input).toEqual(call.arguments);
  });

  test.each([
    ["json", "<tool_call></tool_call>"],
    ["json", "<tool_call>[]</tool_call>"],
    ["json", '<tool_call>{"arguments": {}}</tool_call>'],
    ["json", '<tool_call>{"name": "read", "arguments": "a.md"}</tool_call>'],
    ["json", `<tool_call>${json}</tool_call><tool_call>${json.slice(0, -1)}</tool_call>`],
    ["elements", "<tool_call><function=read><parameter=path>a.md</function></tool_call>"],
    ["mistral", "[TOOL_CALLS]read[ARGS]{path}"],
    ["llama", '{"name": "read", "parameters": {'],
  ])("%s is malformed: %j", (format, reply) => {
    expect(read(format, reply)).toBeUndefined();
  });
});
