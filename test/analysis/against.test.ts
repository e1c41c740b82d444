import { readFileSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { adherenceOf, liveProject } from "./live.js";

const systemsOf = ({ sent }) => [...new Set(sent.map(({ system }) => system))];

test("an edit is interleaved with the committed prompt, and the tree and the index are untouched", async () => {
  const project = await liveProject();
  project.write(".gitignore", "out\n");
  project.commit();
  project.write("prompt.md", "Be staged.");
  project.git("add", "prompt.md");
  project.write("prompt.md", "Be thorough.");
  // A file that is newer than the index tempts git to rewrite the index.
  utimesSync(project.path("evals/suite.json"), 1, 1);
  const state = () => [
    readFileSync(project.path(".git/index")),
    statSync(project.path("prompt.md")).mtimeMs,
    project.git("--no-optional-locks", "status", "--porcelain"),
  ];
  const before = state();

  const result = await project.run({ against: "HEAD", concurrency: 1 });
  expect(state()).toEqual(before);
  expect(result.sent.slice(0, 4).map(({ system }) => system)).toEqual([
    "Be thorough.",
    "Be brief.",
    "Be thorough.",
    "Be brief.",
  ]);
  expect(result.exitCode).toBe(1);
  expect(adherenceOf(result.report)).toMatchObject([
    { baseline: { variant: "current@HEAD" }, candidate: { variant: "current" }, difference: -1, verdict: "worse" },
  ]);
});

test("a prompt that differs only in its line ends is unchanged", async () => {
  const project = await liveProject({ prompt: "\uFEFFBe\r\nbrief.\r\n" });
  project.commit();
  project.write("prompt.md", "Be\nbrief.");
  const { exitCode, sent, report } = await project.run({ against: "HEAD", strict: true });
  expect([exitCode, sent.length]).toEqual([0, 12]);
  expect(report.findings[0]).toContain('"current" is unchanged');
});

test("links and imports are read at the ref", async () => {
  const project = await liveProject({ variants: { current: "../CLAUDE.md" } });
  project.write("AGENTS.md", "Rules: @rules/style.md");
  project.write("rules/style.md", "Be brief.");
  symlinkSync("AGENTS.md", project.path("CLAUDE.md"));
  project.commit();
  project.write("rules/style.md", "Be thorough.");
  expect(systemsOf(await project.run({ against: "HEAD" })).sort()).toEqual(["Rules: Be brief.", "Rules: Be thorough."]);
});

test("a renamed prompt file is found through the suite as it was", async () => {
  const project = await liveProject();
  project.commit();
  project.write("new name.md", "Be thorough.");
  project.git("rm", "--quiet", "prompt.md");
  project.editSuite({ variants: { current: "../new name.md" } });
  expect((await project.run({ against: "HEAD" })).exitCode).toBe(1);
});

test("a renamed suite is followed, with the text written in it", async () => {
  const project = await liveProject({ variants: { current: { text: "Be brief." } } });
  project.commit();
  project.git("mv", "evals/suite.json", "evals/renamed.json");
  project.write("evals/renamed.json", project.read("evals/renamed.json").replace("brief", "thorough"));
  expect((await project.run({ suite: "evals/renamed.json", against: "HEAD" })).exitCode).toBe(1);
});

test("a suite that is not committed compares its prompt files, and names what it can't compare", async () => {
  const variants = { current: "../prompt.md", inline: { text: "Be brief!" }, added: "../added.md" };
  const project = await liveProject({ variants });
  project.commit("prompt.md");
  project.write("added.md", "Be new.");
  project.write("prompt.md", "Be thorough.");
  const { report } = await project.run({ against: "HEAD" });
  expect(report.comparisons.filter(({ gated }) => gated).map(({ candidate }) => candidate.variant)).toEqual([
    "current",
  ]);
  expect(report.warnings).toEqual([
    expect.stringMatching(/^Variant "inline" has no version at HEAD.*written in the suite/),
    expect.stringMatching(/^Variant "added" has no version at HEAD/),
    expect.stringMatching(/^The suite is not in git at HEAD/),
  ]);
});

test("no repository, an unknown ref and nothing to compare are refused before any call", async () => {
  const project = await liveProject();
  await expect(project.run({ against: "HEAD" })).rejects.toThrow("git repository");
  project.commit("evals");
  await expect(project.run({ against: "nowhere" })).rejects.toThrow('git knows no commit "nowhere"');
  await expect(project.run({ against: "--all" })).rejects.toThrow("git knows no commit");
  await expect(project.run({ against: "HEAD" })).rejects.toThrow("there is no prompt at HEAD");
  expect(project.server.requests).toEqual([]);
});

test("it works from a git hook, which sets GIT_DIR", async () => {
  const project = await liveProject();
  project.commit();
  project.write("prompt.md", "Be thorough.");
  const { finished } = project.start(["run", "evals/suite.json", "--against", "HEAD"], {
    GIT_DIR: project.path(".git"),
  });
  expect(await finished).toMatchObject({ code: 1, stdout: expect.stringContaining('worse than "current@HEAD"') });
});
