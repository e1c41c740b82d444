import { isObject, type JsonObject } from "../core/json.js";
import { remembered } from "../core/memo.js";
import { isMessage, readMessage } from "./messages.js";
import { conversationOf, readExchanged, type ShapeContext } from "./shapes.js";
import { BadRecord, type Found, firstOf, type Logged } from "./types.js";

const ID_KEYS = ["conversation", "session", "thread", "chat"].flatMap((name) => [`${name}_id`, `${name}Id`]);

export function hasConversationId(record: unknown): boolean {
  return isObject(record) && firstOf(record, ID_KEYS) !== undefined;
}

interface Parts {
  line: number;
  record: JsonObject;
  log: Logged[];
}

/** Gathers a file that has a line for each message or, given the field `conversation`, for each question and reply. */
export class SplitConversations {
  private readonly parts = new Map<unknown, Parts>();
  private readonly context: ShapeContext;

  constructor(context: ShapeContext) {
    this.context = context;
  }

  /** False for a record that is a conversation by itself. */
  add(record: unknown, line: number): boolean {
    if (!isObject(record)) return false;
    const { fields } = this.context;
    const id = fields.get("conversation", record) ?? undefined;
    const message = fields.has("messages", "prompt") ? undefined : fields.message(record);
    if (!isMessage(message) && id === undefined) return false;
    const key = JSON.stringify(id ?? firstOf(record, ID_KEYS));
    const parts = remembered(this.parts, key, () => ({ line, record, log: [] }));
    if (isMessage(message)) {
      parts.log.push(...readMessage(message));
      return true;
    }
    const { history, replies = [], record: request } = readExchanged(record, fields);
    if (replies.length > 1) throw new BadRecord("has several replies, so it is not one turn of a conversation.");
    // A request may repeat the conversation so far, of which only what follows the last reply is new.
    const start = parts.log.length === 0 ? 0 : history.findLastIndex(({ message }) => message.role === "assistant") + 1;
    const news = replies.length === 0 ? history : history.slice(start);
    if (parts.log.length === 0) parts.record = request;
    parts.log.push(
      ...news.filter(({ message }) => message.role !== "system" || parts.log.length === 0),
      ...replies.flat(),
    );
    return true;
  }

  *finish(onProblem: (message: string, line: number) => void): Generator<Found> {
    for (const { line, record, log } of this.parts.values()) {
      try {
        yield { conversation: conversationOf(record, log, this.context), line, source: record };
      } catch (error) {
        if (!(error instanceof BadRecord)) throw error;
        onProblem(error.message, line);
      }
    }
  }
}
