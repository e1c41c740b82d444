import { isObject, type JsonObject } from "../core/json.js";
import { blocksOf, promptText } from "./content.js";
import { isMessage, type Logged, readMessages, stopOf } from "./messages.js";
import type { Questions } from "./mt-bench.js";
import { toConversation } from "./turns.js";
import { BadRecord, type Conversation, textOrNothing } from "./types.js";

/** A record that is no conversation of any known form, as against a faulty one. */
export class UnknownRecord extends BadRecord {}

export interface ShapeContext {
  reminderTags: readonly string[];
  questions(): Promise<Questions>;
}

const LIST_KEYS = ["messages", "traj", "conversation", "conversations"];
const PROMPT_KEYS = ["prompt", "input", "question"];
const REPLY_KEYS = ["response", "completion", "output", "reply"];

/** The conversations in one record of another tool's log. */
export async function readForeign(record: unknown, context: ShapeContext): Promise<Conversation[]> {
  if (Array.isArray(record)) return [fromMessages({}, record, context)];
  if (!isObject(record)) throw unknownRecord();
  if ("question_id" in record && Array.isArray(record.choices)) return fromMtBench(record, record.choices, context);
  const request = isObject(record.request) ? { ...record.request, ...record } : record;
  const reply = replyOf(request);
  const key = LIST_KEYS.find((name) => name in request);
  if (key) {
    const list = request[key];
    if (!Array.isArray(list)) throw new BadRecord(`"${key}" must be a list of messages.`);
    // Beside a finished conversation, a "response" in text is a copy and not one more reply.
    const last: unknown = list.at(-1);
    const awaitsReply = !isObject(last) || (last.role !== "assistant" && last.from === undefined);
    return [fromMessages(request, list, context, awaitsReply || isObject(request.response) ? reply : [])];
  }
  const prompt = firstOf(request, PROMPT_KEYS);
  if (prompt === undefined || reply.length === 0) throw unknownRecord();
  const history = Array.isArray(prompt) && prompt.some(isMessage) ? prompt : [{ role: "user", content: prompt }];
  return [fromMessages(request, history, context, reply)];
}

function unknownRecord(): UnknownRecord {
  return new UnknownRecord('is not a conversation. Give it "messages", or a "prompt" and a "response".');
}

function firstOf(record: JsonObject, keys: readonly string[]): unknown {
  const key = keys.find((name) => record[name] !== undefined);
  return key === undefined ? undefined : record[key];
}

/** The reply of a log that keeps it apart from the request: text, or an API's whole response. */
function replyOf(record: JsonObject): JsonObject[] {
  const reply = firstOf(record, REPLY_KEYS);
  if (reply === undefined) return [];
  // A null in place of the text is a call that failed, not a model that said nothing.
  if (reply === null) return [{ role: "assistant", content: "", finish_reason: "error" }];
  if (Array.isArray(reply) && reply.some(isMessage)) return reply.filter(isMessage);
  if (!isObject(reply)) return [{ role: "assistant", content: typeof reply === "object" ? reply : String(reply) }];
  const [choice] = Array.isArray(reply.choices) ? reply.choices : [];
  if (isObject(choice) && isObject(choice.message))
    return [
      {
        role: "assistant",
        model: reply.model,
        usage: reply.usage,
        finish_reason: choice.finish_reason,
        ...choice.message,
      },
    ];
  if (Array.isArray(reply.output)) return reply.output.filter(isMessage);
  return [{ role: "assistant", ...reply, ...(Boolean(reply.error) && { content: "", finish_reason: "error" }) }];
}

/** Given the `reply` of one call, the list is only its history: other lines hold the calls that drew those replies. */
function fromMessages(
  record: JsonObject,
  list: readonly unknown[],
  { reminderTags }: ShapeContext,
  reply: readonly JsonObject[] = [],
): Conversation {
  const history = readMessages(list);
  const log = [...history, ...readMessages(reply)];
  if (reply.length > 0) for (const entry of history) entry.isRepeated = true;
  const last = log.findLast(({ message }) => message.role === "assistant");
  if (last) last.stop ??= stopOf(record);
  const system = record.system ?? textOrNothing(record.instructions);
  const prompt: Logged[] =
    system === undefined ? [] : [{ message: { role: "system", content: promptText(blocksOf(system)) } }];
  const conversation = toConversation([...prompt, ...log], reminderTags);
  if (conversation.turns.length === 0)
    throw new BadRecord("has no user or assistant message. Add one, or remove the line.");
  const tags = [record.tags, record.category].flat().flatMap((tag) => textOrNothing(tag) ?? []);
  for (const turn of conversation.turns) {
    turn.tags = tags;
    turn.toolsOffered ||= Array.isArray(record.tools) && record.tools.length > 0;
  }
  return {
    ...conversation,
    task: nameOf(record, "task", "task_id", "question_id"),
    model: nameOf(record, "model", "model_id") ?? conversation.model,
    variant: nameOf(record, "variant"),
    reminder: nameOf(record, "reminder"),
    repeat: repeatOf(record),
  };
}

/** One conversation for each choice, which is MT-Bench's word for a repeat. */
async function fromMtBench(
  record: JsonObject,
  choices: readonly unknown[],
  context: ShapeContext,
): Promise<Conversation[]> {
  const question = (await context.questions()).get(nameOf(record, "question_id") ?? "");
  if (choices.length === 0) throw new BadRecord('has no answer in "choices". Add one, or remove the line.');
  return choices.map((choice) => {
    if (!isObject(choice) || !Array.isArray(choice.turns))
      throw new BadRecord('has a choice without its list of "turns".');
    const list = choice.turns.flatMap((answer: unknown, index) => [
      { role: "user", content: question?.turns[index] ?? "" },
      // FastChat writes this in place of a reply when its call failed.
      answer === "$ERROR$"
        ? { role: "assistant", content: "", finish_reason: "error" }
        : { role: "assistant", content: isObject(answer) ? answer.content : answer },
    ]);
    return fromMessages({ category: question?.category, ...record }, list, context);
  });
}

function nameOf(record: JsonObject, ...keys: string[]): string | undefined {
  for (const key of keys) {
    const name = record[key] ?? "";
    if (typeof name === "object") throw new BadRecord(`"${key}" must be text or a number.`);
    if (name !== "") return String(name);
  }
  return undefined;
}

/** tau-bench counts its trials from 0. */
function repeatOf(record: JsonObject): number | undefined {
  const repeat = nameOf(record, "repeat");
  if (repeat === undefined)
    return Number.isSafeInteger(record.trial) && Number(record.trial) >= 0 ? Number(record.trial) + 1 : undefined;
  if (Number.isSafeInteger(Number(repeat)) && Number(repeat) >= 1) return Number(repeat);
  throw new BadRecord('"repeat" must be a whole number, counting from 1. Leave it out to have it counted.');
}
