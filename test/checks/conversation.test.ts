import { checkReply, loadSuite, scoreConversations } from "promptstat";
import { describe, expect, it } from "vitest";
import { makeProject } from "../support/project.js";

const call = (name, input = {}) => ({ id: `id-${name}`, name, input });
const says = (content, ...toolCalls) => ({ role: "assistant", content, toolCalls });
const check = (steps, rule, conversation = undefined) => {
  const text = steps.flatMap(({ content }) => content || []).join("\n\n");
  return checkReply({ text, steps, conversation, toolsOffered: true }, { check: "tools", ...rule });
};

describe("the tools check", () => {
  const twoLookups = [says("", call("lookup", { id: "A1", full: true })), says("", call("lookup", { id: "B2" }))];

  it.each([
    [{ require: ["lookup"], args: { lookup: { id: "A1" } } }, "pass"],
    [{ require: ["lookup"], args: { lookup: { id: "C3" } } }, "fail"],
    [{ forbid: ["lookup"], args: { lookup: { id: "C3" } } }, "pass"],
    [{ forbid: ["lookup"], args: { lookup: { id: "B2" } } }, "fail"],
    [{ args: { lookup: { id: "A1" } } }, "fail"],
    [{ args: { refund: { id: "A1" } } }, "pass"],
    [{ max: 1 }, "fail"],
    [{ max: 1, per: "message" }, "pass"],
  ])("%j: %s", async (rule, outcome) => {
    expect((await check(twoLookups, rule)).outcome).toBe(outcome);
  });

  it("finds two calls in one message, and text beside a call", async () => {
    const steps = [says("Hello."), says("One moment.", call("a"), call("b")), says("Done.")];
    expect(await check(steps, { max: 1, per: "message" })).toMatchObject({ outcome: "fail", value: 2 });
    expect(await check(steps, { withText: false })).toMatchObject({ outcome: "fail", span: [8, 19] });
    expect((await check([says("\n", call("a")), says("Done.")], { withText: false })).outcome).toBe("pass");
  });

  it("counts earlier turns only with per: conversation", async () => {
    const rule = { order: ["lookup", "refund"] };
    const steps = [says("", call("refund"))];
    expect((await check(steps, rule, twoLookups)).outcome).toBe("fail");
    expect((await check(steps, { ...rule, per: "conversation" }, twoLookups)).outcome).toBe("pass");
  });

  it.each([
    { per: "message", forbid: ["a"] },
    { per: "message", min: 1 },
    { per: "conversation", forbid: ["a"] },
    { args: { a: {} } },
    { args: {} },
  ])("refuses %j, part of which has no effect", (rule) => expect(check([], rule)).rejects.toThrow());
});

describe("a rule that sees the conversation", () => {
  const messages = [
    { role: "system", content: "SECRET PROMPT" },
    { role: "user", content: "Refund A1." },
    { role: "assistant", content: "Sure?" },
    { role: "user", content: "Yes." },
    {
      role: "assistant",
      tool_calls: [{ id: "c1", type: "function", function: { name: "refund", arguments: '{"id":"A1"}' } }],
    },
    { role: "tool", tool_call_id: "c1", content: "refunded" },
    { role: "assistant", content: "Done." },
  ];

  it("gets earlier messages and this turn's steps, and so does a judge that asks to", async () => {
    const project = makeProject({ "log.jsonl": JSON.stringify({ messages }) });
    const [replies, asked] = [[], []];
    const rules = [
      { id: "own", check: (reply) => replies.push(reply) > 0 },
      { id: "judged", check: "judge", sees: "conversation", rule: "Calls a tool only after a yes." },
    ];
    const complete = async (request) => {
      asked.push(request);
      return { text: '{"evidence":"","verdict":"pass"}', stop: "end" };
    };
    const options = { write: false, cacheDir: project.path("cache"), provider: () => ({ server: "test", complete }) };
    await scoreConversations([project.path("log.jsonl")], { judge: "openai:judge", rules }, options);
    expect(replies[1].conversation.map(({ content }) => content)).toEqual(["Refund A1.", "Sure?", "Yes."]);
    expect(replies[1].steps.map(({ role }) => role)).toEqual(["assistant", "tool", "assistant"]);
    const shown = asked.map((request) => JSON.parse(request.messages[0].content));
    expect(shown.find(({ conversation }) => conversation.length === 3).reply).toEqual([
      { role: "assistant", content: "", toolCalls: [{ name: "refund", input: { id: "A1" } }] },
      { role: "tool", tool: "refund", content: "refunded" },
      { role: "assistant", content: "Done." },
    ]);
    expect(JSON.stringify(asked)).not.toContain("SECRET");
  });

  const warningsOf = (rule, sees = undefined) =>
    loadSuite({ judge: "openai:judge", rules: [{ id: "r", check: "judge", rule, sees }] }).warnings.join();

  it.each([
    "Calls lookup_order before it answers.",
    "Says nothing that the tool results don't support.",
    "It looks the order up before giving a status.",
    "Doesn't contradict an earlier reply.",
    "Refunds only after the customer has confirmed.",
  ])("is asked for by a warning: %s", (rule) => {
    expect(warningsOf(rule)).toContain("Add `sees: conversation`");
    expect(warningsOf(rule, "conversation")).toBe("");
  });

  it("still can't see the system prompt", () => {
    expect(warningsOf("Follows the system prompt.", "conversation")).toContain("speaks of the system prompt");
  });

  it.each(["Recommends a useful tool.", "Has a conversational tone.", "Gives the answer before any caveat."])(
    "is not needed for: %s",
    (rule) => expect(warningsOf(rule)).toBe(""),
  );
});
