import { existsSync } from "node:fs";
import { ablateVariant, renderReport } from "promptstat";
import { expect, test } from "vitest";
import { runShrink } from "../../bench/simulation/shrink.js";
import { makeProject } from "../support/project.js";

test("in simulation it removes the idle bytes, keeps what is needed, and costs less than an ablation", async () => {
  const runs = [];
  for (let seed = 1; seed <= 8; seed++)
    runs.push(await runShrink({ idle: 6, needed: 2, twins: 1, tasks: 30, repeats: 1, without: 0.3 }, seed));
  const mean = (key) => runs.reduce((sum, run) => sum + Number(run[key]), 0) / runs.length;
  expect(mean("idleRemoved")).toBeGreaterThan(0.8);
  expect(mean("lostNeeded")).toBe(0);
  expect(mean("callsOverAblation")).toBeLessThan(1);
});

const PROMPT = "## Length\n\nBe brief.\n\n## Emoji\n\nUse no emoji.\n\n## History\n\nFounded in a garage.";

function shrink(answer, options = {}, rules = [{ id: "no-emoji", check: "emoji", section: "emoji" }]) {
  const project = makeProject();
  const asked = [];
  const complete = async ({ system = "", messages }) => {
    asked.push({ system, question: messages[0].content });
    return {
      text: system.includes("Be brief") ? answer(system, messages[0].content, asked) : "Very ".repeat(9),
      stop: "end",
    };
  };
  const suite = {
    models: ["openai:any"],
    variants: { current: { text: PROMPT } },
    rules: [{ id: "short", check: "words", max: 5, section: "length" }, ...rules],
    tasks: Array.from({ length: 24 }, (_, index) => `Question ${index}`),
  };
  const settings = { shrink: true, cacheDir: project.dir, write: false, to: project.path("shorter.md"), ...options };
  const running = ablateVariant(suite, { ...settings, provider: () => ({ server: "any", complete }) });
  return { project, asked, running };
}

test("a report folder that can't be written is refused before the search", async () => {
  const out = makeProject({ taken: "A file." }).path("taken");
  const { asked, running } = shrink(() => "Fine.", { write: true, out });
  await expect(running).rejects.toThrow("can't hold the report");
  expect(asked).toEqual([]);
});

test("it cuts a tested, idle section, and says what it kept and what it could have missed", async () => {
  const { project, running } = shrink(() => "Fine.");
  const result = await running;
  expect(project.read("shorter.md")).toBe("## Length\n\nBe brief.\n\n## History\n\nFounded in a garage.\n");
  expect(result.report.shrink).toMatchObject({
    removed: [{ id: "emoji" }],
    kept: [
      { id: "length", why: "needed" },
      { id: "history", why: "untested" },
    ],
  });
  expect(result.report.findings.join()).toMatch(/"length", without which the rule "\w+" seemed to fall/);
  expect(result.report.findings[0]).toMatch(
    /^Cutting "emoji" .* passed the gate on 12 tasks .* could have been missed/,
  );
  expect(renderReport(result)).toMatch(/Ruled out/);
});

test("told to, it cuts an untested section, and says that nothing tested it", async () => {
  const { project, running } = shrink(() => "Fine.", { includeUntested: true });
  expect((await running).report.findings[0]).toContain('No rule on those tasks names "history"');
  expect(project.read("shorter.md")).toBe("## Length\n\nBe brief.\n");
});

test("a cut that harms only the tasks that the search never saw fails, and is not written", async () => {
  const first = shrink(() => "Fine.");
  await first.running;
  const seen = new Set(first.asked.slice(0, -24).map(({ question }) => question));
  expect(first.asked.slice(-24).filter(({ question }) => seen.has(question))).toEqual([]);

  const { project, running } = shrink((system, question) =>
    system.includes("emoji") || seen.has(question) ? "Fine." : "Fine 🙂",
  );
  const { exitCode, report, promptFile } = await running;
  expect([exitCode, promptFile, existsSync(project.path("shorter.md"))]).toEqual([1, undefined, false]);
  expect(report.findings[0]).toContain("failed the gate");
});

test("where every section is needed or its rule is never decided, nothing is cut", async () => {
  const { running } = shrink(() => "No.", {}, [{ id: "french", check: "language", is: "fr", section: "emoji" }]);
  const { report, promptFile, exitCode } = await running;
  expect([report.shrink.removed, report.gate, promptFile, exitCode]).toEqual([[], null, undefined, 0]);
  expect(report.shrink.kept).toContainEqual({ id: "emoji", why: "unsettled" });
});

test("an interrupted search writes nothing", async () => {
  const stop = new AbortController();
  const { running } = shrink((_, __, asked) => (asked.length > 20 && stop.abort()) || "Fine.", { signal: stop.signal });
  expect(await running).toMatchObject({ exitCode: 130, promptFile: undefined });
});
