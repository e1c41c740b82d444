import { plural } from "../core/format.js";
import { isObject, type JsonObject } from "../core/json.js";
import {
  addReply,
  addUserEntry,
  type Exchange,
  isAnswered,
  startExchange,
  type Thread,
} from "./claude-code-entries.js";
import { toConversation } from "./turns.js";
import { type Found, textOrNothing } from "./types.js";

export interface ClaudeCodeLog {
  add(entry: JsonObject, line: number): void;
  finish(): Found[];
}

interface LogOptions {
  reminderTags: readonly string[];
  /** The prompts of earlier files. A forked session's file repeats its past, which must be scored once. */
  seenPrompts: Set<string>;
  onWarning(message: string): void;
}

const ENTRY_MARKS = ["parentUuid", "sessionId", "session_id", "leafUuid"];
const BOOKKEEPING = new Set<unknown>(["summary", "file-history-snapshot", "queue-operation"]);

export function isClaudeCodeEntry(value: unknown): value is JsonObject {
  if (!isObject(value) || typeof value.type !== "string" || "messages" in value || "role" in value) return false;
  return isObject(value.message) || BOOKKEEPING.has(value.type) || ENTRY_MARKS.some((key) => key in value);
}

const isCompaction = (entry: JsonObject): boolean =>
  entry.subtype === "compact_boundary" || entry.isCompactSummary === true;

/** Gathers the entries of one log file, then gives each session in it as the user last saw it. */
export function openClaudeCodeLog(options: LogOptions): ClaudeCodeLog {
  const threads: Thread[] = [];
  const exchangeOf = new Map<unknown, Exchange>();
  let latest: Exchange | undefined;
  let hasLinks = false;

  /** Without a link that leads anywhere, the session and the order of lines are all there is to go on. */
  function parentOf(entry: JsonObject, line: number): Exchange {
    const linked = exchangeOf.get(entry.parentUuid ?? entry.logicalParentUuid);
    hasLinks ||= linked !== undefined;
    if (linked) return linked;
    const session = textOrNothing(entry.sessionId ?? entry.session_id);
    const goesOn = session === undefined || session === latest?.thread.session || isCompaction(entry);
    const continued = goesOn ? latest : threads.findLast((each) => each.session === session)?.exchanges.at(-1);
    const startsOver = hasLinks && entry.parentUuid === null && entry.type !== "assistant" && !isCompaction(entry);
    if (continued && !startsOver) return continued;
    const thread: Thread = { line, session, exchanges: [] };
    threads.push(thread);
    return startExchange({ kind: isCompaction(entry) ? "carried-over" : "prompt", thread, log: [] });
  }

  function add(entry: JsonObject, line: number): void {
    if (entry.isSidechain === true || entry.parent_tool_use_id) return;
    if (latest && isObject(entry.params)) latest.thread.requestedModel ??= textOrNothing(entry.params.model);
    const isMessage = entry.type === "user" || entry.type === "assistant";
    if (exchangeOf.has(entry.uuid) || (!isMessage && entry.uuid === undefined && !isCompaction(entry))) return;
    latest = parentOf(entry, line);
    if (entry.type === "assistant") addReply(entry, latest);
    else if (entry.type === "user") latest = addUserEntry(entry, latest, options.reminderTags);
    if (typeof entry.uuid === "string") exchangeOf.set(entry.uuid, latest);
  }

  return { add, finish: () => threads.flatMap((thread) => finishThread(thread, options)) };
}

function finishThread(thread: Thread, { reminderTags, seenPrompts, onWarning }: LogOptions): Found[] {
  const branch: Exchange[] = [];
  for (let exchange = thread.exchanges.at(-1); exchange; exchange = exchange.parent) branch.push(exchange);
  const rewound = thread.exchanges.filter(isAnswered).length - branch.filter(isAnswered).length;
  if (rewound > 0) onWarning(`has ${plural(rewound, "turn")} that a rewind undid, left out.`);
  const log = branch
    .reverse()
    .filter((exchange) => exchange.kind === "prompt" || (exchange.kind === "command" && isAnswered(exchange)))
    .flatMap(({ id, log }) =>
      id !== undefined && seenPrompts.has(id) ? log.map((entry) => ({ ...entry, isRepeated: true })) : log,
    );
  for (const { id } of branch.filter(isAnswered)) if (id !== undefined) seenPrompts.add(id);
  // A session in which the model said nothing new would only add an arm with no model and no score.
  if (!log.some(({ message, stop, isRepeated }) => message.role === "assistant" && stop !== "error" && !isRepeated))
    return [];
  const conversation = toConversation(log, reminderTags);
  for (const turn of conversation.turns) turn.toolsOffered = true;
  return [{ conversation: { ...conversation, model: conversation.model ?? thread.requestedModel }, line: thread.line }];
}
