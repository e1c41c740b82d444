import { isObject, type JsonObject } from "../core/json.js";
import { joinReplies, readMessage } from "./messages.js";
import { failedCall } from "./stops.js";
import { separateReminders } from "./turns.js";
import { type Logged, textOrNothing } from "./types.js";

/** A prompt and all that followed it. A rewind makes these a tree. */
export interface Exchange {
  /**
   * A `command` such as /model is no turn unless the model answered it. What is `carried-over` is the tail of an
   * earlier session's turn, kept through a compaction.
   */
  kind: "prompt" | "command" | "carried-over";
  id?: string;
  parent?: Exchange;
  thread: Thread;
  log: Logged[];
  /** By the API's id for each. */
  replies?: Map<unknown, Logged>;
}

export interface Thread {
  line: number;
  source: JsonObject;
  session?: string;
  requestedModel?: string;
  exchanges: Exchange[];
}

/** User-role text that the host wrote. */
const HOST_TEXT =
  /^\s*(<(local-command-\w+|bash-input|bash-std(out|err)|[\w-]+-notification)>|\[Request interrupted by user)/;
const COMMAND = /^\s*<command-(name|message)>/;

export const isAnswered = ({ log }: Exchange): boolean => log.some(({ message }) => message.role === "assistant");

export function startExchange(exchange: Exchange): Exchange {
  exchange.thread.exchanges.push(exchange);
  return exchange;
}

function messagesOf({ type, message }: JsonObject): Logged[] {
  return readMessage(isObject(message) ? { role: type, ...message } : message);
}

/** Returns the exchange that the entry is part of: a new one if the user spoke. */
export function addUserEntry(entry: JsonObject, parent: Exchange, reminderTags: readonly string[]): Exchange {
  const isNotice = isObject(entry.origin) && entry.origin.kind === "task-notification";
  if (entry.isMeta === true || entry.isCompactSummary === true || isNotice) return parent;
  const log = messagesOf(entry);
  const results = log.filter(({ message }) => message.role === "tool");
  parent.log.push(...results);
  const sent = log.find(({ message }) => message.role === "user")?.message.content ?? "";
  const { typed } = separateReminders(sent, reminderTags);
  if (results.length > 0 || typed.trim() === "" || HOST_TEXT.test(typed)) return parent;
  const kind = COMMAND.test(typed) ? "command" : "prompt";
  const message = { role: "user" as const, content: kind === "command" ? asTyped(typed) : sent };
  return startExchange({ kind, id: textOrNothing(entry.uuid), parent, thread: parent.thread, log: [{ message }] });
}

/** What the user types while the model is at work is kept as an attachment. This gives it as any other prompt. */
export function asPrompt(entry: JsonObject): JsonObject | undefined {
  const { attachment } = entry;
  if (!isObject(attachment) || attachment.type !== "queued_command") return undefined;
  if ((attachment.commandMode ?? "prompt") !== "prompt") return undefined;
  return { ...attachment, ...entry, type: "user", message: { content: attachment.prompt } };
}

/** `/review 12`, from the tags in which the host records a command. */
function asTyped(command: string): string {
  const inside = (tag: string): string => command.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0] ?? "";
  return `${inside("command-name")} ${inside("command-args")}`.trim();
}

export function addReply(entry: JsonObject, exchange: Exchange): void {
  const [part] = messagesOf(entry);
  if (!part) return;
  // The host words a failure or a refusal itself, as if the model had said it.
  if (entry.isApiErrorMessage === true || typeof entry.error === "string") {
    exchange.log.push({
      message: { role: "assistant", content: "" },
      stop: part.stop ?? "error",
      reason: part.message.content,
    });
    return;
  }
  if (part.model === "<synthetic>") return;
  const id = isObject(entry.message) ? entry.message.id : undefined;
  const whole = exchange.replies?.get(id);
  // The host writes each block of a reply as an entry of its own.
  if (whole) Object.assign(whole, joinReplies(whole, part));
  else exchange.log.push(part);
  if (!whole && id !== undefined) exchange.replies = (exchange.replies ?? new Map()).set(id, part);
}

/** A stream's last line may be all that tells of a failure. */
export function addResult({ is_error, subtype, result }: JsonObject, { log }: Exchange): void {
  if (is_error !== true || log.at(-1)?.stop) return;
  const reason = textOrNothing(result) ?? `Claude Code ended with ${subtype}.`;
  log.push({ ...failedCall(reason), ...(subtype === "error_max_turns" && { stop: "truncated" }) });
}
