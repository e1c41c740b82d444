import { runSuite } from "promptstat";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";
import { RUN, suiteOf } from "./suites.js";

async function progressOf(suite, reply, options = {}) {
  const { env } = await serve(reply);
  const project = makeProject({ "suite.json": suite });
  const seen = [];
  const onProgress = ({ done, total }) => seen.push(`${done}/${total}`);
  const folders = { out: project.path("out"), cacheDir: project.path("cache") };
  await runSuite(project.path("suite.json"), { env, onProgress, ...folders, ...options });
  return seen;
}

test("progress counts no reply for a turn after its conversation's end", async () => {
  const reply = ({ lastUser }) => (lastUser === "t1.2" ? { status: 400 } : "Fine.");
  expect(await progressOf(suiteOf(1, { turns: 3 }), reply)).toEqual(["1/3", "2/3", "2/2"]);
});

test("progress counts no reply that the spending cap kept back", async () => {
  expect(await progressOf(suiteOf(3), () => "Fine.", { maxCost: 0 })).toEqual([]);
});

test("a dry run warns of an arm over the budget, and a run warns once", async () => {
  const server = await serve();
  const project = makeProject(
    { "suite.json": suiteOf(1, { variants: { big: { text: "x".repeat(16_385) } } }) },
    server.env,
  );
  const results = await Promise.all([project.cli(...RUN, "--dry-run"), project.cli(...RUN, "--strict")]);
  expect(results.map(({ code, stderr }) => [code, stderr.match(/1 B over the 16 KB budget/g)?.length])).toEqual([
    [0, 1],
    [0, 1],
  ]);
  expect(results[1].stderr.match(/--strict/g)).toHaveLength(1);
});

test("budget --json has each figure where report.json has it", async () => {
  const server = await serve();
  const project = makeProject({ "suite.json": suiteOf(1, { reminders: { on: { place: "after" } } }) }, server.env);
  const [budget, run] = await Promise.all([
    project.cli("budget", "suite.json", "--json"),
    project.cli(...RUN, "--json"),
  ]);
  expect(budget.json().arms[0].budget.reminderBytesPerTurn).toBeGreaterThan(0);
  expect(run.json().arms).toMatchObject(budget.json().arms);
});

test("a flag that a command lacks points to that command's help", async () => {
  const { code, stderr } = await makeProject().cli("budget", "suite.json", "--fresh");
  expect(code).toBe(2);
  expect(stderr).toContain("promptstat budget --help");
});
