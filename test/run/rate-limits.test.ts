import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";
import { MODEL, RUN, suiteOf } from "./suites.js";

const rateLimited = (seconds) => ({ status: 429, headers: { "retry-after": `${seconds}` } });

test("a short retry-after is waited out", async () => {
  const arrivals = [];
  const server = await serve((_, index) => {
    arrivals.push(Date.now());
    return index === 0 ? rateLimited(1) : "Fine.";
  });
  const project = makeProject({ "suite.json": suiteOf(1) }, server.env);
  expect((await project.cli(...RUN)).code).toBe(0);
  expect(arrivals[1] - arrivals[0]).toBeGreaterThanOrEqual(990);
});

test("a retry-after of a day stops the run, and says when to come back", async () => {
  const server = await serve((_, index) => (index < 2 ? "Fine." : rateLimited(86_400)));
  const project = makeProject({ "suite.json": suiteOf(20) }, server.env);
  const { code, stderr } = await project.cli(...RUN, "--concurrency", "1");
  expect([code, server.requests.length]).toEqual([3, 3]);
  expect(stderr.match(/wait of 24h 0m\. Run this again after \d{4}-\d\d-\d\d \d\d:\d\d UTC/g)).toHaveLength(1);
  expect(project.readJson("out/report.json").arms[0].adherence.replies).toBe(2);
});

test("concurrency falls to what a server allows", async () => {
  let [open, refusals] = [0, 0];
  const server = await serve(async () => {
    if (open >= 3) return ++refusals && { status: 429, headers: { "retry-after-ms": "40" } };
    open++;
    await new Promise((resolve) => setTimeout(resolve, 20));
    open--;
    return "Fine.";
  });
  const project = makeProject({ "suite.json": suiteOf(200) }, server.env);
  expect((await project.cli(...RUN, "--concurrency", "32")).code).toBe(0);
  // Holding to 32 would be refused about ten times for each reply.
  expect(refusals).toBeLessThan(150);
});

test("concurrency eases off when the headers say that little is left", async () => {
  const openAtArrival = [];
  const headers = { "anthropic-ratelimit-requests-limit": "1000", "anthropic-ratelimit-requests-remaining": "5" };
  const server = await serve(() => {
    openAtArrival.push(server.load.now);
    return { text: "Fine.", headers, delayMs: 15 };
  });
  const project = makeProject({ "suite.json": suiteOf(40) }, server.env);
  await project.cli(...RUN, "--concurrency", "8");
  expect(Math.max(...openAtArrival.slice(-15))).toBeLessThanOrEqual(2);
});

test("one model that does not answer holds no other up", async () => {
  let [release, quickCalls] = [() => {}, 0];
  const quickIsDone = new Promise((resolve) => {
    release = resolve;
  });
  const server = await serve(async ({ model }) => {
    if (model === "slow") await quickIsDone;
    else if (++quickCalls === 40) release();
    return "Fine.";
  });
  const project = makeProject({ "suite.json": suiteOf(40, { models: ["openai:slow", MODEL] }) }, server.env);
  expect((await project.cli(...RUN, "--concurrency", "4")).code).toBe(0);
  expect(server.requests).toHaveLength(80);
});

test("a server that stays down is given up on, long before the last task", async () => {
  const server = await serve(() => ({ status: 529, headers: { "retry-after": "0" } }));
  const project = makeProject({ "suite.json": suiteOf(500) }, server.env);
  const { code, stderr } = await project.cli(...RUN);
  expect(code).toBe(3);
  expect(stderr).toMatch(/calls in a row failed/);
  expect(server.requests.length).toBeLessThan(300);
});
