import { readdirSync } from "node:fs";
import { estimateRun, loadSuite, runSuite, scoreConversations } from "promptstat";
import { describe, expect, test, vi } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";
import { RUN, suiteOf } from "./suites.js";

const SONNET = "claude-sonnet-5-5";
const LONG_PROMPTS = { a: { text: "Be brief. ".repeat(800) }, b: { text: "Be terse. ".repeat(800) } };
const FULL_REPLY = "word ".repeat(160);
const pricedSuite = (tasks, more = {}) =>
  suiteOf(tasks, { turns: 2, models: [{ id: SONNET, maxTokens: 200 }], variants: LONG_PROMPTS, ...more });

test("--dry-run sends and writes nothing, counts cache hits, and its range holds the real bill", async () => {
  const server = await serve(() => FULL_REPLY.slice(0, 400));
  const project = makeProject({ "suite.json": pricedSuite(10) }, server.env);
  const estimate = (await project.cli(...RUN, "--dry-run", "--json")).json();
  expect(estimate).toMatchObject({ calls: 40, cached: 0 });
  expect([server.requests.length, readdirSync(project.dir)]).toEqual([0, ["suite.json"]]);

  await project.cli(...RUN);
  expect(estimate.cost.low).toBeLessThan(server.bill.dollars);
  expect(estimate.cost.high).toBeGreaterThan(server.bill.dollars);
  const { stdout } = await project.cli(...RUN, "--dry-run", "--repeats", "3");
  expect(stdout).toMatch(/80 to send, 40 cache hits/);
});

test("each long prompt is written to the prompt cache once, and the report gives the cost and the saving", async () => {
  const server = await serve({ delayMs: 20 });
  const project = makeProject({ "suite.json": pricedSuite(20, { turns: 1 }) }, server.env);
  const { arms } = (await project.cli(...RUN, "--concurrency", "32", "--json")).json();
  expect(server.requests.filter(({ usage }) => usage.cacheWrite > 0)).toHaveLength(2);

  const { input, output, cacheRead, cacheWrite, dollars } = server.bill;
  const listPrice = ((input + cacheRead + cacheWrite) * 2 + output * 10) / 1e6;
  expect(arms[0].cost + arms[1].cost).toBeCloseTo(dollars, 5);
  expect(arms[0].saved + arms[1].saved).toBeCloseTo(listPrice - dollars, 5);
});

describe("--max-cost", () => {
  // Each cap is well under the whole bill, which batches halve.
  test.each([
    [[], 0.25],
    [["--batch"], 0.15],
  ])("is never overshot, leaves whole pairs, and can be resumed %j", async (flags, cap) => {
    const server = await serve({ delayMs: 5, reply: () => FULL_REPLY });
    const project = makeProject({ "suite.json": pricedSuite(40) }, server.env);
    const result = await project.cli(...RUN, ...flags, "--concurrency", "32", "--max-cost", String(cap), "--json");
    const [a, b] = result.json().arms;
    expect(result.code).toBe(3);
    expect(result.stderr).toContain(`--max-cost cap of $${cap}`);
    expect(server.bill.dollars).toBeLessThanOrEqual(cap);
    expect(server.bill.dollars).toBeGreaterThan(cap / 2);
    expect(a.tasks.map(({ id }) => id)).toEqual(b.tasks.map(({ id }) => id));
    expect([a, b].map(({ adherence }) => adherence.replies)).toEqual([server.bill.calls / 2, server.bill.calls / 2]);

    expect((await project.cli(...RUN, ...flags)).code).toBe(0);
    expect(server.bill.calls).toBe(160);
  });

  test("counts responses that were cut off, which are billed too", async () => {
    const server = await serve((_, index) => ({ text: FULL_REPLY, fault: index % 4 === 3 ? undefined : "cut" }));
    const project = makeProject({ "suite.json": pricedSuite(60, { turns: 1, variants: { none: null } }) }, server.env);
    await project.cli(...RUN, "--max-cost", "0.04");
    expect(server.bill.calls).toBeGreaterThan(10);
    expect(server.bill.dollars).toBeLessThanOrEqual(0.04);
  });

  test("counts a judge's calls", async () => {
    const server = await serve(({ body }) => (body.output_config?.format ? "x".repeat(790) : "Fine."));
    const rules = [{ id: "kind", check: "judge", rule: "The reply is kind." }];
    const judge = { id: SONNET, maxTokens: 200 };
    const project = makeProject(
      { "suite.json": pricedSuite(60, { turns: 1, variants: { none: null }, rules, judge }) },
      server.env,
    );
    expect((await project.cli(...RUN, "--max-cost", "0.05")).code).toBe(3);
    expect(server.bill.dollars).toBeGreaterThan(0.02);
    expect(server.bill.dollars).toBeLessThanOrEqual(0.05);
  });

  test("of zero still lets a cached run through", async () => {
    const server = await serve();
    const project = makeProject({ "suite.json": pricedSuite(2) }, server.env);
    expect([(await project.cli(...RUN, "--max-cost", "0")).code, server.requests.length]).toEqual([3, 0]);
    await project.cli(...RUN);
    expect((await project.cli(...RUN, "--max-cost", "0")).code).toBe(0);
  });

  test("is refused for a model whose price is unknown", async () => {
    const server = await serve();
    const project = makeProject({ "suite.json": suiteOf(1, { models: ["openai:mystery"] }) }, server.env);
    const { code, stderr } = await project.cli(...RUN, "--max-cost", "1");
    expect([code, server.requests.length]).toEqual([2, 0]);
    expect(stderr).toMatch(/price is unknown.*`prices`/);
  });
});

test("score --dry-run counts a judge's calls, and sends and writes nothing", async () => {
  const server = await serve(() => JSON.stringify({ evidence: "", verdict: "pass" }));
  const log = ["One.", "Two."].map((content) =>
    JSON.stringify({
      messages: [
        { role: "user", content: "Count." },
        { role: "assistant", content },
      ],
    }),
  );
  const suite = { judge: SONNET, rules: [{ id: "polite", check: "judge", rule: "The reply is polite." }] };
  const project = makeProject({ "suite.json": suite, "log.jsonl": log.join("\n") }, server.env);
  const score = (...flags) => project.cli("score", "log.jsonl", "--suite", "suite.json", "--json", ...flags);
  expect((await score("--dry-run", "--fresh")).json()).toMatchObject({ calls: 2, cached: 0 });
  expect([server.requests, readdirSync(project.dir).sort()]).toEqual([[], ["log.jsonl", "suite.json"]]);
  await score();
  expect([server.requests.length, (await score("--dry-run")).json()]).toMatchObject([2, { calls: 0, cached: 2 }]);
});

test("a cap that lets nothing start says to raise it, and a host's estimate says what it leaves out", async () => {
  const provider = () => ({ server: "in-process", complete: async () => ({ text: "Fine.", stop: "end" }) });
  const options = { provider, write: false, cacheDir: makeProject().path("cache") };
  const { stops } = await runSuite(loadSuite(pricedSuite(2)), { ...options, maxCost: 0.0001 });
  expect(stops).toEqual([expect.stringMatching(/could cost \$[\d.]+\. Raise the cap/)]);
  const hosted = loadSuite(suiteOf(2, { models: [`claude-code:${SONNET}`] }));
  expect((await estimateRun(hosted, options)).omits).toEqual(["host-prompt"]);
  const tools = [{ name: "look", description: "Looks.", result: "Seen." }];
  expect((await estimateRun(suiteOf(2, { tools }), options)).omits).toEqual(["tool-rounds"]);
});

test("score refuses a baseline of other variants before it asks the judge", async () => {
  const project = makeProject();
  const provider = (complete) => () => ({ server: "in-process", complete });
  const options = { cacheDir: project.path("cache"), provider: provider(async () => ({ text: "Fine.", stop: "end" })) };
  for (const name of ["old", "new"]) {
    const variants = { [`${name}-a`]: { text: "A." }, [`${name}-b`]: { text: "B." } };
    await runSuite(suiteOf(2, { variants }), { ...options, out: project.path(name) });
  }
  const judge = vi.fn();
  const suite = { judge: SONNET, rules: [{ id: "polite", check: "judge", rule: "The reply is polite." }] };
  const gated = { ...options, provider: provider(judge), baseline: project.path("old"), write: false };
  await expect(scoreConversations([project.path("new")], suite, gated)).rejects.toThrow("in common");
  expect(judge).not.toHaveBeenCalled();
});
