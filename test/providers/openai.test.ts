import { json } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { replyOf, runModels, serveRaw, tasksFor } from "../support/models.js";
import { serve } from "../support/serve.js";

const models = ["openai:mine"];
const choice = (message, finish_reason = "stop") => ({ choices: [{ message, finish_reason }] });

test("a server of one's own needs no key, and is sent the model's settings", async () => {
  const server = await serve();
  const model = {
    id: "openai:mine",
    baseUrl: `${server.url}/v1/`,
    temperature: 0,
    effort: "low",
    config: { top_p: 0.9 },
  };
  const run = await runModels({ models: [model], variants: { terse: { text: "Be terse." } } }, {});
  expect(run.code).toBe(0);
  const [{ body, headers, system }] = server.requests;
  expect(body).toMatchObject({ model: "mine", max_tokens: 8192, temperature: 0, reasoning_effort: "low", top_p: 0.9 });
  expect([system, headers.authorization]).toEqual(["Be terse.", undefined]);
});

test("OpenAI itself needs a key", async () => {
  const run = await runModels({ models: ["openai:gpt-5"] }, {});
  expect(run.code).toBe(2);
  expect(run.stderr).toContain("Set OPENAI_API_KEY");
});

test("a base URL that is no address is refused, without being repeated", async () => {
  const run = await runModels({ models }, { OPENAI_BASE_URL: "localhost:8080/?key=hunter2hunter2" });
  expect(run.code).toBe(2);
  expect(run.stderr).toContain("OPENAI_BASE_URL is not a web address");
  expect(run.stderr).not.toContain("hunter2");
});

test("a server that asks for max_completion_tokens gets it from then on", async () => {
  const server = await serve();
  const run = await runModels({ models: ["openai:gpt-5"], repeats: 3 }, server.env, { args: ["--concurrency", "1"] });
  expect([run.code, server.refused.length]).toEqual([0, 1]);
  expect(server.requests.map(({ body }) => body.max_completion_tokens)).toEqual([8192, 8192, 8192]);
});

test("a server that refuses to stream is asked for the whole reply", async () => {
  const server = await serve(({ body }) =>
    body.stream ? { status: 400, message: "Unknown field: stream_options" } : "Whole.",
  );
  const run = await runModels({ models }, server.env);
  expect(replyOf(run.firstTurns().hi)).toBe("Whole.");
});

test.each([true, false])("thinking, filters and usage are read rightly (stream: %s)", async (stream) => {
  const thinking = "word ".repeat(300);
  const cases = {
    field: { thinking, text: "Done." },
    tag: { text: `<think>${thinking}</think>\nDone.` },
    cut: { text: `<think>${thinking}`, stop: "length" },
    filtered: { text: "I", stop: "refusal" },
    promptFiltered: { status: 400, code: "content_filter" },
    cached: { text: "Yes.", usage: { input: 10, cacheRead: 90, output: 2 } },
  };
  const server = await serve(({ lastUser }) => cases[lastUser]);
  const run = await runModels({ models: [{ id: models[0], config: { stream } }], tasks: tasksFor(cases) }, server.env);
  expect(run.firstTurns()).toMatchObject({
    field: { status: "ok", words: 1 },
    tag: { status: "ok", words: 1 },
    cut: { status: "truncated", words: 0 },
    filtered: { status: "refused" },
    promptFiltered: { status: "refused" },
    cached: { usage: { input: 10, cacheRead: 90, cacheWrite: 0, output: 2 } },
  });
});

test("the shapes that other servers answer in are understood", async () => {
  const delta = (content, finish_reason?) =>
    `data:${JSON.stringify({ choices: [{ delta: { content }, finish_reason }] })}\r\n\r\n`;
  const cases = {
    refusal: JSON.stringify(choice({ content: null, refusal: "I can't." })),
    parts: JSON.stringify(choice({ content: [{ type: "thinking" }, { type: "text", text: "Parts." }] }, null)),
    loose: `: keep-alive\r\n\r\n${delta("Lo")}${delta("ose.", "eos")}data: [DONE]`,
  };
  const url = await serveRaw(async (request, response) => {
    const { messages } = await json(request);
    response.writeHead(200, { "content-encoding": "gzip" }).end(gzipSync(cases[messages[0].content]));
  });
  const turns = (await runModels({ models, tasks: tasksFor(cases) }, { OPENAI_BASE_URL: url })).firstTurns();
  expect([turns.refusal.status, replyOf(turns.parts), replyOf(turns.loose)]).toEqual(["refused", "Parts.", "Loose."]);
});

test("tool calls are answered, and the reasoning behind them goes back", async () => {
  const toolCalls = ["a.txt", "b.txt"].map((path) => ({ name: "read", input: { path } }));
  const server = await serve((_, index) => (index === 0 ? { thinking: "Read both.", toolCalls } : "Found them."));
  const files = { "work/a.txt": "apples", "work/b.txt": "pears" };
  const run = await runModels({ models, tasks: [{ prompt: "Look.", workspace: "work" }] }, server.env, { files });
  expect(run.code).toBe(0);
  expect(server.requests[1].body.messages.slice(-3)).toMatchObject([
    { role: "assistant", reasoning_content: "Read both." },
    { role: "tool", content: expect.stringContaining("apples") },
    { role: "tool", content: expect.stringContaining("pears") },
  ]);
});

test("a cleared system message is left out of later requests", async () => {
  const server = await serve();
  const reminders = { brief: { place: "system", clear: true, text: "Be brief." } };
  await runModels({ models, reminders, tasks: [{ turns: ["One.", "Two."] }] }, server.env);
  expect(server.requests[1].messages.map(({ role }) => role)).toEqual(["user", "assistant", "user", "system"]);
});

test("a judge is asked for its schema", async () => {
  const server = await serve(({ body }) => (body.response_format ? '{"evidence":"OK","verdict":"fail"}' : "OK."));
  const rules = [{ id: "kind", check: "judge", rule: "It is kind." }];
  const run = await runModels({ models, judge: "openai:judge", rules }, server.env);
  expect(server.requests[1].body.response_format.json_schema.schema.required).toContain("verdict");
  expect(run.project.readCsv("out/scores.csv").find(({ rule }) => rule === "kind").outcome).toBe("fail");
});
