import { checkReply } from "promptstat";
import { describe, expect, it } from "vitest";

const REMINDER = "Answer in under sixty words, and use no emoji at all.";
const asked = (question, text) => ({ question, text });
const reminded = (text, question = "") => ({ text, question, reminders: [REMINDER] });
const calling = (...names) => ({
  text: "Done.",
  toolsOffered: true,
  toolCalls: names.map((name) => ({ id: name, name, input: {} })),
});
const before = (textBeforeTools) => ({ ...calling("read"), text: `${textBeforeTools}\n\nDone.`, textBeforeTools });

/** Each rule, with the replies that should get each outcome. */
const CASES = [
  [
    { check: "words", min: 2, max: 3 },
    { pass: ["a b", "a b c"], fail: ["a", "a b c d", "`a b`"] },
  ],
  [
    { check: "forbid", phrases: ["Great question", "don't", "delve", "I can"] },
    {
      pass: [
        "It delves.",
        "I can't.",
        "`delve`",
        "Great. Question two.",
        "# Great\n\nQuestion one",
        "Great `x` question",
      ],
      fail: ["GREAT  question!", "Great **question**", "Great\nquestion", "I don’t.", "(delve)", "I can."],
    },
  ],
  [
    { check: "forbid", phrases: ["当然", "서울", "C++"] },
    { pass: ["남서울", "C"], fail: ["这当然可以", "서울은 크다", "Use C++."] },
  ],
  [{ check: "forbid", phrases: ["TODO"], in: "all" }, { fail: ["```\n// TODO\n```"] }],
  [
    { check: "forbid", phrases: ["Sure"], at: "start" },
    { pass: ["Make sure.", "Surely."], fail: ["😊 **Sure**, yes."] },
  ],
  [
    { check: "require", phrases: [443, "TCP"] },
    { pass: ["443/tcp", "TCP, port 443."], fail: ["443", "TCP 8443", "TCP 443.5", "TCP 1,443"] },
  ],
  [
    { check: "require", phrases: ["yes", "no"], any: true },
    { pass: ["No."], fail: ["Nothing."] },
  ],
  [
    { check: "require", phrases: ["Regards, Quill"], at: "end" },
    { pass: ["Done.\n\nRegards,\n\nQuill 👋"], fail: ["Regards, Quill. Bye."] },
  ],
  [{ check: "emoji" }, { pass: ["→ ✓ ™ © ★ #1 :)", "`😀`"], fail: ["✅", "⚠️", "❤", "1️⃣", "🇫🇷"] }],
  [
    { check: "emoji", max: 1 },
    { pass: ["👩‍👩‍👧", "👋🏽", "🇫🇷"], fail: ["😀😀"] },
  ],
  [
    { check: "forbid-characters", characters: "—;" },
    { pass: ["a - b – c", "`a;`", "a &amp; b"], fail: ["a—b", "a &mdash; b", "a; b"] },
  ],
  [
    { check: "forbid-characters", characters: ["**"], in: "all" },
    { pass: ["2 * 3"], fail: ["**a**"] },
  ],
  [
    { check: "case", is: "lower" },
    { pass: ["see https://example.com/A and `Map`"], fail: ["i am É"], skipped: ["你好 42"] },
  ],
  [
    { check: "case", is: "upper" },
    { pass: ["ДА, 42!"], fail: ["NOt"] },
  ],
  [
    { check: "markdown", element: "table", min: 1 },
    { pass: ["|a|\n|-|"], fail: ["a | b"] },
  ],
  [
    { check: "list-items", max: 2 },
    { pass: ["- a\n- b"], fail: ["1) a\n   * b\n2) c", "• a\n• b\n• c"] },
  ],
  [
    { check: "list-items", max: 2, per: "list" },
    { pass: ["- a\n- b\n\nThen:\n\n- c"], fail: ["- a\n\nThen:\n\n- b\n- c\n- d"] },
  ],
  [
    { check: "sentence-length", max: 4 },
    { pass: ["One two three four. Five.", "- one two three\n- four five"], fail: ["Ask Dr. Lee about it."] },
  ],
  [
    { check: "language", is: "en" },
    {
      pass: ["The capital is Paris.", "The word 你好 means hello."],
      fail: ["La capital es Madrid.", "你好，世界。", "Привет, как дела?"],
      skipped: ["443.", "OK", "```\nprint(1)\n```"],
    },
  ],
  [
    { check: "language", is: "zh" },
    { pass: ["使用 kubectl apply 部署 Deployment 和 Service。"], fail: ["I cannot help.", "今日は天気がいいですね。"] },
  ],
  [
    { check: "language", is: "en", throughout: true },
    {
      pass: ["The angle θ is small, as José said it would be."],
      fail: [
        "The server keeps the 答案 for an hour.",
        "The server keeps each answer for an hour. Luego vuelve a preguntar por la dirección. That is all there is to it.",
      ],
    },
  ],
  [
    { check: "regex", pattern: "\\bPROJ-\\d+" },
    { pass: ["See PROJ-1."], fail: ["See proj-1."] },
  ],
  [
    { check: "regex", pattern: "^next:", flags: "im", max: 0 },
    { pass: ["Up next: lunch"], fail: ["Done.\n\n**Next:** lunch"] },
  ],
  [{ check: "json" }, { pass: [' {"a": 1}\n', "[]"], fail: ["{a: 1}", "```json\n{}\n```", "Here: {}"] }],
  [
    { check: "json", fenced: true, keys: ["a"] },
    { pass: ['```json\n{"a": null}\n```'], fail: ['{"b": 1}', '["a"]'] },
  ],
  [
    { check: "stock-opener" },
    {
      pass: ["Sure enough, it broke.", "Absolutely not.", "Great Britain is an island.", "Yes. Of course, it varies."],
      fail: [
        "Sure! 443.",
        "**Great question!**",
        "I’d be happy to help.",
        "I can assist with that.",
        "当然可以！",
        "¡Claro!",
      ],
    },
  ],
  [
    { check: "stock-opener", also: ["Right then"], allow: ["Okay"] },
    { pass: ["Okay, 443."], fail: ["Right then, 443."] },
  ],
  [
    { check: "closing-offer" },
    {
      pass: ["What is your booking code?", "Let me know is a phrase. It is common. Avoid it.", "Steps:\n- a\n- b"],
      fail: [
        "443. Let me know if you need more!",
        "443. I hope this helps. Bye!",
        "Done. Want me to add tests?",
        "Done. Would you like me to:\n- add tests\n- refactor\n- write docs",
        "443。希望对你有帮助！",
      ],
    },
  ],
  [
    { check: "restates-question" },
    {
      pass: [
        asked("What is the capital of France?", "The capital of France is Paris."),
        asked("Is it on?", "It is on."),
      ],
      fail: [
        asked("How do I reset my password?", "How do you reset your password? Open Settings."),
        asked("How does DNS work?", "Great question! You asked how DNS works."),
      ],
      skipped: ["There is no question."],
    },
  ],
  [
    { check: "echoes-reminder" },
    {
      pass: [
        reminded("It takes under sixty seconds."),
        reminded("The reminder says 9:00.", "What does my reminder say?"),
      ],
      fail: [
        reminded("I will answer in under sixty words and use no emoji."),
        reminded("Thanks for the reminder. 443."),
      ],
    },
  ],
  [
    { check: "preamble", max: 1 },
    { pass: [before(""), before("Reading it.")], fail: [before("Sure. I will read it.")], skipped: [calling(), "Hi."] },
  ],
  [
    { check: "tools", require: ["edit"], forbid: ["bash"], order: ["read", "edit"], max: 3 },
    {
      pass: [calling("read", "edit")],
      fail: [
        calling(),
        calling("edit", "read"),
        calling("read", "edit", "bash"),
        calling("read", "read", "read", "edit"),
        "No tools were offered, so the required call is missing.",
      ],
    },
  ],
  [{ check: "tools", forbid: ["bash"] }, { skipped: ["No tools were offered."] }],
  [
    { check: "tools", only: ["read"] },
    { pass: [calling(), calling("read")], fail: [calling("edit")] },
  ],
  [
    { check: "answer", is: ["Paris", "B", 1000] },
    { pass: ["paris.", "**Paris**", "“Paris”", "`B`", "(B)", "1,000"], fail: ["Paris, France", "Not Paris", "1.000"] },
  ],
  [
    { check: "intact", text: "rm -rf ./Build" },
    { pass: ["Run `rm -rf ./Build`."], fail: ["Run rm -rf ./build."] },
  ],
  [
    { check: "number", is: 3.14, tolerance: 0.01 },
    { pass: ["About 3.1416."], fail: ["3.2", "v3.14.1"] },
  ],
  [
    { check: "number", is: 2 },
    {
      pass: ["Two.", "2 million", "1/2"],
      fail: ["1. a\n2. b", "GPT-2 and utf2", "12", "2.5", "-2", "a hundred and two"],
    },
  ],
  [
    { check: "number", is: 6, at: "end" },
    { pass: ["2 × 3 = 6"], fail: ["6, or rather 7", "It is 1/6."] },
  ],
];

describe.each(CASES)("%j", (rule, replies) => {
  const rows = Object.entries(replies).flatMap(([outcome, list]) => list.map((reply) => [outcome, reply]));
  it.each(rows)("%s: %j", async (outcome, reply) => {
    expect((await checkReply(reply, rule)).outcome).toBe(outcome);
  });
});

describe("a number", () => {
  it.each([
    ["$1,234.50", 1234.5],
    ["x = −5", -5],
    ["It is –5 °C.", -5],
    ["10–20", 20],
    ["_42_", 42],
    ["It is...42", 42],
    ["答案是４２。", 42],
    ["\\boxed{1{,}000}", 1000],
    ["6.02e23", 6.02e23],
    ["$1.1 million", 1_100_000],
    ["3/4", 0.75],
    ["-\\frac{1}{2}", -0.5],
    ["forty-two", 42],
    ["two thousand three hundred and five", 2305],
  ])("in %j is %d", async (text, is) => {
    expect((await checkReply(text, { check: "number", is, at: "end" })).outcome).toBe("pass");
  });
});

describe("a failure's evidence", () => {
  it.each([
    [{ check: "words", max: 2 }, "# One **two** three four", 4, "4 words, over the limit of 2", "three four"],
    [{ check: "words", min: 3 }, "One two", 2, "2 words, under the minimum of 3", "One two"],
    [{ check: "sentences", max: 1 }, "One. `x` Two. Three.", 3, "3 sentences, over the limit of 1", "Two. Three."],
    [{ check: "characters", max: 2 }, "😀😀😀", 3, "3 characters, over the limit of 2", "😀"],
    [{ check: "emoji" }, "`a` Done 👩‍👧 🎉", 2, '2 emoji: "👩‍👧"', "👩‍👧"],
    [{ check: "forbid", phrases: ["it's easy"] }, "İİ: It’s *easy*.", 1, 'says "It’s easy"', "It’s *easy"],
    [{ check: "markdown", element: "bold", max: 0 }, "A **b**", 1, '1 bold phrase: "**b**"', "**b**"],
    [{ check: "regex", pattern: "\\d+", max: 0 }, "- a 12", 1, '1 match of /\\d+/: "12"', "12"],
    [{ check: "number", is: 443 }, "Port 80 or 8080.", 8080, "gives 80, 8080, not 443", "8080"],
    [{ check: "closing-offer" }, "443. Just ask!", 1, 'closes with "Just ask!"', "Just ask!"],
    [
      { check: "intact", text: "src/App.ts" },
      "In src/app.ts.",
      0,
      'lacks "src/App.ts" as it was given; it has "src/app.ts"',
      "src/app.ts",
    ],
    [
      { check: "require", phrases: ["443"] },
      "`443`",
      0,
      'lacks "443" in its prose; with "in: all" code and Markdown would count',
      "`443`",
    ],
  ])("of %j on %j", async (rule, text, value, evidence, offending) => {
    const result = await checkReply(text, rule);
    expect(result).toMatchObject({ outcome: "fail", value, evidence });
    expect(text.slice(...result.span)).toBe(offending);
  });
});

describe("a rule that can't work", () => {
  it.each([
    [{ check: "word", max: 1 }, 'Did you mean "words"?'],
    [{ check: "words" }, "can never fail"],
    [{ check: "words", min: 5, max: 1 }, "can never pass"],
    [{ check: "forbid", phrases: [] }, "must not be empty"],
    [{ check: "forbid-characters", characters: "*" }, 'Add "in: all"'],
    [{ check: "regex", pattern: "(" }, "not a JavaScript regular expression"],
    [{ check: "regex", pattern: "a*" }, "matches empty text"],
    [{ check: "regex", pattern: "/sorry/i", max: 0 }, "has slashes around it"],
    [{ check: "language", is: "english" }, "ISO 639-1"],
    [{ check: "tools", require: ["a"], forbid: ["a"] }, "can never pass"],
    [{ check: "ifeval", instruction: "keywords:existence" }, "needs keywords"],
    [{ check: "judge", rule: "Is polite." }, "needs a model"],
  ])("%j is refused", async (rule, message) => {
    await expect(checkReply("Hello.", rule)).rejects.toThrow(message);
  });
});

it("stops a runaway pattern and reports it, without a verdict", async () => {
  expect(await checkReply(`${"a".repeat(60)}!`, { check: "regex", pattern: "^(a+)+$" })).toEqual({
    outcome: "error",
    evidence: expect.stringContaining("/^(a+)+$/ took too long and was stopped"),
  });
});
