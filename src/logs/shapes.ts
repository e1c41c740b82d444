import { isObject, type JsonObject } from "../core/json.js";
import { blocksOf, promptText } from "./content.js";
import type { FieldMap } from "./fields.js";
import { isBlockList, isMessage, readMessage, readMessages, usageOf } from "./messages.js";
import { withNames } from "./names.js";
import { isApiData, readResponse, unwrapped, withEnding } from "./responses.js";
import { describeError, doubtIn, failureOf } from "./stops.js";
import { toolSpecs } from "./tool-calls.js";
import { toConversation } from "./turns.js";
import { BadRecord, type Conversation, firstOf, type Logged, quoted, textOrNothing, UnknownRecord } from "./types.js";

export interface ShapeContext {
  reminderTags: readonly string[];
  fields: FieldMap;
}

const LIST_KEYS = ["messages", "traj", "conversation", "conversations", "contents"];
const PROMPT_KEYS = ["prompt", "input", "question"];
const REPLY_KEYS = ["response", "completion", "output", "reply"];
const SYSTEM_KEYS = ["system", "system_prompt", "systemInstruction", "system_instruction"];

export function holdsReply(record: JsonObject): boolean {
  return firstOf(record, REPLY_KEYS) !== undefined && firstOf(record, [...PROMPT_KEYS, "request"]) !== undefined;
}

/** One record of another tool's log, before it is divided into turns. */
export interface Exchanged {
  /** The record, with the keys of the request that it holds. */
  record: JsonObject;
  history: Logged[];
  /** Where the record keeps its reply apart, one list for each choice. */
  replies?: Logged[][];
}

/** The conversations in one record of another tool's log. */
export function readForeign(written: unknown, context: ShapeContext): Conversation[] {
  return conversationsOf(readExchanged(written, context.fields), context);
}

export function readExchanged(written: unknown, fields: FieldMap): Exchanged {
  const exchanged = readMessagesOf(written, fields);
  const { record, history, replies } = exchanged;
  const hasOwnUsage = firstOf(record, ["output_tokens", "completion_tokens"]) !== undefined;
  const response = fields.has("response") ? undefined : firstOf(record, REPLY_KEYS);
  // What a record says of its call is about its last reply. Several choices share one usage.
  for (const [index, log] of (replies ?? [history]).entries()) {
    const last = log.findLast(({ message, reason }) => message.role === "assistant" && reason === undefined);
    if (!last) continue;
    if (!fields.has("error")) last.unread ??= doubtIn(record) ?? (isObject(response) ? doubtIn(response) : undefined);
    if (replies && index === 0) last.usage ??= usageOf(record.usage ?? (hasOwnUsage ? record : undefined));
    if (fields.has("latency")) last.milliseconds = latencyOf(written, fields);
  }
  return exchanged;
}

function latencyOf(record: unknown, fields: FieldMap): number | undefined {
  const written = fields.get("latency", record) ?? "";
  if (written === "") return undefined;
  if (typeof written !== "object" && Number.isFinite(Number(written)) && Number(written) >= 0) return Number(written);
  throw new BadRecord(`has ${quoted(written)} at ${fields.describe("latency")}, which is no number of milliseconds.`);
}

function readMessagesOf(written: unknown, fields: FieldMap): Exchanged {
  if (Array.isArray(written)) return { record: {}, history: readMessages(written.map((raw) => fields.message(raw))) };
  if (!isObject(written)) throw unknownRecord(written);
  const record = withRequest(written, fields);
  const list = listOf(record, fields);
  const prompt = fields.has("prompt") ? fields.get("prompt", written) : list ? undefined : promptOf(record);
  if (!list && prompt === undefined) throw fields.has("prompt") ? lacks("prompt", fields) : unknownRecord(written);
  const history = [...readMessages((list ?? []).map((raw) => fields.message(raw))), ...readPrompt(prompt, fields)];

  const response = fields.has("response") ? fields.get("response", written) : firstOf(record, REPLY_KEYS);
  const last = history.at(-1)?.message;
  // Beside a finished conversation, a "response" is a copy and not one more reply.
  const isCopy = prompt === undefined && last?.role === "assistant" && !fields.has("response");
  const hasReply = Boolean(response) || last?.role === "assistant";
  const failure = fields.has("error") ? describeError(fields.get("error", written)) : failureOf(record, hasReply);
  if (response === undefined || (isCopy && !isObject(unwrapped(record.response)))) {
    if (failure === undefined && fields.has("response")) throw lacks("response", fields);
    if (failure === undefined && !list) throw unknownRecord(written);
    return { record, history: withEnding(history, record, failure) };
  }
  const replies = repliesOf(response, record, fields) ?? (failure === undefined ? undefined : [[]]);
  if (!replies)
    throw new BadRecord(`has a reply in no known form (${keysOf(response)}). Name its text: --field response=PATH`);
  return { record, history, replies: replies.map((reply) => withEnding(reply, record, failure)) };
}

/** A request's keys may be the record's own, or lie under "request" or "input", as an object or as its JSON. */
function withRequest(record: JsonObject, fields: FieldMap): JsonObject {
  const request = unwrapped(record.request, isObject);
  const input = unwrapped(record.input);
  const inner = isObject(request) ? request : isObject(input) && isApiData(input) && !isMessage(input) ? input : {};
  const body = unwrapped(inner.body, isObject);
  return {
    ...inner,
    ...(isObject(body) && body),
    ...record,
    ...(fields.has("system") && { system: fields.get("system", record) }),
    ...(fields.has("tools") && { tools: fields.get("tools", record) }),
  };
}

function listOf(record: JsonObject, fields: FieldMap): unknown[] | undefined {
  if (fields.has("prompt") && !fields.has("messages")) return undefined;
  // Beside a prompt, "conversation" is as likely an id.
  const key = LIST_KEYS.find(
    (name) => name in record && (name === "messages" || !holdsReply(record) || Array.isArray(record[name])),
  );
  const list = unwrapped(fields.has("messages") ? fields.get("messages", record) : key && record[key], Array.isArray);
  if (Array.isArray(list)) return list;
  if (fields.has("messages")) throw lacks("messages", fields);
  if (key) throw new BadRecord(`"${key}" must be a list of messages.`);
  return undefined;
}

/** An instruction set's "input" is only the data that its "instruction" is about. */
function promptOf(record: JsonObject): unknown {
  const prompt = firstOf(record, PROMPT_KEYS);
  const instruction = textOrNothing(record.instruction);
  return instruction && typeof (prompt ?? "") === "string"
    ? [instruction, prompt].filter(Boolean).join("\n\n")
    : prompt;
}

function readPrompt(written: unknown, fields: FieldMap): Logged[] {
  if (written === undefined) return [];
  const prompt = unwrapped(written);
  const list = [isObject(prompt) && Array.isArray(prompt.messages) ? prompt.messages : prompt].flat();
  const messages = list.map((raw) => fields.message(raw));
  if (!isBlockList(prompt) && messages.some(isMessage)) return readMessages(messages);
  if (!isObject(prompt) || "text" in prompt) return readMessage({ role: "user", content: prompt });
  if (fields.has("prompt")) return readMessage({ role: "user", content: JSON.stringify(prompt) });
  throw new BadRecord(`has a prompt in no known form (${keysOf(prompt)}). Name its text: --field prompt=PATH`);
}

function repliesOf(response: unknown, record: JsonObject, fields: FieldMap): Logged[][] | undefined {
  const toolCalls = record.tool_calls ?? record.toolCalls;
  if (toolCalls && Object.keys(toolCalls).length > 0 && typeof (unwrapped(response) ?? "") === "string")
    return [readMessage({ role: "assistant", content: response, toolCalls })];
  const isWholeReply = fields.has("response") && typeof response === "object" && response && !isApiData(response);
  return readResponse(isWholeReply ? JSON.stringify(response) : response);
}

function keysOf(value: unknown): string {
  return isObject(value)
    ? `its keys are ${Object.keys(value).slice(0, 12).map(quoted).join(", ") || "none"}`
    : "a list";
}

function lacks(field: "messages" | "prompt" | "response", fields: FieldMap): UnknownRecord {
  return new UnknownRecord(`has no ${field} at ${fields.describe(field)}. Check the path, or remove the line.`);
}

function unknownRecord(record: unknown): UnknownRecord {
  const wayOut =
    'Give it "messages", or a "prompt" and a "response", or name its own: --field prompt=KEY --field response=KEY';
  return new UnknownRecord(`is not a conversation${isObject(record) ? ` (${keysOf(record)})` : ""}. ${wayOut}`);
}

/** Given the reply of one call, the messages before it are only history: other lines hold the calls that drew them. */
export function conversationsOf({ record, history, replies }: Exchanged, context: ShapeContext): Conversation[] {
  if (!replies) return [conversationOf(record, history, context)];
  const past = history.map((entry) => ({ ...entry, isRepeated: true }));
  return replies.map((reply) => ({ ...conversationOf(record, [...past, ...reply], context), isOneCall: true }));
}

export function conversationOf(
  record: JsonObject,
  log: readonly Logged[],
  { reminderTags }: ShapeContext,
): Conversation {
  const written = firstOf(record, SYSTEM_KEYS) ?? textOrNothing(record.instructions);
  const system = promptText(blocksOf(isObject(written) && written.parts ? written.parts : written));
  const prompt: Logged[] = system === "" ? [] : [{ message: { role: "system", content: system } }];
  const conversation = toConversation([...prompt, ...log], reminderTags);
  if (conversation.turns.length === 0)
    throw new BadRecord("has no user or assistant message. Add one, or remove the line.");
  const tools = toolSpecs(record.tools);
  const isOffered = tools.length > 0 || (Array.isArray(record.tools) && record.tools.length > 0);
  for (const turn of conversation.turns) turn.toolsOffered ||= isOffered;
  if (tools.length > 0) conversation.tools = tools;
  return withNames(conversation, record);
}
