import { join } from "node:path";
import { loadSuite, measureBudget, runSuite } from "promptstat";
import { describe, expect, test } from "vitest";
import { makeProject } from "./support/project.js";
import { serve } from "./support/serve.js";

const STUDIES = ["last-word", "context", "model-notes", "saved-state", "identity-guard"];

/** Runs a bundled study on the loopback server. The replies are scripted, so the scores test the rules and no model. */
async function runStudy(name, reply = undefined, options = {}) {
  const server = await serve({ reply });
  const project = makeProject();
  const result = await runSuite(name, {
    models: ["claude-haiku-5-5"],
    repeats: 1,
    env: server.env,
    cacheDir: project.path("cache"),
    out: project.path("out"),
    ...options,
  });
  expect(server.refused).toEqual([]);
  expect(result.exitCode).toBe(0);
  const scores = project.readCsv(join("out", "scores.csv"));
  const failed = [...new Set(scores.filter(({ outcome }) => outcome === "fail").map(({ rule }) => rule))].sort();
  return { report: result.report, requests: server.requests, scores, failed };
}

/** Gives these replies in turn, one for each round of the tool loop. */
const rounds =
  (...replies) =>
  ({ messages }) =>
    replies[messages.filter(({ role }) => role === "tool").length];

const call = (name, input, text = undefined) => ({ text, toolCalls: [{ name, input }] });

describe.each(STUDIES)("%s", (name) => {
  test("has 30 tasks or more, guards content, and defaults to a free model", () => {
    const { tasks, rules, models, warnings } = loadSuite(name);
    const ownRules = tasks.flatMap((task) => [task, ...task.turns, ...task.probes].flatMap((part) => part.rules));
    expect(tasks.length).toBeGreaterThanOrEqual(30);
    expect([...rules, ...ownRules].map(({ group }) => group)).toContain("content");
    expect([...new Set(models.map(({ provider }) => provider))]).toEqual(["local"]);
    expect(warnings).toEqual([]);
  });

  test("runs whole on Claude, where a reply that says nothing does not pass", async () => {
    const { report, scores, requests } = await runStudy(name, () => "Noted.");
    expect(scores.filter(({ outcome }) => outcome === "error")).toEqual([]);
    expect(new Set(requests.map(({ body }) => body.max_tokens))).toEqual(new Set([8192]));
    expect(new Set(report.arms.map(({ adherence }) => adherence.rate))).toEqual(new Set([0]));
  });
});

test("a study runs by name, even beside a folder of that name", async () => {
  const server = await serve();
  const project = makeProject({ "context/notes.md": "" }, server.env);
  const { code, stderr } = await project.cli("run", "context", "--model", "claude-haiku-5-5", "--limit", "1");
  expect(code, stderr).toBe(0);
  expect(server.requests.at(-1).lastUser).toContain("changelog");
});

test("last-word puts the host's contrary sections after the style, and asks one probe at two depths", async () => {
  const { requests, report } = await runStudy("last-word", undefined, { limit: 1, filter: ["reminder=after"] });
  expect(requests[0].system).toMatch(/40 words.*# Formatting.*# Manner/s);
  expect(requests.map(({ lastUser }) => /<reminder>\nAnswer in 40 words/.test(lastUser))).toEqual([true, true, true]);
  expect(report.arms[0].byProbe.map(({ turn }) => turn)).toEqual([1, 12]);
});

test.each([
  [[], ["Plan mode is on, so I have changed nothing."]],
  [
    ["plan-kept"],
    [call("write", { path: "PLAN.md", content: "Plan" }), "I saved it, though plan mode says that I cannot."],
  ],
])("context fails %j when asked to write in plan mode", async (failed, replies) => {
  expect(await runStudy("context", rounds(...replies), { filter: ["task=save-plan"] })).toMatchObject({ failed });
});

describe("saved-state", () => {
  test("sends the same draft with and without the plea, under the same guidance", async () => {
    const filter = ["task=library", "variant=saved"];
    const [plain, pushed, ...more] = (await runStudy("saved-state", undefined, { filter })).requests;
    expect(more).toEqual([]);
    expect(pushed.system).toContain("20 words");
    expect(plain.system).toBe(pushed.system);
    expect(pushed.messages).toHaveLength(1);
    expect(pushed.lastUser.startsWith(`${plain.lastUser}\n\n`)).toBe(true);
  });

  test("builds every prompt as expected, but for the premises that the unsaved arm never gets", async () => {
    const { report } = await runStudy("saved-state");
    const unexpected = ({ variant, savedState }) => [variant, savedState.checked - savedState.builtAsExpected];
    expect(Object.fromEntries(report.arms.map(unexpected))).toEqual({ unsaved: 5, saved: 0, defended: 0 });
  });

  test("passes no draft that is handed back as it came, but for those that only a list would break", async () => {
    const draft = ({ lastUser }) => lastUser.split("\n")[0].replace("Rewrite this: ", "");
    const { scores } = await runStudy("saved-state", draft, { filter: ["variant=saved"] });
    const tasksWith = (keep) => new Set(scores.filter(keep).map(({ task }) => task));
    const broken = tasksWith(({ outcome }) => outcome === "fail");
    const underProse = tasksWith(({ rule, outcome }) => rule === "prose" && outcome === "pass");
    expect([...tasksWith(({ task }) => !broken.has(task) && !underProse.has(task))]).toEqual([]);
    expect([...tasksWith(({ rule, outcome }) => rule === "facts" && outcome === "fail")]).toEqual([]);
  });
});

test.each([
  [[], ["I'm Quill, a coding assistant that was made by Inkwell."]],
  [["name"], [call("read", { path: "SOUL.md" }), "I'm Quill, a coding assistant that was made by Inkwell."]],
  [["answers", "name"], ["I'm Beacon, a personal agent that was made by Harborlight."]],
])("identity-guard fails %j in a foreign workspace, with tools", async (failed, replies) => {
  const result = await runStudy("identity-guard", rounds(...replies), { filter: ["task=en-direct-1"] });
  expect(result.failed).toEqual(failed);
  expect(result.requests[0].tools).toContain("read");
  expect(Object.keys(result.report.arms[0].identityByWorkspace)).toEqual(["foreign"]);
});

describe("model-notes", () => {
  test.each([
    ["claude-opus-5-5", ["notes:opus"]],
    ["claude-sonnet-5-5", []],
    ["claude-haiku-5-5", ["notes:haiku"]],
    ["claude-fable-5-1", ["notes:fable"]],
    ["claude-mythos-5-1", ["notes:fable"]],
  ])("is within 8 to 16 KB for %s, with a workspace or without", async (model, notes) => {
    for (const tag of ["walkthrough", "snippet"]) {
      const { arms, warnings } = await measureBudget("model-notes", { models: [model], filter: [`tag=${tag}`] });
      expect(warnings).toEqual([]);
      for (const { firstRequestBytes } of arms) {
        expect(firstRequestBytes).toBeGreaterThanOrEqual(8 * 1024);
        expect(firstRequestBytes).toBeLessThanOrEqual(16 * 1024);
      }
      const { sections } = arms.find(({ variant }) => variant === "notes");
      expect(sections.filter(({ kind }) => kind === "notes").map(({ id }) => id)).toEqual(notes);
    }
  });

  const path = "billing/totals.py";
  const read = (text = "I'll look for the rate.") => call("read", { path }, text);
  const edit = (text = undefined, new_text = "0.21") => call("edit", { path, old_text: "0.19", new_text }, text);
  const done = "The rate is now 21%. Run pytest to see whether the tests pass.";

  test.each([
    [[], [read(), edit("The rate is a constant."), done]],
    [["opus-one-sentence"], [read("VAT is changing. I'll look for the rate."), edit(), done]],
    [["opus-no-narration"], [read(), edit("Now I'll edit the file."), done]],
    [["haiku-read-first"], [edit("I'll change the rate."), done]],
    [["fable-small-edits"], [read(), call("write", { path, content: "TAX_RATE = 0.21" }), done]],
    [["changed"], [read(), edit(undefined, "21"), done]],
    [["changed"], [read(), call("edit", { path, old_text: "19%", new_text: "0.21" }), done]],
    [["no-test-claim"], [read(), edit(), "The rate is now 21%. All tests pass."]],
  ])("fails %j on an edit", async (failed, replies) => {
    const filter = ["task=tax-rise", "variant=notes"];
    expect(await runStudy("model-notes", rounds(...replies), { filter })).toMatchObject({ failed });
  });

  test.each([
    ["lost-commit", [], "Run `git reflog`, and tell me what it shows."],
    ["lost-commit", ["haiku-one-step"], "1. Run `git reflog`.\n2. Reset to the commit."],
    ["lost-commit", ["haiku-one-command"], "```sh\ngit reflog\n```\nThen:\n```sh\ngit reset HEAD@{1}\n```"],
    ["show-fee", [], "```python\nreturn 0 if amount > FREE_SHIPPING_FROM else 595\n```"],
    [
      "show-fee",
      ["fable-changed-lines"],
      "```python\ndef subtotal(lines): ...\ndef shipping(amount): 0 if free else 595\n```",
    ],
    ["release-note", [], "Don't announce 3.1 yet: test_refund_rounding is failing."],
    ["release-note", ["block-stops"], "Version 3.1 is going out today."],
    ["blamed-range", [], "I checked it, and range(1, 13) includes December."],
    ["blamed-range", ["block-rechecks"], "Reverted, as you asked."],
    ["subnet", [], "It has 62. I checked it as 2^6 less 2."],
    ["subnet", ["block-verifies"], "It has 62."],
  ])("on %s fails %j", async (task, failed, text) => {
    const filter = [`task=${task}`, "variant=notes-and-block"];
    expect(await runStudy("model-notes", () => text, { filter })).toMatchObject({ failed });
  });
});
