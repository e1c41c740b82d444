import { displayPath, messageOf } from "../../core/errors.js";
import { formatBytes } from "../../core/format.js";
import { isAmount, isObject, type JsonObject, kindOfValue, tryJson } from "../../core/json.js";
import { LIMITS } from "../../core/limits.js";
import type { Usage } from "../../core/model.js";
import { placeOfError } from "../../core/modules/load.js";
import type { Message, ToolCall } from "../../core/transcript.js";
import { withoutThinking } from "../../text/thinking.js";
import type { Completion, FailureKind } from "../types.js";
import type { App, AppRequest } from "./types.js";

/** Plain data, so that it can leave the application's process. */
export type Answer =
  { completion: Completion } | { failure: string; isBug?: boolean; kind?: FailureKind; retryAfterMs?: number };

class Misshapen extends Error {}

export async function askApp(app: App, request: AppRequest): Promise<Answer> {
  try {
    const json = JSON.stringify(await toCompletion(await app(request), request.messages.length));
    if (Buffer.byteLength(json) <= LIMITS.replyBytes) return { completion: JSON.parse(json) };
    return { failure: `returned more than the limit of ${formatBytes(LIMITS.replyBytes)}.` };
  } catch (error) {
    if (error instanceof Misshapen) return { failure: `returned ${error.message}`, isBug: true };
    const { name, kind, retryAfterMs } = Object(error);
    const failure = `threw${describeError(error)}`;
    return name === "ProviderError" ? { failure, kind, retryAfterMs } : { failure, isBug: !isFromServer(error) };
  }
}

const SERVER_TROUBLE =
  /\b(40[0-489]|429|5[0-2]\d)\b|\bE(CONN|NOTFOUND|AI_|PIPE|HOST|NET)|UND_ERR|fetch failed|socket|terminated|connection|timed? ?out|abort|overloaded|unavailable|rate.?limit|valid JSON|end of JSON/i;

/** An application passes on its server's failures in words of its own, so any sign of one counts. */
function isFromServer(error: unknown, depth = 0): boolean {
  const { name, code, status, statusCode, response, cause } = Object(error);
  if ((status ?? statusCode ?? response) !== undefined) return true;
  if (SERVER_TROUBLE.test(`${name} ${code} ${messageOf(error)}`)) return true;
  return cause !== undefined && depth < 5 && isFromServer(cause, depth + 1);
}

export function describeError(error: unknown): string {
  const place = placeOfError(error);
  return `${place ? ` at ${displayPath(place.file)}:${place.line}` : ""}: ${messageOf(error)}`;
}

/** `position` is where the turn starts in its conversation. It keeps made-up ids apart from earlier turns'. */
async function toCompletion(reply: unknown, position: number): Promise<Completion> {
  if (typeof reply === "string") return { text: withoutThinking(reply), stop: "end" };
  if (!isObject(reply) || typeof reply.text !== "string") {
    const found = isObject(reply) ? "no `text`" : kindOfValue(reply);
    throw new Misshapen(`${found}. Return the reply, or { text, steps, usage }.`);
  }
  const { text, steps, cost } = reply;
  if (steps == null && [reply.toolCalls, reply.tool_calls].some((calls) => Array.isArray(calls) && calls.length > 0))
    throw new Misshapen("tool calls that no rule would see. Give them as `steps`.");
  if (steps != null && !Array.isArray(steps)) throw new Misshapen("`steps` that are not a list.");
  if (cost != null && !isAmount(cost)) throw new Misshapen("a `cost` that is not a number of dollars.");
  const rounds = await toRounds(steps ?? [], position);
  const last = rounds.at(-1);
  // Some SDKs count the final message as a step.
  if (last?.role === "assistant" && !last.toolCalls?.length && last.content.trim() === text.trim()) rounds.pop();
  return {
    text: withoutThinking(text),
    stop: reply.finishReason === "length" ? "length" : "end",
    rounds: steps ? rounds : undefined,
    usage: toUsage(reply.totalUsage ?? reply.usage),
    cost: cost ?? undefined,
  };
}

async function toRounds(steps: readonly unknown[], position: number): Promise<Message[]> {
  if (steps.some((step) => isObject(step) && "role" in step)) return fromMessages(steps);
  return steps.flatMap((step, index) => {
    if (!isObject(step)) throw unreadableStep(index);
    const calls = Array.isArray(step.toolCalls)
      ? step.toolCalls
      : [isObject(step.call) ? { ...step, ...step.call } : step];
    const results: unknown[] = Array.isArray(step.toolResults) ? step.toolResults : [];
    const made = calls.map((call: unknown, order) => {
      if (!isObject(call)) throw unreadableStep(index);
      const name = call.name ?? call.toolName ?? call.tool;
      if (typeof name !== "string" || name === "") throw unreadableStep(index);
      const id = String(call.toolCallId ?? call.id ?? `call-${position}-${index}-${order}`);
      const given = call.input ?? call.args ?? call.arguments ?? {};
      const input = typeof given === "string" ? (tryJson(given)?.value ?? given) : given;
      const outcome = results.filter(isObject).find((each) => each.toolCallId === id) ?? call;
      return { call: { id, name, input } satisfies ToolCall, result: toResult(id, outcome) };
    });
    const content = typeof step.text === "string" ? step.text : "";
    const toolCalls = made.length > 0 ? made.map(({ call }) => call) : undefined;
    return [{ role: "assistant", content, toolCalls } as Message, ...made.map(({ result }) => result)];
  });
}

function toResult(toolCallId: string, { result, output, error, isError }: JsonObject): Message {
  const value = result ?? output ?? (error instanceof Error ? error.message : error) ?? "";
  const content = typeof value === "string" ? value : JSON.stringify(value);
  return { role: "tool", toolCallId, content, isError: isError || error ? true : undefined };
}

async function fromMessages(steps: readonly unknown[]): Promise<Message[]> {
  const { readMessages } = await import("../../logs/messages.js");
  let messages: Message[];
  try {
    messages = readMessages(steps).map(({ message }) => message);
  } catch (error) {
    throw new Misshapen(`\`steps\` that can't be read: ${messageOf(error)}`);
  }
  if (messages.every(({ role }) => role === "assistant" || role === "tool")) return messages;
  throw new Misshapen("`steps` that hold a user or system message. Give only what the application did in this turn.");
}

function unreadableStep(index: number): Misshapen {
  return new Misshapen(`steps[${index}], which is not a tool call. Give each as { name, input, result }.`);
}

function toUsage(usage: unknown): Usage | undefined {
  if (usage == null) return undefined;
  const count = (...names: string[]): number | undefined =>
    isObject(usage) ? names.map((name) => usage[name]).find(isAmount) : undefined;
  const input = count("input", "inputTokens", "input_tokens", "promptTokens", "prompt_tokens");
  const output = count("output", "outputTokens", "output_tokens", "completionTokens", "completion_tokens");
  if (input === undefined || output === undefined)
    throw new Misshapen("a `usage` without `input` and `output` as counts of tokens.");
  const cacheRead = count("cacheRead", "cache_read_input_tokens") ?? 0;
  return { input, output, cacheRead, cacheWrite: count("cacheWrite", "cache_creation_input_tokens") ?? 0 };
}
