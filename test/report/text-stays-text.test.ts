import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { liveProject, questions } from "../analysis/live.js";

const MARKUP = '=1+1 </script><b>x</b> | *a* `b` [c](d) ]]> & "q"';
const REPLY = `${MARKUP} \x1b[31m\x07\u202e\x00`;
const NAME = "=SUM(1)|<i>\x1b[2J";

/** A run whose gate fails, with markup in the reply and in the names of the suite, a variant, a rule and a task. */
async function hostileRun() {
  const project = await liveProject({
    name: NAME,
    variants: { good: "../prompt.md", [NAME]: { text: "Be odd." } },
    rules: [
      { id: NAME, check: "words", max: 1 },
      { id: "pattern", check: "forbid", phrases: ["=1+1"] },
    ],
    tasks: [{ id: NAME, prompt: "First" }, ...questions(4)],
    gate: { mustPass: { tasks: [NAME] } },
    reply: ({ system, lastUser }) => (system === "Be odd." && lastUser === "First" ? REPLY : "Fine."),
  });
  const result = await project.cli("run", "evals/suite.json", "--out", "out");
  expect(result.code, result.stderr).toBe(1);
  return { ...project, ...result };
}

const CONTROLS = /[^\P{Cc}\n\t]|\u202e/u;

test("names and replies stay text in the terminal, Markdown, JUnit and CSV", async () => {
  const run = await hostileRun();
  const files = ["report.md", "junit.xml", "scores.csv", "summary.csv", "budget.csv", "comparisons.csv"];
  for (const text of [run.stdout, run.stderr, ...files.map((name) => run.read(`out/${name}`))])
    expect(text).not.toMatch(CONTROLS);

  expect(run.stdout).toContain(`${MARKUP} \\x1b[31m\\x07\\u202e\\x00`);

  const markdown = new MarkdownIt({ html: true });
  const page = markdown.render(run.read("out/report.md"));
  expect(page).toContain(markdown.utils.escapeHtml(MARKUP));
  expect(page).toMatch(/<td[^>]*>=SUM\(1\)\|&lt;i&gt;\\x1b\[2J<\/td>/);
  expect(page).not.toMatch(/<(?:\/script|b|i|em|a)\b/);

  const junit = run.read("out/junit.xml");
  expect(junit).toContain(markdown.utils.escapeHtml(MARKUP));
  const tags = new Set(Array.from(junit.matchAll(/<\/?([\w?-]+)/g), ([, name]) => name));
  expect([...tags].sort()).toEqual(["?xml", "failure", "system-out", "testcase", "testsuite", "testsuites"]);

  const cells = files.slice(2).flatMap((name) => run.readCsv(`out/${name}`).flatMap(Object.values));
  expect(cells).toContain("'=SUM(1)|<i>\\x1b[2J");
  expect(cells.filter((cell) => /^[=+@-]/.test(cell) && Number.isNaN(Number(cell)))).toEqual([]);
  expect(run.readCsv("out/comparisons.csv")[0]).toMatchObject({ metric: "adherence", difference: "-0.2" });
});
