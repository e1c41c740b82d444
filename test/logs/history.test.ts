import { loadSuite, runSuite } from "promptstat";
import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";
import { serve } from "../support/serve.js";
import { assistant, jsonLines, SHORT, user } from "./score.js";

const call = assistant(null, { tool_calls: [{ id: "a.1", function: { name: "look", arguments: '{"id":7}' } }] });
const result = { role: "tool", tool_call_id: "a.1", content: "shipped" };
const messages = [user("A?"), call, result, assistant("A.")];
const SENT = {
  user: "A?",
  steps: [
    { role: "assistant", content: "", toolCalls: [{ id: "call_1", name: "look", input: { id: 7 } }] },
    { role: "tool", toolCallId: "call_1", content: "shipped" },
  ],
  assistant: "A.",
};

function load(suite, files = {}) {
  return loadSuite(makeProject({ "suite.json": { rules: [SHORT], ...suite }, ...files }).path("suite.json"));
}
const withHistory = (history, files) => load({ tasks: [{ prompt: "B?", history }] }, files);

test.each([
  [messages, {}],
  ["h.jsonl", { "h.jsonl": jsonLines({ messages }) }],
  ["h.jsonl", { "h.jsonl": jsonLines(...messages) }],
  ["h.json", { "h.json": messages }],
  ["h.yaml", { "h.yaml": messages }],
])("a history holds tool calls and their results (%#)", (history, files) => {
  const { tasks, warnings } = withHistory(history, files);
  expect([tasks[0].history, warnings]).toEqual([[SENT], []]);
});

test.each(["h.jsonl", "h.json"])("%s may hold a pair on each line", (name) => {
  const pairs = [1, 2].map((number) => ({ user: `Q${number}?`, assistant: `A${number}.` }));
  expect(withHistory(name, { [name]: jsonLines(...pairs) }).tasks[0].history).toEqual(pairs);
});

test.each(["claude-haiku-5-5", "openai:m"])("%s takes it, even where a turn ends in a result", async (model) => {
  const server = await serve();
  const history = [...messages, user("Again?"), call, result];
  const suite = load({ models: [model], tasks: [{ prompt: "B?", history }] });
  const { exitCode } = await runSuite(suite, { env: server.env, write: false, cacheDir: makeProject().dir });
  expect([exitCode, JSON.stringify(server.requests[0].body).match(/shipped/g).length]).toEqual([0, 2]);
});

test("what a log has that can't be sent is left out, with a warning", () => {
  const log = { messages: [{ role: "system", content: "Old." }, ...messages, user("Bye.")] };
  const { tasks, warnings } = withHistory("h.jsonl", { "h.jsonl": jsonLines(log) });
  expect(tasks[0].history).toEqual([SENT]);
  expect(warnings.join("\n")).toMatch(/system prompt is not sent.*\n.*turn 2 of this log has a question with no reply/);
});

test.each([
  [[user("A?"), call], {}, "turn 1 of this history has a tool call with no result"],
  [[user("A?"), result, assistant("A.")], {}, "a tool's result with no call"],
  [[{ role: "system", content: "Old." }, ...messages], {}, "is a system prompt"],
  [[{ user: "A?", assitant: "A." }], {}, 'Did you mean "assistant"?'],
  ["h.jsonl", { "h.jsonl": "" }, "is empty"],
  ["h.jsonl", { "h.jsonl": jsonLines({ messages }, { messages }) }, "holds 2 conversations"],
  ["h.jsonl", { "h.jsonl": jsonLines({ user: "A?", assistant: "A." }, { user: "B?" }) }, "h.jsonl:2"],
])("a faulty history is refused (%#)", (history, files, message) => {
  expect(() => withHistory(history, files)).toThrow(message);
});

test.each(["A?\r\nB, or C?\r\n", "\nA?\n\nB, or C?\n\n"])("a .txt file has a task on each line: %j", (text) => {
  const { tasks } = load({ tasks: "t.txt" }, { "t.txt": text });
  expect(tasks.map(({ turns }) => turns[0].user)).toEqual(["A?", "B, or C?"]);
});

const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"a".repeat(64)}\nsize 9\n`;

test.each([
  [{ tasks: "t.txt" }, "A?\nMore of A.\n\nB?\n", "t.txt:2  has paragraphs"],
  [{ tasks: "t.txt" }, "id\tprompt\n1\tA?\n", "is a table"],
  [{ tasks: "t.txt" }, POINTER, "Git LFS pointer"],
  [{ variants: { a: "t.txt" } }, POINTER, "Git LFS pointer"],
])("a file that would be misread is refused (%#)", (suite, text, message) => {
  expect(() => load(suite, { "t.txt": text })).toThrow(message);
});
