import { listFailures, runSuite } from "promptstat";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";

const REPLIES = { a: "Fine.", b: "Sure 🙂\n\n- one\u001b[2J\n- two", c: "One two three four five six." };

async function report() {
  const project = makeProject();
  const complete = async ({ messages }) => ({ text: REPLIES[messages[0].content.at(-1)], stop: "end" });
  const suite = {
    models: ["openai:any"],
    variants: { old: { text: "Old." }, new: { text: "New." } },
    rules: [
      { id: "short", check: "words", max: 5 },
      { id: "no-emoji", check: "emoji" },
    ],
    tasks: ["a", "b", "c", "d"].map((id) => ({ id, prompt: `Question ${id}` })),
  };
  const out = project.path("reports/mine/1");
  await runSuite(suite, { out, cacheDir: project.path("cache"), provider: () => ({ server: "any", complete }) });
  return { project, out };
}

test("the latest report's failing replies are shown whole, with their questions and reasons", async () => {
  const { project } = await report();
  const { stdout, code } = await project.cli("failures", "--filter", "variant=new", "--limit", "1");
  expect(code).toBe(0);
  expect(stdout).toContain(
    "b · new · openai:any · turn 1, repeat 1\n  > Question b\n  │ Sure 🙂\n  │\n  │ - one\\x1b[2J\n",
  );
  expect(stdout).toContain("  ✗ no-emoji: ");
  expect(stdout.replaceAll("\n", " ")).toMatch(/2 of 3 replies failed\. The first 1 .* 1 more could not be scored/);
});

test("filters narrow each other, and a wrong name or a file with no replies is refused", async () => {
  const { project, out } = await report();
  const { failures, counts } = await listFailures(out, { filter: ["rule=short", "task=a,c"] });
  expect(failures.map(({ task, variant, broke }) => [task, variant, broke[0].value])).toEqual([
    ["c", "old", 6],
    ["c", "new", 6],
  ]);
  expect(counts).toEqual({ failed: 2, scored: 4, errors: 0 });
  await expect(listFailures(out, { filter: ["rule=shrot"] })).rejects.toThrow('Did you mean "short"?');
  project.write("figures.json", project.read("reports/mine/1/report.json"));
  await expect(listFailures(project.path("figures.json"))).rejects.toThrow("holds figures and no replies");
});
