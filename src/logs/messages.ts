import { formatBytes } from "../core/format.js";
import { isObject, type JsonObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import type { Usage } from "../core/model.js";
import { type Message, type ToolCall, toolCallsIn } from "../core/transcript.js";
import { withoutThinking } from "../text/thinking.js";
import { blocksOf, kindOf, promptText, visibleText } from "./content.js";
import { parseEmbedded } from "./json-values.js";
import { describeError, failedCall, stopOf, unreadReply } from "./stops.js";
import { toolCall, toolResult } from "./tool-calls.js";
import { BadRecord, firstOf, type Logged, quoted, textOrNothing } from "./types.js";

const ROLES = new Map<string, Message["role"]>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["customer", "user"],
  ["assistant", "assistant"],
  ["model", "assistant"],
  ["ai", "assistant"],
  ["gpt", "assistant"],
  ["bot", "assistant"],
  ["agent", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
]);

const CONTENT_KEYS = ["content", "parts", "value"];
const CALL_KEYS = ["tool_calls", "toolCalls", "function_call"];
const LIKE_CALL_KEY = /(tool|function)_?(calls?|uses?|invocations?)$/i;

/** Items of OpenAI's Responses API, which have a type and no role. */
const CALL_ITEM = /^(\w+)_call$/;
const RESULT_ITEM = /_(call|search)_output$/;
const UNSEEN_ITEM = /^(reasoning|(context_)?compaction(_summary)?|mcp_list_tools|ghost_snapshot)$/;

function isItem({ type, role }: JsonObject): boolean {
  if (role !== undefined || typeof type !== "string") return false;
  return CALL_ITEM.test(type) || RESULT_ITEM.test(type) || UNSEEN_ITEM.test(type);
}

/** LangChain gives the role as a `type`. */
function speakerOf({ role, from, type }: JsonObject): unknown {
  return role ?? from ?? (typeof type === "string" && ROLES.has(type) ? type : undefined);
}

export type RawMessage = JsonObject & ({ role: unknown } | { from: unknown } | { type: unknown });

export function isMessage(value: unknown): value is RawMessage {
  if (!isObject(value) || value.messages !== undefined) return false;
  if (typeof speakerOf(value) === "string" && [...CONTENT_KEYS, ...CALL_KEYS].some((key) => key in value)) return true;
  return isItem(value) && !("request" in value || "response" in value || "prompt" in value);
}

/** The role of a message, unless it is not one that is known. */
export function roleOf(raw: JsonObject): Message["role"] | undefined {
  const name = speakerOf(raw);
  if (typeof name === "string") return ROLES.get(name.trim().toLowerCase());
  return isItem(raw) ? (RESULT_ITEM.test(String(raw.type)) ? "tool" : "assistant") : undefined;
}

/** Reads the messages of OpenAI, Anthropic, Gemini and the common libraries, mixed in any way. */
export function readMessages(list: readonly unknown[]): Logged[] {
  return list.flatMap((raw, index) => {
    try {
      return readMessage(typeof raw === "string" ? parseEmbedded(raw) : raw);
    } catch (error) {
      throw error instanceof BadRecord ? new BadRecord(`message ${index + 1} ${error.message}`) : error;
    }
  });
}

/** More than one where a message also carries tool results. */
export function readMessage(raw: unknown): Logged[] {
  if (!isObject(raw)) throw new BadRecord('is not an object such as {"role": "user", "content": "…"}.');
  if (isItem(raw)) return readItem(raw);
  const role = roleOf(raw);
  if (!role) {
    const name = speakerOf(raw);
    throw new BadRecord(
      typeof name === "string"
        ? `has the role ${quoted(name)}. Use system, user, assistant or tool.`
        : 'has no "role". Use system, user, assistant or tool, or name the key that holds it: --field role=KEY',
    );
  }
  const written = contentOf(raw, role);
  if (role === "tool") {
    const blocks = Array.isArray(written) ? written.filter(isObject) : [];
    const results = resultsIn(blocks.map((block) => (block.functionResponse ? (blocksOf(block)[0] ?? block) : block)));
    return results.length > 0 ? results : [toolResult(raw, written)];
  }
  const content = typeof written === "string" ? (wrappedIn(written, role) ?? written) : written;
  if (isMessage(content)) return readMessage({ ...raw, content: undefined, ...content });
  const blocks = blocksOf(content);
  if (role === "assistant") return readReply(raw, blocks);
  const results = resultsIn(blocks);
  const text = promptText(blocks);
  return results.length > 0 && text === "" ? results : [...results, { message: { role, content: text } }];
}

/** A misspelt key must not pass for an empty reply. */
function contentOf(raw: JsonObject, role: Message["role"]): unknown {
  const keys = CONTENT_KEYS.filter((name) => name in raw);
  if (keys.length > 0) return keys.map((key) => raw[key]).find(Boolean) ?? raw[keys[0] ?? ""];
  if (role === "assistant" && (firstOf(raw, CALL_KEYS) ?? raw.refusal ?? raw.error)) return undefined;
  throw new BadRecord('has no "content". Give its text there, or name the key that holds it: --field content=KEY');
}

/** Content that is the JSON of its own message, or of its blocks. Any other JSON is what was said. */
function wrappedIn(text: string, role: Message["role"]): unknown {
  if (!/^\s*(\[\s*)?\{/.test(text) || !/"(role|type)"/.test(text)) return undefined;
  const value = parseEmbedded(text);
  return (isMessage(value) && "role" in value && roleOf(value) === role) || isBlockList(value) ? value : undefined;
}

export function isBlockList(value: unknown): value is JsonObject[] {
  if (!Array.isArray(value) || !value.every((block) => isObject(block) && kindOf(block))) return false;
  return value.some((block) => (kindOf(block) === "text" ? "text" in block : kindOf(block) !== "attachment"));
}

function resultsIn(blocks: readonly JsonObject[]): Logged[] {
  return blocks
    .filter((block) => kindOf(block) === "result")
    .map((block) => toolResult(block, firstOf(block, ["content", "output", "result", "response"])));
}

function readItem(item: JsonObject): Logged[] {
  const type = String(item.type);
  if (RESULT_ITEM.test(type)) return [toolResult(item, item.output)];
  const builtIn = CALL_ITEM.exec(type)?.[1];
  if (builtIn === undefined) return [];
  const call = toolCall(/^(function|tool|custom_tool)$/.test(builtIn) ? item : { name: builtIn, ...item });
  return [{ message: { role: "assistant", content: "", toolCalls: [call] }, ...stopOf(item), isCallItem: true }];
}

function readReply(raw: JsonObject, blocks: readonly JsonObject[]): Logged[] {
  const refusal = textOrNothing(raw.refusal);
  const content = withoutThinking(visibleText(blocks)) || (refusal ?? "");
  if (content.length > LIMITS.replyBytes / 3 && Buffer.byteLength(content) > LIMITS.replyBytes)
    throw new BadRecord(`is a reply over the limit of ${formatBytes(LIMITS.replyBytes)}. Shorten it or remove it.`);
  const toolCalls = callsIn(raw, blocks);
  const ending = stopOf(raw);
  const refused = refusal !== undefined || blocks.some((block) => block.type === "refusal");
  const reply: Logged = {
    message: { role: "assistant", content, ...(toolCalls.length > 0 && { toolCalls }) },
    stop: refused ? "refused" : ending.stop,
    unread: ending.unread ?? unreadPart(raw, blocks, content, toolCalls),
    usage: usageOf(raw.usage),
    model: textOrNothing(raw.model),
  };
  const error = describeError(raw.error ?? raw.errorMessage);
  return error ? [reply, failedCall(error)] : [reply];
}

/** Some libraries list a reply's calls both as blocks and under a key. */
function callsIn(raw: JsonObject, blocks: readonly JsonObject[]): ToolCall[] {
  const listedIn = (holder: unknown): ToolCall[] =>
    CALL_KEYS.flatMap((key) => {
      const calls = isObject(holder) ? holder[key] : undefined;
      return (typeof calls === "string" && calls !== "" ? (parseEmbedded(calls) ?? calls) : calls) || [];
    }).map(toolCall);
  const own = listedIn(raw);
  const listed = own.length > 0 ? own : listedIn(raw.additional_kwargs);
  const inBlocks = blocks.filter((block) => kindOf(block) === "call").map(toolCall);
  return [...inBlocks, ...listed.filter(({ id }) => id === "" || !inBlocks.some((call) => call.id === id))];
}

function unreadPart(
  raw: JsonObject,
  blocks: readonly JsonObject[],
  text: string,
  calls: readonly ToolCall[],
): string | undefined {
  const unknown = blocks.find((block) => kindOf(block) === undefined);
  if (unknown) return `a block of the unknown type ${quoted(unknown.type)}`;
  if (calls.length > 0) return undefined;
  const holdsAny = (value: unknown): boolean => typeof value === "object" && Object.keys(value ?? {}).length > 0;
  const key = Object.keys(raw).find((name) => LIKE_CALL_KEY.test(name) && holdsAny(raw[name]));
  if (key) return `tool calls under the unknown key ${quoted(key)}`;
  const isMedia = holdsAny(raw.audio) || blocks.some((block) => kindOf(block) === "attachment");
  return isMedia && text === "" ? "a reply that is not text" : undefined;
}

/** The items of a response. One of a type that is not known may be the reply itself. */
export function readOutput(items: readonly unknown[]): Logged[] {
  return items.flatMap((item) =>
    isObject(item) && !isMessage(item) && typeof item.type === "string"
      ? unreadReply(`an item of the unknown type ${quoted(item.type)}`)
      : readMessage(item),
  );
}

/** Two parts of one reply. Each part repeats the usage, if it has any. */
export function joinReplies(first: Logged, second: Logged): Logged {
  const messages = [first.message, second.message];
  const toolCalls = toolCallsIn(messages);
  const content = messages.flatMap((message) => message.content || []).join("\n\n");
  return {
    ...first,
    message: { role: "assistant", content, ...(toolCalls.length > 0 && { toolCalls }) },
    stop: first.stop ?? second.stop,
    unread: first.unread ?? second.unread,
    usage: second.usage ?? first.usage,
    model: first.model ?? second.model,
  };
}

export function usageOf(raw: unknown): Usage | undefined {
  if (!isObject(raw) || (raw.input_tokens ?? raw.prompt_tokens) === undefined) return undefined;
  const tokens = (value: unknown): number =>
    typeof value === "number" && Number.isFinite(value) && value > 0 ? value : 0;
  // OpenAI counts cached tokens inside its input; Anthropic and Inspect count them beside it.
  const details = raw.prompt_tokens_details ?? raw.input_tokens_details;
  const cachedWithin = tokens(isObject(details) ? details.cached_tokens : raw.cached_input_tokens);
  return {
    input: tokens(tokens(raw.input_tokens ?? raw.prompt_tokens) - cachedWithin),
    output: tokens(raw.output_tokens ?? raw.completion_tokens),
    cacheRead: cachedWithin + tokens(raw.cache_read_input_tokens ?? raw.input_tokens_cache_read),
    cacheWrite: tokens(raw.cache_creation_input_tokens ?? raw.input_tokens_cache_write),
  };
}
