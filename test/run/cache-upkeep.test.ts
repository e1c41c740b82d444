import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspectCache, loadSuite, runSuite } from "promptstat";
import { expect, onTestFinished, test, vi } from "vitest";
import { makeProject } from "../support/project.js";
import { MODEL, suiteOf } from "./suites.js";

const DAY = 86_400_000;

function setUp(answer = () => undefined) {
  const project = makeProject();
  const cacheDir = project.path("cache");
  const asked = [];
  const complete = async (request) => {
    asked.push(request);
    await answer(request.messages.at(-1).content);
    return { text: `reply-${asked.length}`, stop: "end" };
  };
  const provider = () => ({ server: "stand-in", complete });
  async function run(suite, options = {}) {
    const before = asked.length;
    const result = await runSuite(loadSuite(suite), { cacheDir, write: false, provider, ...options });
    return { ...result, calls: asked.length - before };
  }
  const filesOf = (part) =>
    readdirSync(join(cacheDir, part), { recursive: true })
      .map((name) => join(cacheDir, part, name))
      .filter((file) => statSync(file).isFile());
  return { project, cacheDir, run, filesOf, asked };
}

function passDays(days) {
  const now = Date.now() + days * DAY;
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true, now });
  onTestFinished(() => vi.useRealTimers());
}

const other = (count) => suiteOf(count, { variants: { other: { text: "Other." } } });

test("pruning removes what was neither drawn nor used lately", async () => {
  const { cacheDir, run, project } = setUp();
  await run(suiteOf(5));
  await run(other(4));
  passDays(40);
  await run(suiteOf(2));
  expect(inspectCache({ cacheDir, prune: "50 days" })).toMatchObject({ removed: { replies: 0 } });
  expect(inspectCache({ cacheDir, prune: "30d" })).toMatchObject({
    removed: { replies: 7 },
    models: [{ model: `anthropic:${MODEL}`, replies: 2 }],
  });
  expect((await project.cli("cache", "--cache-dir", cacheDir)).stdout).toMatch(/haiku-5-5 +2 +1 KB/);
  expect((await run(suiteOf(5))).calls).toBe(3);
  expect(() => inspectCache({ cacheDir, prune: "30" })).toThrow("is not an age");
});

test("a run loses nothing to pruning that happens meanwhile", async () => {
  let onAsk = () => {};
  const { cacheDir, run } = setUp((question) => onAsk(question));
  const { tasks } = suiteOf(8);
  await run(suiteOf(0, { tasks: tasks.slice(4) }));
  passDays(40);
  await run(suiteOf(0, { tasks: tasks.slice(4, 7) }));
  let removed = 0;
  onAsk = (question) => {
    if (question === "t2.1") removed = inspectCache({ cacheDir, prune: "30d" }).removed.replies;
  };
  expect((await run(suiteOf(7), { concurrency: 1 })).calls).toBe(4);
  expect([removed, (await run(suiteOf(7))).calls]).toEqual([1, 0]);
});

test("a large cache is indexed, and reads the same whether the index is behind, torn or right", async () => {
  const { run, filesOf } = setUp();
  await run(suiteOf(4200));
  const [index] = filesOf("index");
  expect((await run(other(3))).calls).toBe(3);
  expect((await run(suiteOf(3), { fresh: true })).calls).toBe(3);
  const firstReply = async () => {
    const replies = [];
    const { calls } = await run(suiteOf(50), {
      onConversation: ({ task, turns }) => task === "t1" && replies.push(turns[0].reply),
    });
    return [calls, replies[0]];
  };
  for (const damage of [() => {}, () => truncateSync(index, 5000), () => writeFileSync(index, "")]) {
    damage();
    const [calls, reply] = await firstReply();
    expect([calls, Number(reply.slice(6)) > 4203, (await run(other(3))).calls]).toEqual([0, true, 0]);
  }
});

test("only a recent --fresh run resumes, and it says so", async () => {
  const { run } = setUp((question) => {
    if (question === "t3.1") throw new Error("Always.");
  });
  const fresh = async () => {
    const { calls, report } = await run(suiteOf(3), { fresh: true });
    return [calls, report.warnings.some((warning) => warning.startsWith("Resuming"))];
  };
  expect([await fresh(), await fresh()]).toEqual([
    [3, false],
    [1, true],
  ]);
  passDays(0.001);
  expect(await fresh()).toEqual([3, false]);
  passDays(20);
  expect(await fresh()).toEqual([3, false]);
});

test("a long conversation's replies are stored under the keys of the first release", async () => {
  const { run, filesOf, asked } = setUp();
  const [task] = suiteOf(1, { turns: 14 }).tasks;
  await run(suiteOf(0, { tasks: [{ ...task, probes: [{ id: "who", user: "Who?", at: [9, 12] }] }] }));
  const digest = (text) => createHash("sha256").update(text).digest("hex").slice(0, 32);
  const identity = JSON.stringify([`anthropic:${MODEL}`, "stand-in", 8192, null, null, null]);
  const keyOf = ({ system, messages }) => {
    const canonical = messages.map(({ role, content }) =>
      role === "user" ? [role, content] : [role, content, null, null],
    );
    return digest(JSON.stringify([identity, '["t1",1,null]', digest(system), canonical, null, null, null]));
  };
  const stored = readFileSync(filesOf("replies")[0], "utf8").match(/(?<="key":")\w+/g);
  expect(stored).toHaveLength(16);
  expect(stored).toEqual(asked.map(keyOf));
});

test("--max-tokens reaches a model that a turn switches to", async () => {
  const seen = new Set();
  const provider = ({ maxTokens }) => ({
    server: "x",
    complete: async () => seen.add(maxTokens) && { text: "Hi.", stop: "end" },
  });
  const tasks = [{ id: "a", turns: ["One", { user: "Two", model: "claude-opus-5-5" }] }];
  await setUp().run(suiteOf(0, { tasks }), { provider, maxTokens: 77 });
  expect([...seen]).toEqual([77]);
});
