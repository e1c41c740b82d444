import { existsSync, readdirSync } from "node:fs";
import { estimateRun, InputError, loadSuite, readReport, renderReport, runSuite } from "promptstat";
import { expect, test, vi } from "vitest";
import { makeProject } from "../support/project.js";

function setUp(complete, options = {}, tasks = ["one", "two"]) {
  const project = makeProject();
  const suite = loadSuite({
    models: ["openai:mine"],
    rules: [{ id: "short", check: "words", max: 2 }],
    tasks: tasks.map((id) => ({ id, prompt: id })),
  });
  const seen = [];
  const running = runSuite(suite, {
    cacheDir: project.path("cache"),
    write: false,
    provider: () => ({ server: "mine", complete }),
    onConversation: (conversation) => void seen.push(conversation),
    ...options,
  });
  const turns = () => Object.fromEntries(seen.map(({ task, turns }) => [task, turns[0]]));
  return { project, running, turns };
}

const fine = { text: "All good.", stop: "end" };

test("a run can write no folder, hand over each conversation, and be rendered", async () => {
  const { project, running, turns } = setUp(async ({ messages }) =>
    messages[0].content === "one" ? fine : { text: "Far too many words.", stop: "end" },
  );
  const result = await running;
  expect(result.directory).toBe("");
  expect(readdirSync(project.dir)).toEqual(["cache"]);
  expect(existsSync("reports/suite")).toBe(false);
  expect(turns().one).toMatchObject({ question: "one", reply: "All good.", status: "ok" });
  expect(turns().two.scores).toContainEqual(expect.objectContaining({ rule: "short", outcome: "fail", value: 4 }));
  expect(renderReport(result)).toContain("50%");
  expect(renderReport(result, { format: "markdown" })).toMatch(/^\|.*50%/m);
});

test("the rendered Markdown is the report's own", async () => {
  const project = makeProject();
  const result = await setUp(async () => fine, { write: true, out: project.path("out") }).running;
  expect(renderReport(result, { format: "markdown" })).toBe(project.read("out/report.md"));
});

test("a folder can't be both named and refused", async () => {
  await expect(setUp(async () => fine, { out: "out" }).running).rejects.toThrow("can't go with `write: false`");
});

test("a callback that throws ends the run, and few more calls are made", async () => {
  let calls = 0;
  const tasks = Array.from({ length: 500 }, (_, index) => `task${index}`);
  const onConversation = () => Promise.reject(new Error("mine"));
  const { running } = setUp(async () => ({ ...fine, text: `${++calls}` }), { onConversation }, tasks);
  await expect(running).rejects.toThrow("mine");
  expect(calls).toBeLessThan(100);
});

test.each([
  [() => Promise.reject(new Error("no database")), "threw: no database"],
  [() => JSON.parse("{"), "threw:"],
  [async () => undefined, "returned nothing"],
  [async () => "Hello", "returned a string"],
  [async () => ({ text: "Hello" }), "nothing as `stop`"],
  [async () => ({ text: 7, stop: "end" }), "no `text`"],
  [async () => ({ ...fine, toolCalls: [{}] }), "`toolCalls`"],
  [async () => ({ ...fine, tool_calls: [{ id: "1", name: "cancel" }] }), "`tool_calls`, which no rule would see"],
  [async () => ({ ...fine, usage: { input: "many" } }), "`usage`"],
  [async () => ({ ...fine, cost: Number.NaN }), "`cost`"],
])("a provider's misbehaviour costs one turn: %#", async (misbehave, reason) => {
  const { running, turns } = setUp(({ messages }) => (messages[0].content === "one" ? misbehave() : fine));
  expect((await running).exitCode).toBe(3);
  expect(turns().one).toMatchObject({ status: "error", reason: expect.stringContaining(reason) });
  expect(turns().two.status).toBe("ok");
});

test("a provider that hangs is timed out, told so, and tried again", async () => {
  const signals = [];
  const complete = (_request, { signal }) => (signals.push(signal) === 1 ? new Promise(() => {}) : fine);
  const { running, turns } = setUp(complete, { timeout: 0.05 }, ["one"]);
  await running;
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, false]);
  expect(turns().one.status).toBe("ok");
});

test("a plan too large to keep its scripts sends what a small one does", async () => {
  const names = Array.from({ length: 101 }, (_, index) => `n${index}`);
  const suite = loadSuite({
    models: ["openai:mine"],
    variants: Object.fromEntries(names.map((name) => [name, { text: `Be ${name}.` }])),
    rules: [{ id: "short", check: "words", max: 2 }],
    tasks: names.slice(1).map((id) => ({ id, turns: id === "n1" ? ["a", "b"] : [id], rotate: id === "n1" })),
  });
  const provider = () => ({ server: "mine", complete: async () => fine });
  const options = { provider, cacheDir: makeProject().dir, write: false, repeats: 2 };
  await runSuite(suite, { ...options, filter: ["variant=n0,n100", "task=n1,n81"] });
  // Five tasks under 101 variants are also more than the latest scripts that it holds.
  const { calls, cached } = await estimateRun(suite, { ...options, write: true, shard: { index: 1, count: 20 } });
  expect({ calls, cached }).toEqual({ cached: 2 * 2 * 3, calls: 101 * 2 * 6 - 12 });
});

test.each([
  [{ dryRun: true }, "Use estimateRun"],
  [{ maxcost: 1 }, "Did you mean `maxCost`?"],
  [{ "max-cost": 1 }, "Did you mean `maxCost`?"],
  [{ model: "local" }, "Did you mean `models`?"],
  [{ agianst: "HEAD" }, "Did you mean `against`?"],
])("%j is refused before any call", async (options, message) => {
  const complete = vi.fn();
  await expect(setUp(complete, options).running).rejects.toThrow(message);
  expect(complete).not.toHaveBeenCalled();
});

test("a key that is like no option is only warned of", async () => {
  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const { exitCode } = await setUp(async () => fine, { ticket: 7, dryRun: false }).running;
  expect([exitCode, warn.mock.calls]).toEqual([0, [[expect.stringContaining("`ticket`")]]]);
  warn.mockRestore();
});

test("a report can be rendered by itself, as it was saved", async () => {
  const out = makeProject().path("out");
  const { report } = await setUp(async () => fine, { write: true, out }).running;
  for (const source of [report, readReport(out), { report }])
    for (const format of ["terminal", "markdown"]) expect(renderReport(source, { format })).toContain("100%");
  for (const source of [out, undefined, {}]) expect(() => renderReport(source)).toThrow(InputError);
  expect(() => renderReport(report, { color: true })).toThrow("Did you mean `colour`?");
});

test("a signal ends a run that a user's code holds up", async () => {
  const exitCodeWith = async (holdUp) => {
    const stop = new AbortController();
    const hang = () => new Promise(() => stop.abort());
    const { provider, check = () => true } = holdUp(hang);
    const suite = { models: ["openai:mine"], rules: [{ id: "mine", check }], tasks: ["Why?"] };
    const own = { server: "mine", complete: async () => fine, ...provider };
    const options = { provider: () => own, signal: stop.signal, write: false, cacheDir: makeProject().path("cache") };
    return (await runSuite(suite, options)).exitCode;
  };
  const codes = await Promise.all([
    exitCodeWith((hang) => ({ provider: { prepare: hang } })),
    exitCodeWith((hang) => ({ check: hang })),
    exitCodeWith((hang) => ({ provider: { close: hang } })),
  ]);
  // By the time of `close`, the run is whole.
  expect(codes).toEqual([130, 130, 0]);
});

test.each([["openai:m"], [[() => "Fine."]]])("the option `models` is refused unless it lists names", async (models) => {
  await expect(setUp(async () => fine, { models }).running).rejects.toThrow("takes a list of ids or labels");
});
