import { promptAsJson } from "../../core/memo.js";
import type { Message, Transcript, Turn } from "../../core/transcript.js";
import { pathOf, withTextAt } from "./native-text.js";
import { TRANSCRIPT_FORMAT_VERSION, type TrialHashes } from "./types.js";

/**
 * One line of `transcripts.jsonl`, with its newline. `messages` is the conversation that any reader of chat logs
 * expects; `turns` says how it divides, and what else is known of each turn.
 */
export function transcriptLine(transcript: Transcript, hashes: TrialHashes): string {
  const { task, model, variant, reminder, repeat, system, turns, ...rest } = transcript;
  const messages = system === undefined ? [] : [`{"role":"system","content":${promptAsJson(system)}}`];
  for (const turn of turns.filter(({ probe }) => probe === undefined))
    for (const message of turn.messages) messages.push(JSON.stringify(storeMessage(message)));
  const names = JSON.stringify({ task, model, variant, reminder, repeat });
  const known = JSON.stringify({
    formatVersion: TRANSCRIPT_FORMAT_VERSION,
    hashes,
    ...rest,
    turns: turns.map(storeTurn),
  });
  return `${names.slice(0, -1)},"messages":[${messages.join()}],${known.slice(1)}\n`;
}

/** Leaves out whatever has its usual value. */
function storeTurn({ messages, typed, tags, reminders, toolsOffered, scores, ...rest }: Turn): object {
  const sent = messages.find((message) => message.role === "user")?.content ?? "";
  return {
    ...rest,
    ...(rest.probe === undefined ? { messageCount: messages.length } : { fork: messages.map(storeMessage) }),
    typed: typed === sent ? undefined : typed,
    tags: tags.length > 0 ? tags : undefined,
    reminders: reminders.length > 0 ? reminders : undefined,
    toolsOffered: toolsOffered || undefined,
    scores: scores.length > 0 ? scores : undefined,
  };
}

function storeMessage(message: Message): object {
  if (message.role !== "assistant" || message.native === undefined || message.content === "") return message;
  const contentAt = pathOf(message.content, message.native);
  return contentAt ? { ...message, native: withTextAt(message.native, contentAt, ""), contentAt } : message;
}
