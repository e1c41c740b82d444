import stringWidth from "string-width";
import { expect, test } from "vitest";
import { adherenceOf, LONG, liveProject, questions } from "../analysis/live.js";
import { makeProject } from "../support/project.js";

const EXPERIMENT = {
  variants: { old: { text: "Be thorough." }, new: "../prompt.md", none: null },
  reminders: { none: null, last: { place: "after" } },
  tasks: questions(12).map(({ id, prompt }) => ({ id, turns: [prompt, "And then?"], tags: ["easy"] })),
};

test("an experiment is its table, the broken rules, the comparisons and a short finding", async () => {
  const project = await liveProject(EXPERIMENT);
  const { stdout } = await project.cli("run", "evals/suite.json", "--out", "out");
  const parts = stdout.trimEnd().split("\n\n");
  expect(parts.map((part) => part.split(/\n| {2}| \(| · /)[0])).toEqual([
    "suite",
    expect.stringMatching(/^! "old", .* gave the same reply to every question/),
    "setup",
    "Most-broken rules",
    "The mean reply",
    "Change in the mean reply against old",
    "Adherence against old",
    '"new" is 100 points better than "old"',
  ]);
  expect(parts.at(-1).split("\n").length).toBeLessThanOrEqual(7);
  expect(project.read("out/report.md")).toMatch(/Adherence by turn.*Adherence by tag/s);

  // With no prompt there is nothing to remind of, so these two arms are one.
  expect(parts[2]).toContain("none + last = none");
  expect(parts.slice(3).join()).not.toContain("none + last");
  expect(parts[3]).toContain("short: broken in 72 of 120 replies");
});

test("two arms that send the same requests are equivalent, and the finding says why", async () => {
  const project = await liveProject({ variants: { a: "../prompt.md", b: { text: "Be brief." } } });
  const { report } = await project.run();
  expect(adherenceOf(report)).toMatchObject([{ low: 0, high: 0, verdict: "equivalent" }]);
  expect(report.findings.at(-1)).toMatch(/^"b" sent the same requests as the baseline arm/);
});

test("a gate says that it passed, or shows one failing reply and gives its figures in one sentence", async () => {
  const project = await liveProject();
  project.commit();
  const gate = () => project.cli("run", "evals/suite.json", "--against", "HEAD");
  expect((await gate()).stdout).toContain("✓ Gate passed");

  project.write("prompt.md", "Be thorough.");
  const { stdout } = await gate();
  expect(stdout).toContain("Gate failed\n✗ current got worse, most of all on rule short; tasks t0, t1, t10.");
  expect([LONG, "points worse"].map((text) => stdout.split(text).length - 1)).toEqual([1, 1]);
});

test("a narrow terminal gets no line that is too wide", async () => {
  const project = await liveProject({ ...EXPERIMENT, reply: () => "这个回答实在是太长了".repeat(20) });
  const { stdout } = await project.start(["run", "evals/suite.json"], { COLUMNS: "50" }).finished;
  expect(stdout).toContain("这个回答");
  expect(stdout.split("\n").filter((line) => stringWidth(line) > 50)).toEqual([]);
});

test("compare shows models side by side in every format, and a failed gate quotes a reply", async () => {
  const project = await liveProject({
    variants: { old: { text: "Be thorough." }, new: "../prompt.md" },
    reply: ({ system, model, lastUser }) =>
      system.includes("brief") && (model.includes("sonnet") || lastUser < "Question 2")
        ? lastUser
        : `${LONG} ${lastUser}`,
  });
  await project.run({ out: project.path("sonnet") });
  await project.run({ out: project.path("haiku"), models: ["claude-haiku-5-5"] });
  const compare = (...flags) => project.cli("compare", "sonnet", "haiku", ...flags);

  const { code, stdout } = await compare();
  expect(code).toBe(0);
  expect(stdout).toMatch(/^new +best 100% +best 33%$/m);
  expect(stdout).toContain("Moved most");
  expect(stdout).toMatch(/\n\nWith "new", claude-haiku-5-5 is 67 points worse than claude-sonnet-5-5/);
  expect((await compare("--format", "markdown")).stdout).toContain("| new | **best 100%** | **best 33%** |");
  expect((await compare("--format", "csv")).stdout).toMatch(/haiku-5-5,new,none,adherence,12,1,0\.333333,-0\.666667,/);

  project.write("prompt.md", "Be long.");
  await project.run({ out: project.path("edited") });
  const gated = await project.cli("compare", "sonnet", "edited");
  expect(gated).toMatchObject({ code: 1, stdout: expect.stringContaining(`│ ${LONG}`) });
});

test("a plugin whose hooks were not counted is not said to be under the budget", async () => {
  const project = makeProject({
    "p/.claude-plugin/plugin.json": { name: "p" },
    "suite.json": {
      models: ["claude-code:claude-haiku-5-5"],
      variants: { shipped: { plugin: "p" } },
      rules: [{ id: "short", check: "words", max: 3 }],
      tasks: [{ prompt: "Hello." }],
    },
  });
  expect((await project.cli("budget", "suite.json")).stdout).toMatch(/^shipped +\d+ +unchecked/m);
});
