import { describe, expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { assistant, jsonLines, SHORT, scoreFiles, scoreRecords, user } from "./score.js";

const NO_REFUND = { rules: [{ id: "no-refund", check: "tools", forbid: ["refund"] }] };
const call = (id, name) =>
  assistant(null, { tool_calls: [{ id, type: "function", function: { name, arguments: "{}" } }] });
const result = (id) => ({ role: "tool", tool_call_id: id, content: "ok" });
const completion = (message, finish_reason = "stop") => ({ choices: [{ message, finish_reason }] });
const outcomes = ({ scores }) => scores.map(({ outcome }) => outcome);
const json = JSON.stringify;

describe("tool calls", () => {
  test("a turn that ends in one is scored", async () => {
    const messages = [user("A?"), call("1", "refund"), result("1"), call("2", "handover"), result("2")];
    const scored = await scoreRecords([{ messages }], { ...NO_REFUND, gate: { mustPass: { rules: ["no-refund"] } } });
    expect([outcomes(scored), scored.exitCode]).toEqual([["fail"], 1]);
  });

  test.each([
    ["Inspect", assistant("", { tool_calls: [{ id: "1", function: "refund", arguments: { id: 7 } }] })],
    ["LangChain", { type: "ai", content: "", tool_calls: [{ id: "1", name: "refund", args: { id: 7 } }] }],
    [
      "old LangChain",
      assistant("", { additional_kwargs: { function_call: { name: "refund", arguments: '{"id":7}' } } }),
    ],
    ["the AI SDK", assistant([{ type: "tool-call", toolCallId: "1", toolName: "refund", input: { id: 7 } }])],
    ["Gemini", { role: "model", parts: [{ functionCall: { name: "refund", args: { id: 7 } } }] }],
    ["Bedrock", assistant([{ toolUse: { toolUseId: "1", name: "refund", input: { id: 7 } } }])],
    ["an MCP server", assistant([{ type: "mcp_tool_use", id: "1", name: "refund", input: { id: 7 } }])],
    ["a Responses item", { type: "mcp_call", id: "1", name: "refund", arguments: '{"id":7}' }],
    ["a string", assistant("", { tool_calls: json([{ function: { name: "refund", arguments: '{"id":7}' } }]) })],
  ])("are read in the form of %s", async (_name, reply) => {
    const scored = await scoreRecords([{ messages: [user("A?"), reply] }], NO_REFUND);
    expect(outcomes(scored)).toEqual(["fail"]);
    expect(scored.conversations[0].messages[1].toolCalls).toMatchObject([{ name: "refund", input: { id: 7 } }]);
  });

  test("one with no name is refused", async () => {
    const messages = [user("A?"), assistant("A.", { tool_calls: [{ fn: "refund" }] })];
    await expect(scoreRecords([{ messages }])).rejects.toThrow("log.jsonl:1  message 2 has a tool call with no name");
  });

  test("that are separate items belong to one message", async () => {
    const item = (call_id) => ({ type: "function_call", call_id, name: "look", arguments: "{}" });
    const { conversations } = await scoreRecords([
      { input: "A?", output: [assistant("Looking."), item("1"), item("2")] },
    ]);
    expect(conversations[0].messages[1]).toMatchObject({ content: "Looking.", toolCalls: [{ id: "1" }, { id: "2" }] });
  });

  test.each(["slice", "toReversed"])("that take several API calls are one turn (%s)", async (order) => {
    const steps = [user("A?"), call("1", "refund"), result("1"), call("2", "look"), result("2"), assistant("Done.")];
    const calls = [1, 3, 5].map((at) => ({
      request: { messages: steps.slice(0, at) },
      response: completion(steps[at]),
    }));
    const handOver = { request: { messages: [user("B?")] }, response: completion(call("3", "handover")) };
    const scored = await scoreRecords([...calls, handOver][order](), NO_REFUND);
    expect([scored.said, outcomes(scored)]).toEqual([
      [["A? → Done."], ["B? → "]],
      ["fail", "pass"],
    ]);
  });
});

test.each([
  ["truncated", { response: { object: "response", status: "incomplete", output: [assistant("Half")] } }],
  ["truncated", { response: { status: "incomplete", output: [{ type: "reasoning", summary: [] }] } }],
  ["truncated", { response: { candidates: [{ content: { parts: [{ text: "Half" }] }, finishReason: "MAX_TOKENS" }] } }],
  ["truncated", { response: { message: assistant("Half"), done_reason: "length" } }],
  ["truncated", { response: { output: { message: assistant([{ text: "Half" }]) }, stopReason: "max_tokens" } }],
  ["refused", { response: { status: "incomplete", incomplete_details: { reason: "content_filter" }, output: [] } }],
  ["refused", { response: { promptFeedback: { blockReason: "OTHER" } } }],
  ["error", { response: { status: "failed", error: { message: "Closed." }, output: [assistant("Half")] } }],
  ["error", { response: { object: "response", status: "cancelled", output: [assistant("Half")] } }],
  ["error", { response: { status_code: 500, body: {} } }],
  ["error", { response: json({ type: "error", error: { type: "overloaded_error", message: "Overloaded" } }) }],
  ["error", { response: completion(assistant("Half"), "abort") }],
  ["error", { response: "", error: "Timed out." }],
  ["error", { response: "Too many requests.", status: 429 }],
  ["error", { error: { message: "Timed out." } }],
  ["error", { messages: [user("A?")], status: "failed" }],
  ["ok", { response: "A.", error: null, status: "failed" }],
  ["ok", { response: { status_code: 200, body: completion(assistant("A.")) } }],
])("the status is %s for %j", async (status, record) => {
  const { conversations } = await scoreRecords([{ prompt: "A?", ...record }]);
  expect(conversations[0].turns.map((turn) => turn.status)).toEqual([status]);
});

test.each([
  ['type "widget"', { messages: [user("A?"), assistant([{ type: "widget", body: "A." }])] }],
  ['type "new_item"', { input: "A?", output: [assistant("A."), { type: "new_item" }] }],
  ['reason "dozed"', { prompt: "A?", response: completion(assistant("A."), "dozed") }],
  ['key "toolInvocations"', { messages: [user("A?"), assistant("A.", { toolInvocations: [{}] })] }],
  ["without its call", { messages: [user("A?"), result("1"), assistant("A.")] }],
  ["is not JSON", { prompt: "A?", response: "{'role': 'assistant', 'content': 'A.'}" }],
  ["is not JSON", { prompt: "A?", response: '{"role":"assistant","content":"A' }],
])("what is not understood is an error, with a warning: %s", async (what, record) => {
  const scored = await scoreRecords([record]);
  expect([outcomes(scored), scored.exitCode]).toEqual([["error"], 3]);
  expect(scored.warnings).toMatch(new RegExp(`1 turn that can't be read.*${what}`));
});

test.each([
  { input: json([user("A?")]), output: json(assistant("A.")) },
  { input: json(json({ messages: [user("A?")] })), output: json(json(completion(assistant("A.")))) },
  { request: json({ messages: [user("A?")] }), response: json({ content: [{ type: "text", text: "A." }] }) },
  { messages: json([user("A?"), assistant("A.")]) },
  { messages: [json(user("A?")), json(assistant("A."))] },
  { messages: [user(json([{ type: "text", text: "A?" }])), assistant(json(assistant("A.")))] },
  json({ prompt: "A?", response: "A." }),
])("JSON inside a string is read: %j", async (record) => {
  expect((await scoreRecords([record])).said).toEqual([["A? → A."]]);
});

test.each([
  '{"answer":4}',
  '{"content":"x","role":"admin"}',
  '{"choices":["a"]}',
  '[{"type":"cat"}]',
  '{"error":"no"}',
])("a reply that is itself JSON stays as it is: %s", async (reply) => {
  const { said } = await scoreRecords([
    { prompt: "A?", response: reply },
    { messages: [user("B?"), assistant(reply)] },
  ]);
  expect(said).toEqual([[`A? → ${reply}`], [`B? → ${reply}`]]);
});

test("each of several choices is a repeat", async () => {
  const choices = ["A.", "B."].map((text) => ({ message: assistant(text) }));
  expect((await scoreRecords([{ prompt: "A?", response: { choices } }])).said).toEqual([["A? → A."], ["A? → B."]]);
});

test("messages on lines of their own are divided by their conversation's id", async () => {
  const lines = [user("A?"), user("B?"), assistant("A."), assistant("B.")];
  const { said } = await scoreRecords(lines.map((message, index) => ({ ...message, session_id: index % 2 })));
  expect(said).toEqual([["A? → A."], ["B? → B."]]);
});

test.each([
  ["log.jsonl", `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9\n`, "git lfs pull"],
  ["log.jsonl.gz", "", "is compressed"],
  ["log.csv", "input,output\n", "is a table"],
  ["log.eval", "Not a zip file.", "can't be read as an Inspect log"],
])("%s is refused with its cause", async (name, content, cause) => {
  await expect(scoreFiles({ [name]: content })).rejects.toThrow(cause);
});

describe("a log's own field names", () => {
  const row = (arm, q, text, more) => ({ q, out: json({ parts: [{ text }] }), meta: { "app.arm": arm }, ...more });
  const fields = { prompt: "q", response: "out.parts[0].text", variant: "meta.app.arm" };

  test("are given by path, which the error for an unknown record tells of", async () => {
    const project = makeProject({ "suite.json": { rules: [SHORT] }, "log.jsonl": jsonLines(row("old", "A?", "A.")) });
    const flags = Object.entries(fields).flatMap((pair) => ["--field", pair.join("=")]);
    const { json } = await project.cli("score", "log.jsonl", "--suite", "suite.json", "--json", ...flags);
    expect(json().arms).toMatchObject([{ variant: "old", adherence: { rate: 1 } }]);
    await expect(scoreRecords([row("old", "A?", "A.")])).rejects.toThrow(
      /keys are "q", "out", "meta".*--field prompt=/,
    );
  });

  test("join lines into conversations, and mark failures", async () => {
    const rows = [
      row("a", "A?", "A.", { chat: 1 }),
      row("a", "B?", "B.", { chat: 2 }),
      row("a", "C?", "", { chat: 1, why: "Timed out." }),
    ];
    const { said } = await scoreRecords(rows, {}, { fields: { ...fields, conversation: "chat", error: "why" } });
    expect(said).toEqual([["A? → A.", "C? → (error)"], ["B? → B."]]);
  });

  test("reach into messages, and may be the file's name", async () => {
    const record = {
      log: [
        { who: "user", body: "A?" },
        { who: "bot", body: "A." },
      ],
    };
    const fields = { messages: "log", role: "who", content: "body", variant: "$file" };
    const { said, report } = await scoreRecords([record], {}, { fields });
    expect([said, report.arms[0].variant]).toEqual([[["A? → A."]], "log"]);
  });

  test.each([
    [{ varient: "x" }, 'Did you mean "variant"?'],
    [{ task: "nowhere" }, "--field task=nowhere matches nothing"],
    [{ response: "out.text" }, "log.jsonl:1  has no response at --field response=out.text"],
  ])("are never ignored: %j", async (more, message) => {
    await expect(scoreRecords([row("a", "A?", "A.")], {}, { fields: { ...fields, ...more } })).rejects.toThrow(message);
  });
});

test.each([{ status: "failed" }, { success: false }, { ok: false }, { is_error: true }])(
  "%j beside a reply is not scored, unless it is said to be a grade",
  async (mark) => {
    const records = [
      { prompt: "A?", response: "Upstream timeout", ...mark },
      { messages: [user("B?"), assistant("Upstream timeout")], ...mark },
      { messages: [user("C?")], ...mark },
    ];
    const { said, warnings } = await scoreRecords(records);
    expect(said.flat()).toEqual(["A? → (error)", "B? → (error)", "C? → (error)"]);
    expect(warnings).toMatch(/2 turns that can't be read.*--field error=none/);
    const graded = await scoreRecords(records.slice(0, 2), {}, { fields: { error: "none" } });
    expect(graded.report.arms[0].counts.passed).toBe(2);
  },
);
