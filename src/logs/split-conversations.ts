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
  variant?: unknown;
}

/** Gathers a file that has a line for each message or, given the field `conversation`, for each question and reply. */
export class SplitConversations {
  private readonly parts = new Map<unknown, Parts[]>();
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
    const parts = this.partsOf(id ?? firstOf(record, ID_KEYS), record, line);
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

  /** Two variants may use one id, as a task's. A line that names neither goes with the latest. */
  private partsOf(id: unknown, record: JsonObject, line: number): Parts {
    const variant = (this.context.fields.get("variant", record) ?? record.variant) || undefined;
    const alike = remembered(this.parts, JSON.stringify(id), () => []);
    const parts = alike.findLast((each) => !variant || !each.variant || each.variant === variant) ?? {
      line,
      record,
      log: [],
    };
    if (!alike.includes(parts)) alike.push(parts);
    parts.variant ??= variant;
    return parts;
  }

  *finish(onProblem: (message: string, line: number) => void): Generator<Found> {
    for (const { line, record, log, variant } of [...this.parts.values()].flat()) {
      try {
        yield { conversation: conversationOf({ variant, ...record }, log, this.context), line, source: record };
      } catch (error) {
        if (!(error instanceof BadRecord)) throw error;
        onProblem(error.message, line);
      }
    }
  }
}
