import { formatBytes } from "../core/format.js";
import { isObject, type JsonObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import type { Usage } from "../core/model.js";
import type { Message, ToolCall } from "../core/transcript.js";
import { withoutThinking } from "../text/thinking.js";
import { blocksOf, promptText, toolOutput, visibleText } from "./content.js";
import { isTooDeep } from "./json-values.js";
import { BadRecord, textOrNothing } from "./types.js";

/** A message in our form, with what the log says about it. */
export interface Logged {
  message: Message;
  stop?: "truncated" | "refused" | "error";
  /** The text of an error that stands in place of a reply. */
  reason?: string;
  usage?: Usage;
  model?: string;
  /** Another record has already given it, so here it is only history. */
  isRepeated?: boolean;
}

const ROLES = new Map<string, Message["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
  ["gpt", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

const STOPS = new Map<unknown, Logged["stop"]>([
  ["length", "truncated"],
  ["max_tokens", "truncated"],
  ["model_context_window_exceeded", "truncated"],
  ["refusal", "refused"],
  ["content_filter", "refused"],
  ["error", "error"],
]);

/** Items of OpenAI's Responses API, which have a type and no role. */
const ITEM_TYPES = new Set<unknown>(["function_call", "function_call_output", "reasoning"]);

export function isMessage(value: unknown): value is JsonObject {
  if (!isObject(value) || value.messages !== undefined) return false;
  const hasSpeaker = typeof value.role === "string" && ["content", "parts", "tool_calls"].some((key) => key in value);
  return hasSpeaker || ITEM_TYPES.has(value.type) || (typeof value.from === "string" && "value" in value);
}

/** Reads OpenAI's and Anthropic's messages, mixed in any way. */
export function readMessages(list: readonly unknown[]): Logged[] {
  return list.flatMap((raw, index) => {
    try {
      return readMessage(raw);
    } catch (error) {
      throw error instanceof BadRecord ? new BadRecord(`message ${index + 1} ${error.message}`) : error;
    }
  });
}

/** More than one where a user message also carries tool results. */
export function readMessage(raw: unknown): Logged[] {
  if (!isObject(raw)) throw new BadRecord('is not an object such as {"role": "user", "content": "…"}.');
  if (ITEM_TYPES.has(raw.type)) return readItem(raw);
  const role = roleOf(raw);
  const content = contentOf(raw, role);
  if (role === "tool") return [toolResult(raw.tool_call_id ?? raw.toolCallId ?? raw.name, content, raw.isError)];
  const blocks = blocksOf(content);
  if (role === "assistant") return [readReply(raw, blocks)];
  const results = blocks
    .filter((block) => block.type === "tool_result")
    .map((block) => toolResult(block.tool_use_id, block.content, block.is_error));
  const text = promptText(blocks);
  return results.length > 0 && text === "" ? results : [...results, { message: { role, content: text } }];
}

function roleOf(raw: JsonObject): Message["role"] {
  const name = raw.role ?? raw.from;
  const role = typeof name === "string" ? ROLES.get(name.trim().toLowerCase()) : undefined;
  if (role) return role;
  const found = typeof name === "string" ? `the role ${JSON.stringify(name.slice(0, 40))}` : 'no "role"';
  throw new BadRecord(`has ${found}. Use system, user, assistant or tool.`);
}

/** A misspelt key must not pass for an empty reply. */
function contentOf(raw: JsonObject, role: Message["role"]): unknown {
  const key = ["content", "parts", "value"].find((name) => name in raw);
  if (key) return raw[key];
  if (role === "assistant" && (raw.tool_calls ?? raw.toolCalls ?? raw.function_call ?? raw.refusal)) return undefined;
  throw new BadRecord('has no "content". Give its text there.');
}

function readItem(item: JsonObject): Logged[] {
  if (item.type === "function_call_output") return [toolResult(item.call_id, item.output, false)];
  return item.type === "function_call"
    ? [{ message: { role: "assistant", content: "", toolCalls: [toolCall(item)] } }]
    : [];
}

function toolResult(id: unknown, content: unknown, isError: unknown): Logged {
  const toolCallId = textOrNothing(id) ?? "";
  return { message: { role: "tool", toolCallId, content: toolOutput(content), ...(isError === true && { isError }) } };
}

function readReply(raw: JsonObject, blocks: readonly JsonObject[]): Logged {
  const refusal = textOrNothing(raw.refusal);
  const content = withoutThinking(visibleText(blocks.filter((block) => block.thought !== true))) || (refusal ?? "");
  if (content.length > LIMITS.replyBytes / 3 && Buffer.byteLength(content) > LIMITS.replyBytes)
    throw new BadRecord(`is a reply over the limit of ${formatBytes(LIMITS.replyBytes)}. Shorten it or remove it.`);
  const toolCalls = [
    ...blocks.filter((block) => block.type === "tool_use"),
    raw.tool_calls ?? raw.toolCalls,
    raw.function_call,
  ]
    .flat()
    .filter(isObject)
    .map(toolCall);
  const refused = refusal !== undefined || blocks.some((block) => block.type === "refusal");
  return {
    message: { role: "assistant", content, ...(toolCalls.length > 0 && { toolCalls }) },
    stop: refused ? "refused" : stopOf(raw),
    usage: usageOf(raw.usage),
    model: textOrNothing(raw.model),
  };
}

export function stopOf(raw: JsonObject): Logged["stop"] {
  return STOPS.get(raw.finish_reason ?? raw.stop_reason ?? raw.finishReason ?? raw.stopReason);
}

function toolCall(raw: JsonObject): ToolCall {
  const call = isObject(raw.function) ? raw.function : raw;
  return {
    id: textOrNothing(raw.call_id ?? raw.id) ?? "",
    name: textOrNothing(call.name) ?? "",
    input: call.input ?? parseArguments(call.arguments),
  };
}

/** Models sometimes write arguments that are not JSON; those are kept as text. */
function parseArguments(text: unknown): unknown {
  if (typeof text !== "string") return text ?? {};
  try {
    const input: unknown = JSON.parse(text);
    return isTooDeep(input) ? text : input;
  } catch {
    return text;
  }
}

function usageOf(raw: unknown): Usage | undefined {
  if (!isObject(raw) || (raw.input_tokens ?? raw.prompt_tokens) === undefined) return undefined;
  const tokens = (value: unknown): number =>
    typeof value === "number" && Number.isFinite(value) && value > 0 ? value : 0;
  // OpenAI counts cached tokens inside its input; Anthropic counts them beside it.
  const details = raw.prompt_tokens_details ?? raw.input_tokens_details;
  const cachedWithin = isObject(details) ? tokens(details.cached_tokens) : 0;
  return {
    input: tokens(tokens(raw.input_tokens ?? raw.prompt_tokens) - cachedWithin),
    output: tokens(raw.output_tokens ?? raw.completion_tokens),
    cacheRead: cachedWithin + tokens(raw.cache_read_input_tokens),
    cacheWrite: tokens(raw.cache_creation_input_tokens),
  };
}
