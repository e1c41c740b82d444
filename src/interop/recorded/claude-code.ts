import { plural } from "../../core/format.js";
import { type Logged, readMessage } from "./messages.js";
import { separateReminders, toConversation } from "./turns.js";
import { type Conversation, isObject, type JsonObject, textOrNothing } from "./types.js";

/** A prompt and all that followed it. A rewind makes these a tree. */
interface Exchange {
  id?: string;
  parent?: Exchange;
  thread: Thread;
  log: Logged[];
  /** A command such as /model, which is no turn unless the model answered it. */
  isCommand: boolean;
}

interface Thread {
  line: number;
  session?: string;
  exchanges: Exchange[];
}

export interface ClaudeCodeLog {
  add(entry: JsonObject, line: number): void;
  finish(): { conversation: Conversation; line: number }[];
}

interface LogOptions {
  reminderTags: readonly string[];
  /** Prompts that earlier files gave. A forked session's file repeats its past, which must count once. */
  seenPrompts: Set<string>;
  onWarning(message: string): void;
}

const ENTRY_MARKS = ["parentUuid", "sessionId", "session_id", "leafUuid"];
const BOOKKEEPING = new Set<unknown>(["summary", "file-history-snapshot", "queue-operation"]);
/** User-role text that the host wrote. */
const HOST_TEXT = /^\s*(<(local-command-\w+|bash-input|bash-std(out|err))>|\[Request interrupted by user)/;
const COMMAND = /^\s*<command-(name|message)>/;

export function isClaudeCodeEntry(value: unknown): value is JsonObject {
  if (!isObject(value) || typeof value.type !== "string" || "messages" in value || "role" in value) return false;
  return isObject(value.message) || BOOKKEEPING.has(value.type) || ENTRY_MARKS.some((key) => key in value);
}

/** Gathers the entries of one log file, then gives each session in it as the user last saw it. */
export function openClaudeCodeLog(options: LogOptions): ClaudeCodeLog {
  const threads: Thread[] = [];
  const exchangeOf = new Map<unknown, Exchange>();
  const replies = new Map<unknown, Logged>();
  let latest: Exchange | undefined;
  let hasLinks = false;

  /** Where an entry belongs. Without a link that leads anywhere, the order of lines is all there is to go on. */
  function parentOf(entry: JsonObject, line: number): Exchange {
    const linked = exchangeOf.get(entry.parentUuid ?? entry.logicalParentUuid);
    hasLinks ||= linked !== undefined;
    if (linked) return linked;
    const session = textOrNothing(entry.sessionId ?? entry.session_id);
    const isCompaction = entry.subtype === "compact_boundary" || entry.isCompactSummary === true;
    const startsOver = hasLinks && entry.parentUuid === null && entry.type !== "assistant" && !isCompaction;
    const sameSession =
      latest?.thread.session === session
        ? latest
        : threads.findLast((each) => each.session === session)?.exchanges.at(-1);
    const continued = session === undefined || isCompaction ? latest : sameSession;
    if (continued && !startsOver) return continued;
    const thread: Thread = { line, session, exchanges: [] };
    threads.push(thread);
    return startExchange({ thread, log: [], isCommand: false });
  }

  function add(entry: JsonObject, line: number): void {
    const isSubagents = entry.isSidechain === true || Boolean(entry.parent_tool_use_id);
    const isMessage = entry.type === "user" || entry.type === "assistant";
    if (isSubagents || (!isMessage && entry.uuid === undefined) || (entry.uuid && exchangeOf.has(entry.uuid))) return;
    let exchange = parentOf(entry, line);
    if (entry.type === "assistant") addReply(entry, exchange, replies);
    else if (entry.type === "user") exchange = addUserEntry(entry, exchange, options.reminderTags);
    if (typeof entry.uuid === "string") exchangeOf.set(entry.uuid, exchange);
    latest = exchange;
  }

  return { add, finish: () => threads.flatMap((thread) => finishThread(thread, options)) };
}

function startExchange(exchange: Exchange): Exchange {
  exchange.thread.exchanges.push(exchange);
  return exchange;
}

/** Returns the exchange that the entry is part of: a new one if the user spoke. */
function addUserEntry(entry: JsonObject, parent: Exchange, reminderTags: readonly string[]): Exchange {
  if (entry.isMeta === true || entry.isCompactSummary === true) return parent;
  const log = readMessage(isObject(entry.message) ? { role: "user", ...entry.message } : entry.message);
  const results = log.filter(({ message }) => message.role === "tool");
  parent.log.push(...results);
  const sent = log.find(({ message }) => message.role === "user")?.message.content ?? "";
  const { typed } = separateReminders(sent, reminderTags);
  if (results.length > 0 || typed.trim() === "" || HOST_TEXT.test(typed)) return parent;
  const isCommand = COMMAND.test(typed);
  const message = { role: "user" as const, content: isCommand ? asTyped(typed) : sent };
  return startExchange({ id: textOrNothing(entry.uuid), parent, thread: parent.thread, log: [{ message }], isCommand });
}

/** `/review 12`, from the tags in which the host records a command. */
function asTyped(command: string): string {
  const inside = (tag: string): string => command.split(`<${tag}>`)[1]?.split(`</${tag}>`)[0] ?? "";
  return `${inside("command-name")} ${inside("command-args")}`.trim();
}

/** The host writes each block of a reply as an entry of its own, and repeats the usage in each. */
function addReply(entry: JsonObject, exchange: Exchange, replies: Map<unknown, Logged>): void {
  const raw = isObject(entry.message) ? { role: "assistant", ...entry.message } : entry.message;
  const [part] = readMessage(raw);
  if (part?.message.role !== "assistant") return;
  if (entry.isApiErrorMessage === true || typeof entry.error === "string")
    return void exchange.log.push({
      message: { role: "assistant", content: "" },
      stop: "error",
      reason: part.message.content,
    });
  if (part.model === "<synthetic>") return;
  const id = isObject(entry.message) ? entry.message.id : undefined;
  const whole = replies.get(id);
  if (whole?.message.role !== "assistant" || !exchange.log.includes(whole)) {
    if (id !== undefined) replies.set(id, part);
    return void exchange.log.push(part);
  }
  const toolCalls = [...(whole.message.toolCalls ?? []), ...(part.message.toolCalls ?? [])];
  const content = [whole.message.content, part.message.content].filter(Boolean).join("\n\n");
  whole.message = { role: "assistant", content, ...(toolCalls.length > 0 && { toolCalls }) };
  whole.stop ??= part.stop;
  whole.usage = part.usage ?? whole.usage;
}

const isAnswered = ({ log }: Exchange): boolean => log.some(({ message }) => message.role === "assistant");

function finishThread(
  thread: Thread,
  { reminderTags, seenPrompts, onWarning }: LogOptions,
): ReturnType<ClaudeCodeLog["finish"]> {
  const branch: Exchange[] = [];
  for (let exchange = thread.exchanges.at(-1); exchange; exchange = exchange.parent) branch.push(exchange);
  const kept = branch.reverse().filter((exchange) => isAnswered(exchange) || !exchange.isCommand);
  const answered = kept.filter(isAnswered);
  const rewound = thread.exchanges.filter(isAnswered).length - answered.length;
  if (rewound > 0) onWarning(`left out ${plural(rewound, "turn")} that a rewind undid.`);
  const repeated = answered.filter(({ id }) => id !== undefined && seenPrompts.has(id)).length;
  if (repeated === answered.length) return [];
  for (const { id } of answered) if (id !== undefined) seenPrompts.add(id);
  const conversation = toConversation(
    kept.flatMap(({ log }) => log),
    reminderTags,
  );
  for (const turn of conversation.turns) {
    turn.toolsOffered = true;
    if (turn.number <= repeated) turn.status = "scripted";
  }
  return [{ conversation, line: thread.line }];
}
