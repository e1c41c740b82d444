import { readFileSync, symlinkSync } from "node:fs";
import { loadPromptFile } from "promptstat";
import { describe, expect, test } from "vitest";
import { hasPublicData, makeProject, publicData } from "../support/project.js";

const load = (files, name = "CLAUDE.md", options = {}) => loadPromptFile(makeProject(files).path(name), options);
const textOf = (content) => load({ "p.md": content }, "p.md").text;

describe("a prompt file", () => {
  const clean = "Be “brief”.\n\n  {{name}} ${x} {# #}\n---\nEnd.";
  const saved = `---\nname: x\n---\n\n${clean}\n`;

  test.each([
    ["LF", saved],
    ["CRLF", saved.replaceAll("\n", "\r\n")],
    ["a byte-order mark", `\uFEFF${saved}`],
    ["UTF-16", Buffer.from(`\uFEFF${saved}`, "utf16le")],
    ["a blank line on top", `\n${saved}`],
  ])("saved with %s gives the same text", (_name, content) => {
    expect(textOf(content)).toBe(clean);
  });

  test.each([
    "---\nglobs: **/*.ts\ndescription: a: b: c\n---",
    "---\ndescription: two\nlines, unindented\nglobs:*.ts\n---",
    "---\n# a comment\ntitle: x\ntags:\n  - a\n--- ",
    "---\nTitle: Style\nAuthor: Team\n---",
    "---\n---",
  ])("loses the front matter %j", (frontMatter) => {
    expect(textOf(`${frontMatter}\nBody`)).toBe("Body");
  });

  test.each([
    "---\nYou are Quill.\n---\nBe brief.",
    "---\n\n# Rules\n\nImportant: be brief.\n\n---\nMore.",
    "---\nImportant: be brief.\nAnd be kind.\n---\nMore.",
    "---\nhttps://example.com has the rules.\n---\nMore.",
    "---\nname: never closed\nBody",
    "Intro\n---\nname: x\n---\nBody",
  ])("keeps the horizontal rules of %j", (text) => {
    expect(textOf(text)).toBe(text);
  });

  test("gives its front matter and the model named there, unless that is the parent's", () => {
    expect(load({ "a.md": '---\nmodel: "haiku" # cheap\n---\nBody' }, "a.md")).toMatchObject({
      frontMatter: '---\nmodel: "haiku" # cheap\n---',
      model: "haiku",
    });
    expect(load({ "a.md": "---\nmodel: inherit\n---\nBody" }, "a.md").model).toBeUndefined();
  });
});

describe("imports", () => {
  test("are followed in CLAUDE.md and GEMINI.md, and elsewhere only on request", () => {
    const files = {
      "CLAUDE.md": "@a.md",
      "GEMINI.md": "@a.md",
      "AGENTS.md": "@a.md",
      "a.md": "---\nname: a\n---\nA\n",
    };
    expect(["CLAUDE.md", "GEMINI.md", "AGENTS.md"].map((name) => load(files, name).text)).toEqual(["A", "A", "@a.md"]);
    expect(load(files, "AGENTS.md", { imports: true }).text).toBe("A");
    expect(load(files, "CLAUDE.md", { imports: false }).text).toBe("@a.md");
  });

  test("are relative to the importing file, and leave the sentence around them", () => {
    const files = {
      "CLAUDE.md": "See @docs/a.md. Also (@my\\ c.md)",
      "docs/a.md": "A @b.md",
      "docs/b.md": "$& B",
      "b.md": "wrong",
      "my c.md": "C",
    };
    expect(load(files).text).toBe("See A $& B. Also (C)");
  });

  test.each([
    "Thanks @user, and mail me@a.md or see @docs",
    "Write `@a.md` or ``x ` @a.md y``",
    "A span `over\n@a.md two` lines",
    "```\n@a.md\n```",
    "````md\n```\n@a.md\n```\n````",
    "- item\n  ~~~\n  @a.md\n  ~~~",
    "Code:\n\n    @a.md",
    "```\nnever closed\n@a.md",
  ])("leave %j as it is", (text) => {
    expect(load({ "CLAUDE.md": text, "a.md": "A", "docs/x": "" })).toEqual({ text, warnings: [] });
  });

  test.each(["A lone ` tick @a.md", "```\ncode\n```\n@a.md", "- list\n\n    @a.md", "- a `\n- @a.md\n- b `"])(
    "are found in %j",
    (text) => expect(load({ "CLAUDE.md": text, "a.md": "A" }).text).toBe(text.replace("@a.md", "A")),
  );

  test("stop after four hops", () => {
    const chain = Object.fromEntries([1, 2, 3, 4, 5].map((hop) => [`${hop}.md`, `${hop} @${hop + 1}.md`]));
    const { text, warnings } = load({ "CLAUDE.md": "0 @1.md", ...chain });
    expect(text).toBe("0 1 2 3 4 @5.md");
    expect(warnings).toEqual([expect.stringMatching(/4\.md.*@5\.md is not imported.*4 hops/)]);
  });

  test("break a cycle, but bring in a file that is merely named twice", () => {
    const { text, warnings } = load({ "CLAUDE.md": "@a.md @a.md", "a.md": "A @CLAUDE.md" });
    expect(text).toBe("A @CLAUDE.md A @CLAUDE.md");
    expect(warnings).toEqual([expect.stringContaining("cycle")]);
  });

  test("come from outside the project, by path or link, only when allowed", () => {
    const project = makeProject({ "app/.git/HEAD": "", "app/in.md": "IN", "app-private/out.md": "OUT" });
    symlinkSync(project.path("app-private/out.md"), project.path("app/link.md"));
    const outside = `@../../app-private/out.md @../link.md @${project.path("app-private/out.md")}`;
    project.write("app/sub/CLAUDE.md", `@../in.md ${outside}`);
    const refused = loadPromptFile(project.path("app/sub/CLAUDE.md"));
    expect(refused.text).toBe(`IN ${outside}`);
    expect(refused.warnings).toEqual(Array(3).fill(expect.stringContaining("outside the project")));
    expect(loadPromptFile(project.path("app/sub/CLAUDE.md"), { allowOutside: true }).text).toBe("IN OUT OUT OUT");
  });

  test("pass over a picture with a warning", () => {
    const { text, warnings } = load({ "CLAUDE.md": "Like @logo.png", "logo.png": new Uint8Array([137, 80, 0, 0, 1]) });
    expect([text, warnings.length]).toEqual(["Like @logo.png", 1]);
  });

  test("that multiply past the size limit are refused", () => {
    const many = (name) => `@${name} `.repeat(300);
    const files = { "CLAUDE.md": many("a"), a: many("b"), b: many("c"), c: many("d"), d: "word ".repeat(100) };
    expect(() => load(files)).toThrow(/over the limit of 4 MB with its imports/);
  });
});

describe.skipIf(!hasPublicData)("public prompt files", () => {
  const skill = "ayghri+i-have-adhd/skills/i-have-adhd/SKILL.md";
  const source = (path) => readFileSync(publicData("prompts", path), "utf8");

  test.each([
    [skill, true],
    ["drona23+claude-token-efficient/CLAUDE.md.txt", false],
    ["PatrickJS+awesome-cursorrules/code-guidelines-cursorrules-prompt-file.mdc", true],
    ["badlogic+pi-mono/AGENTS.md.txt", false],
    ["UfoMiao+zcf/nekomata-engineer.md", true],
    ["smixs+awesome-claude-output-styles/smart-brevity.md", true],
    ["jeremy-newhouse+claude-output-styles/plain-english-advanced.md", true],
    ["JuliusBrussee+caveman/cavecrew-reviewer.md", true],
  ])("%s loses nothing but its front matter", (path, hasFrontMatter) => {
    const name = path.replace(/\.txt$/, "");
    const whole = source(path);
    const body = hasFrontMatter ? whole.slice(whole.indexOf("\n---\n") + 5) : whole;
    expect(load({ [name]: whole }, name)).toMatchObject({ text: body.trim(), warnings: [] });
  });

  test("GEMINI.md brings in its skill", () => {
    const name = "ayghri+i-have-adhd/GEMINI.md";
    const files = { [name]: source(`${name}.txt`), [skill]: source(skill) };
    const expected = files[name].replace("@./skills/i-have-adhd/SKILL.md", () => load(files, skill).text).trim();
    expect(load(files, name).text).toBe(expected);
  });
});
