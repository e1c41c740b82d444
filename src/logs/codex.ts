import { plural } from "../core/format.js";
import { isObject, type JsonObject } from "../core/json.js";
import { blocksOf, promptText } from "./content.js";
import { isMessage, readMessage, readOutput, usageOf } from "./messages.js";
import { describeError, failedCall, unreadReply } from "./stops.js";
import { toConversation } from "./turns.js";
import { type Found, type Logged, quoted, type SessionContext, type SessionLog, textOrNothing } from "./types.js";

const LINE_TYPES = new Set<unknown>(["session_meta", "response_item", "event_msg", "turn_context"]);

/** User-role text that the host wrote, in the versions that don't mark it. */
const HOST_TEXT =
  /^\s*(# AGENTS\.md instructions|<\/?image\b[^>]*>\s*$|<(environment_context|user_instructions|user_shell_command|user_action|turn_aborted|subagent_notification|skill|hook_prompt|goal_context|recommended_plugins)\b)/;

export function isCodexLine(value: unknown): value is JsonObject {
  if (!isObject(value)) return false;
  // The first versions wrote a bare header, and then bare items.
  const isOldHeader =
    "timestamp" in value &&
    "instructions" in value &&
    Object.keys(value).every((key) => /^(id|timestamp|instructions|git)$/.test(key));
  return (LINE_TYPES.has(value.type) && isObject(value.payload)) || value.type === "thread.started" || isOldHeader;
}

interface Session {
  line: number;
  source: JsonObject;
  isSubagent: boolean;
  instructions: Logged[];
  turns: { id?: string; log: Logged[] }[];
}

/** Reads a session's file, or what `codex exec --json` prints. */
export function openCodexLog(context: SessionContext): SessionLog {
  const sessions: Session[] = [];
  let model: string | undefined;
  let turnId: string | undefined;
  let undone = 0;

  function record(session: Session, entries: readonly Logged[]): void {
    if (session.turns.length === 0) session.turns.push({ log: [] });
    session.turns
      .at(-1)
      ?.log.push(...entries.map((entry) => (entry.message.role === "assistant" ? { ...entry, model } : entry)));
  }

  function addItem(session: Session, item: JsonObject): void {
    if (item.role === "developer" || item.role === "system") {
      if (session.turns.length === 0) session.instructions.push(...readMessage(item));
    } else if (item.role === "user") {
      const content = typedIn(item);
      if (content !== "") session.turns.push({ id: turnId, log: [{ message: { role: "user", content } }] });
    } else if (item.type !== "agent_message") record(session, readOutput([item]));
  }

  function addEvent(session: Session, event: JsonObject): void {
    if (event.type === "task_started") turnId = textOrNothing(event.turn_id);
    else if (event.type === "token_count" && isObject(event.info)) {
      const last = session.turns.at(-1)?.log.findLast(({ message }) => message.role === "assistant");
      if (last) last.usage ??= usageOf(event.info.last_token_usage);
    } else if (event.type === "thread_rolled_back" && Number(event.num_turns) > 0)
      undone += session.turns.splice(-Number(event.num_turns)).length;
    else if (event.type === "error" || event.type === "task_complete")
      record(session, failure(event.type === "error" ? event.message : event.error));
  }

  function add(entry: JsonObject, line: number): void {
    const { type } = entry;
    const payload = isObject(entry.payload) ? entry.payload : entry;
    let session = sessions.at(-1);
    // A fork's file repeats its parent's header after its own.
    if (!session || type === "thread.started" || (type === "session_meta" && session.turns.length > 0)) {
      session = openSession(payload, entry, line);
      sessions.push(session);
    }
    if (type === "turn_context") model = textOrNothing(payload.model) ?? model;
    else if (type === "response_item" || isMessage(entry)) addItem(session, payload);
    else if (type === "event_msg") addEvent(session, payload);
    else if (type === "item.completed" && isObject(entry.item)) record(session, readPrinted(entry.item));
    else if (type === "turn.failed") record(session, failure(entry.error));
  }

  function finish(): Found[] {
    if (undone > 0) context.onWarning(`has ${plural(undone, "turn")} that a rewind undid, left out.`);
    return sessions.flatMap((session) => finishSession(session, context));
  }

  return { accepts: (entry) => ("type" in entry || "record_type" in entry) && !("messages" in entry), add, finish };
}

function openSession(header: JsonObject, source: JsonObject, line: number): Session {
  const { base_instructions: base, instructions } = header;
  const content = textOrNothing(isObject(base) ? base.text : instructions);
  return {
    line,
    source,
    isSubagent: isObject(header.source) && "subagent" in header.source,
    instructions: content ? [{ message: { role: "system", content } }] : [],
    turns: [],
  };
}

function typedIn(item: JsonObject): string {
  const { internal_chat_message_metadata_passthrough: marks } = item;
  const kinds: unknown[] = isObject(marks) && Array.isArray(marks.content_item_kinds) ? marks.content_item_kinds : [];
  return promptText(
    blocksOf(item.content).filter(({ text }, index) => {
      const kind = textOrNothing(kinds[index]) ?? "unknown";
      return kind === "unknown" ? !HOST_TEXT.test(textOrNothing(text) ?? "") : kind.startsWith("user.");
    }),
  );
}

function failure(error: unknown): Logged[] {
  const reason = describeError(error);
  if (reason === undefined) return [];
  return [{ ...failedCall(reason), ...(reason.includes("reason: max_output_tokens") && { stop: "truncated" }) }];
}

/** The printed stream names a tool call by its kind, unless it is an MCP server's. Its "error" items are warnings. */
function readPrinted({ type, id, text, tool, ...rest }: JsonObject): Logged[] {
  if (type === "agent_message") return readMessage({ role: "assistant", content: text });
  if (type === "reasoning" || type === "error" || type === "todo_list") return [];
  if (typeof type !== "string" || !/^(command_execution|file_change|web_search|\w+_tool_call)$/.test(type))
    return [unreadReply(`an item of the unknown type ${quoted(type)}`)];
  const { command, changes, query, arguments: input = { command, changes, query } } = rest;
  return [
    ...readMessage({ type: "function_call", id, name: tool ?? type, input }),
    ...readMessage({ type: "function_call_output", id, output: rest.aggregated_output ?? rest.result }),
  ];
}

function finishSession(session: Session, { reminderTags, seenPrompts }: SessionContext): Found[] {
  if (session.isSubagent) return [];
  // Early versions number their turns from 0 in every session.
  const turns = session.turns.map(({ id, log }) => ({ id: id && id.length > 16 ? id : undefined, log }));
  const log = turns.flatMap(({ id, log }) =>
    id && seenPrompts.has(id) ? log.map((entry) => ({ ...entry, isRepeated: true })) : log,
  );
  for (const { id } of turns) if (id) seenPrompts.add(id);
  if (!log.some(({ message, isRepeated }) => message.role === "assistant" && !isRepeated)) return [];
  const conversation = toConversation([...session.instructions, ...log], reminderTags);
  for (const turn of conversation.turns) turn.toolsOffered = true;
  return [{ conversation, line: session.line, source: session.source }];
}
