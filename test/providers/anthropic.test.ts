import { describe, expect, test } from "vitest";
import { replyOf, runModels, serveRaw, tasksFor } from "../support/models.js";
import { serve } from "../support/serve.js";

const models = ["claude-haiku-5-5"];
const LONG_PROMPT = "Answer briefly, and never apologise. ".repeat(100).trim();
const talk = { id: "talk", turns: ["One.", "Two.", "Three."] };
const marksIn = (value) => JSON.stringify(value).split("cache_control").length - 1;

describe("requests", () => {
  test("go through the SDK with the model's settings, and with no system field when there is no prompt", async () => {
    const server = await serve();
    const run = await runModels({ models: [{ id: models[0], effort: "low", maxTokens: 64_000 }] }, server.env);
    expect(run.code).toBe(0);
    const [{ body, headers }] = server.requests;
    expect(body).toEqual({
      model: "claude-haiku-5-5",
      max_tokens: 64_000,
      messages: [{ role: "user", content: "Hi." }],
      output_config: { effort: "low" },
      stream: true,
    });
    expect(headers["user-agent"]).toMatch(/^Anthropic\/JS/);
  });

  test("thinking is not scored, and goes back as it came", async () => {
    const thinking = "Let me think. ".repeat(100);
    const server = await serve(() => ({ thinking, text: "Done." }));
    const run = await runModels({ models, tasks: [talk] }, server.env);
    expect(run.transcripts()[0].turns.map(({ words }) => words)).toEqual([1, 1, 1]);
    expect(server.requests[2].body.messages[3].content[0]).toMatchObject({ type: "thinking", thinking });
  });

  test("tool calls are answered together, after the thinking that led to them", async () => {
    const toolCalls = ["a.txt", "missing.txt"].map((path) => ({ name: "read", input: { path } }));
    const server = await serve((_, index) => (index === 0 ? { thinking: "", text: " ", toolCalls } : "Found it."));
    const tasks = [{ prompt: "Look.", workspace: "work" }];
    const run = await runModels({ models, tasks }, server.env, { files: { "work/a.txt": "apples" } });
    expect(run.code).toBe(0);
    const [, calls, results] = server.requests[1].body.messages;
    expect(calls.content.map(({ type }) => type)).toEqual(["thinking", "tool_use", "tool_use"]);
    expect(results.content).toMatchObject([{ content: expect.stringContaining("apples") }, { is_error: true }]);
  });

  test("a cleared system message stays in the history, under its beta and with no cache mark", async () => {
    const server = await serve();
    const reminders = { brief: { place: "system", clear: true, text: "Be brief." } };
    const run = await runModels({ models, reminders, tasks: [talk] }, server.env);
    expect([run.code, server.refused]).toEqual([0, []]);
    const sent = server.requests[2].body.messages.filter(({ role }) => role === "system");
    expect(sent.map(({ clear_at }) => clear_at)).toEqual(Array(3).fill("next_user_message"));
  });

  test.each([
    [{ models: [{ id: "claude-opus-5-5", temperature: 0 }] }, /takes no temperature/],
    [{ models: [{ id: "claude-haiku-4-5-20251001", effort: "low" }] }, /no effort setting/],
    [{ models: ["claude-sonnet-5"], reminders: { r: { place: "system", text: "Be brief." } } }, /place: after/],
  ])("what the API would refuse is refused before any call: %j", async (suite, message) => {
    const server = await serve();
    const run = await runModels(suite, server.env);
    expect([run.code, server.requests, server.refused]).toEqual([2, [], []]);
    expect(run.stderr).toMatch(message);
  });
});

describe("prompt caching", () => {
  const variants = { long: { text: LONG_PROMPT } };

  test("a shared system prompt is written once and then read", async () => {
    const server = await serve({ delayMs: 30 });
    await runModels({ models, variants, repeats: 6 }, server.env);
    const tokens = Math.ceil(LONG_PROMPT.length / 4);
    expect(server.bill).toMatchObject({ calls: 6, cacheWrite: tokens, cacheRead: 5 * tokens });
  });

  test("each turn reads all that the one before sent, and the last writes nothing", async () => {
    const server = await serve();
    await runModels({ models, variants, tasks: [talk] }, server.env);
    const [first, second, third] = server.requests.map(({ usage }) => usage);
    expect(second.cacheRead).toBe(first.cacheWrite);
    expect(third).toMatchObject({ cacheRead: first.cacheWrite + second.cacheWrite, cacheWrite: 0 });
  });

  test("a prompt that is sent only once is not marked, since a write costs more", async () => {
    const server = await serve();
    await runModels({ models, variants }, server.env);
    expect(marksIn(server.requests[0].body)).toBe(0);
  });
});

describe("replies", () => {
  test("each stop reason gives its status", async () => {
    const cases = {
      ok: { text: "Naïve 日本語 🙂🙂" },
      cut: { text: "Half a", stop: "length" },
      thinking: { thinking: "Hmm", stop: "length" },
      refused: { stop: "refusal" },
      empty: { text: "" },
      full: { text: "No ro", stop: "context" },
    };
    const server = await serve(({ lastUser }) => cases[lastUser]);
    const turns = (await runModels({ models, tasks: tasksFor(cases) }, server.env)).firstTurns();
    expect(turns).toMatchObject({
      ok: { status: "ok" },
      cut: { status: "truncated" },
      thinking: { status: "truncated" },
      refused: { status: "refused" },
      empty: { status: "empty" },
      full: { status: "truncated", contextLimit: true },
    });
    expect(replyOf(turns.ok)).toBe(cases.ok.text);
  });

  test("a server that answers in JSON though asked to stream is understood", async () => {
    const usage = { input_tokens: 3, output_tokens: 2, cache_read_input_tokens: null };
    const message = { content: [{ type: "text", text: "Whole." }], stop_reason: "end_turn", usage };
    const url = await serveRaw((_, response) => response.end(JSON.stringify(message)));
    const { hi } = (await runModels({ models }, { ANTHROPIC_API_KEY: "any", ANTHROPIC_BASE_URL: url })).firstTurns();
    expect([replyOf(hi), hi.usage]).toEqual(["Whole.", { input: 3, output: 2, cacheRead: 0, cacheWrite: 0 }]);
  });
});

describe("credentials", () => {
  test("with none, the run exits 2 and says what to set", async () => {
    const server = await serve();
    const run = await runModels({ models }, { ANTHROPIC_BASE_URL: server.url });
    expect([run.code, server.refused]).toEqual([2, []]);
    expect(run.stderr).toContain("Set ANTHROPIC_API_KEY");
  });

  test("a token serves as a key, and a pasted line break is dropped", async () => {
    const { url, env } = await serve();
    const run = await runModels(
      { models },
      { ANTHROPIC_BASE_URL: url, ANTHROPIC_AUTH_TOKEN: `${env.ANTHROPIC_API_KEY}\n` },
    );
    expect(run.code).toBe(0);
  });

  test("a model with its own variable is never sent the usual key", async () => {
    const server = await serve();
    const run = await runModels({ models: [{ id: models[0], apiKeyEnv: "GATEWAY_KEY" }] }, server.env);
    expect([run.code, server.requests]).toEqual([2, []]);
    expect(run.stderr).toContain("Set GATEWAY_KEY");
  });
});

test("a batch costs half, and its expired and overloaded items are sent again", async () => {
  const first = { fine: "Yes.", expired: { fault: "expire" }, overloaded: { status: 529 }, bad: { status: 400 } };
  const server = await serve(({ lastUser, batch }) => (batch === "msgbatch_1" ? first[lastUser] : "Later."));
  const run = await runModels({ models, tasks: tasksFor(first) }, server.env, { args: ["--batch"] });
  const turns = run.firstTurns();
  expect(server.batches.map(({ items }) => items.length)).toEqual([4, 2]);
  expect([turns.fine, turns.expired, turns.overloaded].map(replyOf)).toEqual(["Yes.", "Later.", "Later."]);
  expect([run.code, turns.bad.status]).toEqual([3, "error"]);
  expect(turns.fine.cost * 1e6).toBeCloseTo((1 * 0.1 + 1 * 0.5) / 2, 9);
});
