import { expect, test } from "vitest";
import { runModels, tasksFor } from "../support/models.js";
import { serve } from "../support/serve.js";

const MILLION = { input: 1e6, output: 1e6, cacheRead: 0, cacheWrite: 0 };

async function costs(suite, usage = MILLION) {
  const server = await serve(() => ({ text: "OK.", usage }));
  const run = await runModels(suite, server.env);
  const round = (cost) => (cost === null ? null : Number(cost.toFixed(9)));
  return Object.fromEntries(run.transcripts().map(({ model, turns }) => [model, round(turns[0].cost)]));
}

test("each kind of token is priced once, at its own rate", async () => {
  const server = await serve(() => ({
    text: "OK.",
    usage: { input: 10, cacheWrite: 1000, cacheRead: 9000, output: 100 },
  }));
  const { hi } = (await runModels({ models: ["claude-opus-5-5"] }, server.env)).firstTurns();
  expect(hi.cost * 1e6).toBeCloseTo(10 * 4 + 1000 * 5 + 9000 * 0.2 + 100 * 20, 6);
  expect(hi.saved * 1e6).toBeCloseTo(10_010 * 4 + 100 * 20 - 8840, 6);
});

test("the cost of a run over every line of Claude is what the server billed", async () => {
  const names = "opus-5-6 opus-5 opus-4-8 sonnet-5-6 sonnet-5 haiku-5-5 haiku-4-5-20251001 fable-5-2 mythos-5-1";
  const server = await serve();
  const variants = { long: { text: "Be brief. ".repeat(2000) } };
  const models = names.split(" ").map((name) => `claude-${name}`);
  const run = await runModels({ models, variants, tasks: [{ turns: ["One.", "Two."] }] }, server.env);
  const total = run
    .transcripts()
    .flatMap(({ turns }) => turns)
    .reduce((sum, { cost }) => sum + cost, 0);
  expect(server.bill.calls).toBe(18);
  expect(total).toBeCloseTo(server.bill.dollars, 9);
});

test("Haiku costs five times as much once the prompt, cached tokens included, is over 100,000", async () => {
  const cases = { at: 50_000, over: 50_001 };
  const server = await serve(({ lastUser }) => ({
    text: "OK.",
    usage: { input: 50_000, cacheRead: cases[lastUser], output: 0 },
  }));
  const { at, over } = (
    await runModels({ models: ["claude-haiku-5-5"], tasks: tasksFor(cases) }, server.env)
  ).firstTurns();
  expect(at.cost).toBeCloseTo(0.0055, 9);
  expect(over.cost).toBeCloseTo(0.02750005, 9);
});

test("on a custom server only an exact name has a price, and any other is unknown", async () => {
  const names = [
    "gpt-4o",
    "gpt-4o-2024-08-06",
    "gpt-4o-mini-my-finetune",
    "gpt-oss-120b",
    "llama-3.1-8b",
    "constructor",
  ];
  expect(await costs({ models: names.map((name) => `openai:${name}`) })).toEqual({
    "openai:gpt-4o": 12.5,
    "openai:gpt-4o-2024-08-06": 12.5,
    "openai:gpt-4o-mini-my-finetune": null,
    "openai:gpt-oss-120b": null,
    "openai:llama-3.1-8b": null,
    "openai:constructor": null,
  });
});

test("a reply with no usage has an unknown cost", async () => {
  expect(await costs({ models: ["openai:gpt-4o", "claude-opus-5"] }, null)).toEqual({
    "openai:gpt-4o": null,
    "claude-opus-5": null,
  });
});

test("a suite's prices apply by label, id or name, over the listed ones", async () => {
  const models = [{ id: "openai:a", label: "labelled" }, "openai:b", "openai:c", "openai:half", "claude-opus-5-5"];
  const prices = {
    labelled: { input: 1, output: 2 },
    "openai:b": { input: 0, output: 0 },
    c: { input: 3, output: 4 },
    half: { input: 1 },
    "claude-opus-5-5": { input: 2 },
  };
  expect(await costs({ models, prices }, { ...MILLION, cacheRead: 1e6 })).toEqual({
    labelled: 4,
    "openai:b": 0,
    "openai:c": 10,
    "openai:half": null,
    "claude-opus-5-5": 22.1,
  });
});
