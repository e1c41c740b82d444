import * as z from "zod";
import { unreadVersion } from "../core/errors.js";
import { isObject, type JsonObject } from "../core/json.js";
import { GROUPS } from "../core/rule.js";
import type { Message, Turn } from "../core/transcript.js";
import { withTextAt } from "./native-text.js";
import { BadRecord, type Conversation, TRANSCRIPT_FORMAT_VERSION } from "./types.js";

const AS_PLAIN_MESSAGES = 'To read an edited line by its messages alone, remove its "turns".';

/** Every line of the file would say the same. */
export class OtherVersion extends BadRecord {}

const picture = z.object({ file: z.string(), mediaType: z.string(), digest: z.string() });

// Loose objects, so that a field added within this format version survives being read and written again.
const message = z
  .discriminatedUnion("role", [
    z.looseObject({ role: z.literal("user"), content: z.string(), images: z.array(picture).optional() }),
    z.looseObject({
      role: z.literal("system"),
      content: z.string(),
      clear: z.boolean().optional(),
      source: z.string().optional(),
    }),
    z.looseObject({ role: z.literal("tool"), content: z.string(), toolCallId: z.string() }),
    z.looseObject({
      role: z.literal("assistant"),
      content: z.string(),
      toolCalls: z.array(z.object({ id: z.string(), name: z.string(), input: z.unknown() })).optional(),
      contentAt: z.array(z.union([z.string(), z.number()])).optional(),
    }),
  ])
  .transform((stored): Message => {
    if (stored.role !== "assistant" || !stored.contentAt) return stored;
    const { contentAt, ...reply } = stored;
    return { ...reply, native: withTextAt(reply.native, contentAt, reply.content) };
  });

const span = z.tuple([z.number(), z.number()]);

const score = z.looseObject({
  rule: z.string(),
  group: z.enum(GROUPS).optional(),
  outcome: z.enum(["pass", "fail", "skipped", "error"]),
  value: z.union([z.number(), z.string()]).optional().catch(undefined),
  evidence: z.string().optional(),
  span: span.optional(),
  moreSpans: z.array(span).optional(),
});

const pick = z.looseObject({
  id: z.string(),
  against: z.object({ model: z.string(), variant: z.string(), reminder: z.string() }),
  outcome: z.enum(["win", "loss", "split", "tie", "error"]),
});

const turn = z.looseObject({
  number: z.int().positive(),
  status: z.enum(["ok", "truncated", "refused", "empty", "blocked", "error", "scripted", "unreached"]),
  messageCount: z.int().nonnegative().default(0),
  fork: z.array(message).optional(),
  probe: z.string().optional(),
  origin: z.int().positive().optional(),
  typed: z.string().optional(),
  tags: z.array(z.string()).default([]),
  system: z.string().optional(),
  model: z.string().optional(),
  reminders: z.array(z.string()).default([]),
  toolsOffered: z.boolean().default(false),
  reason: z.string().optional(),
  usage: z
    .looseObject({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() })
    .optional(),
  cost: z.number().nullish(),
  saved: z.number().optional(),
  milliseconds: z.number().optional(),
  drawn: z.string().optional(),
  scores: z.array(score).default([]),
  picks: z.array(pick).optional(),
  words: z.number().optional(),
  codeWords: z.number().optional(),
});

const line = z.object({
  task: z.string(),
  model: z.string(),
  variant: z.string(),
  reminder: z.string(),
  repeat: z.int().positive(),
  messages: z.array(message),
  hashes: z.object({ taskHash: z.string(), rulesHash: z.string(), requestHash: z.string().optional() }),
  tools: z
    .array(z.object({ name: z.string(), description: z.string(), input: z.record(z.string(), z.unknown()) }))
    .optional(),
  workspace: z.enum(["clean", "foreign"]).optional(),
  turns: z.array(turn),
});

export function isOwnLine({ formatVersion, turns }: JsonObject): boolean {
  return formatVersion !== undefined && (turns !== undefined || !isKnownVersion(formatVersion));
}

const isKnownVersion = (version: unknown): boolean => version === 1 || version === TRANSCRIPT_FORMAT_VERSION;

/** Reads one file's lines, in their order, since a line may name a prompt or tools that an earlier one gave. */
export function openOwnLines(onWarning: (message: string) => void): (record: JsonObject) => Conversation {
  const given = new Map<unknown, unknown>();
  return (record) => {
    let isWhole = true;
    const restore = (holder: unknown, key: string): unknown => {
      if (!isObject(holder) || holder[`${key}Id`] === undefined) return holder;
      const { [`${key}Id`]: id, ...rest } = holder;
      if (rest[key] !== undefined) given.set(id, rest[key]);
      isWhole &&= given.has(id);
      return { ...rest, [key]: given.get(id) ?? (key === "content" ? "" : undefined) };
    };
    const restoreEach = (list: unknown, key: string): unknown =>
      Array.isArray(list) ? list.map((each) => restore(each, key)) : list;
    const [messages, turns] = [restoreEach(record.messages, "content"), restoreEach(record.turns, "system")];
    const conversation = readOwnLine(restore({ ...record, messages, turns }, "tools") as JsonObject);
    if (isWhole) return conversation;
    onWarning("lacks the earlier line that held a prompt or tools, so its replies are read without them.");
    return { ...conversation, system: conversation.system || undefined, lacksPrompt: true };
  };
}

function readOwnLine(record: JsonObject): Conversation {
  if (!isKnownVersion(record.formatVersion)) {
    const version = JSON.stringify(record.formatVersion).slice(0, 20);
    throw new OtherVersion(unreadVersion(version, TRANSCRIPT_FORMAT_VERSION));
  }
  const parsed = line.safeParse(record);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new BadRecord(`${issue?.path.join(".")}: ${issue?.message}. ${AS_PLAIN_MESSAGES}`);
  }
  const { messages, turns, ...names } = parsed.data;
  const counted = turns.reduce((sum, each) => sum + each.messageCount, 0);
  const system = messages.length === counted + 1 && messages[0]?.role === "system" ? messages.shift() : undefined;
  if (messages.length !== counted)
    throw new BadRecord(`has ${messages.length} messages where its "turns" count ${counted}. ${AS_PLAIN_MESSAGES}`);
  const restore = ({ messageCount, fork, typed, ...rest }: z.infer<typeof turn>): Turn => {
    const own = fork ?? messages.splice(0, messageCount);
    return { ...rest, typed: typed ?? own.find((each) => each.role === "user")?.content ?? "", messages: own };
  };
  return { ...names, ...(system && { system: system.content }), turns: turns.map(restore) };
}
