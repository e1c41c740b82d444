import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/core/errors.js";
import { jsonValues } from "../../src/logs/json-values.js";
import { readRecorded } from "../../src/logs/read.js";
import { makeProject } from "../support/project.js";
import { assistant, jsonLines, scoreFiles, scoreRecords, user } from "./score.js";

const text = (words) => ({ type: "text", text: words });
const WORDY = "Many more words than the rule would ever allow.";

test.each([
  [
    "OpenAI's chat",
    {
      messages: [
        { role: "developer", content: "Be brief." },
        user([text("Weather?")]),
        assistant("Looking.", {
          tool_calls: [{ id: "1", type: "function", function: { name: "sky", arguments: '{"day":1}' } }],
        }),
        { role: "tool", tool_call_id: "1", content: WORDY },
        assistant("Sunny.", { reasoning_content: WORDY }),
      ],
    },
  ],
  [
    "OpenAI's responses",
    {
      instructions: "Be brief.",
      input: [
        user([{ type: "input_text", text: "Weather?" }]),
        assistant([{ type: "output_text", text: "Looking." }]),
        { type: "function_call", call_id: "1", name: "sky", arguments: '{"day":1}' },
        { type: "function_call_output", call_id: "1", output: WORDY },
      ],
      output: [{ type: "reasoning", summary: [] }, assistant([{ type: "output_text", text: "Sunny." }])],
    },
  ],
  [
    "Anthropic's messages",
    {
      system: [text("Be brief.")],
      messages: [
        user("Weather?"),
        assistant([
          { type: "thinking", thinking: WORDY },
          text("Looking."),
          { type: "tool_use", id: "1", name: "sky", input: { day: 1 } },
        ]),
        user([
          { type: "tool_result", tool_use_id: "1", content: [text(WORDY)] },
          text("<system-reminder>\nHush.\n</system-reminder>"),
        ]),
        assistant(`<think>${WORDY}</think>Sunny.`),
      ],
    },
  ],
])("in %s, a tool loop is one turn, scored on what the user saw", async (_name, record) => {
  const { said, scores, conversations, report } = await scoreRecords([record]);
  expect(said).toEqual([["Weather? → Looking. Sunny."]]);
  expect(scores).toMatchObject([{ outcome: "pass", value: "2" }]);
  expect(conversations[0].messages.flatMap(({ toolCalls = [] }) => toolCalls)).toEqual([
    { id: "1", name: "sky", input: { day: 1 } },
  ]);
  expect(conversations[0].messages[0]).toEqual({ role: "system", content: "Be brief." });
  expect(report.arms).toHaveLength(1);
});

test.each([
  ["a bare list", JSON.stringify([user("A?"), assistant("A.")], null, 2)],
  ["a message on each line", jsonLines(user("A?"), assistant("A."))],
  ["a prompt and a response", jsonLines({ prompt: "A?", response: "A." })],
  [
    "ShareGPT",
    jsonLines({
      conversations: [
        { from: "human", value: "A?" },
        { from: "gpt", value: "A." },
      ],
    }),
  ],
  [
    "an OpenAI call",
    jsonLines({ request: { messages: [user("A?")] }, response: { choices: [{ message: assistant("A.") }] } }),
  ],
  ["an Anthropic call", jsonLines({ request: { messages: [user("A?")] }, response: assistant([text("A.")]) })],
  ["a list under one key", JSON.stringify({ conversations: [{ messages: [user("A?"), assistant("A.")] }] }, null, 2)],
])("%s is a conversation", async (_name, content) => {
  expect((await scoreFiles({ "log.json": content })).said).toEqual([["A? → A."]]);
});

test("in a log of calls, each reply is scored once, though later requests repeat it", async () => {
  const call = (messages, reply) => ({ request: { messages }, response: assistant(reply) });
  const { scores } = await scoreRecords([
    call([user("A?")], WORDY),
    call([user("A?"), assistant(WORDY), user("B?")], "B."),
  ]);
  expect(scores.map(({ turn, outcome }) => `${turn} ${outcome}`)).toEqual(["1 fail", "2 pass"]);
});

test("cut, refused, empty, failed and missing replies are counted as such", async () => {
  const endings = [
    [assistant("Half", { finish_reason: "length" })],
    [assistant("Half", { stop_reason: "max_tokens" })],
    [assistant(null, { refusal: "No." })],
    [assistant(" ")],
    [assistant("", { finish_reason: "error" })],
    [],
    [assistant("Fine.")],
  ];
  const { report, conversations } = await scoreRecords(
    endings.map((ending, task) => ({ task, messages: [user("A?"), ...ending] })),
  );
  expect(conversations.map(({ turns }) => turns[0].status)).toEqual(
    expect.arrayContaining(["truncated", "refused", "empty", "error", "ok"]),
  );
  expect(report.arms[0].adherence.rate).toBe(1 / 5);
});

test("a reminder is no part of the question, so arms with and without it pair", async () => {
  const { conversations, report } = await scoreRecords(
    [
      { reminder: "none", messages: [user("A?"), assistant("A.")] },
      { reminder: "on", messages: [user("A?\n\n<note>\nBe brief.\n</note>"), assistant("A.")] },
      { reminder: "quoted", messages: [user("A? <note>x</note> means what?"), assistant("A.")] },
    ],
    { reminders: { none: null, on: { tag: "note" } } },
  );
  const [plain, reminded, quoting] = conversations.map(({ task }) => task);
  expect([reminded === plain, quoting === plain]).toEqual([true, false]);
  expect(JSON.stringify(report)).not.toContain("A?");
});

async function all(values) {
  const list = [];
  for await (const value of values) list.push(value);
  return list;
}

test("any records are read back from any layout, and from a cut file none is made up", async () => {
  const { path, write } = makeProject();
  const awkward = fc.constantFrom("}", "]", '"', "\\", '\\"', "NaN", "\n{", "\u2028", "日");
  const record = fc.dictionary(fc.oneof(fc.string(), awkward), fc.oneof(fc.jsonValue({ maxDepth: 3 }), awkward), {
    minKeys: 1,
  });
  const layout = fc.constantFrom(
    (records) => jsonLines(...records),
    (records) => JSON.stringify(records, null, 2),
    (records) => records.map((each) => JSON.stringify(each, null, "\t")).join("\r\n"),
    (records) => `[\n${records.map((each) => JSON.stringify(each)).join(",\n")}\n]`,
  );
  const read = async (saved) => {
    write("log.json", saved);
    return (await all(jsonValues(path("log.json")))).flatMap(({ value, problem }) => (problem ? [] : value));
  };
  await fc.assert(
    fc.asyncProperty(fc.array(record, { minLength: 1, maxLength: 4 }), layout, fc.nat(), async (made, lay, cut) => {
      const records = JSON.parse(JSON.stringify(made));
      const saved = Buffer.from(lay(records));
      expect(await read(saved)).toEqual(records);
      const kept = await read(saved.subarray(0, cut % saved.length));
      expect(kept).toEqual(records.slice(0, kept.length));
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("a record of any shape is read or refused, and never crashes", async () => {
  const { path, write } = makeProject();
  const keys =
    "messages role content type text message uuid parentUuid prompt response choices turns question_id tool_calls system task repeat usage formatVersion";
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(
        null,
        1,
        "",
        "user",
        "assistant",
        "tool",
        "text",
        "tool_result",
        "tool_use",
        user("A?"),
        assistant("A."),
      ),
      fc.array(tie("value"), { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...keys.split(" ")), tie("value"), { maxKeys: 5 }),
    ),
  }));
  const overlaid = (base) =>
    fc.dictionary(fc.constantFrom(...keys.split(" ")), value, { maxKeys: 3 }).map((more) => ({ ...base, ...more }));
  const message = fc.oneof(overlaid(user("A?")), overlaid(assistant("A.")));
  const record = fc.oneof(
    value,
    fc.array(message).chain((messages) => overlaid({ messages })),
    message.chain((each) => overlaid({ type: each.role, sessionId: "s", message: each })),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(record, { maxLength: 3 }), async (records) => {
      write("log.jsonl", jsonLines(...records));
      await all(readRecorded([path("log.jsonl")], { reminderTags: [], onWarning() {} })).catch((error) =>
        expect(error).toBeInstanceOf(InputError),
      );
    }),
    { seed: 7, numRuns: 600 },
  );
});

test("two variants that use one conversation id stay apart", async () => {
  const lines = (variant, reply) => [user("Port?"), assistant(reply)].map((each) => ({ ...each, variant, chat_id: 1 }));
  const { said, conversations } = await scoreRecords([...lines("old", WORDY), ...lines("new", "443.")]);
  expect(said).toEqual([[`Port? → ${WORDY}`], ["Port? → 443."]]);
  expect(conversations.map(({ variant }) => variant)).toEqual(["old", "new"]);
});

test("a fault on hundreds of lines is said once", async () => {
  await expect(scoreRecords(Array(300).fill({ q: "Hi" }))).rejects.toThrow(/^[^\n]*The same goes for[^\n]*$/);
});
