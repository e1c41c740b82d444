import fc from "fast-check";
import { addReminder, composePrompt, stripReminder } from "promptstat";
import { describe, expect, test } from "vitest";
import { budgetOf, runOnWire, sentByTurn, textsOf } from "./wire.js";

const marked = "Intro.\n<!-- reminder -->\n Be brief. \n<!-- /reminder -->\n<!-- reminder -->Second<!-- /reminder -->";
const defaultBody = addReminder("Hi").body;

describe("the body", () => {
  test.each([
    [{ prompt: marked, text: "Own." }, "Own."],
    [{ prompt: marked }, "Be brief."],
    [{ prompt: marked, repeat: "prompt" }, marked],
    [{ prompt: "Plain." }, defaultBody],
    [{ prompt: "<!-- /reminder --> <!-- reminder --> open" }, defaultBody],
    [{ prompt: "<!-- reminder -->\n<!-- /reminder -->" }, defaultBody],
    [{ prompt: "Plain.", texts: { reminder: "Ours." } }, "Ours."],
    [{ prompt: "" }, undefined],
    [{ prompt: "", repeat: "prompt" }, undefined],
    [{ prompt: "", text: "Own." }, "Own."],
  ])("with %j is %j", (options, body) => expect(addReminder("Hi", options).body).toBe(body));

  test("is two lines by default", () => expect(defaultBody.split("\n")).toHaveLength(2));

  test("never comes from a block that the host marked", () => {
    const prompt = composePrompt({ host: [{ id: "env", text: marked }], sections: [{ id: "own", text: "Mine." }] });
    expect(addReminder("Hi", { prompt }).body).toBe(defaultBody);
  });
});

describe("stripping", () => {
  const pieces = (...choices) =>
    fc.array(fc.oneof(fc.constantFrom(...choices), fc.string({ unit: "grapheme", maxLength: 4 })));
  const typed = pieces("<reminder>", "</reminder>", "\n<reminder>\n", "\n</reminder>", "\n", "\n\n", "\r\n", "\r", " ");
  const body = pieces("a <reminder> b", "a </reminder>", "\n<reminder>\nnested\n</reminder>\n", "\n", "\r", " ");

  test("undoes adding, whatever was typed", () => {
    const roundTrip = fc.property(typed, body, fc.constantFrom("after", "before"), (typedPieces, bodyPieces, place) => {
      const [text, body] = [typedPieces.join(""), bodyPieces.join("")];
      fc.pre(body.trim() !== "" && !text.trim().startsWith("/"));
      expect(stripReminder(addReminder(text, { text: body, place }).text, { place })).toEqual({ text, body });
    });
    fc.assert(roundTrip, { seed: 7, numRuns: 2000 });
  });

  test.each([
    ["Hi\n\n<reminder>\nA\n</reminder>\n \n", {}, "Hi"],
    ["Hi\r\n\r\n<reminder>\r\nA\r\n</reminder>\r\n", {}, "Hi"],
    ["Hi\n<reminder>A</reminder>", {}, "Hi"],
    ["Hi\n\n<reminder>\nB\n</reminder>\n\n<reminder>\nA\n</reminder>", {}, "Hi\n\n<reminder>\nB\n</reminder>"],
    ["\n <a.b>A</a.b>\nHi", { tag: "a.b", place: "before" }, "Hi"],
  ])("takes one block from %j", (text, options, rest) => {
    expect(stripReminder(text, options)).toEqual({ text: rest, body: "A" });
  });

  test.each([
    "What does <reminder>x</reminder> mean?",
    "Explain <reminder>x</reminder>",
    "Hi\n\n<reminder>\nleft open",
    "<reminder>\nleft open",
    "Hi\n\n<reminder>\nA\n</reminder>\n\nand more",
    "Hi\n<reminder>\nA\n</reminder>\nIt ends with </reminder>",
    "Hi\n\n<other>\nA\n</other>",
    "</reminder>",
  ])("leaves %j whole", (text) => {
    for (const place of ["after", "before", "system"]) expect(stripReminder(text, { place })).toEqual({ text });
  });
});

describe("in a run", () => {
  const variants = { v: { text: marked } };

  test("it fires from `from`, every `every` turns, stays in the history, and spares commands", async () => {
    const turns = ["1", "2", "3", " /review 4", "5", "6"];
    const { requests, transcripts } = await runOnWire({
      variants,
      reminders: { r: { from: 2, every: 2 } },
      tasks: [{ turns }],
    });
    const block = "\n\n<reminder>\nBe brief.\n</reminder>";
    const sent = ["1", `2${block}`, "3", " /review 4", "5", `6${block}`];
    expect(textsOf(requests[5]).filter((text) => text !== "OK.")).toEqual(sent);
    expect(requests[5].system).toBe(marked);
    expect(sentByTurn(transcripts[0])).toEqual(sent);
    expect(transcripts[0].turns.map(({ typed }, index) => typed ?? sent[index])).toEqual(turns);
  });

  test("several settings act at once, on both routes", async () => {
    const all = [
      { place: "before", tag: "a", text: "1" },
      { place: "after", text: "2" },
      { place: "before", tag: "b", text: "3" },
      { place: "system", text: "4" },
      { place: "system" },
    ];
    const models = ["claude-haiku-5-5", "openai:m"];
    const { requests } = await runOnWire({ models, variants, reminders: { all }, tasks: [{ prompt: "Hi" }] });
    const messages = [
      { role: "user", text: "<a>\n1\n</a>\n\n<b>\n3\n</b>\n\nHi\n\n<reminder>\n2\n</reminder>" },
      { role: "system", text: "4\n\nBe brief." },
    ];
    expect(requests.map((request) => request.messages)).toEqual([messages, messages]);
  });

  test("with `clear`, a system-role reminder is shown for its own turn only", async () => {
    const { requests } = await runOnWire({
      models: ["claude-haiku-5-5", "openai:m"],
      variants,
      reminders: { r: { place: "system", clear: true } },
      tasks: [{ turns: ["1", "2"] }],
    });
    const last = (api) => requests.findLast((request) => request.api === api);
    const asides = last("anthropic").body.messages.filter(({ role }) => role === "system");
    expect(asides.map((message) => message.clear_at)).toEqual(["next_user_message", "next_user_message"]);
    expect(textsOf(last("openai"))).toEqual(["1", "OK.", "2", "Be brief."]);
  });

  test("an unclosed or blank block gives a warning", async () => {
    const broken = { open: { text: "<!-- reminder --> x" }, blank: { text: "x <!-- reminder --> <!-- /reminder -->" } };
    const { stderr } = await budgetOf({ variants: broken, reminders: { r: { place: "after" } } });
    expect(stderr).toContain("never closed");
    expect(stderr).toContain("is blank");
  });
});
