import { mergeShards, runSuite } from "promptstat";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";
import { RUN, steadyReply, suiteOf, TWO_VARIANTS } from "./suites.js";

const suite = (tasks) => ({ "suite.json": suiteOf(tasks, { turns: 2, repeats: 2, variants: TWO_VARIANTS }) });

const runShard = (project, shard, ...flags) =>
  project.cli("run", "suite.json", "--shard", shard, "--out", `s${shard[0]}`, "--cache-dir", `c${shard[0]}`, ...flags);

test("three shards merge into the report that one machine writes", async () => {
  const server = await serve(steadyReply);
  const project = makeProject(suite(11), server.env);
  for (const shard of ["1/3", "2/3", "3/3"]) expect((await runShard(project, shard)).code).toBe(0);
  expect(server.requests).toHaveLength(11 * 8);

  expect((await project.cli("merge", "s3", "s1", "s2", "--out", "merged")).code).toBe(0);
  await project.cli(...RUN);
  // Each draw takes its own time.
  const untimed = (file) =>
    project
      .read(file)
      .replace(/,"latency":(\{.*?\}|[\d.]+)/g, "")
      .replace(/^.*[",]latency[",:].*\n/gm, "");
  for (const file of ["report.json", "scores.csv", "summary.csv", "budget.csv", "comparisons.csv"])
    expect(untimed(`merged/${file}`)).toBe(untimed(`out/${file}`));
});

test("a shard with no task is refused, and is not a green run", async () => {
  const { code, stderr } = await runShard(makeProject(suite(2)), "3/3");
  expect(code).toBe(2);
  expect(stderr).toMatch(/shard/i);
});

test("a missing, doubled or foreign shard is named", async () => {
  const server = await serve();
  const project = makeProject(suite(6), server.env);
  await runShard(project, "1/3");
  await runShard(project, "2/3");
  const wrong = await project.cli("merge", "s1", "s2", "s2");
  expect(wrong.code).toBe(2);
  expect(wrong.stderr).toMatch(/Shard 2\/3 is given twice.*Shard 3\/3 is missing/s);

  await runShard(project, "3/3", "--repeats", "1");
  expect((await project.cli("merge", "s1", "s2", "s3")).stderr).toMatch(/s3 is from another run/);
});

test("the gate is decided on the merged report, and an unfinished shard leaves it incomplete", async () => {
  let reply = () => "Fine.";
  const server = await serve((request) => reply(request));
  const project = makeProject(suite(12), server.env);
  await project.cli(...RUN);
  project.write("suite.json", { ...suite(12)["suite.json"], variants: { ...TWO_VARIANTS, brief: { text: "Go on." } } });

  reply = ({ lastUser }) => (lastUser === "t1.2" ? { status: 400 } : "Far more than five words are here.");
  const codes = [];
  for (const shard of ["1/2", "2/2"]) codes.push((await runShard(project, shard, "--baseline", "out")).code);
  expect(codes).toEqual([3, 0]);
  const merged = await project.cli("merge", "s1", "s2", "--json");
  expect([merged.code, merged.json().complete]).toEqual([1, false]);
});

test("a floor is held against the whole run, not against a shard's few tasks", async () => {
  const server = await serve(({ lastUser }) => (lastUser === "t1.1" ? "Far more than five words are here." : "Fine."));
  const project = makeProject({ "suite.json": suiteOf(4, { gate: { floors: { adherence: 0.7 } } }) }, server.env);
  const [weak, strong] = await Promise.all([runShard(project, "1/2"), runShard(project, "2/2")]);
  expect([weak.code, strong.code]).toEqual([0, 0]);
  expect(weak.stderr).toContain("held to no baseline or floor");
  const merged = await project.cli("merge", "s1", "s2", "--json");
  expect(merged.json()).toMatchObject({ gate: { passed: true }, warnings: [] });
});

function inProcess() {
  const project = makeProject();
  const complete = async ({ system, messages }) => ({
    text:
      system === "Go on." && messages[0].content === "t2.1"
        ? "Far more than five words are here."
        : messages[0].content,
    stop: "end",
  });
  const run = (out, { prompt = "Be brief.", ...options } = {}) =>
    runSuite(suiteOf(4, { variants: { brief: { text: prompt } } }), {
      provider: () => ({ server: "mine", complete }),
      cacheDir: project.path("cache"),
      out: project.path(out),
      ...options,
    });
  const shard = (index, options) => run(`s${index}`, { shard: { index, count: 2 }, ...options });
  const merge = (baseline) =>
    mergeShards(
      ["s1", "s2"].map((name) => project.path(name)),
      { out: project.path("merged"), baseline },
    );
  return { project, run, shard, merge };
}

test("a baseline that only merge is given can't pass a suspect, or another baseline's figures", async () => {
  const { project, run, shard, merge } = inProcess();
  const [baseline, prompt] = [project.path("old"), "Go on."];
  await Promise.all([run("old"), run("new", { prompt }), shard(1, { prompt }), shard(2, { prompt })]);
  const { exitCode, report } = await merge(baseline);
  expect([exitCode, report.gate.failures[0].message]).toEqual([3, expect.stringMatching(/"t2".*Run the shards again/)]);
  await Promise.all([1, 2].map((index) => shard(index, { prompt, baseline })));
  expect((await merge(baseline)).exitCode).toBe(1);
  await Promise.all([1, 2].map((index) => shard(index, { prompt, baseline: project.path("new") })));
  await expect(merge(baseline)).rejects.toThrow("took figures from another baseline");
});

test("a shard that has lost conversations is refused", async () => {
  const { project, shard, merge } = inProcess();
  await Promise.all([shard(1), shard(2)]);
  project.write("s2/transcripts.jsonl", `${project.read("s2/transcripts.jsonl").split("\n")[0]}\n`);
  await expect(merge()).rejects.toThrow('lacks the task "t4"');
  project.write("s2/transcripts.jsonl", "");
  await expect(merge()).rejects.toThrow('lacks the task "t2"');
});

test("one shard's --baseline or --strict is not dropped for want of it in the first", async () => {
  const { project, run, shard, merge } = inProcess();
  const baseline = project.path("old");
  await Promise.all([run("old"), shard(1)]);
  await shard(2, { baseline, strict: true });
  await expect(merge()).rejects.toThrow("is from another run");
  await shard(1, { baseline });
  expect((await merge()).report.gate.strict).toBe(true);
});
