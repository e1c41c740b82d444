import { readFileSync } from "node:fs";
import { checkReply, runSuite } from "promptstat";
import { describe, expect, it } from "vitest";
import { hasPublicData, makeProject, publicData } from "../support/project.js";
import { serve } from "../support/serve.js";

const FRENCH = "Le serveur garde chaque réponse pendant une heure.";
const ENGLISH = "the server keeps each answer for an hour.";

describe("each instruction", () => {
  it.each([
    [
      "change_case:capital_word_frequency",
      { capital_relation: "less than", capital_frequency: 2 },
      "Use DNS.",
      "USE DNS.",
    ],
    ["change_case:english_capital", {}, ENGLISH.toUpperCase(), FRENCH.toUpperCase()],
    ["change_case:english_lowercase", {}, ENGLISH, `${ENGLISH} OK`],
    ["combination:repeat_prompt", { prompt_to_repeat: "Say hi." }, "say hi. Hi!", "Sure. Say hi."],
    ["combination:two_responses", {}, "a\n******\nb", "a\n******\na"],
    ["detectable_content:number_placeholders", { num_placeholders: 2 }, "[name] at [place]", "[name] at [place"],
    ["detectable_content:postscript", { postscript_marker: "P.S." }, "Bye.\np.s. Call.", "Bye. PS Call."],
    ["detectable_format:constrained_response", {}, "My answer is no.", "No."],
    ["detectable_format:json_format", {}, "```json\n{}\n```", "Here: {}"],
    [
      "detectable_format:multiple_sections",
      { section_spliter: "Day", num_sections: 2 },
      "Day 1\nDay 2",
      "Day 1\nDay two",
    ],
    ["detectable_format:number_bullet_lists", { num_bullets: 2 }, "**Hi**\n* a\n- b", "* a\n* b\n* c"],
    ["detectable_format:number_highlighted_sections", { num_highlights: 2 }, "*a* **b**", "*a* * *"],
    ["detectable_format:title", {}, "<<Ode>>", "<< >>"],
    ["keywords:existence", { keywords: ["cat", "dog"] }, "Cats and `dogs`", "Cats"],
    ["keywords:forbidden_words", { forbidden_words: ["cat"] }, "Cats", "A Cat."],
    ["keywords:frequency", { keyword: "cat", relation: "at least", frequency: 2 }, "Cat, cats", "Cat"],
    ["keywords:letter_frequency", { letter: "a", let_relation: "less than", let_frequency: 2 }, "Ab", "Aba"],
    ["language:response_language", { language: "fr" }, FRENCH, ENGLISH],
    [
      "length_constraints:nth_paragraph_first_word",
      { num_paragraphs: 2, nth_paragraph: 2, first_word: "so" },
      'A\n\n"So, b',
      "So\n\nb",
    ],
    ["length_constraints:number_paragraphs", { num_paragraphs: 2 }, "a\n***\nb", "a\n\nb"],
    ["length_constraints:number_sentences", { relation: "less than", num_sentences: 2 }, "Ask Dr. Lee.", "Go. Ask."],
    ["length_constraints:number_words", { relation: "at least", num_words: 3 }, "Don't go", "Never go"],
    ["punctuation:no_comma", { language: null }, "a b", "`a, b`"],
    ["startend:end_checker", { end_phrase: "Any questions?" }, '"Done. any questions?"', "Any questions? Bye."],
    ["startend:quotation", {}, '"a"', "“a”"],
  ])("%s", async (instruction, args, follows, breaks) => {
    const rule = { check: "ifeval", instruction, args };
    expect((await checkReply(follows, rule)).outcome).toBe("pass");
    expect(await checkReply(breaks, rule)).toMatchObject({ outcome: "fail", evidence: expect.any(String) });
  });

  it.each([
    ['Sure:\n"a"\nEnjoy!', "pass"],
    ['**"a"**', "pass"],
    ['Sure:\nHere:\n"a"', "fail"],
  ])("read loosely, %j is a %s, and strictly a fail", async (text, outcome) => {
    const rule = { check: "ifeval", instruction: "startend:quotation" };
    expect((await checkReply(text, { ...rule, loose: true })).outcome).toBe(outcome);
    expect((await checkReply(text, rule)).outcome).toBe("fail");
  });
});

describe.skipIf(!hasPublicData)("IFEval's own data", () => {
  const read = (name) =>
    readFileSync(publicData("ifeval", `${name}.jsonl`), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const replies = () => new Map(read("gpt4_responses").map(({ prompt, response }) => [prompt, response]));
  // The first has no reply, and the reference's verdicts on the others are random.
  const UNUSABLE = [2785, 1122, 1129];

  it.each(["strict", "loose"])("agrees with the reference on 99 instructions in 100, %s", async (mode) => {
    const verdicts = new Map(read(`gpt4_verdicts_${mode}`).map((line) => [line.key, line.follow_instruction_list]));
    const replyTo = replies();
    const agreed = [];
    for (const { key, prompt, instruction_id_list: instructions, kwargs } of read("input_data")) {
      if (UNUSABLE.includes(key)) continue;
      for (const [index, instruction] of instructions.entries()) {
        const rule = { check: "ifeval", instruction, args: kwargs[index], loose: mode === "loose" };
        const { outcome } = await checkReply(replyTo.get(prompt), rule);
        agreed.push(outcome === (verdicts.get(key)[index] ? "pass" : "fail"));
      }
    }
    const right = agreed.filter(Boolean).length;
    console.info(`IFEval, ${mode}: ${right} of ${agreed.length}`);
    expect(agreed).toHaveLength(828);
    expect(right / agreed.length).toBeGreaterThanOrEqual(0.99);
  });

  it("runs the prompt file as a task file, as it is", async () => {
    const replyTo = replies();
    const server = await serve(({ lastUser }) => replyTo.get(lastUser) ?? "There is no recorded reply.");
    const tasks = publicData("ifeval", "input_data.jsonl");
    const project = makeProject({ "suite.json": { models: ["openai:replay"], tasks } });
    const options = { env: server.env, cacheDir: project.path("cache"), out: project.path("out") };
    const { report, exitCode } = await runSuite(project.path("suite.json"), options);
    expect(exitCode).toBe(0);
    expect(project.readCsv("out/scores.csv").filter(({ rule }) => rule !== "complete")).toHaveLength(834);
    expect(report.arms[0].adherence.tasks).toBe(541);
    const reference = read("gpt4_verdicts_strict").filter((line) => line.follow_all_instructions).length;
    expect(Math.abs(report.arms[0].adherence.rate - reference / 541)).toBeLessThan(0.015);
  });
});
