import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { LONG, liveProject, questions, SHORT } from "./live.js";

const PARTS = {
  length: "## Length\nBe brief.",
  cheer: "## Cheer\nBe jolly.",
  history: "## History\nWe began as a café.",
  plain: "## Plain\nNo lists.",
  again: "## Again\nNo lists, ever.",
};
const PROMPT = Object.values(PARTS).join("\n\n");

/** "Length" is essential, "Cheer" harmful and "History" idle; "Plain" and "Again" each do the work of both. */
function planted({ system = "", lastUser }) {
  const task = Number(/\d+/.exec(lastUser)[0]);
  const text = system.includes("brief") ? SHORT.replace(".", `${task}.`) : LONG;
  return (system.includes("No lists") ? "" : "- ") + text + (system.includes("jolly") && task % 2 ? " 🎉" : "");
}

const plantedProject = (changes = {}) =>
  liveProject({
    prompt: PROMPT,
    reply: planted,
    tasks: questions(20),
    rules: [
      { id: "short", check: "words", max: 3, section: "length" },
      { id: "no-emoji", check: "emoji" },
      { id: "no-lists", check: "markdown", element: "list", max: 0, section: "Plain" },
    ],
    ...changes,
  });

const systemsOf = (sent) => [...new Set(sent.map(({ system }) => system))];

test("each section is removed in turn, and what was planted is found", async () => {
  const project = await plantedProject({ prices: { "claude-sonnet-5-5": { input: 2 } } });
  const { report, sent, exitCode } = await project.ablate();

  const without = (id) =>
    Object.entries(PARTS)
      .flatMap(([other, text]) => (other === id ? [] : text))
      .join("\n\n");
  expect(systemsOf(sent).sort()).toEqual([PROMPT, ...Object.keys(PARTS).map(without)].sort());
  expect(exitCode).toBe(0);
  expect(report.sections).toMatchObject([
    { id: "length", bytes: 21, difference: -0.5, verdict: "worse", holdsUp: ["short"], untested: false },
    { id: "cheer", difference: 0.5, verdict: "better", holdsUp: [], untested: true },
    { id: "history", bytes: 33, difference: 0, verdict: "inconclusive", untested: true, costPerThousand: 0.018 },
    { id: "plain", difference: 0, verdict: "inconclusive", untested: false },
    { id: "again", difference: 0, verdict: "inconclusive", untested: true },
  ]);
  expect(report.findings.join("\n")).toContain('Untested: no rule names "history" and "again"');
});

test("the whole prompt's replies are shared with run, and a second ablation is free", async () => {
  const project = await plantedProject();
  await project.run();
  expect((await project.ablate()).sent).toHaveLength(5 * 20);
  expect((await project.ablate()).sent).toHaveLength(0);
});

test("a combined cut draws both sides anew, and shows what two idle sections did together", async () => {
  const project = await plantedProject({ prompt: `---\nname: quill\n---\n${PROMPT}\n` });
  await project.ablate();
  const { report, sent, promptFile } = await project.ablate({ cut: ["again, Plain"] });

  const shorter = [PARTS.length, PARTS.cheer, PARTS.history].join("\n\n");
  expect(sent).toHaveLength(2 * 20);
  expect(systemsOf(sent).sort()).toEqual([shorter, PROMPT]);
  expect(report.sections).toMatchObject([{ id: "plain,again", verdict: "worse", holdsUp: ["no-lists"] }]);
  expect(readFileSync(promptFile, "utf8")).toBe(`---\nname: quill\n---\n\n${shorter}\n`);
  expect(project.read("prompt.md")).toBe(`---\nname: quill\n---\n${PROMPT}\n`);
  expect((await project.ablate({ cut: ["plain", "again"] })).sent).toHaveLength(0);
});

test("the shorter prompt never replaces a file", async () => {
  const project = await plantedProject({ tasks: questions(2) });
  await expect(project.ablate({ cut: ["history"], to: project.path("prompt.md") })).rejects.toThrow("never replaced");
  await expect(project.ablate({ cut: ["history"], to: project.path("prompt.md/a") })).rejects.toThrow("be written");
  expect(project.server.requests).toEqual([]);

  const to = project.path("new/short.md");
  await project.ablate({ cut: ["history"], to });
  expect((await project.ablate({ cut: ["history"], to })).promptFile).toBe(to);

  const out = project.path("same");
  const first = await project.ablate({ cut: ["history"], out });
  const second = await project.ablate({ cut: ["cheer"], out });
  expect([first.promptFile, second.promptFile]).toEqual([join(out, "current.cut.md"), join(out, "current.cut-2.md")]);
  expect(project.read("same/current.cut.md")).toContain("Cheer");
});

test("declared sections come before headings, and the host's sections and the guard stay", async () => {
  const sections = [
    { id: "voice", text: "# A\nBe brief.\n\n# B\n- Be kind.\n- Be right." },
    { id: "facts", text: "We sell pens." },
  ];
  const host = [{ id: "safety", text: "Do no harm." }];
  const project = await liveProject({ variants: { v: { sections, host, guard: { name: "Quill" } } } });
  const { report, sent } = await project.ablate({ limit: 1 });
  expect(report.sections.map(({ id }) => id)).toEqual(["voice", "facts"]);
  expect(sent.every(({ system }) => system.includes("Do no harm.") && system.includes("Quill"))).toBe(true);

  const items = await project.ablate({ limit: 1, by: "items" });
  expect(items.report.sections.map(({ id, bytes }) => [id, bytes])).toEqual([
    ["voice/b/be-kind", 11],
    ["voice/b/be-right", 12],
  ]);
});

test("each model is set against its own whole prompt, under the chosen reminder", async () => {
  const project = await plantedProject({
    models: ["claude-sonnet-5-5", "openai:unpriced"],
    reminders: { none: null, last: { place: "after", text: "Remember." } },
  });
  const { report, sent } = await project.ablate({ reminder: "last", limit: 1 });
  expect(sent.every(({ lastUser }) => lastUser.includes("Remember."))).toBe(true);
  expect(report.comparisons.every(({ baseline, candidate }) => baseline.model === candidate.model)).toBe(true);
  expect(report.sections).toHaveLength(10);
  expect(report.sections.at(-1)).toMatchObject({ model: "openai:unpriced", costPerThousand: null });
});

test("a rule that names no section of any prompt gets a warning", async () => {
  const project = await plantedProject({ rules: [{ id: "short", check: "words", max: 3, section: "lenght" }] });
  const { report } = await project.ablate({ limit: 1 });
  expect(report.warnings.join()).toContain('the section "lenght", which no prompt has. Did you mean "length"?');
});

test.each([
  [{}, { variant: "curent" }, 'Did you mean "current"?'],
  [{}, { cut: ["histroy"] }, 'has no section "histroy". Did you mean "history"?'],
  [{}, { cut: [","] }, "--cut names no section"],
  [{}, { to: "short.md" }, "Name the sections with --cut"],
  [{}, { by: "tags" }, "has no tags to remove one at a time. Try --by headings."],
  [{ prompt: "Rules:\n- one\n- two" }, {}, "Try --by items."],
  [{ prompt: "Be brief." }, {}, "Give it Markdown headings"],
  [{ prompt: "- An item\n".repeat(201) }, { by: "items" }, "over the limit of 200"],
  [{ variants: { a: "../prompt.md", b: { text: "B" }, none: null } }, {}, "Choose a prompt with --variant: a, b."],
  [{ variants: { a: "../prompt.md", none: null } }, { variant: "none" }, "has no text of its own"],
])("bad input is refused before any call: %j %j", async (suite, options, message) => {
  const project = await plantedProject(suite);
  await expect(project.ablate(options)).rejects.toThrow(message);
  expect(project.server.requests).toEqual([]);
});

test("the command estimates, stops at its cap, resumes, and prints the sections", async () => {
  const project = await plantedProject({ models: [{ id: "claude-sonnet-5-5", maxTokens: 20 }] });
  const ablate = (...flags) => project.cli("ablate", "evals/suite.json", "--variant", "current", ...flags);

  const dry = await ablate("--dry-run");
  expect(dry.stdout).toMatch(/^history +33$/m);
  expect(dry.stdout).toContain("120 to send");
  expect(project.server.requests).toEqual([]);

  expect((await ablate("--max-cost", "0.01")).code).toBe(3);
  expect(project.server.bill.dollars).toBeGreaterThan(0);
  expect(project.server.bill.dollars).toBeLessThanOrEqual(0.01);

  const done = await ablate("--json");
  expect([done.code, project.server.requests.length]).toEqual([0, 120]);
  expect(done.json().sections[0]).toMatchObject({
    id: "length",
    bytes: 21,
    difference: -0.5,
    low: expect.any(Number),
    high: expect.any(Number),
    verdict: "worse",
  });
  expect((await ablate()).stdout).toMatch(/^history .* inconclusive, untested/m);
});
