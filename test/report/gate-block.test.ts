import { renderReport } from "promptstat";
import { expect, test } from "vitest";
import { recordings, scoringProject, tasks } from "../analysis/recordings.js";

const EACH_RATE = { gate: { metrics: ["adherence", "rule:short", "rule:no-emoji"] } };

async function gate(before, after, suite = {}, edit = (rows) => rows) {
  const project = scoringProject(suite);
  await project.score("old", recordings(before, { varied: true }));
  const rows = edit(recordings(after, { varied: true, system: "Be briefer." }));
  const result = await project.score("new", rows, { baseline: "old" });
  return { ...result, text: renderReport(result).replace(/\s+/g, " "), markdown: project.read("new/report.md") };
}

test("a pass has one line for what is ruled out, no rival figure, and no errand", async () => {
  const same = tasks([19, "p p"], [1, "p f"]);
  const { report, text } = await gate(same, same.toReversed(), EACH_RATE);
  expect(report.gate.notes.filter((note) => /ruled out/i.test(note))).toEqual([
    expect.stringMatching(/in adherence, and a drop of over \d+ points in any of 2 other gated rates/),
  ]);
  expect(text).not.toMatch(/reliably see|add tasks|Read the failing/);
});

test("a pass leads with replies that went empty, and says why `worse` did not fail it", async () => {
  const emptied = (rows) =>
    rows.map((row, at) =>
      at < 6 * 20 && row.repeat === 1
        ? { ...row, messages: row.messages.with(2, { role: "assistant", content: "" }) }
        : row,
    );
  const sketch = tasks([6, Array(20).fill("p").join(" ")], [2, "p f p f"]);
  const { report, text } = await gate(sketch, sketch.with(7, "p p p f"), {}, emptied);
  expect(report.gate.status).toBe("passed");
  expect(report.findings[0]).toContain("completes fewer replies than the baseline: 6 empty");
  expect(report.gate.notes[0]).toContain("more replies were empty");
  expect(text).toContain("worse †");
});

test("a failure blames only the rule that fell, and quotes its reply once", async () => {
  const { text } = await gate(tasks([20, "p"]), tasks([19, "e"], [1, "f"]), EACH_RATE);
  expect(text).toMatch(/got worse, most of all on rule no-emoji; tasks .* got worse on the rule no-emoji, most/);
  expect(text.split("(rule no-emoji, task t0,")).toHaveLength(2);
});

test("the table and the finding give the same mean words, and a rise says how to accept it", async () => {
  const before = tasks([10, "p"], [1, "f f f f f f f f"]);
  const { text, markdown } = await gate(before, tasks([10, "f"], [1, "p p p p p p p p"]), {
    gate: { maxRise: { words: "10%" } },
  });
  expect(text).toContain("a mean of 5.5 against 1.5");
  expect(text).toContain("raise gate.maxRise");
  expect(markdown).toContain("raise `gate.maxRise` in");
});

test("a message's own code stays code in Markdown", async () => {
  const fenced = (rows) =>
    rows.map((row) => ({ ...row, messages: row.messages.with(2, { role: "assistant", content: "```\nx\n```" }) }));
  expect((await gate(tasks([4, "p"]), tasks([4, "p"]), {}, fenced)).markdown).toContain("add `in: all`.");
});
