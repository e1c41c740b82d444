import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";
import { RUN, repliesOf, steadyReply, suiteOf, TWO_VARIANTS } from "./suites.js";

const SUITE = { "suite.json": suiteOf(5, { turns: 3, variants: TWO_VARIANTS }) };
const BATCH = [...RUN, "--batch"];

test("there is a batch for each turn, with the conversations of a direct run, at half its price", async () => {
  const [direct, batched] = [await serve(steadyReply), await serve(steadyReply)];
  const [plain, project] = [makeProject(SUITE, direct.env), makeProject(SUITE, batched.env)];
  await plain.cli(...RUN);
  const { arms } = (await project.cli(...BATCH, "--json")).json();

  expect(batched.batches.map(({ items }) => items.length)).toEqual([10, 10, 10]);
  const conversations = (of) => of.readLines("out/transcripts.jsonl").map(repliesOf);
  expect(conversations(project)).toEqual(conversations(plain));
  expect((arms[0].cost + arms[1].cost) / direct.bill.dollars).toBeCloseTo(0.5, 1);
  await project.cli(...RUN);
  expect(batched.requests).toHaveLength(30);
});

test.each([
  ["before the batch's id came back", 0, BATCH],
  ["while the batch was running", 250, BATCH],
  ["and run again without --batch", 250, RUN],
])("killed %s, a run finds the batch again and pays for nothing twice", async (_, afterMs, again) => {
  let running;
  const server = await serve({
    reply: steadyReply,
    batchMs: 400,
    async onBatch() {
      if (server.batches.length !== 2) return undefined;
      setTimeout(() => running.child.kill("SIGKILL"), afterMs);
      if (afterMs === 0) await running.finished;
      return undefined;
    },
  });
  const project = makeProject(SUITE, server.env);
  running = project.start(BATCH);
  expect((await running.finished).code).toBeNull();
  expect((await project.cli(...again)).code).toBe(0);
  expect(server.bill.calls).toBe(30);
});

test("a batch whose receipt is lost on the way is not submitted again", async () => {
  const server = await serve({ onBatch: () => (server.batches.length === 1 ? { fault: "cut" } : undefined) });
  const project = makeProject(SUITE, server.env);
  expect((await project.cli(...BATCH)).code).toBe(0);
  expect([server.batches.length, server.bill.calls]).toEqual([3, 30]);
});

test("an item that the API calls invalid is an error, and is not sent again", async () => {
  const server = await serve(({ lastUser }) => (lastUser === "t2.1" ? { status: 400, message: "Bad." } : "Fine."));
  const project = makeProject({ "suite.json": suiteOf(3) }, server.env);
  const result = await project.cli(...BATCH, "--json");
  expect([result.code, result.json().arms[0].counts.error, server.requests.length]).toEqual([3, 1, 3]);
});

test("a model with no batch API is called directly, with a warning", async () => {
  const server = await serve();
  const { code, stderr } = await makeProject(SUITE, server.env).cli(...BATCH, "--model", "openai:any");
  expect([code, server.batches.length, server.requests.length]).toEqual([0, 0, 30]);
  expect(stderr).toMatch(/no batch API/);
});
