import { plural } from "../core/format.js";
import { isObject, type JsonObject } from "../core/json.js";
import {
  addReply,
  addResult,
  addUserEntry,
  asPrompt,
  type Exchange,
  isAnswered,
  startExchange,
  type Thread,
} from "./claude-code-entries.js";
import { holdsReply } from "./shapes.js";
import { toConversation } from "./turns.js";
import { type Found, quoted, type SessionContext, type SessionLog, textOrNothing } from "./types.js";

const ENTRY_MARKS = ["parentUuid", "sessionId", "session_id", "leafUuid"];
const BOOKKEEPING = new Set<unknown>(["summary", "file-history-snapshot", "queue-operation"]);

export function isClaudeCodeEntry(value: unknown): value is JsonObject {
  if (!isObject(value) || typeof value.type !== "string" || "messages" in value || "role" in value) return false;
  if (holdsReply(value)) return false;
  return isObject(value.message) || BOOKKEEPING.has(value.type) || ENTRY_MARKS.some((key) => key in value);
}

const isCompaction = (entry: JsonObject): boolean =>
  entry.subtype === "compact_boundary" || entry.isCompactSummary === true;

/** Gathers the entries of one log file, then gives each session in it as the user last saw it. */
export function openClaudeCodeLog(options: SessionContext): SessionLog {
  const threads: Thread[] = [];
  const exchangeOf = new Map<unknown, Exchange>();
  let latest: Exchange | undefined;
  let latestId: unknown;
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
    const thread: Thread = { line, source: entry, session, exchanges: [] };
    threads.push(thread);
    return startExchange({ kind: isCompaction(entry) ? "carried-over" : "prompt", thread, log: [] });
  }

  function add(written: JsonObject, line: number): void {
    if (written.isSidechain === true || written.parent_tool_use_id) return;
    const queued = asPrompt(written);
    const entry = queued ?? written;
    if (latest && entry.type === "result") addResult(entry, latest);
    if (latest && isObject(entry.params)) latest.thread.requestedModel ??= textOrNothing(entry.params.model);
    const isMessage = entry.type === "user" || entry.type === "assistant";
    if (!isMessage && entry.type !== "system" && isObject(entry.message) && "role" in entry.message)
      options.onWarning(`has messages in entries of type ${quoted(entry.type)}, which are not understood, left out.`);
    if (exchangeOf.has(entry.uuid) || (!isMessage && entry.uuid === undefined && !isCompaction(entry))) return;
    latest = parentOf(entry, line);
    if (entry.type === "assistant") addReply(entry, latest);
    else if (entry.type === "user") latest = addUserEntry(entry, latest, options.reminderTags);
    else if (entry.subtype === "init") latest.thread.requestedModel ??= textOrNothing(entry.model);
    if (typeof entry.uuid === "string") latestId = entry.uuid;
    // Where a queued prompt has no id, the reply to it is linked to the entry before.
    if (typeof entry.uuid === "string" || (queued && latestId)) exchangeOf.set(latestId, latest);
  }

  const accepts = (value: JsonObject): boolean => "type" in value && !("messages" in value) && !holdsReply(value);
  return { accepts, add, finish: () => threads.flatMap((thread) => finishThread(thread, options)) };
}

function finishThread(thread: Thread, { reminderTags, seenPrompts, onWarning }: SessionContext): Found[] {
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
  const replies = log.filter(({ message, isRepeated }) => message.role === "assistant" && !isRepeated);
  if (replies.length === 0) return [];
  // A failure names no model, and would make an arm of its own.
  if (!thread.requestedModel && replies.every(({ stop }) => stop === "error")) {
    onWarning("has a session in which every call failed and no model is named, left out.");
    return [];
  }
  const conversation = toConversation(log, reminderTags);
  for (const turn of conversation.turns) turn.toolsOffered = true;
  conversation.model ??= thread.requestedModel;
  return [{ conversation, line: thread.line, source: thread.source }];
}
