import { checkReply } from "promptstat";
import { expect, test } from "vitest";

const outcome = async (text, rule) => (await checkReply(text, rule)).outcome;

test.each([
  "I recall it.</think>Port 443.",
  "I recall it. </think> Port 443.",
  "[THINK]I recall it.[/THINK]Port 443.",
  "I recall it.[/THINK]Port 443.",
  "<seed:think>I recall it.</seed:think>Port 443.",
  "◁think▷I recall it.◁/think▷Port 443.",
  "<|channel|>analysis<|message|>I recall it.<|end|><|start|>assistant<|channel|>final<|message|>Port 443.",
])("reasoning is not the reply: %s", async (text) => {
  expect((await checkReply(text, { check: "words", max: 8 })).value).toBe(2);
});

test.each([
  'Keep it. Look for "</think>" there.',
  "Keep it.`</think>` ends it.",
  "Keep it. </think> is the tag.",
  "Keep <thought>a</thought> too.",
])("a mark that is only mentioned hides nothing: %s", async (text) =>
  expect(await outcome(text, { check: "require", phrases: ["keep"] })).toBe("pass"),
);

test.each([
  ["$-\\$30$", -30, 30],
  ["$\\boxed{10\\,080}$", 10080, 80],
  ["10,\\!080", 10080, 10],
  ["10'080", 10080, 10],
  ["10\u200b080", 10080, 10],
  ["2½ cups", 2.5, 2],
  ["2 1/2 cups", 2.5, 2],
  ["-2\\frac{1}{2}", -2.5, 0.5],
  ["¾ cup", 0.75, 3],
  ["\\frac12", 0.5, 12],
  ["3⁄4", 0.75, 34],
  ["\u20117 degrees", -7, 7],
  ["minus seven degrees", -7, 7],
  ["12 minus 7", 7, -7],
  ["pages 3\u20117", 7, -7],
  ["GPT\u20114 has 2", 2, 4],
  ["6.02 \\times 10^{23}", 6.02e23, 10],
  ["1.6 × 10⁻¹⁹", 1.6e-19, 1.6],
  ["٤٢", 42, 4],
])("%s gives %d, and not %d", async (text, right, wrong) => {
  expect(await outcome(`So: ${text}.`, { check: "number", is: right })).toBe("pass");
  expect(await outcome(`So: ${text}.`, { check: "number", is: wrong })).toBe("fail");
});

test.each(["del\u00adve", "del\u200bve", "del\u2060ve", "d\u0435lv\u0435", "𝐝𝐞𝐥𝐯𝐞", "del&#8203;ve"])(
  "a word is what it looks like: %j",
  async (word) => {
    const text = `**We** ${word} in.`;
    const { span } = await checkReply(text, { check: "forbid", phrases: ["delve"] });
    expect(text.slice(...span)).toBe(word);
    expect(await outcome(text, { check: "require", phrases: ["we delve in"] })).toBe("pass");
  },
);

test("an invisible character ends no word, and can still be banned", async () => {
  expect(await outcome("A cat\u00adalogue.", { check: "forbid", phrases: ["cat"] })).toBe("pass");
  expect(await outcome("Это сор.", { check: "forbid", phrases: ["cop"] })).toBe("pass");
  expect(await outcome("Pa\u200bris", { check: "answer", is: "Paris" })).toBe("pass");
  expect(await outcome("a\u200bb", { check: "forbid-characters", characters: "\u200b" })).toBe("fail");
});

test.each([
  "No lock, no retry, no timeout.",
  "No handshake, no order, no retransmit.",
  "Stale token, null pointer, segfault, core dump.",
])("%s is English", async (text) =>
  expect(await outcome(text, { check: "language", is: "en", throughout: true })).toBe("pass"),
);

test.each(["In `sh`, a glob stays as it is.", "`ls` lists all of the files.", "**Note:** you should run `ls -l`"])(
  "evidence keeps inline code: %s",
  async (sentence) => {
    const text = `Yes. ${sentence}`;
    const { evidence, span } = await checkReply(text, { check: "sentence-length", max: 3 });
    expect(evidence).toContain(`"${sentence}"`);
    expect(text.slice(...span)).toBe(sentence);
  },
);
