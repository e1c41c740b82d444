import { InputError } from "promptstat";
import { describe, expect, test } from "vitest";
import { replyOf, runInProcess, runModels, serveRaw, tasksFor } from "../support/models.js";
import { serve } from "../support/serve.js";

describe.each([
  {
    id: "claude-haiku-5-5",
    key: "ANTHROPIC_API_KEY",
    base: "ANTHROPIC_BASE_URL",
    spent: "enforced_spend_limit_reached",
    pauseMs: 120,
  },
  { id: "openai:mine", key: "OPENAI_API_KEY", base: "OPENAI_BASE_URL", spent: "insufficient_quota", pauseMs: 250 },
])("$id", ({ id, key, base, spent, pauseMs }) => {
  const models = [id];

  test("a response that fails part way is tried again, and its half is never scored", async () => {
    const faults = ["silent", "stall", "cut", "early", "stream-error"].map((fault) => [
      fault,
      { fault, text: "Bad half." },
    ]);
    const failures = new Map([...faults, ["overloaded", { status: 529 }], ["timeout", { status: 408 }]]);
    const tasks = tasksFor(Object.fromEntries(failures));
    const server = await serve(({ lastUser }) => {
      const failure = failures.get(lastUser);
      failures.delete(lastUser);
      return failure ?? "Good.";
    });
    const run = await runInProcess({ models, tasks }, server.env, { timeout: 0.5 });
    expect(Object.values(run.first).map(({ reply }) => reply)).toEqual(Array(7).fill("Good."));
  });

  test("a slow reply that keeps coming outlasts the timeout", async () => {
    const server = await serve(() => ({ thinking: "Slowly.", text: "Slow reply.", pauseMs }));
    const run = await runInProcess({ models }, server.env, { timeout: 1 });
    expect([run.exitCode, server.requests.length]).toEqual([0, 1]);
    expect(run.details.activity.seconds).toBeGreaterThan(1);
  });

  test("a timeout longer than a timer can hold is not taken for none", async () => {
    const server = await serve(() => ({ text: "OK.", pauseMs: 5 }));
    const run = await runInProcess({ models }, server.env, { timeout: 99_999_999 });
    expect([run.exitCode, server.requests.length]).toEqual([0, 1]);
  });

  test("a refused, overlong or outsized call ends its own conversation, and is not repeated", async () => {
    const cases = {
      bad: { status: 400, message: "That is not allowed." },
      long: { status: 400, message: "prompt is too long: 250000 tokens > 200000 maximum" },
      longer: { status: 400, message: "Reduce the length.", code: "context_length_exceeded" },
      huge: { text: "é".repeat(4.1 * 1024 * 1024) },
      fine: "Yes.",
    };
    const server = await serve(({ lastUser }) => cases[lastUser]);
    const run = await runModels({ models, tasks: tasksFor(cases) }, server.env);
    expect([run.code, server.requests.length]).toEqual([3, 5]);
    expect(run.firstTurns()).toMatchObject({
      bad: { status: "error", reason: expect.stringContaining("400: That is not allowed.") },
      long: { status: "error", contextLimit: true },
      longer: { status: "error", contextLimit: true },
      huge: { status: "error", reason: expect.stringContaining("limit of 8 MB") },
      fine: { status: "ok" },
    });
  });

  test.each([
    ["a spend limit", { status: 429, code: spent }, 3, /Raise the account's limit/],
    ["an unknown model", { status: 404 }, 2, /Check the model's name/],
    ["a day's wait in seconds", { status: 429, headers: { "retry-after": "86400" } }, 3, /wait of 24h/],
    ["a day's wait in milliseconds", { status: 429, headers: { "retry-after-ms": "86400000" } }, 3, /wait of 24h/],
    [
      "a wait until a date",
      { status: 503, headers: { "retry-after": "Fri, 01 Jan 2055 00:00:30 GMT" } },
      3,
      /2055-01-01/,
    ],
  ])("%s stops the run at the first call", async (_, reply, code, message) => {
    const server = await serve(() => reply);
    const { exitCode, stops } = await runInProcess({ models, repeats: 5 }, server.env, { concurrency: 1 }).catch(
      (error) => ({ exitCode: error instanceof InputError && 2, stops: [error.message] }),
    );
    expect([exitCode, server.requests.length]).toEqual([code, 1]);
    expect(stops.join()).toMatch(message);
  });

  test("a wrong key is not shown, though the server repeats it", async () => {
    const server = await serve();
    const run = await runModels({ models }, { ...server.env, [key]: "my-own-wrong-key" });
    expect([run.code, server.refused.length]).toEqual([2, 1]);
    expect(run.stderr).toContain(`Check ${key}`);
    expect(run.everythingWritten()).not.toContain("my-own-wrong");
  });

  test("no secret in the environment or the base URL is written anywhere, and changing one keeps the cache", async () => {
    const server = await serve(({ lastUser, url, headers }) =>
      lastUser === "fine" ? "Yes." : { status: 400, message: `${url} ${headers.authorization} p@ss-secret` },
    );
    const address = (query) => `${server.env[base].replace("//", "//me:p%40ss-secret@")}?${query}`;
    const env = { ...server.env, [base]: address("api_key=query-secret&zone=a") };
    const run = await runModels({ models, tasks: tasksFor({ fine: 0, echo: 0 }) }, env);
    expect(server.requests[0].url).toContain("api_key=query-secret");
    expect(run.firstTurns().echo.reason).toContain("[redacted]");
    expect(run.everythingWritten()).not.toMatch(/ss-secret|query-secret|sk-test/);

    const calls = () => server.requests.filter(({ lastUser }) => lastUser === "fine").length;
    await run.project.start(["run", "suite.json"], { [base]: address("api_key=new-secret&zone=a") }).finished;
    expect(calls()).toBe(1);
    await run.project.start(["run", "suite.json"], { [base]: address("api_key=new-secret&zone=b") }).finished;
    expect(calls()).toBe(2);
  });

  test("a redirect to another server is not followed", async () => {
    const other = await serve({ key: null });
    const url = await serveRaw((request, response) =>
      response.writeHead(307, { location: other.url + request.url }).end(),
    );
    const error = await runInProcess({ models }, { [key]: "my-own-key", [base]: url }).catch((thrown) => thrown);
    expect([error instanceof InputError, other.requests, other.refused]).toEqual([true, [], []]);
    expect(error.message).toContain(`redirects to ${other.url}`);
  });

  test("a redirect within the server is followed", async () => {
    const reply = { content: [{ type: "text", text: "Moved." }], choices: [{ message: { content: "Moved." } }] };
    const url = await serveRaw((request, response) =>
      request.url === "/new"
        ? response.end(JSON.stringify(reply))
        : response.writeHead(308, { location: "/new" }).end(),
    );
    const run = await runInProcess({ models }, { [key]: "my-own-key", [base]: url });
    expect(run.first.hi.reply).toBe("Moved.");
  });

  test("a proxy agent given to fetch carries the calls", async () => {
    const server = await serve();
    const files = {
      "proxy.mjs": `new Headers();
        const slot = Symbol.for("undici.globalDispatcher.1");
        const direct = globalThis[slot];
        globalThis[slot] = new (class ProxyAgent {
          dispatch = (options, handler) => direct.dispatch({ ...options, path: options.path + "?proxied" }, handler);
        })();`,
    };
    const run = await runModels({ models }, { ...server.env, NODE_OPTIONS: "--import ./proxy.mjs" }, { files });
    expect(replyOf(run.firstTurns().hi)).toBe("OK.");
    expect(server.requests[0].url).toContain("?proxied");
  });
});
