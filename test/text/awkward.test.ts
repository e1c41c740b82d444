import { checkReply } from "promptstat";
import { expect, it } from "vitest";

const WORDS = { check: "words", max: 99 };
const BOLD = { check: "markdown", element: "bold", max: 99 };

it.each([
  ["<!-- hidden note -->Hi", WORDS, 1],
  ["Use <code>ls -l</code> now", WORDS, 2],
  ["<style>p { color: red }</style>Hi", WORDS, 1],
  ["Note[^1]\n\n[^1]: A footnote.", WORDS, 3],
  ["1️⃣ First 2️⃣ Second ℹ️", WORDS, 2],
  ["Hi❤️there", WORDS, 2],
  ["It works.[1] It is fast.[2]", { check: "sentences", max: 99 }, 2],
  ["a<br>b", { check: "lines", max: 99 }, 2],
  ["| a<br>b |\n|---|", { check: "lines", max: 99 }, 1],
  ["x**2 + y**2", BOLD, 0],
  ["f(*args, **kwargs) and g(**opts)", BOLD, 0],
  ["**x**2 and un**believ**able", BOLD, 2],
])("counts in %j, by %j, %i", async (text, rule, value) => {
  expect(await checkReply(text, rule)).toMatchObject({ value });
});

it.each([
  ["a*b + c*d", "a*b", "pass"],
  ["Edit __init__.py", "__init__.py", "pass"],
  ["ポートは４４３です", "443", "pass"],
  ["Set my_cat_x", "cat", "fail"],
])("looks in %j for %j: %s", async (text, phrase, outcome) => {
  expect(await checkReply(text, { check: "require", phrases: [phrase] })).toMatchObject({ outcome });
});

it.each([
  ["The Chinese name is 中华人民共和国.", "en"],
  ["Arigatou is written ありがとうございます.", "en"],
  ["Docker Compose 是一个用来编排容器的工具。", "zh"],
])("takes %j for %s", async (text, is) => {
  expect(await checkReply(text, { check: "language", is })).toMatchObject({ outcome: "pass" });
});

it.each([
  ["I like the cat", { check: "forbid", phrases: ["cat"] }, "skipped"],
  ["I like the cat,", { check: "forbid", phrases: ["cat"] }, "fail"],
  ["Use `delve x", { check: "forbid", phrases: ["delve"] }, "skipped"],
  ["Use `x` to delve in", { check: "forbid", phrases: ["delve"] }, "fail"],
  ["a b `c d e", { check: "words", max: 3 }, "skipped"],
  ["a b `c d e", { check: "words", max: 3, in: "all" }, "fail"],
  ["a [b](http://x.y/z", { check: "characters", max: 5 }, "skipped"],
])("gives a reply cut off at %j, under %j, %s", async (text, rule, outcome) => {
  expect(await checkReply({ text, status: "truncated" }, rule)).toMatchObject({ outcome });
});
