import { checkReply } from "promptstat";
import { describe, expect, it } from "vitest";
import { makeProject } from "../support/project.js";

describe("prose", () => {
  it("is the reply without thinking, code or Markdown syntax", async () => {
    const project = makeProject({ "prose.mjs": "export default ({ prose }) => ({ pass: true, value: prose });" });
    const thinking = "word ".repeat(300);
    const cases = [
      ["## Title ##\n\n**Bold**, *italic* and ~~gone~~", "Title\n\nBold, italic and gone"],
      ["Run `npm ci` first.", "Run first."],
      ["Before\n\n```js\nlet a;\n```\n\nAfter", "Before\n\nAfter"],
      ["Before\n\n````\n```\ninner\n```\n````\nAfter", "Before\n\nAfter"],
      ["Before\n```\nnever closed", "Before"],
      ["1. Step\n\n   ```\n   code\n   ```\n2. Next", "Step\n\nNext"],
      ["Text\n\n    indented code", "Text"],
      ["- a\n    - nested\n\n    more", "a\nnested\n\nmore"],
      ["> quoted\n> > twice", "quoted\ntwice"],
      ["[the docs](https://example.com/a_(b)) ![alt](a.png)", "the docs "],
      ["| A | B |\n|---|:-:|\n| 1 | 2 |", "A\tB\n1\t2"],
      ["snake_case_name, 2*3*4 and a * b", "snake_case_name, 2*3*4 and a * b"],
      ["a &amp; b \\* <b>c</b> List<T>", "a & b * c List<T>"],
      [`<think>${thinking}</think>\n\nDone.`, "Done."],
      [`${thinking}\n</think>\n\nDone.`, "Done."],
      ["Close it with </think> at the end.", "Close it with </think> at the end."],
      ["Like so:\n```\n</think>\n```\nDone.", "Like so:\n\nDone."],
    ];
    for (const [reply, prose] of cases)
      expect.soft((await checkReply(reply, { check: "custom", file: project.path("prose.mjs") })).value).toBe(prose);
  });
});

describe("Markdown elements", () => {
  it.each([
    ["heading", "# A\n\nB\n===\n\n#hashtag\n\n```\n# comment\n```", 2],
    ["list", "- a\n  1. b\n- c\n\nText\n\n1. d\n\n2. e", 2],
    ["list", "-5 degrees\n\n**Bold** start\n\n---\n\n1984. A year.", 0],
    ["bold", "**a**, __b__, ***c***, `**d**` and 2**3**4", 3],
    ["bold", "这是**重点**内容", 1],
    ["italic", "*a*, _b_ and snake_case_name", 2],
    ["table", "a | b\n--|--\n1 | 2\n\nx | y is a pipe", 1],
    ["code-block", "```\na\n```\n\n~~~\nb\n~~~\n\n`c`", 2],
    ["inline-code", "`a` and ``b ` c`` and a lone `", 2],
    ["link", "[a](b), <https://example.com> and a[0]", 2],
    ["quote", "> a\n> b\n\n>5 is many", 1],
  ])("%s in %j: %i", async (element, text, expected) => {
    expect((await checkReply(text, { check: "markdown", element, max: 99 })).value).toBe(expected);
  });
});
