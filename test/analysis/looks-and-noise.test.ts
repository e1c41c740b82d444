import { saveBaseline } from "promptstat";
import { expect, test } from "vitest";
import { adherenceOf, LONG, liveProject, questions, SHORT } from "./live.js";

const variants = { old: { text: "Be thorough." }, new: "../prompt.md" };

test("a clear answer stops at the first look, with a wider interval, and can't be a baseline", async () => {
  const project = await liveProject({ variants, tasks: questions(40) });
  const { report, sent, exitCode, directory } = await project.run({ stopEarly: true });
  expect([exitCode, sent.length, report.stoppedEarly]).toEqual([0, 20, { tasks: 10, of: 40 }]);
  expect(adherenceOf(report)).toMatchObject([{ tasks: 10, verdict: "better", confidence: 0.995 }]);
  expect(sent.some(({ lastUser }) => Number(lastUser.split(" ")[1]) >= 10)).toBe(true);
  expect(() => saveBaseline({ from: directory, to: project.path("baseline.json") })).toThrow("stopped early");
});

test("an unclear answer runs to the end, and pays for its earlier looks", async () => {
  const project = await liveProject({ variants, tasks: questions(40), reply: () => SHORT });
  const { report, sent } = await project.run({ stopEarly: true });
  expect([sent.length, report.stoppedEarly]).toEqual([80, undefined]);
  expect(adherenceOf(report)).toMatchObject([{ tasks: 40, verdict: "inconclusive", confidence: 0.965 }]);
});

test("a floor is never met early", async () => {
  const project = await liveProject({ variants, tasks: questions(40), gate: { floors: { complete: 0.5 } } });
  expect((await project.run({ stopEarly: true })).sent).toHaveLength(80);
});

test("a noise check draws the baseline arm again, and gates nothing", async () => {
  const project = await liveProject({ reply: (_, index) => (index < 12 ? SHORT : LONG) });
  await project.run();
  const { report, sent, exitCode } = await project.run({ noise: true });
  expect([exitCode, sent.length, report.gate]).toEqual([0, 12, null]);
  expect(report.findings[0]).toMatch(
    /^Noise check: two runs of "current" differ by 100 points .* the model is changing/,
  );
});

test("two draws that happen to agree are still a measurement, with an interval", async () => {
  const { report } = await (await liveProject()).run({ noise: true });
  expect(adherenceOf(report)).toMatchObject([{ difference: 0, verdict: "inconclusive" }]);
});
