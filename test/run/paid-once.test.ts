import { readdirSync } from "node:fs";
import { loadSuite, runSuite } from "promptstat";
import { expect, test } from "vitest";
import { serveGateway } from "../support/gateway.js";
import { testsAll } from "../support/peers.js";
import { makeProject } from "../support/project.js";
import { seededRandom } from "../support/random.js";
import { serve } from "../support/serve.js";
import { RUN, suiteOf, TWO_VARIANTS } from "./suites.js";

const isPoll = (line) => /^GET .*batches\/\w+$/.test(line);
const isResults = (line) => line.endsWith("/results");
const idOf = ({ system, lastUser }) => `${system} ${lastUser}`;

function runner(env) {
  const project = makeProject();
  const run = (suite, options) =>
    runSuite(loadSuite(suite), { env, cacheDir: project.path("cache"), write: false, batch: true, ...options });
  return { project, run };
}

test.each([404, 400, 413])("a gateway's %i page for one poll sends nothing again", async (status) => {
  const server = await serve();
  let polls = 0;
  const { run } = runner(await serveGateway(server, (line) => isPoll(line) && polls++ === 0 && { before: status }));
  const { exitCode, details } = await run(suiteOf(4), { maxCost: 1 });
  expect([exitCode, server.bill.calls]).toEqual([0, 4]);
  expect(details.activity.spent).toBeCloseTo(server.bill.dollars, 9);
});

test("a batch that a gateway seems to refuse, after passing it on, is found", async () => {
  const server = await serve();
  const { run } = runner(await serveGateway(server, (line) => line.startsWith("POST") && { after: 400 }));
  expect([(await run(suiteOf(4))).exitCode, server.bill.calls]).toEqual([0, 4]);
});

test("a batch that can't be read holds up its own run alone, and is collected later", async () => {
  const server = await serve();
  let isBroken = true;
  const { run } = runner(await serveGateway(server, (line) => isBroken && isPoll(line) && { before: 503 }));
  const stuck = await run(suiteOf(4));
  expect(stuck.exitCode).toBe(3);
  expect(stuck.stops[0]).toMatch(/Run this again to collect it.*delete .*\.json/);
  expect((await run(suiteOf(2, { variants: { other: { text: "Other." } } }), { batch: false })).exitCode).toBe(0);
  expect((await run(suiteOf(4), { batch: false })).exitCode).toBe(3);
  isBroken = false;
  const { exitCode, report } = await run(suiteOf(4));
  expect([exitCode, server.bill.calls]).toEqual([0, 6]);
  expect(report.warnings.join()).toMatch(/4 replies in a batch that an earlier command sent\. That cost <\$0.0001/);
});

test.each([
  ["one bad line costs one result", (text) => text.replace(/\n.{20}/, "\n"), Infinity, 1],
  ["results that end early are read again", (text) => text.slice(0, text.indexOf("\n") + 1), 1, 0],
])("%s", async (_, edit, times, errors) => {
  const server = await serve();
  let edits = 0;
  const { run } = runner(await serveGateway(server, (line) => isResults(line) && edits++ < times && { edit }));
  const { report } = await run(suiteOf(5));
  expect([report.arms[0].counts.error, report.arms[0].adherence.replies]).toEqual([errors, 5 - errors]);
  expect(server.bill.calls).toBe(5);
});

test("three processes, started apart, make each call once", async () => {
  const others = [];
  const server = await serve((_, index) => {
    if (index === 0 || index === 5) others.push(project.cli(...command));
    return { text: `reply-${index}`, delayMs: 150 };
  });
  const project = makeProject({ "suite.json": suiteOf(20, { turns: 2 }) }, server.env);
  const command = ["run", "suite.json", "--concurrency", "2"];
  const results = [await project.cli(...command), ...(await Promise.all(others))];
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0]);
  expect(server.requests).toHaveLength(40);
  expect(readdirSync(project.path(".promptstat/claims"), { recursive: true })).toHaveLength(1);
});

test.each(testsAll ? [1, 2] : [1])(
  "under chaos, capped processes with and without batches pay for nothing twice (seed %i)",
  async (seed) => {
    const random = seededRandom(seed);
    const answered = [];
    let victim;
    const server = await serve({
      batchMs: 100,
      reply(request) {
        if (random() < 0.1)
          return request.batch ? { fault: "expire" } : { status: 529, headers: { "retry-after-ms": "5" } };
        answered.push(idOf(request));
        return { text: "Fine.", usage: { output: 90 } };
      },
      onBatch() {
        victim?.child.kill("SIGKILL");
      },
    });
    const env = await serveGateway(server, (line) => {
      if (random() > 0.2) return undefined;
      if (line.startsWith("GET")) return { before: [404, 400, 413, 502][Math.floor(random() * 4)] };
      return line.endsWith("/batches") ? { [random() < 0.5 ? "before" : "after"]: 504 } : { before: 503 };
    });
    const project = makeProject({ "suite.json": suiteOf(12, { turns: 2, variants: TWO_VARIANTS }) }, env);
    const command = [...RUN, "--max-tokens", "100"];
    const cap = 0.0005;
    const capped = [...command, "--max-cost", `${cap}`];

    victim = project.start([...capped, "--batch"]);
    expect((await victim.finished).code).toBeNull();
    expect(server.bill.dollars).toBeLessThanOrEqual(cap);
    let before = server.bill.dollars;
    expect((await project.cli(...capped, "--batch")).code).toBe(3);
    expect(server.bill.dollars - before).toBeLessThanOrEqual(cap);
    before = server.bill.dollars;
    await Promise.all([project.cli(...capped, "--out", "a"), project.cli(...capped, "--batch", "--out", "b")]);
    expect(server.bill.dollars - before).toBeLessThanOrEqual(2 * cap);

    await Promise.all([project.cli(...command, "--out", "a"), project.cli(...command, "--batch", "--out", "b")]);
    expect((await project.cli(...command)).code).toBe(0);
    expect([answered.length, new Set(answered).size]).toEqual([48, 48]);
  },
);

test("a server that reports zero tokens is held to the cap as if it had said nothing", async () => {
  const server = await serve(() => ({ text: "Fine.", usage: { input: 0, output: 0 } }));
  const { exitCode, report } = await runner(server.env).run(suiteOf(40), { batch: false, maxCost: 0.02 });
  expect([exitCode, report.arms[0].cost]).toEqual([3, null]);
  expect(server.requests.length).toBeLessThan(10);
});

test("a cap that broken responses used up says so", async () => {
  const server = await serve(() => ({ text: "Half of it.", fault: "cut" }));
  const { stops } = await runner(server.env).run(suiteOf(2), { batch: false, maxCost: 0.005 });
  expect(stops[0]).toMatch(/counts 1 failed call at the most.*The last said/);
});

test.each([
  [504, true],
  [524, true],
  [529, false],
])("a %i may have been billed: %s", async (status, mayBeBilled) => {
  const failure = { status, headers: { "retry-after-ms": "1" } };
  const server = await serve((_, index) => (index % 2 === 0 ? failure : "Fine."));
  const options = { batch: false, concurrency: 1 };
  const { report } = await runner(server.env).run(suiteOf(1), options);
  expect(report.warnings.some((warning) => /1 attempt fail.*up to \$.*not shown as spent/.test(warning))).toBe(
    mayBeBilled,
  );
  const capped = await runner(server.env).run(suiteOf(6), { ...options, maxCost: 0.012 });
  expect(capped.exitCode).toBe(mayBeBilled ? 3 : 0);
});

test("the cap's message counts the cheaper calls that were made after one was refused", async () => {
  const server = await serve(() => ({ text: "Fine.", usage: { output: 4000 } }));
  const suite = suiteOf(0, { tasks: ["Why? ".repeat(100_000), "Why?", "How?"] });
  const { stops, details } = await runner(server.env).run(suite, { batch: false, maxCost: 0.02, concurrency: 1 });
  expect(details.activity.calls).toBe(2);
  expect(Number(/up to \$([\d.]+) is spent/.exec(stops[0])[1])).toBeCloseTo(details.activity.spent, 4);
});
