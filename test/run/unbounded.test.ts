import { setTimeout as delay } from "node:timers/promises";
import { runSuite } from "promptstat";
import { describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";

const rules = [{ id: "short", check: "words", max: 5 }];
const tasks = Array.from({ length: 20 }, (_, index) => `Question ${index}?`);
const price = { input: 10, output: 50 };
const prices = { "app:complete": price, "app:mine": price, "openai:mine": price, "openai:aide": price };
const fine = { text: "Fine.", stop: "end" };
const NO_BOUND = /up to|at the most/;

const run = (suite, options = {}) =>
  runSuite(
    { rules, tasks, prices, ...suite },
    { write: false, cacheDir: makeProject().path("cache"), maxTokens: 500, maxCost: 0.2, ...options },
  );

/** `answer` is given the number of the call. */
async function runCounting(kind, answer, options) {
  let calls = 0;
  const complete = async () => {
    const number = ++calls;
    await delay(1);
    return answer(number);
  };
  const result = await run({ models: [kind === "application" ? complete : { server: "mine", complete }] }, options);
  return { ...result, calls, said: [...result.stops, ...result.report.warnings].join("\n") };
}

const fail = () => {
  throw new Error("gateway 502");
};

describe.each(["application", "provider"])("the cap on a user's %s", (kind) => {
  test("holds when calls cost more than their price implies", async () => {
    const { calls, exitCode, stops } = await runCounting(kind, () => ({ ...fine, cost: 0.09 }));
    expect([calls, exitCode]).toEqual([2, 3]);
    expect(stops.join()).not.toContain("--max-tokens");
  });

  test("stops soon at failures while no cost is known", async () => {
    const { calls, exitCode, said } = await runCounting(kind, fail);
    expect([calls, exitCode]).toEqual([kind === "application" ? 2 : 5, 3]);
    expect(said).toMatch(/an unknown amount on \d calls.*gateway 502/);
    expect(said).not.toMatch(NO_BOUND);
  });

  test("outlasts a few failures, but gives no bound on them", async () => {
    const { calls, said } = await runCounting(kind, (number) => (number % 2 ? fail() : { ...fine, cost: 0.03 }));
    expect(calls).toBeGreaterThan(4);
    expect(said).toMatch(/Stopped at.*unknown amount/);
    expect(said).not.toMatch(NO_BOUND);
  });

  test("counts failures at the dearest cost that is known", async () => {
    const answer = (number) => (number > 1 ? fail() : { ...fine, cost: 0.09 });
    expect((await runCounting(kind, answer, { maxCost: 0.5 })).calls).toBe(5);
  });

  test("is no reason to stop where there is none", async () => {
    expect((await runCounting(kind, fail, { maxCost: undefined })).calls).toBe(20);
  });
});

test("an unknown server that only fails is stopped", async () => {
  const server = await serve(() => ({ status: 502, headers: { "retry-after-ms": "1" } }));
  const { stops, report, exitCode } = await run({ models: ["openai:mine"] }, { env: server.env });
  expect([server.requests.length, exitCode, stops]).toEqual([5, 3, [expect.stringContaining("5 attempts failed")]]);
  expect([...stops, ...report.warnings].join()).not.toMatch(NO_BOUND);
});

test("a provider that gives no usage is counted at its limit, as in the first release, and that is said", async () => {
  const ample = await runCounting("provider", () => fine, { maxCost: 100 });
  expect([ample.calls, ample.exitCode]).toEqual([20, 0]);
  expect(ample.said).toContain("gave no usage for 20 replies");
  const tight = await runCounting("provider", () => fine);
  expect([tight.calls, tight.exitCode]).toEqual([7, 3]);
  expect(tight.said).not.toMatch(NO_BOUND);
});

test.each([
  ["judge", { judge: "openai:aide", rules: [{ id: "kind", check: "judge", rule: "It is kind." }], tasks: ["Why?"] }],
  ["simulator", { simulator: "openai:aide", tasks: [{ simulate: { user: "You want a refund." } }] }],
])("--max-tokens says that it misses the %s, and the cap names the setting that works", async (role, suite) => {
  const provider = () => ({ server: "mine", complete: async () => ({ ...fine, cost: 0.001 }) });
  const { stops, report } = await run({ models: ["openai:mine"], ...suite }, { provider });
  expect(report.warnings.join()).toContain(`does not apply to the ${role} openai:aide, whose limit stays 8192`);
  expect(stops).toEqual([expect.stringContaining(`lower \`maxTokens\` for the ${role} openai:aide.`)]);
  const lowered = { models: ["openai:mine"], ...suite, [role]: { id: "openai:aide", maxTokens: 500 } };
  const after = await run(lowered, { provider });
  expect([after.stops, after.report.warnings.join().includes("does not apply")]).toEqual([[], false]);
});
