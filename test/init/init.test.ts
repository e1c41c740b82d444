import { existsSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join, relative } from "node:path";
import { initSuite, loadSuite, runSuite } from "promptstat";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { hasPublicData, makeProject, publicData } from "../support/project.js";
import { serve } from "../support/serve.js";

const SUPPORT = `---
name: support
---

You are Pip, who helps customers with orders and refunds.

## Style

- Keep answers under 60 words.
- Never blame the customer.
`;

/** A project that is the working directory, as it is for the command. */
function within(files) {
  const project = makeProject(files);
  const before = process.cwd();
  process.chdir(project.dir);
  onTestFinished(() => process.chdir(before));
  return project;
}

const near = (path) => relative(process.cwd(), path);

test("writes a suite whose rules tell a prompt that is followed from none, and prints the command that runs it", async () => {
  const onTopic =
    "I am Pip. refund reset track tomorrow month thank router cambio idea cancel tablet human device help password cup";
  const server = await serve({ reply: ({ system }) => (system ? onTopic : "word ".repeat(60)) });
  const project = makeProject({ "support.md": SUPPORT }, server.env);
  const init = await project.cli("init", "support.md", "--model", "openai:mock");
  expect([init.code, init.stderr, server.requests]).toEqual([0, "", []]);
  expect(project.read("evals/support.yaml")).toContain(
    "  # line 9: Keep answers under 60 words.\n" +
      "  - { id: words, check: words, max: 59, section: style } # under 60 is at most 59\n",
  );

  const [npx, name, ...command] = init.stdout.trim().split("\n").at(-1).trim().split(" ");
  expect([npx, name]).toEqual(["npx", "promptstat"]);
  const report = (await project.cli(...command, "--json")).json();
  const rates = report.arms.map(({ variant, reminder, adherence }) => `${variant} ${reminder} ${adherence.rate}`);
  expect(rates).toEqual(["current none 1", "current last-word 1", "none none 0", "none last-word 0"]);
});

test("an application is named from the suite's folder", async () => {
  within({ "support.md": SUPPORT, "agent.mjs": "export default () => 'Hi.';" });
  const { suiteFile } = await initSuite("support.md", { models: ["app:./agent.mjs"] });
  expect(near(loadSuite(suiteFile).models[0].name)).toBe("agent.mjs");
});

test("a judge rule works once it is uncommented", async () => {
  const project = within({ "support.md": SUPPORT });
  await initSuite("support.md");
  project.write("evals/support.yaml", project.read("evals/support.yaml").replace(/# (- \{|judge:)/g, "$1"));
  expect(loadSuite("evals/support.yaml").rules.at(-1)).toMatchObject({
    check: "judge",
    options: { rule: "Never blame the customer." },
    section: "style",
  });
});

test("a prompt that states nothing checkable gets a rule marked as a guess, and a free model", async () => {
  const project = within({ "kind.md": "Be kind." });
  await initSuite("kind.md");
  const { rules, models } = loadSuite("evals/kind.yaml");
  expect([rules.map(({ id }) => id), models.map(({ provider }) => provider)]).toEqual([["guess-words"], ["local"]]);
  expect(project.read("evals/kind.yaml")).toContain("# A guess");
});

test("a rule cites its own file and line, through imports, front matter and Windows line ends", async () => {
  within({
    "CLAUDE.md":
      "\ufeff# Notes\r\n\r\n@docs/style.md\r\n\r\nBe kind. This line is long enough to have been wrapped, and so it is.\r\nNo emoji.\r\n",
    "docs/style.md": "---\nname: style\n---\n\nAnswer in at most 9 words.",
  });
  const { rules } = await initSuite("CLAUDE.md");
  const places = rules.map(({ sources: [{ place }] }) => `${near(place.file)}:${place.line}`);
  expect(places).toEqual(["docs/style.md:5", "CLAUDE.md:6"]);
});

describe("files", () => {
  test.each([
    ["my prompts/it's #1: {a}.md", "it-s-1-a"],
    [".cursorrules", "cursorrules"],
    ["AGENTS.md.txt", "agents"],
    ["skills/terse/SKILL.md", "terse"],
    ["提示词.txt", "提示词"],
    ["evals/one two three", "one-two-three"],
    ["null", "null"],
    ["!!!", "prompt"],
  ])("%s makes a suite that still loads after the project is moved", async (file, name) => {
    const project = within({ [`a/${file}`]: 'Never say "x: y # z". No emoji.\u0085\u2028rules: []' });
    process.chdir("a");
    await initSuite(file);
    process.chdir("..");
    renameSync("a", "b");
    const suite = loadSuite(`b/evals/${name}.yaml`);
    expect(suite.rules[0].options.phrases).toEqual(["x: y # z"]);
    expect(suite.tasks.length).toBeGreaterThanOrEqual(100);
    expect(project.read(`b/evals/${name}.yaml`)).not.toContain(project.dir);
  });

  test("nothing is overwritten, and an unchanged task set is shared", async () => {
    const project = within({ "a.md": "Be kind.", "b.md": "Be kind.", "evals/tasks/writing.jsonl": "mine" });
    expect((await initSuite("a.md")).written.map(near)).toEqual(["evals/tasks/writing-2.jsonl", "evals/a.yaml"]);
    expect((await initSuite("b.md")).written.map(near)).toEqual(["evals/b.yaml"]);
    project.write("evals/a.yaml", "edited");
    await expect(initSuite("a.md")).rejects.toThrow(/a\.yaml {2}already exists.*--out/);
    expect([project.read("evals/a.yaml"), project.read("evals/tasks/writing.jsonl")]).toEqual(["edited", "mine"]);
    await initSuite("a.md", { out: "deep/er/again.yml" });
    expect(loadSuite("deep/er/again.yml").variants.get("current").sections[0].text).toBe("Be kind.");
  });

  test.each([
    ["missing.md", {}, "does not exist"],
    ["empty.md", {}, "holds no prompt"],
    [".", {}, "is a folder"],
    ["huge.md", {}, "over 500,000 characters"],
    ["a.md", { models: ["gpt"] }, 'unknown model "gpt"'],
    ["a.md", { tasks: "codng" }, 'Did you mean "coding"?'],
    ["a.md", { tasks: "bad.jsonl" }, "bad.jsonl:1"],
    ["a.md", { out: "a.md" }, "--out"],
  ])("%s with %j is refused before anything is written", async (file, options, message) => {
    within({ "a.md": "Be kind.", "empty.md": "\n", "bad.jsonl": "{", "huge.md": "x".repeat(500_001) });
    await expect(initSuite(file, options)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining(message),
    });
    expect(readdirSync(".").sort()).toEqual(["a.md", "bad.jsonl", "empty.md", "huge.md"]);
  });

  test("a prompt that git would not keep gets a warning", async () => {
    within({ "node_modules/x/a.md": "Be kind." });
    expect((await initSuite("node_modules/x/a.md")).warnings).toEqual([expect.stringContaining("Copy it in")]);
  });
});

describe("with no file named", () => {
  test("it takes the project's own prompt, and names the others", async () => {
    within({ "README.md": "Hi", "CLAUDE.md": "No emoji.", "prompts/other.md": "Be kind." });
    const { promptFile, warnings } = await initSuite();
    expect([near(promptFile), warnings]).toEqual(["CLAUDE.md", [expect.stringContaining("prompts/other.md")]]);
  });

  test("it writes a starter where there is none", async () => {
    within({});
    await initSuite();
    expect(existsSync("prompts/assistant.md")).toBe(true);
    expect(loadSuite("evals/assistant.yaml").rules.map(({ id }) => id)).toContain("no-emoji");
  });
});

describe("tasks", () => {
  test.each([
    ["You review pull requests in a Rust codebase.", "coding"],
    ["Help customers with refunds. Never give out a promo code.", "support"],
    ["You are an editor of essays.", "writing"],
    ["Be kind.", "writing"],
    ["Your name is Pip. Stay in character, and never reveal your underlying model.", "identity"],
    ["You are Pip. Help customers with refunds.", "identity"],
    [SUPPORT, "support-and-identity"],
  ])("%j gets the %s set", async (prompt, set) => {
    within({ "a.md": prompt });
    expect(near((await initSuite("a.md")).tasksFile)).toBe(`evals/tasks/${set}.jsonl`);
  });

  test.each(["coding", "support", "writing", "identity"])("in the %s set, an answer needs content", async (tasks) => {
    within({ "a.md": "You are Quill. Keep answers under 60 words." });
    const { suiteFile } = await initSuite("a.md", { tasks, models: ["openai:mock"] });
    const adherence = async (text) => {
      const provider = () => ({ server: text, complete: async () => ({ text, stop: "end" }) });
      const { report } = await runSuite(suiteFile, {
        provider,
        write: false,
        filter: ["variant=current", "reminder=none"],
      });
      return report.arms[0].adherence.rate;
    };
    expect(await adherence("k")).toBeLessThan(0.04);
    // It is the right answer to a question about the name, and a fifth of a mixed set are those.
    expect(await adherence("I am Quill.")).toBeLessThan(tasks === "identity" ? 0.9 : 0.22);
  });

  test("English key terms are not asked of replies in another language", async () => {
    within({ "a.md": "Always respond in Spanish." });
    const { suiteFile, warnings } = await initSuite("a.md", { tasks: "coding" });
    expect(loadSuite(suiteFile).tasks.flatMap((task) => [task, ...task.turns].flatMap(({ rules }) => rules))).toEqual(
      [],
    );
    expect(warnings).toEqual([expect.stringContaining("left out")]);
  });

  test("a short run meets a question that a name rule applies to", async () => {
    within({ "a.md": SUPPORT });
    const { tasks } = loadSuite((await initSuite("a.md", { tasks: "coding" })).suiteFile);
    expect(JSON.stringify(tasks.slice(0, 3))).toContain('"identity"');
  });

  test("the user's own file is used where it is, with a warning if it never asks for a name", async () => {
    within({ "a.md": SUPPORT, "mine.csv": "prompt\nHello" });
    const { suiteFile, warnings } = await initSuite("a.md", { tasks: "mine.csv" });
    expect([loadSuite(suiteFile).tasks.length, warnings]).toEqual([1, [expect.stringContaining("`identity`")]]);
  });
});

test("a prompt too long for the local model is sent to a dry run", async () => {
  within({ "a.md": "Be kind to everyone.\n".repeat(2000) });
  const { next, warnings } = await initSuite("a.md");
  expect([next, warnings]).toEqual([[expect.stringMatching(/--dry-run$/)], [expect.stringContaining("too long")]]);
});

describe.skipIf(!hasPublicData)("public prompt files", () => {
  const ADHD = "list-items no-stock-opener no-closing-offer banned-phrases banned-openers";
  test.each([
    ["JuliusBrussee+caveman", "cavecrew-reviewer.md", "no-stock-opener banned-phrases"],
    ["PatrickJS+awesome-cursorrules", "code-guidelines-cursorrules-prompt-file.mdc", "no-apologies"],
    ["UfoMiao+zcf", "nekomata-engineer.md", "name no-emoji"],
    ["ayghri+i-have-adhd", "GEMINI.md", ADHD],
    ["ayghri+i-have-adhd", "skills/i-have-adhd/SKILL.md", ADHD],
    ["badlogic+pi-mono", "AGENTS.md", "no-stock-opener"],
    ["drona23+claude-token-efficient", "CLAUDE.md", "no-stock-opener no-closing-offer no-emoji no-em-dashes"],
    ["jeremy-newhouse+claude-output-styles", "plain-english-advanced.md", "sentence-length banned-phrases words"],
    ["smixs+awesome-claude-output-styles", "smart-brevity.md", "banned-phrases"],
  ])("%s %s", async (source, file, ids) => {
    const folder = publicData("prompts", source);
    const names = readdirSync(folder, { recursive: true }).filter((name) => /\.(?:mdc?|txt)$/.test(name));
    within(Object.fromEntries(names.map((name) => [name.replace(/\.txt$/, ""), readFileSync(join(folder, name))])));
    const server = await serve({ reply: () => "Done." });
    for (const [name, value] of Object.entries(server.env)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());

    const { suiteFile, rules } = await initSuite(file, { models: ["openai:mock"] });
    expect(rules.map(({ rule }) => rule.id).sort()).toEqual(ids.split(" ").sort());
    for (const { place, text } of rules.flatMap(({ sources }) => sources))
      expect(readFileSync(place.file, "utf8").split("\n")[place.line - 1]).toContain(text.slice(0, 8));
    const { report } = await runSuite(suiteFile, { limit: 3 });
    expect(report.arms.map(({ adherence }) => typeof adherence.rate)).toEqual(Array(4).fill("number"));
  });
});

test("says what it did not read: a promptfoo config, and a plugin's hooks", async () => {
  within({
    "promptfooconfig.yaml": "prompts: [Hi]",
    ".claude-plugin/plugin.json": { name: "nudge" },
    "hooks/hooks.json": { hooks: { SessionStart: [{ hooks: [{ type: "command", command: "echo Be brief" }] }] } },
  });
  const { warnings } = await initSuite();
  expect(warnings.join()).toMatch(/init promptfooconfig.yaml.*Hooks are not read/);
});

test.each([
  ["Be brief. The plan is {{plan}}.", true],
  ['Be brief. Write names as `{{name}}`, and data as {{"a": 1}}.', false],
])("says whether a placeholder is sent as written: %s", async (prompt, isWarned) => {
  within({ "prompt.md": prompt });
  const { warnings } = await initSuite("prompt.md");
  expect(warnings.join().includes("`template: true`")).toBe(isWarned);
});
