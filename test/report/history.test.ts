import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { runSuite, saveBaseline, traceHistory } from "promptstat";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";

test("saved runs and committed baselines are put in the order of their commits", async () => {
  const suite = (tasks) => ({
    models: ["claude-haiku-5-5"],
    variants: { current: "prompt.md" },
    rules: [{ id: "short", check: "words", max: 2 }],
    tasks: Array.from({ length: tasks }, (_, index) => `Question ${index}`),
  });
  const project = makeProject({ "bot.json": suite(4), "prompt.md": "Be brief." });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Test", "-c", "user.email=test@example.com", ...args], { cwd: project.dir })
      .toString()
      .trim();
  const commit = (subject, ...files) =>
    [git("add", ...files), git("commit", "-qm", subject), git("rev-parse", "HEAD")][2];
  const complete = async ({ system }) => ({
    text: system.includes("brief") ? "Fine." : "Far too many words.",
    stop: "end",
    cost: 0.002,
  });
  const run = (name) =>
    runSuite(project.path("bot.json"), {
      out: project.path(`reports/bot/${name}`),
      cacheDir: project.path("cache"),
      provider: () => ({ server: "any", complete }),
    });
  const reports = project.path("reports");
  await expect(traceHistory(project.path("bot.json"), { reports })).rejects.toThrow('no run of "bot"');

  git("init", "-q");
  const first = commit("Start <b>here</b>", "bot.json", "prompt.md");
  expect((await run("z")).report.commit).toEqual({ id: first, modified: false });
  await run("z-again");
  saveBaseline({ from: project.path("reports/bot/z"), to: project.path("reports/baselines/bot.json") });
  const second = commit("Keep a baseline", "reports/baselines");
  project.write("prompt.md", "Go on at length.");
  await run("b");
  project.write("bot.json", suite(5));
  const third = commit("Ask more", "bot.json", "prompt.md");
  await run("a");
  project.write("reports/bot/torn/report.json", "{");
  rmSync(project.path("reports/baselines/bot.json"));

  const { arms, warnings } = await traceHistory(project.path("bot.json"), { reports });
  const row = (point) => [
    point.source,
    point.commit.id,
    point.commit.modified,
    point.adherence.rate,
    point.bytes,
    point.measuresOtherwise,
  ];
  expect(arms[0].points.map(row)).toEqual([
    ["run", first, false, 1, 9, false],
    ["baseline", second, false, 1, 9, false],
    ["run", second, true, 0, 16, false],
    ["run", third, false, 0, 16, true],
  ]);
  expect([arms[0].points[0].cost, warnings.length]).toEqual([2, 1]);

  const { stdout } = await project.cli("history", "bot.json");
  expect(stdout).toMatch(new RegExp(`${second.slice(0, 7)}\\+ .* 0% .* 16 +\\$2\\.00`));
  const page = project.read("reports/bot/history.html");
  expect([page.match(/<circle/g).length, page.includes("<b>")]).toEqual([12, false]);
});
