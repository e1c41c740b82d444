import fc from "fast-check";
import { expect, test } from "vitest";
import { removeSections, splitPrompt } from "../../src/prompt/sections.js";

const outline = (text, by?) => splitPrompt(text, by).map(({ id, lines }) => `${id} ${lines.join("-")}`);

test.each([
  ["text before the first heading", "Hello.\n\n# A\na\n\n# B\nb", ["preamble 1-1", "a 3-4", "b 6-7"]],
  ["a bare title, and a subsection", "# T\n\n## A\na\n### Sub\ns\n## B\nb", ["a 3-6", "b 7-8"]],
  ["a title with text", "# T\nHi.\n## A\na\n## B\nb", ["t 1-2", "a 3-4", "b 5-6"]],
  ["headings in code and quotes", "# A\n```sh\n# no\n```\n> # no\n\n    # no\n# B\nb", ["a 1-7", "b 8-9"]],
  ["headings inside a tag", "# A\n<example>\n# no\n</example>\n# B\nb", ["a 1-4", "b 5-6"]],
  ["underlined headings", "One\n===\na\n\nTwo\n===\nb", ["one 1-3", "two 5-7"]],
  [
    "repeated and foreign names",
    "# Don't, ever!\na\n# 语气\nb\n# 语气\nc",
    ["dont-ever 1-2", "语气 3-4", "语气-2 5-6"],
  ],
  [
    "tags",
    "Hi\n<a>\n<b>x</b>\n</a>\nUse <c> tags.\n<c id='1'>y</c>",
    ["preamble 1-1", "a 2-4", "after-a 5-5", "c 6-6"],
  ],
  ["a tag around it all", "<all>\n  <a>x</a>\n  <b>y</b>\n</all>", ["a 2-2", "b 3-3"]],
  ["tags in code", "Hi\n```\n<a>\n</a>\n```", ["prompt 1-5"]],
  ["nothing", " \n", []],
])("%s", (_, text, expected) => {
  expect(outline(text)).toEqual(expected);
});

test("an item takes its wrapped lines and its nested items", () => {
  const text = "# A\n- Be brief and be\nright.\n  - Nested\n\n  More.\n- Two\n\nAfter.\n# B\n1. First\n2. Second";
  expect(outline(text, "items")).toEqual(["a/be-brief-and-be 2-6", "a/two 7-7", "b/first 11-11", "b/second 12-12"]);
  expect(removeSections(text, splitPrompt(text, "items").slice(1, 2))).toContain("  More.\n\nAfter.");
});

test("removing any sections leaves every other line as it was", () => {
  const kinds = [
    "# A",
    "## B",
    "text",
    "",
    "- item",
    "  - in",
    "1. n",
    "```",
    "<a>",
    "</a>",
    "  <b>x</b> ",
    "---",
    "  ",
  ];
  const filled = (lines) => lines.filter((line) => line.trim() !== "");
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...kinds), { maxLength: 25, size: "max" }),
      fc.constantFrom(undefined, "headings", "tags", "items"),
      fc.nat(),
      (lines, by, choice) => {
        const text = lines.join("\n");
        const sections = splitPrompt(text, by);
        const chosen = sections.filter((_, index) => (choice >> index) & 1);
        const kept = lines.filter((_, at) => !chosen.some(({ lines: [first, last] }) => first <= at + 1 && at < last));
        expect(new Set(sections.map(({ id }) => id)).size).toBe(sections.length);
        expect(sections.every(({ lines }, at) => lines[0] > (sections[at - 1]?.lines[1] ?? 0))).toBe(true);
        expect(filled(removeSections(text, chosen).split("\n"))).toEqual(filled(kept));
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});
