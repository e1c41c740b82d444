/** The reply of a log that keeps it apart from the request: text, a message, or an API's whole response. */

import { isObject, type JsonObject } from "../core/json.js";
import { parseEmbedded } from "./json-values.js";
import { isBlockList, isMessage, readMessage, readOutput, roleOf, usageOf } from "./messages.js";
import { failedCall, failureOf, stopOf, unreadReply } from "./stops.js";
import { type Logged, textOrNothing } from "./types.js";

/** The start of a message or response that was cut short, or printed by Python, or kept as a stream's events. */
const BROKEN_WRAPPER =
  /^\s*(\[?\s*\{\s*["']role["']:\s*["'](assistant|user|system)["']|\{\s*["']id["']:\s*["'](chatcmpl|msg|resp)[-_]|(ChatCompletion|ModelResponse|AIMessage|Message|Response)\((id|content)=|(event: \w[\w.]*\s+)?data: \{"(id|type)")/;

function isBrokenWrapper(text: string): boolean {
  return BROKEN_WRAPPER.test(text) && parseEmbedded(text) === undefined;
}

/** What a string holds as JSON, however often it was encoded, if that is a wrapper. Otherwise the value as it is. */
export function unwrapped(value: unknown, isWrapper: (inner: unknown) => boolean = isApiData): unknown {
  let inner = value;
  while (typeof inner === "string" && /^\s*"?[[{]|^"\\/.test(inner)) inner = parseEmbedded(inner);
  return typeof inner === "object" && isWrapper(inner) ? inner : value;
}

/** A reply may itself be JSON, so only the forms of the APIs count. */
export function isApiData(value: unknown): boolean {
  if (Array.isArray(value)) return value.some(isSpoken) || isBlockList(value);
  if (!isObject(value)) return false;
  const { choices, candidates, output, messages, contents, message, body } = value;
  return (
    isSpoken(value) ||
    isBlockList(value.content) ||
    value.object === "response" ||
    (value.type === "error" && isObject(value.error)) ||
    (isObject(value.error) && "message" in value.error && "type" in value.error) ||
    (Array.isArray(choices) &&
      choices.some((each) => isObject(each) && ("finish_reason" in each || isObject(each.message)))) ||
    (Array.isArray(candidates) &&
      candidates.some((each) => isObject(each) && ("finishReason" in each || isSpoken(each.content)))) ||
    [output, messages, contents, message, body].some((inner) => typeof inner === "object" && isApiData(inner))
  );
}

function isSpoken(value: unknown): boolean {
  return isMessage(value) && roleOf(value) !== undefined;
}

/** One list of messages for each choice. Undefined for an object in no known form. */
export function readResponse(written: unknown): Logged[][] | undefined {
  const response = unwrapped(written);
  // A null in place of the text is a call that failed, not a model that said nothing.
  if (response === null) return [[failedCall()]];
  if (typeof response === "string" && isBrokenWrapper(response))
    return [[unreadReply("a message that is cut short or is not JSON")]];
  if (Array.isArray(response) && !isBlockList(response) && response.some(isMessage)) return [readOutput(response)];
  if (Array.isArray(response) && !response.every(isContent)) return undefined;
  if (!isObject(response)) return [reply({ content: typeof response === "object" ? response : String(response) })];
  const choices = choicesIn(response);
  const failure = failureOf(response, choices !== undefined);
  if (failure !== undefined && !choices) return [[failedCall(failure)]];
  return choices?.map((choice, index) => {
    const log = withEnding(choice.length > 0 ? choice : reply({ content: "" }), response, failure);
    const last = log.findLast(({ message, reason }) => message.role === "assistant" && reason === undefined);
    if (last) last.model ??= textOrNothing(response.model ?? response.modelVersion);
    if (last && index === 0) last.usage ??= usageOf(response.usage);
    return log;
  });
}

const isContent = (item: unknown): boolean =>
  typeof item === "string" || (isObject(item) && ("text" in item || isBlockList([item])));

function reply(message: JsonObject): Logged[] {
  return readMessage({ role: "assistant", ...message });
}

function choicesIn(response: JsonObject): Logged[][] | undefined {
  const { choices, candidates, output, message, messages, body, promptFeedback } = response;
  const list = [choices, candidates].find((each) => Array.isArray(each) && each.length > 0);
  if (Array.isArray(list)) return list.map(readChoice);
  if (isObject(promptFeedback) && promptFeedback.blockReason) return [reply({ content: "", stop_reason: "refusal" })];
  if (Array.isArray(output)) return [readOutput(output)];
  if (["content", "parts", "tool_calls", "toolCalls", "function_call"].some((key) => key in response))
    return [isMessage(response) ? readMessage(response) : reply(response)];
  // An agent's state holds the whole conversation, of which the reply is what follows the last question.
  if (Array.isArray(messages))
    return [
      readOutput(messages.slice(messages.findLastIndex((each) => isObject(each) && roleOf(each) === "user") + 1)),
    ];
  const inner = [message, output, body].map((each) => unwrapped(each)).find(isObject);
  return inner && readResponse(inner);
}

function readChoice(choice: unknown): Logged[] {
  if (!isObject(choice)) return [unreadReply("a choice that is not a message")];
  const message = [choice.message, choice.content].find(isObject);
  const failure = failureOf(choice, true);
  if (message) return withEnding(reply({ content: "", ...message }), choice, failure);
  if (typeof choice.text === "string" || choice.finishReason)
    return withEnding(reply({ content: choice.text ?? "" }), choice, failure);
  return [unreadReply("a choice that is not a message")];
}

/** Gives the last reply the ending that the record around it states, which knows better than the reply does. */
export function withEnding(log: Logged[], around: JsonObject, failure: string | undefined): Logged[] {
  if (failure !== undefined) return [...log, failedCall(failure)];
  const last = log.findLast(({ message }) => message.role === "assistant");
  if (!last || last.stop === "error") return log;
  const { stop, unread } = stopOf(around);
  last.stop = stop ?? last.stop;
  last.unread ??= unread;
  return log;
}
