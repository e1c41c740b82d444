import { execFileSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { listFailures, runSuite, saveBaseline, traceHistory } from "promptstat";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { suiteOf } from "./suites.js";

function setUp(more = {}) {
  const project = makeProject({
    "suite.json": suiteOf(4, { variants: { current: "prompt.md" }, ...more }),
    "prompt.md": "Be brief.",
  });
  const complete = async ({ system, messages }) => ({
    text: messages[0].content + (system === "Go on." ? " and far too many more words" : ""),
    stop: "end",
  });
  const run = (name, options) =>
    runSuite(project.path("suite.json"), {
      provider: () => ({ server: "mine", complete }),
      cacheDir: project.path("cache"),
      out: project.path(`reports/${name}`),
      ...options,
    });
  return { project, run, baseline: project.path("reports/baselines/suite.json") };
}

test("a gate says that --limit left tasks out", async () => {
  const { report } = await setUp({ gate: { floors: { adherence: 1 } } }).run("a", { limit: 1 });
  expect(report.gate.notes.join()).toContain("Not checked: 3 of the suite's 4 tasks");
});

test("failures says when the figures are a baseline's, and baseline says when it lowers one", async () => {
  const { project, run, baseline } = setUp();
  expect(saveBaseline({ from: (await run("a")).directory, to: baseline }).warnings).toBeUndefined();
  const { warnings } = await listFailures((await run("b", { baseline })).directory);
  expect(warnings).toEqual([expect.stringContaining("its figures are the baseline's")]);
  project.write("prompt.md", "Go on.");
  const lowered = saveBaseline({ from: (await run("c")).directory, to: baseline });
  expect(lowered.warnings).toEqual([expect.stringContaining("from 100% to 0%")]);
});

test("history puts a run from before the first commit first, and an uncommitted baseline after it", async () => {
  const { project, run, baseline } = setUp();
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: project.dir });
  await run("a");
  for (const args of [
    ["init", "-q"],
    ["add", "prompt.md"],
    ["commit", "-qm", "Start"],
  ])
    git(...args);
  const withinThatSecond = Number(git("show", "-s", "--format=%ct")) + 0.1;
  utimesSync(project.path("reports/a/report.json"), withinThatSecond, withinThatSecond);
  project.write("prompt.md", "Go on.");
  saveBaseline({ from: (await run("b")).directory, to: baseline });
  const { arms } = await traceHistory(project.path("suite.json"), { reports: project.path("reports") });
  expect(arms[0].points.map(({ source, bytes, commit }) => [source, bytes, commit?.modified])).toEqual([
    ["run", 9, undefined],
    ["run", 6, true],
    ["baseline", 6, true],
  ]);
});
