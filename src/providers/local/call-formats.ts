import { isObject, tryJson } from "../../core/json.js";
import type { ToolCall, ToolSpec } from "../../core/transcript.js";

type WrittenCall = Omit<ToolCall, "id">;

/** One way in which models write their tool calls. */
export interface CallFormat {
  /** A chat template that holds all of these uses this format. */
  signs: readonly string[];
  /** Finds each attempt at a call, and captures what it says. */
  attempt: RegExp;
  /** Gives nothing for a malformed call. */
  read(body: string, tools: readonly ToolSpec[]): WrittenCall[] | undefined;
}

export const NO_TOOLS =
  "This model's chat template has no tool calls that promptstat can read. Give the model `tools: false` or the task " +
  "`expose: inline`, use local:ibm-granite/granite-4.0-350m, or serve the model with llama-server and use openai:NAME.";

// A closing tag within a JSON string closes nothing, and a model may end its turn without closing the tag.
const TAGGED = /<tool_call>(.*?)(?:<\/tool_call>(?!(?:[^"\\\n]|\\.)*"\s*[,}\]])|$)/gs;

const FORMATS: readonly CallFormat[] = [
  // Qwen3-Coder: <tool_call><function=read><parameter=path>a.md</parameter></function></tool_call>
  { signs: ["<tool_call>", "<function=", "<parameter="], attempt: TAGGED, read: readElements },
  // Granite 4, Qwen and Hermes: <tool_call>{"name": "read", "arguments": {"path": "a.md"}}</tool_call>
  { signs: ["<tool_call>", '"arguments'], attempt: TAGGED, read: readJson },
  // Mistral: [TOOL_CALLS]read[ARGS]{"path": "a.md"}, or in older models a JSON list of calls
  { signs: ["[TOOL_CALLS]"], attempt: /\[TOOL_CALLS\](.*?)(?=\[TOOL_CALLS\]|$)/gs, read: readNameThenJson },
  // Llama 3: the whole reply is {"name": "read", "parameters": {"path": "a.md"}}
  {
    signs: ["ipython", '"parameters"'],
    attempt: /^\s*(?:<\|python_tag\|>|(?=\{\s*"(?:name|type)".*"parameters"))(.*)/gs,
    read: readJson,
  },
];

export function callFormatOf(template: string): CallFormat | undefined {
  if (!/\btools\b/.test(template) || !template.includes("tool_calls")) return undefined;
  return FORMATS.find(({ signs }) => signs.every((sign) => template.includes(sign)));
}

/** Parts a reply into its calls and the rest. Gives nothing if any call is malformed. */
export function readCalls(
  reply: string,
  format: CallFormat,
  tools: readonly ToolSpec[],
): { text: string; calls: WrittenCall[] } | undefined {
  const calls: WrittenCall[] = [];
  for (const [, body = ""] of reply.matchAll(format.attempt)) {
    const read = format.read(body.trim(), tools);
    if (!read?.length) return undefined;
    calls.push(...read);
  }
  return { text: calls.length > 0 ? reply.replace(format.attempt, "").trim() : reply, calls };
}

function readJson(body: string): WrittenCall[] | undefined {
  const calls = [tryJson(body)?.value].flat().map(toCall);
  return calls.every((call) => call !== undefined) ? calls : undefined;
}

function toCall(written: unknown): WrittenCall | undefined {
  if (!isObject(written) || typeof written.name !== "string" || written.name === "") return undefined;
  const given = written.arguments ?? written.parameters ?? {};
  // Some models quote the arguments, as OpenAI's API does.
  const input = typeof given === "string" ? tryJson(given)?.value : given;
  return isObject(input) ? { name: written.name, input } : undefined;
}

function readNameThenJson(body: string): WrittenCall[] | undefined {
  const [, name, json] = /^([\w.-]+)(?:\[CALL_ID\]\w*)?\[ARGS\](.*)$/s.exec(body) ?? [];
  if (json === undefined) return readJson(body);
  const call = toCall({ name, arguments: json });
  return call && [call];
}

const PARAMETER = /<parameter=([^>\n]+)>\n?(.*?)\n?<\/parameter>/gs;

function readElements(body: string, tools: readonly ToolSpec[]): WrittenCall[] | undefined {
  const [, name, inner = ""] = /^<function=([^>\n]+)>(.*)<\/function>$/s.exec(body) ?? [];
  if (name === undefined || inner.replace(PARAMETER, "").trim() !== "") return undefined;
  const properties = tools.find((tool) => tool.name === name)?.input.properties;
  // Values are not quoted, so only the tool's schema can tell 7 from "7".
  const entries = [...inner.matchAll(PARAMETER)].map(([, key = "", text = ""]) => {
    const schema = isObject(properties) ? properties[key] : undefined;
    const isText = !isObject(schema) || [schema.type].flat().includes("string");
    return [key, isText ? text : (tryJson(text) ?? { value: text }).value];
  });
  return [{ name, input: Object.fromEntries(entries) }];
}
