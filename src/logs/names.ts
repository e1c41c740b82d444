import type { JsonObject } from "../core/json.js";
import { BadRecord, type Conversation, textOrNothing } from "./types.js";

/** Gives the conversation the task, arm, repeat and tags that the record names. */
export function withNames(conversation: Conversation, record: JsonObject): Conversation {
  const tags = [record.tags, record.category].flat().flatMap((tag) => textOrNothing(tag) ?? []);
  if (tags.length > 0) for (const turn of conversation.turns) turn.tags = tags;
  return Object.assign(conversation, {
    task: nameOf(record, "task", "task_id", "question_id") ?? conversation.task,
    model: nameOf(record, "model", "model_id") ?? conversation.model,
    variant: nameOf(record, "variant") ?? conversation.variant,
    reminder: nameOf(record, "reminder") ?? conversation.reminder,
    repeat: repeatOf(record) ?? conversation.repeat,
  });
}

export function nameOf(record: JsonObject, ...keys: string[]): string | undefined {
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
