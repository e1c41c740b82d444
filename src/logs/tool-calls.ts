import { isObject, type JsonObject } from "../core/json.js";
import type { ToolCall, ToolSpec } from "../core/transcript.js";
import { toolOutput } from "./content.js";
import { parseEmbedded } from "./json-values.js";
import { describeError } from "./stops.js";
import { BadRecord, firstOf, type Logged, textOrNothing } from "./types.js";

const CALL_ID_KEYS = ["call_id", "tool_call_id", "toolCallId", "tool_use_id", "toolUseId"];
const NAME_KEYS = ["name", "function", "toolName", "tool_name", "tool"];
const INPUT_KEYS = ["input", "arguments", "args", "parameters", "action"];

/** A tool may be named by the call itself, or by an object within it. */
function innerOf(raw: JsonObject): JsonObject {
  return [raw.function, raw.custom].find(isObject) ?? raw;
}

export function toolCall(written: unknown): ToolCall {
  const raw = typeof written === "string" ? parseEmbedded(written) : written;
  const call = isObject(raw) ? innerOf(raw) : {};
  const name = NAME_KEYS.map((key) => textOrNothing(call[key])).find(Boolean);
  if (!isObject(raw) || name === undefined) throw new BadRecord('has a tool call with no name. Give it a "name".');
  const input = firstOf(call, INPUT_KEYS) ?? {};
  return {
    id: idText(firstOf(raw, [...CALL_ID_KEYS, "id"])),
    name,
    // Models sometimes write arguments that are not JSON; those are kept as text.
    input: typeof input === "string" ? (parseEmbedded(input.trim() || "{}") ?? input) : input,
  };
}

/** `raw` is a message, block or item that answers a call. Without an id, the tool's name stands for one. */
export function toolResult(raw: JsonObject, content: unknown): Logged {
  const error = describeError(raw.error);
  const isError = raw.isError === true || raw.is_error === true || raw.status === "error" || error !== undefined;
  const toolCallId = idText(firstOf(raw, [...CALL_ID_KEYS, ...("role" in raw ? [] : ["id"]), "name"]));
  return {
    message: { role: "tool", toolCallId, content: toolOutput(content) || (error ?? ""), ...(isError && { isError }) },
  };
}

function idText(id: unknown): string {
  return typeof id === "string" || typeof id === "number" ? String(id) : "";
}

/** The definitions in a request's `tools`, in OpenAI's, Anthropic's or Gemini's form. */
export function toolSpecs(written: unknown): ToolSpec[] {
  const tools = typeof written === "string" ? parseEmbedded(written) : written;
  if (!Array.isArray(tools)) return [];
  return tools.filter(isObject).flatMap((tool) => {
    if (tool.functionDeclarations) return toolSpecs(tool.functionDeclarations);
    const inner = innerOf(tool);
    const name = textOrNothing(inner.name);
    const input = firstOf(inner, ["parameters", "input_schema", "inputSchema", "input"]);
    const description = textOrNothing(inner.description) ?? "";
    return name === undefined ? [] : { name, description, input: isObject(input) ? input : { type: "object" } };
  });
}
