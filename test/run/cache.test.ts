import { appendFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";
import { MODEL, RUN, repliesOf, suiteOf, TWO_VARIANTS } from "./suites.js";

const numbered = (_, index) => `reply-${index}`;
const replies = (project) => project.readLines("out/transcripts.jsonl").flatMap(repliesOf);
const segments = (project) =>
  readdirSync(project.path(".promptstat/replies"), { recursive: true })
    .filter((name) => name.endsWith(".jsonl"))
    .map((name) => join(project.path(".promptstat/replies"), name));

test("five repeats are five calls, and then none, with no key and in a moved folder", async () => {
  const server = await serve(numbered);
  const project = makeProject({ "suite.json": suiteOf(1, { repeats: 5 }) }, server.env);
  await project.cli(...RUN);
  expect(new Set(replies(project)).size).toBe(5);

  const moved = makeProject({}, { ANTHROPIC_BASE_URL: server.url });
  cpSync(project.dir, moved.dir, { recursive: true });
  expect((await moved.cli(...RUN)).code).toBe(0);
  expect(server.requests).toHaveLength(5);
  for (const file of ["report.json", "scores.csv", "transcripts.jsonl"])
    expect(moved.read(`out/${file}`)).toBe(project.read(`out/${file}`));
});

test("whatever can change a reply misses the cache, and nothing else does", async () => {
  const [server, other] = [await serve(), await serve()];
  const project = makeProject({}, server.env);
  const callsFor = async (change) => {
    const before = server.requests.length + other.requests.length;
    project.write("suite.json", suiteOf(1, change));
    expect((await project.cli(...RUN)).code).toBe(0);
    return server.requests.length + other.requests.length - before;
  };
  expect(await callsFor({})).toBe(1);
  for (const settings of [{ effort: "low" }, { maxTokens: 99 }, { baseUrl: other.url }])
    expect(await callsFor({ models: [{ id: MODEL, ...settings }] })).toBe(1);
  expect(await callsFor({ reminders: { nudge: { text: "Stay brief." } } })).toBe(1);
  expect(await callsFor({ repeats: 3 })).toBe(2);
  expect(
    await callsFor({
      models: [{ id: `anthropic:${MODEL}`, label: "small" }],
      variants: { renamed: { text: "Be brief." } },
      rules: [{ id: "plain", check: "emoji" }],
    }),
  ).toBe(0);
});

test("arms that send the same request share a call, and tasks never do", async () => {
  const server = await serve(numbered);
  const tasks = ["a", "b"].map((id) => ({ id, prompt: "Hello." }));
  const variants = { one: { text: "Be brief." }, two: { text: "Be brief." } };
  const project = makeProject({ "suite.json": suiteOf(0, { tasks, variants }) }, server.env);
  expect((await project.cli(...RUN, "--dry-run", "--json")).json()).toMatchObject({ calls: 2, cached: 0, shared: 2 });
  await project.cli(...RUN);
  const [a1, a2, b1, b2] = replies(project);
  expect(server.requests).toHaveLength(2);
  expect([a2, b2]).toEqual([a1, b1]);
  expect(a1).not.toBe(b1);
});

test("Ctrl-C after 3 of 10 exits 130 with a report, and the next run makes 7 calls", async () => {
  let running;
  const server = await serve((_, index) => {
    if (index !== 3) return "Fine.";
    running.child.kill("SIGINT");
    return { fault: "silent" };
  });
  const project = makeProject({ "suite.json": suiteOf(10) }, server.env);
  running = project.start([...RUN, "--concurrency", "1"]);
  expect((await running.finished).code).toBe(130);
  expect(project.readJson("out/report.json")).toMatchObject({ complete: false, arms: [{ adherence: { replies: 3 } }] });

  expect((await project.cli(...RUN)).code).toBe(0);
  expect(server.requests).toHaveLength(4 + 7);
});

test("--fresh draws again, resumes when killed, and leaves its replies for later runs", async () => {
  let running;
  const server = await serve((_, index) => {
    if (index !== 6) return `reply-${index}`;
    running.child.kill("SIGKILL");
    return { fault: "silent" };
  });
  const project = makeProject({ "suite.json": suiteOf(4) }, server.env);
  const command = [...RUN, "--concurrency", "1"];
  await project.cli(...command);
  running = project.start([...command, "--fresh"]);
  await running.finished;
  await project.cli(...command, "--fresh");
  const drawn = ["reply-4", "reply-5", "reply-7", "reply-8"];
  expect(replies(project)).toEqual(drawn);

  await project.cli(...command);
  expect(replies(project)).toEqual(drawn);
  await project.cli(...command, "--fresh");
  expect(replies(project)).toEqual(["reply-9", "reply-10", "reply-11", "reply-12"]);
});

test("a torn or damaged cache file costs only the replies in the damage", async () => {
  const server = await serve(numbered);
  const project = makeProject({ "suite.json": suiteOf(6) }, server.env);
  await project.cli(...RUN);
  const [segment] = segments(project);
  const lines = readFileSync(segment, "utf8").trimEnd().split("\n");
  lines[2] = `${lines[2].slice(0, 70)}\0\0\0`;
  writeFileSync(segment, lines.join("\n").slice(0, -20));

  for (const _ of [1, 2]) expect((await project.cli(...RUN)).code).toBe(0);
  expect(server.requests).toHaveLength(8);
});

test("a cache from a newer promptstat is refused, and left as it is", async () => {
  const server = await serve();
  const project = makeProject({ "suite.json": suiteOf(1) }, server.env);
  await project.cli(...RUN);
  const [segment] = segments(project);
  appendFileSync(segment.replace(".jsonl", "-new.jsonl"), '{"formatVersion":2}\n');
  const { code, stderr } = await project.cli(...RUN);
  expect([code, segments(project).length]).toEqual([2, 2]);
  expect(stderr).toMatch(/format version 2.*Upgrade promptstat/);
});

test("several processes fill one cache at once", async () => {
  const server = await serve({ delayMs: 20, reply: numbered });
  const project = makeProject({ "suite.json": suiteOf(30, { turns: 2, variants: TWO_VARIANTS }) }, server.env);
  const shards = [1, 2, 3].map((index) => project.cli("run", "suite.json", "--shard", `${index}/3`));
  expect((await Promise.all(shards)).map(({ code }) => code)).toEqual([0, 0, 0]);
  await project.cli(...RUN);
  expect([server.requests.length, new Set(replies(project)).size]).toEqual([120, 120]);
});
