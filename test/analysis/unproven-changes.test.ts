import { mergeShards, renderReport, runSuite, saveBaseline } from "promptstat";
import { describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { LONG, liveProject, questions } from "./live.js";

test("a suspect that fails 21 of 24 fresh draws is undecided where the baseline can't be run again", async () => {
  const project = makeProject();
  const run = (app, options) =>
    runSuite(
      {
        name: "s",
        models: [{ id: app, label: "a" }],
        rules: [{ id: "short", check: "words", max: 3 }],
        tasks: questions(4),
        repeats: 2,
      },
      { cacheDir: project.path("cache"), ...options },
    );
  const baseline = project.path("baseline.json");
  saveBaseline({
    from: (await run(({ task }) => `Fine ${task}.`, { out: project.path("old") })).directory,
    to: baseline,
  });
  let draws = 0;
  const worse = ({ task }) => (task !== "t0" || [5, 9, 13].includes(++draws) ? `Fine ${task}.` : LONG);
  const { report, exitCode } = await run(worse, { baseline, write: false });
  expect([exitCode, report.gate.suspects[0].fresh.after]).toEqual([3, [3, 24]]);
});

/** The prompt names a fault, and the tasks that have it. */
const APP = `export default ({ system, task }) => {
  const [fault, tasks] = system.split(" ");
  const has = (name) => fault === name && tasks.includes(task[1]);
  if (has("crash")) throw new TypeError("order is undefined");
  if (has("502")) throw new Error("model said 502");
  if (has("reset")) throw new Error("lookup failed", { cause: { code: "ECONNRESET" } });
  return { text: has("long") ? "${LONG}" : "Fine " + task, steps: [{ name: "cancel", isError: has("tool") }] };
};`;

async function edited(before, after) {
  const project = await liveProject({ prompt: before, models: ["app:../app.mjs"], tasks: questions(4) });
  project.write("app.mjs", APP);
  project.commit();
  project.write("prompt.md", after);
  return (options) => project.run({ against: "HEAD", concurrency: 1, ...options });
}

const gateOf = async (before, after) => (await edited(before, after))({ write: false, out: undefined });

describe("a crash of the earlier code", () => {
  test("is left out by name, and the mend passes", async () => {
    const result = await gateOf("crash 01", "fine");
    expect([result.exitCode, result.report.complete]).toEqual([0, true]);
    expect(result.report.gate.notes).toContain(
      'Not compared: 2 turns of the tasks "t0" and "t1", on which the earlier code crashed.',
    );
    expect(renderReport(result)).not.toContain("Mend what");
  });

  test("is left out of shards too", async () => {
    const shard = await (await edited("crash 01", "fine"))({ shard: { index: 1, count: 1 } });
    const merged = await mergeShards([shard.directory], { out: `${shard.directory}-merged` });
    expect([shard.exitCode, merged.exitCode]).toEqual([0, 0]);
  });

  test.each([
    ["the new code fails there", "crash 01", "long 0"],
    ["the new code crashes too", "crash 01", "crash 0"],
    ["nothing is left to compare", "crash 0123", "fine"],
    ["it passed on a server's failure", "502 0", "fine"],
    ["it lost its connection", "reset 0", "fine"],
  ])("is undecided where %s", async (_, before, after) => {
    expect((await gateOf(before, after)).exitCode).toBe(3);
  });
});

test.each([
  ["always gives an error is undecided", "tool 0123", 3, 'every call of the tool "cancel"'],
  ["sometimes does is named", "tool 0", 0, '"cancel" in 1 of 4 calls (before: 0 of 4 calls)'],
])("a tool that now %s", async (_, after, exitCode, text) => {
  const result = await gateOf("fine", after);
  const { failures, notes } = result.report.gate;
  expect([result.exitCode, failures[0]?.message ?? notes.join()]).toEqual([exitCode, expect.stringContaining(text)]);
});
