import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { repository } from "../support/project.js";
import { assistant, jsonLines, scoreFiles, scorePaths, scoreRecords, user } from "./score.js";

const json = JSON.stringify;
const callsIn = ({ messages }) => messages.flatMap(({ toolCalls = [] }) => toolCalls.map(({ name }) => name));

describe("Inspect", () => {
  // Inspect 0.3.298 wrote this file, of its mock model's scripted replies.
  test("an .eval file gives each sample and epoch, with its ending", async () => {
    const { conversations, said, report } = await scorePaths([join(repository, "test/fixtures/inspect")]);
    const firsts = conversations.flatMap(({ task, repeat }, index) => (repeat === 1 ? [[task, ...said[index]]] : []));
    expect(firsts).toEqual([
      ["3", "Long story? → (truncated)"],
      ["crash", "Crash? → (error)"],
      ["late", "Where is A1? → It has shipped."],
      ["lost", "Where is B2? → Not found."],
      ["shots", "Hi. → (scripted)", "Hi again. → Hello."],
    ]);
    expect(conversations).toHaveLength(10);
    expect(report.arms).toMatchObject([{ model: "mockllm/model", variant: "orders" }]);
    const lost = conversations.find(({ task }) => task === "lost");
    expect(callsIn(lost)).toEqual(["lookup_order"]);
    expect(lost.messages[3]).toMatchObject({ content: "No such order.", isError: true });
    expect(lost.turns[0].usage).toMatchObject({ input: 20, output: 6 });
  });

  test("runs with another prompt are other arms, and a sample's id is not shared between questions", async () => {
    const log = (template, input, status = "success") => ({
      version: 2,
      status,
      eval: { task: "quiz", model: "m" },
      plan: { steps: [{ solver: "system_message", params: { template } }] },
      samples: [
        { id: 1, epoch: 1, input, messages: [user(input), assistant("attachment://a")], attachments: { a: "A." } },
      ],
    });
    const files = {
      "a.json": log("Old.", "A?"),
      "b.json": log("New.", "A?"),
      "c.json": log("Old.", "C?", "cancelled"),
    };
    const { conversations, said, warnings } = await scoreFiles(files);
    expect(said.flat()).toEqual(["A? → A.", "A? → A.", "C? → A."]);
    expect(conversations.map(({ variant, task }) => `${variant} ${task}`.replace(/-\w{6}/, "-other"))).toEqual([
      "quiz 1",
      "quiz-other 1",
      "quiz 1-other",
    ]);
    expect(warnings).toContain('c.json  is of an Inspect run that ended as "cancelled"');
  });
});

describe("Langfuse", () => {
  const look = { tool_calls: [{ id: "1", function: { name: "look", arguments: "{}" } }] };
  const loop = [user("A?"), assistant(null, look), { role: "tool", tool_call_id: "1", content: "ok" }];
  const generation = (id, input, output, more) => ({
    id,
    traceId: "t",
    type: "GENERATION",
    startTime: `2026-01-01T00:00:0${id}Z`,
    sessionId: "s",
    model: "m",
    input,
    output,
    usageDetails: { input: 10, output: 2 },
    ...more,
  });
  const generations = [
    generation("2", loop, assistant("A.")),
    generation("1", { messages: [loop[0]], tools: [] }, loop[1]),
  ];
  const trace = { id: "t", timestamp: "2026-01-01T00:00:00Z", bookmarked: false, input: "A?", output: "A." };
  const span = { id: "0", traceId: "t", type: "SPAN", input: { args: [] }, output: "Not a reply." };
  const inBlob = ({ traceId, startTime, sessionId, model, usageDetails, input, output, ...rest }) => ({
    ...rest,
    trace_id: traceId,
    start_time: startTime,
    provided_model_name: model,
    usage_details: usageDetails,
    input: json(input),
    output: json(output),
  });

  test.each([
    ["a table's export", { "a.json": json([span, ...generations]) }],
    ["a page of the API", { "a.json": { data: generations, meta: {} } }],
    ["a downloaded trace", { "a.json": { trace, observations: [span, ...generations] } }],
    [
      "blob storage",
      {
        "traces/a.jsonl": jsonLines(trace),
        "observations/a.jsonl": jsonLines(...[span, ...generations].map(inBlob)),
        "observations_v2/a.jsonl": jsonLines(...generations.map(inBlob)),
        "scores/a.jsonl": jsonLines({ id: "x", trace_id: "t", data_type: "NUMERIC", source: "API", value: 1 }),
      },
    ],
  ])("%s gives each turn once", async (_name, files) => {
    const { said, conversations, warnings } = await scoreFiles(files, {}, ["."]);
    expect([said, callsIn(conversations[0]), warnings]).toEqual([[["A? → A."]], ["look"], ""]);
    expect(conversations[0]).toMatchObject({ model: "m", turns: [{ usage: { input: 20, output: 4 } }] });
  });

  test("the traces of a session are one conversation", async () => {
    const later = { ...trace, id: "u", timestamp: "2026-01-02T00:00:00Z", input: "B?", output: "B." };
    const { said } = await scoreRecords([later, trace].map((each) => ({ ...each, sessionId: "s" })));
    expect(said).toEqual([["A? → A.", "B? → B."]]);
  });

  test("a failed generation is an error, and so is an application's own wrapper until it is mapped", async () => {
    const rows = [
      generation("1", "A?", null, { level: "ERROR", statusMessage: "Rate limited." }),
      generation("2", "B?", json({ answer: "B." }), { promptName: "help", promptVersion: 3 }),
    ];
    const { conversations, warnings } = await scoreRecords(rows);
    expect(conversations.map(({ variant, turns }) => [variant, turns[0].status])).toEqual([
      ["default", "error"],
      ["help-v3", "error"],
    ]);
    expect(conversations[0].turns[0].reason).toBe("Rate limited.");
    expect(warnings).toMatch(/keys are "answer".*--field response=/);
    const { said } = await scoreRecords(rows, {}, { fields: { response: "output.answer" } });
    expect(said).toEqual([["A? → (error)"], ["B? → B."]]);
  });
});

describe("Codex", () => {
  const line = (type) => (payload) => ({ timestamp: "2026-01-01T00:00:00Z", type, payload });
  const [item, event] = [line("response_item"), line("event_msg")];
  const message = (role, text, more) =>
    item({ type: "message", role, content: [{ type: "input_text", text }], ...more });
  const header = (more) => line("session_meta")({ id: "s", base_instructions: { text: "Be brief." }, ...more });
  const turn = (text, ...rest) => [
    event({ type: "task_started", turn_id: `0000-0000-0000-0000-${text}` }),
    line("turn_context")({ model: "m" }),
    message("user", text),
    event({ type: "user_message", message: text }),
    ...rest,
  ];
  const first = turn(
    "Look.",
    item({ type: "reasoning", summary: [] }),
    message("assistant", "Looking."),
    item({ type: "custom_tool_call", call_id: "1", name: "apply_patch", input: "*** Begin" }),
    item({ type: "custom_tool_call_output", call_id: "1", output: "ok" }),
    event({ type: "agent_message", message: "Apples." }),
    message("assistant", "Apples."),
  );

  test("a session gives what the user typed, once, without the host's messages or a subagent's", async () => {
    const marked = { internal_chat_message_metadata_passthrough: { content_item_kinds: ["hooks.context"] } };
    const files = {
      "a.jsonl": jsonLines(
        header(),
        message("user", "<environment_context>\n</environment_context>"),
        message("user", "From a hook.", marked),
        ...first,
        ...turn("Fail.", event({ type: "task_complete", error: { message: "Bad request." } })),
        ...turn("Undone.", message("assistant", "Gone."), event({ type: "thread_rolled_back", num_turns: 1 })),
      ),
      "b.jsonl": jsonLines(header(), header(), ...first, ...turn("Forked.", message("assistant", "Two."))),
      "c.jsonl": jsonLines(header({ source: { subagent: "review" } }), ...turn("Aside.", message("assistant", "No."))),
    };
    const { said, conversations, warnings } = await scoreFiles(files);
    expect(said).toEqual([
      ["Look. → Looking. Apples.", "Fail. → (error)"],
      ["Look. → (scripted)", "Forked. → Two."],
    ]);
    expect([conversations[0].model, callsIn(conversations[0])]).toEqual(["m", ["apply_patch"]]);
    expect(warnings).toContain("1 turn that a rewind undid");
  });

  test("what `exec --json` prints is read too", async () => {
    const done = (item) => ({ type: "item.completed", item });
    const { conversations } = await scoreRecords([
      { type: "thread.started", thread_id: "a" },
      done({ type: "error", message: "A warning." }),
      done({ id: "1", type: "command_execution", command: "ls", aggregated_output: "a.txt" }),
      done({ type: "agent_message", text: "Apples." }),
      { type: "thread.started", thread_id: "b" },
      { type: "turn.failed", error: { message: "Bad request." } },
    ]);
    expect(conversations.map((each) => [each.turns[0].status, ...callsIn(each)])).toEqual([
      ["ok", "command_execution"],
      ["error"],
    ]);
  });
});
