import { expect, test } from "vitest";
import { contest, recordings, scoringProject, tasks } from "../analysis/recordings.js";
import { LONG, PROMPTS, reportingProject } from "../html/reports.js";

const questions = (count) => Array.from({ length: count }, (_, index) => ({ id: `t${index}`, prompt: `${index}` }));
const arms = (sketches, more = {}) =>
  Object.entries(sketches).flatMap(([variant, sketch]) => recordings(sketch, { variant, varied: true, ...more }));

/** The report's findings and Markdown, where `reply(isNew, number)` answers each of so many tasks. */
async function run(count, reply, suite = {}) {
  const project = reportingProject();
  const answer = ({ system, question }) => `${question} ${reply(system === PROMPTS.new, Number(question))}`;
  const { report } = await project.run("out", { tasks: questions(count), ...suite }, { reply: answer });
  return { ...report, markdown: project.read("out/report.md") };
}

test("a rule that sinks every reply is the headline, and what is known of the others follows", async () => {
  const { findings, markdown } = await run(12, (isNew) => (isNew ? LONG : `${LONG} 🎉`));
  expect(findings[0]).toMatch(/^The rule "short" fails every reply \(24 of 24 replies\)/);
  expect(findings[1]).toMatch(/^"new" is 100 points better than "old" on the rule "no-emoji"/);
  expect(findings.join()).not.toMatch(/Can't tell|as good as/);
  expect(markdown).toMatch(/`promptstat failures \S+out --filter rule=short`/);
  expect(markdown).not.toContain("--until-clear");
});

test("a clear result comes before an unclear one", async () => {
  const { findings, markdown } = await run(12, (isNew, task) => (task < 2 ? `${isNew} 🎉` : isNew ? "A." : "A b c."));
  expect(findings[0]).toMatch(/words shorter than "old"/);
  expect(findings[1]).toMatch(/^Can't tell/);
  expect(markdown).toContain("run again with `--until-clear`");

  const sketches = { old: tasks([12, "p"]), unclear: tasks([11, "p"], [1, "e"]), bad: tasks([12, "e"]) };
  const { report } = await scoringProject().score("three", arms(sketches));
  expect(report.findings[0]).toMatch(/^"bad" is 100 points worse/);
});

test("--until-clear is not advised where only more tasks could help", async () => {
  const { markdown } = await run(3, (isNew) => (isNew ? "Fine." : LONG));
  expect(markdown).toContain("add tasks");
  expect(markdown).not.toContain("--until-clear");
});

test("a rule's name that a shell would read is kept out of the command", async () => {
  const { markdown } = await run(2, () => LONG, { rules: [{ id: "$(x)`y`", check: "words", max: 1 }] });
  expect(markdown).toMatch(/`promptstat failures \S+out`/);
});

test("a tie names all who share it, and none is highest at 0%", async () => {
  const [good, bad] = [tasks([12, "p"]), tasks([12, "f"])];
  const { report } = await scoringProject().score("tie", arms({ old: bad, a: good, b: good, c: good }));
  expect(report.findings).toContain('"a" (100%), "b" (100%) and "c" (100%) share the highest adherence.');
  expect(report.best[0].tiedWith).toHaveLength(2);
  expect((await contest(bad, tasks([12, "e"]))).report.best).toEqual([]);
});

test("rates over only the shared tasks say so", async () => {
  const { report } = await contest(tasks([10, "f"], [10, "p"]), tasks([10, "p"]));
  expect(report.arms[0].adherence.rate).toBe(0.5);
  expect(report.findings[0]).toContain("100% against 0% on the 10 tasks that both have");
});

test("a column of intervals names their real level", async () => {
  const project = scoringProject({ gate: { metrics: ["adherence", "rule:short"] } });
  await project.score("before", recordings(tasks([20, "p"]), { varied: true }));
  const after = recordings(tasks([20, "f"]), { varied: true, system: "Be long." });
  const { report } = await project.score("after", after, { baseline: "before" });
  const markdown = project.read("after/report.md");
  const table = markdown.slice(markdown.indexOf("### Adherence against")).split("\n\n")[1];
  expect(report.findings[0]).toContain("97.5% interval");
  expect(table).toContain("97.5%");
  expect(table).not.toContain("95% CI");
  expect(markdown).not.toContain("Holm");
});

test("a run of only some of the suite's tasks says so", async () => {
  const project = reportingProject();
  await project.run("out", {}, { limit: 2 });
  for (const file of ["report.md", "report.html"])
    expect(project.read(`out/${file}`)).toContain("only 2 of the suite's 13 tasks were chosen");
});

test("a warning is not folded away under a gate that passed", async () => {
  const gate = { floors: { adherence: 0.5 }, maxRise: { words: "20%" } };
  const { markdown } = await run(12, () => "Fine.", { gate });
  expect(markdown.split("<details>")[0]).toMatch(/gate passed.*### Warnings.*was not checked/s);
});

test("after a loss, the replies to read are those of the rule that fell, and not the leader's own faults", async () => {
  const { findings, markdown } = await run(24, (isNew, task) => (isNew ? "Fine 🎉" : task < 3 ? LONG : "Fine."));
  expect(findings[0]).toMatch(/^"new" is .* worse/);
  expect(markdown).toContain("--filter rule=no-emoji");
});
