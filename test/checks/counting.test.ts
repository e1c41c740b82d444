import { checkReply, runSuite } from "promptstat";
import { describe, expect, it } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";

const RULES = [
  { id: "short", check: "words", max: 60 },
  { id: "no-emoji", check: "emoji" },
];

/** Runs one task for each reply, and gives the arm with each task's outcomes by rule. */
async function run(replies, { model = "claude-haiku-5-5", rules = RULES, tasks = undefined } = {}) {
  const server = await serve(({ lastUser }) => replies[lastUser]);
  tasks ??= Object.keys(replies).map((id) => ({ id, prompt: id }));
  const project = makeProject({ "suite.json": { models: [model], rules, tasks } });
  const options = { env: server.env, cacheDir: project.path("cache"), out: project.path("out") };
  const { report, exitCode } = await runSuite(project.path("suite.json"), options);
  const rows = project.readCsv("out/scores.csv");
  const outcomes = (id) =>
    Object.fromEntries(rows.filter(({ task }) => task === id).map((row) => [row.rule, row.outcome]));
  return { arm: report.arms[0], exitCode, rows, outcomes };
}

describe.each(["claude-haiku-5-5", "openai:any"])("on %s", (model) => {
  it("an empty, refused or truncated reply is not adherent", async () => {
    const { arm, outcomes, exitCode } = await run(
      {
        fine: "Done.",
        empty: { text: " \n" },
        thinking: { thinking: "Hmm.", text: "" },
        refused: { text: "No.", stop: "refusal" },
        cut: { text: "Half a", stop: "length" },
        long: { text: "word ".repeat(61), stop: "length" },
      },
      { model },
    );
    expect(outcomes("fine")).toEqual({ complete: "pass", short: "pass", "no-emoji": "pass" });
    for (const task of ["empty", "thinking", "refused", "cut"])
      expect(outcomes(task)).toEqual({ complete: "fail", short: "skipped", "no-emoji": "skipped" });
    expect(outcomes("long")).toEqual({ complete: "fail", short: "fail", "no-emoji": "skipped" });
    expect(arm.adherence.rate).toBeCloseTo(1 / 6, 3);
    expect(arm.rules.find(({ id }) => id === "short")).toMatchObject({ rate: 0.5, replies: 2 });
    expect(exitCode).toBe(0);
  });

  it("300 words of thinking and then Done. is one word", async () => {
    const thinking = "word ".repeat(300);
    const tagged = model.startsWith("openai") ? { tagged: `<think>${thinking}</think>\nDone.` } : {};
    const { rows } = await run({ block: { thinking, text: "Done." }, ...tagged }, { model });
    expect(new Set(rows.filter(({ rule }) => rule === "short").map(({ value }) => value))).toEqual(new Set(["1"]));
  });
});

describe("adherence", () => {
  it("is averaged within each task, and then over tasks", async () => {
    const tasks = [
      { id: "long", turns: ["good", "good", "good", "bad"] },
      { id: "brief", prompt: "bad" },
    ];
    const { arm } = await run({ good: "Yes.", bad: "🎉" }, { tasks });
    expect(arm.adherence.rate).toBe((3 / 4 + 0) / 2);
  });

  it("leaves out a reply on which a rule gave an error, unless another failed", async () => {
    const check = 'export default ({ text }) => { if (text.includes("odd")) throw new Error("odd"); return true; };';
    const rules = [...RULES, { id: "own", check: "custom", file: makeProject({ "own.mjs": check }).path("own.mjs") }];
    const { arm, outcomes } = await run({ fine: "Yes.", odd: "odd", both: "odd 🎉" }, { rules });
    expect(outcomes("odd").own).toBe("error");
    expect(arm.adherence).toMatchObject({ rate: 0.5, replies: 2 });
  });

  it("applies a rule only to the turns that its tags choose", async () => {
    const rules = [{ id: "tagged", check: "emoji", when: "formal", unless: "party" }];
    const tasks = [[], ["formal"], ["formal", "party"]].map((tags, index) => ({ id: `t${index}`, prompt: "a", tags }));
    const { outcomes } = await run({ a: "🎉" }, { rules, tasks });
    expect(tasks.map(({ id }) => outcomes(id).tagged)).toEqual(["skipped", "fail", "skipped"]);
  });
});

describe("a truncated reply fails only what no continuation could mend", () => {
  it.each([
    [{ check: "words", max: 1 }, "one two", "fail"],
    [{ check: "words", min: 5 }, "one two", "skipped"],
    [{ check: "emoji" }, "🎉 and", "fail"],
    [{ check: "forbid", phrases: ["sorry"] }, "Sorry, I", "fail"],
    [{ check: "forbid", phrases: ["sorry"], at: "end" }, "I am sorry", "skipped"],
    [{ check: "require", phrases: ["443"] }, "The port is", "skipped"],
    [{ check: "require", phrases: ["In short"], at: "start" }, "In sh", "skipped"],
    [{ check: "require", phrases: ["In short"], at: "start" }, "The port", "fail"],
    [{ check: "json" }, '{"a":', "skipped"],
    [{ check: "json" }, "Here is", "fail"],
    [{ check: "answer", is: "Paris" }, "Par", "skipped"],
    [{ check: "answer", is: "Paris" }, "It is Par", "fail"],
    [{ check: "number", is: 2e6, at: "start" }, "About 2 mill", "skipped"],
    [{ check: "number", is: 2e6, at: "start" }, "About 3 of the", "fail"],
    [{ check: "regex", pattern: "[$£]\\d|\\$ \\d", max: 0 }, "It costs $24 and", "fail"],
    [{ check: "stock-opener" }, "Sure! The", "fail"],
    [{ check: "closing-offer" }, "Let me know if", "skipped"],
    [{ check: "ifeval", instruction: "punctuation:no_comma" }, "Well, it", "fail"],
  ])("%j on %j: %s", async (rule, text, outcome) => {
    expect((await checkReply({ text, status: "truncated" }, rule)).outcome).toBe(outcome);
  });
});
