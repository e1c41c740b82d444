import { describe, expect, test } from "vitest";
import { runInProcess, serveRaw, tasksFor } from "../support/models.js";
import { serve } from "../support/serve.js";

const models = ["openai:mine"];
const files = { "work/a.txt": "apples", "work/b.txt": "pears" };
const looking = { id: "look", turns: ["Look.", "And?"], workspace: "work" };
const toolCalls = ["a.txt", "b.txt"].map((path) => ({ name: "read", input: { path } }));
const readsBoth = ({ messages }) =>
  messages.length === 1 ? { thinking: "Read both.", toolCalls } : { thinking: "Now say so.", text: "Found them." };
const judged = { judge: "openai:judge", rules: [{ id: "kind", check: "judge", rule: "It is kind." }] };
const VERDICT = '{"evidence":"OK","verdict":"fail"}';
const manyTasks = (count) => Array.from({ length: count }, (_, index) => ({ id: `t${index}`, prompt: `${index}` }));
const responsesOf = ({ url }) => ({ id: "openai:mine", baseUrl: `${url}/v1/responses` });

describe.each([
  ["Anthropic", () => "claude-haiku-5-5"],
  ["Chat Completions", () => "openai:mine"],
  ["Responses", responsesOf],
])("on %s", (_, modelOn) => {
  test("a stream that ends oddly, or only pings, is tried again, and its half is never kept", async () => {
    const failures = {
      abort: { stop: "abort" },
      starved: { stop: "insufficient_system_resource" },
      novel: { stop: "a_reason_from_the_future" },
      none: { stop: null },
      pings: { fault: "pings" },
      early: { fault: "early" },
      failed: { fault: "stream-error" },
    };
    const left = new Map(Object.entries(failures));
    const server = await serve(({ lastUser }) => {
      const failure = left.get(lastUser);
      return left.delete(lastUser) ? { text: "Bad half", ...failure } : "Good.";
    });
    const run = await runInProcess({ models: [modelOn(server)], tasks: tasksFor(failures) }, server.env, {
      timeout: 1,
    });
    expect(Object.values(run.first).map(({ reply }) => reply)).toEqual(Array(7).fill("Good."));
  });

  test("half of a character is sent as U+FFFD, with a remark", async () => {
    const server = await serve();
    const tasks = [{ id: "hi", prompt: "Cut \ud83d, whole 🙂, written \\ud83d" }];
    const run = await runInProcess({ models: [modelOn(server)], tasks }, server.env);
    expect(server.requests[0].lastUser).toBe("Cut \ufffd, whole 🙂, written \\ud83d");
    expect(run.report.arms[0].budget.remarks.join()).toContain("lone surrogate");
  });
});

test("half of a character does not spoil a batch", async () => {
  const server = await serve();
  await runInProcess({ models: ["claude-haiku-5-5"], tasks: ["Cut \ud83d"] }, server.env, { batch: true });
  expect(server.requests[0].lastUser).toBe("Cut \ufffd");
});

test.each(["openai", "gemini", "deepseek", "openrouter", "ollama"])(
  "parallel tool calls and a second turn work on %s, with nothing refused",
  async (service) => {
    const server = await serve({ service, reply: readsBoth });
    const run = await runInProcess({ models, tasks: [looking] }, server.env, { files });
    expect([run.turns.look.map(({ reply }) => reply), server.refused]).toEqual([["Found them.", "Found them."], []]);
    expect(server.requests[1].messages.slice(-2).map(({ text }) => /apples|pears/.exec(text)?.[0])).toEqual([
      "apples",
      "pears",
    ]);
  },
);

test.each([
  [
    "no ids",
    [
      ["", "read", '{"path":"a.txt"}'],
      ["", "read", '{"path":"b.txt"}'],
    ],
  ],
  [
    "one id",
    [
      ["x", "read", '{"path":"a.txt"}'],
      ["x", "read", '{"path":"b.txt"}'],
    ],
  ],
  [
    "a name with every piece",
    [
      ["x", "read", '{"path":'],
      ["x", "read", '"a.txt"}'],
      ["y", "read", ""],
      ["y", "read", '{"path":"b.txt"}'],
    ],
  ],
  [
    "an id with every piece",
    [
      ["w", "read", '{"path":'],
      ["x", "", '"a.txt"}'],
      ["y", "read", ""],
      ["z", "", '{"path":"b.txt"}'],
    ],
  ],
])("calls under one index are told apart with %s", async (_, pieces) => {
  const chunk = (delta, finish_reason?) => `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;
  const calls = pieces.map(([id, name, text]) =>
    chunk({ tool_calls: [{ index: 0, id, function: { name, arguments: text } }] }),
  );
  const answers = [calls.join("") + chunk({}, "stop"), chunk({ content: "Done." }, "stop")];
  const url = await serveRaw((_, response) => response.end(answers.shift()));
  const tasks = [{ id: "look", prompt: "Look.", workspace: "work" }];
  const { look } = (await runInProcess({ models, tasks }, { OPENAI_BASE_URL: url }, { files })).first;
  const made = look.messages.find(({ toolCalls }) => toolCalls).toolCalls;
  expect(made).toMatchObject(toolCalls);
  expect(made[0].id).not.toBe(made[1].id);
});

describe("the Responses API", () => {
  test("takes the tasks with tools that Chat Completions refuses, at the same effort, and thinking goes back", async () => {
    const server = await serve((request) => (request.tools.length > 0 ? readsBoth(request) : "Plain."));
    const suite = {
      models: [{ id: "openai:gpt-5.6", effort: "high", config: { max_tokens: 500 } }],
      variants: { terse: { text: "Be terse." } },
      tasks: [looking, { id: "plain", prompt: "Hi." }],
    };
    const run = await runInProcess(suite, server.env, { files, concurrency: 1 });
    expect([run.exitCode, run.turns.look[1].reply, run.first.plain.reply]).toEqual([0, "Found them.", "Plain."]);
    const withTools = server.requests.filter(({ api }) => api === "responses");
    expect([withTools.length, server.requests.length, server.refused.length]).toEqual([3, 4, 2]);
    const { body } = withTools[2];
    expect(body).toMatchObject({
      instructions: "Be terse.",
      reasoning: { effort: "high" },
      max_output_tokens: 500,
      store: false,
    });
    expect(body.input.flatMap((item) => item.encrypted_content ?? [])).toEqual([
      "sealed Read both.",
      "sealed Now say so.",
    ]);
  });

  test("takes a model that is nowhere else, a judge too", async () => {
    const server = await serve(({ body }) => (body.text?.format.schema ? VERDICT : "OK."));
    const run = await runInProcess({ ...judged, models: ["openai:o1-pro"], judge: "openai:o1-pro" }, server.env);
    expect(run.first.hi.scores).toContainEqual(expect.objectContaining({ rule: "kind", outcome: "fail" }));
  });

  test.each([true, false])("gives each status, and usage (stream: %s)", async (stream) => {
    const cases = {
      cached: { text: "Yes.", usage: { input: 10, cacheRead: 90, output: 2 } },
      cut: { thinking: "Hmm", stop: "length" },
      filtered: { text: "I", stop: "refusal" },
    };
    const server = await serve(({ lastUser }) => cases[lastUser]);
    const run = await runInProcess(
      { models: [{ ...responsesOf(server), config: { stream } }], tasks: tasksFor(cases) },
      {},
    );
    expect(run.first).toMatchObject({
      cached: { status: "ok", usage: { input: 10, cacheRead: 90, output: 2 } },
      cut: { status: "truncated" },
      filtered: { status: "refused" },
    });
  });

  test("behind a gateway that lacks it, the first refusal is the one shown", async () => {
    const url = await serveRaw(({ url }, response) =>
      url === "/responses"
        ? response.writeHead(404).end()
        : response.writeHead(400).end("For tools, use /v1/responses."),
    );
    const run = await runInProcess({ models, tasks: [looking] }, { OPENAI_BASE_URL: url }, { files });
    expect(run.first.look.reason).toContain("400: For tools");
  });
});

describe("a judge", () => {
  test("on DeepSeek is given its schema in the prompt", async () => {
    const server = await serve({ service: "deepseek", reply: ({ model }) => (model === "judge" ? VERDICT : "OK.") });
    const run = await runInProcess({ models, ...judged }, server.env);
    expect(run.first.hi.scores).toContainEqual(expect.objectContaining({ rule: "kind", outcome: "fail" }));
    expect(server.requests[1]).toMatchObject({
      system: expect.stringContaining('"verdict"'),
      body: { response_format: { type: "json_object" } },
    });
  });

  test("is asked plainly where no format is taken", async () => {
    const server = await serve(({ body }) =>
      body.response_format ? { status: 400, message: "Unknown field: response_format" } : VERDICT,
    );
    expect((await runInProcess({ models, ...judged }, server.env)).exitCode).toBe(0);
  });
});

test("DeepSeek takes a history that it did not write", async () => {
  const server = await serve({ service: "deepseek" });
  const history = [{ user: "Hi.", assistant: "Hello." }];
  const run = await runInProcess({ models, tasks: [{ ...looking, history }] }, server.env, { files });
  expect([run.exitCode, server.refused.length]).toEqual([0, 1]);
});

test("OpenRouter's flagged input is a refusal, and its errors give their cause", async () => {
  const raw = JSON.stringify({ error: { message: "top_k is not allowed" } });
  const cases = {
    flagged: {
      status: 403,
      message: "Needs moderation",
      error: { metadata: { reasons: ["violence"], flagged_input: "x" } },
    },
    passedOn: { status: 400, message: "Provider returned error", error: { metadata: { raw } } },
    fine: "Yes.",
  };
  const server = await serve(({ lastUser }) => cases[lastUser]);
  expect((await runInProcess({ models, tasks: tasksFor(cases) }, server.env)).first).toMatchObject({
    flagged: { status: "refused" },
    passedOn: { reason: expect.stringContaining("Provider returned error: top_k is not allowed") },
    fine: { status: "ok" },
  });
});

describe("limits", () => {
  test.each([8192, 3000])(
    "vLLM answers though %i tokens would not fit, and a prompt that is too long still fails",
    async (maxTokens) => {
      const server = await serve({ service: "vllm" });
      const tasks = Object.entries({ long: 8000, short: 8, over: 20_000 }).map(([id, size]) => ({
        id,
        prompt: "x".repeat(size),
      }));
      const run = await runInProcess({ models: [{ id: models[0], maxTokens }], tasks }, server.env, { concurrency: 1 });
      expect(run.first).toMatchObject({ long: { status: "ok" }, short: { status: "ok" }, over: { status: "error" } });
      const short = server.requests.find(({ lastUser }) => lastUser.length === 8);
      expect(short.body.max_tokens).toBe(maxTokens === 3000 ? 3000 : undefined);
      expect(server.refused).toHaveLength(maxTokens === 3000 ? 3 : 2);
    },
  );

  test("a model's own lower limit is used, with a warning", async () => {
    const server = await serve();
    const run = await runInProcess({ models: ["openai:gpt-4-turbo"] }, server.env);
    expect(server.requests[0].body.max_tokens).toBe(4096);
    expect(run.report.warnings.join()).toContain("at most 4096 tokens");
  });

  test("a request larger than a minute's allowance fails alone, at once", async () => {
    const message = "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 62051.";
    const server = await serve(({ lastUser }) => (lastUser === "big" ? { status: 429, message } : "Yes."));
    const run = await runInProcess({ models, tasks: tasksFor({ big: 0, small: 0 }) }, server.env);
    expect([server.requests.length, run.first.small.status]).toEqual([2, "ok"]);
    expect(run.first.big.reason).toContain("a lower maxTokens");
  });

  test.each([
    [[{ "@type": "google.rpc.Help" }, { retryDelay: "7200.5s" }], /wait of 2h/],
    [
      [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel" }] }, { retryDelay: "3s" }],
      /Raise the account's limit/,
    ],
  ])("Gemini's wait and quota are read from the body: %j", async (details, stop) => {
    const server = await serve(() => ({ status: 429, error: { details } }));
    expect((await runInProcess({ models }, server.env)).stops.join()).toMatch(stop);
    expect(server.requests).toHaveLength(1);
  });
});

test("what Ollama may have done to a conversation is a warning, from the cache too", async () => {
  const server = await serve({ service: "ollama" });
  expect((await runInProcess({ models }, server.env)).report.warnings.join()).not.toContain("Ollama");
  const tasks = [{ turns: ["one ", "two "].map((word) => word.repeat(2500)) }];
  const run = await runInProcess(
    { models, tasks, reminders: { brief: { place: "system", text: "Be brief." } } },
    server.env,
  );
  for (const { report } of [run, await run.again()])
    expect(report.warnings.join()).toMatch(/to the top.*drops old messages/);
});

describe("--max-cost", () => {
  const priced = { prices: { mine: { input: 0, output: 100 } }, tasks: manyTasks(20) };
  const billOf = ({ bill }) => (bill.output * 100) / 1e6;

  test.each([{ max_tokens: 3000 }, { max_completion_tokens: 3000 }, { n: 4 }])("reads config: %j", async (config) => {
    const server = await serve(({ body }) => ({
      text: "OK.",
      delayMs: 20,
      usage: { output: (body.n ?? 1) * body.max_tokens },
    }));
    const run = await runInProcess({ ...priced, models: [{ id: models[0], maxTokens: 500, config }] }, server.env, {
      maxCost: 1,
    });
    expect(run.stops.join()).toContain("--max-cost");
    expect(billOf(server)).toSatisfy((dollars) => dollars > 0.5 && dollars <= 1);
    expect(run.report.arms[0].budget.remarks.join()).toContain("config");
  });

  test.each([
    [{ max_tokens: null }, "lifts the limit"],
    [{ n_predict: -1 }, "lifts the limit"],
    [{ service_tier: "priority" }, "price is unknown"],
  ])("is refused with config: %j", async (config, cause) => {
    const server = await serve();
    await expect(
      runInProcess({ models: [{ id: "openai:gpt-4o", config }] }, server.env, { maxCost: 1 }),
    ).rejects.toThrow(cause);
  });

  test("counts thinking that is left out of completion_tokens", async () => {
    const server = await serve({ service: "gemini", reply: () => ({ thinking: "x".repeat(20_000), text: "OK." }) });
    const run = await runInProcess({ ...priced, models }, server.env, { maxCost: 3 });
    expect(billOf(server)).toSatisfy((dollars) => dollars > 1 && dollars <= 3);
    expect(run.report.arms[0].cost).toBeCloseTo(billOf(server), 6);
  });

  test("holds where a server bills thinking past the limit, in a resumed run too", async () => {
    const server = await serve(() => ({ text: "OK.", delayMs: 10, usage: { output: 3000 } }));
    const suite = { ...priced, models: [{ id: models[0], maxTokens: 100 }] };
    const run = await runInProcess(suite, server.env, { maxCost: 1 });
    const first = billOf(server);
    expect(first).toSatisfy((dollars) => dollars > 0 && dollars <= 1);
    expect(run.report.warnings).toEqual([expect.stringContaining("may bill thinking past maxTokens")]);
    await run.again({ maxCost: 0.2 });
    expect(billOf(server)).toBe(first);
  });

  test("says so when it was passed", async () => {
    const server = await serve(() => ({ text: "OK.", usage: { output: 30_000 } }));
    const run = await runInProcess({ prices: priced.prices, models }, server.env, { maxCost: 1 });
    expect(run.report.warnings.join()).toContain("cap of $1.00 was passed: up to $3.00");
  });
});

describe("a model whose first calls are refused", () => {
  const tasks = manyTasks(100);
  const refusal = (index) => ({ status: 400, message: `Unknown setting (request req_${index})` });

  test("stops if all are refused alike, and the other models go on", async () => {
    const server = await serve(({ model }, index) => (model === "mine" ? refusal(index) : "Yes."));
    const run = await runInProcess({ models: [...models, "openai:other"], tasks }, server.env);
    const callsTo = (name) => server.requests.filter(({ model }) => model === name).length;
    expect(callsTo("mine")).toBeLessThan(30);
    expect([run.exitCode, callsTo("other")]).toEqual([3, 100]);
    expect(run.stops.join()).toMatch(/all refused alike.*Unknown setting/);
  });

  test("goes on if one slow reply comes, or came in an earlier run", async () => {
    const server = await serve(({ lastUser }, index) =>
      lastUser === "2" ? { text: "Yes.", delayMs: 300 } : refusal(index),
    );
    const run = await runInProcess({ models, tasks }, server.env);
    expect([run.stops, (await run.again()).stops, server.requests.length]).toEqual([[], [], 199]);
  });
});
