import { memoised } from "../core/memo.js";
import type { Message, Transcript, Turn } from "../core/transcript.js";
import { pathOf, withTextAt } from "./native-text.js";
import { TRANSCRIPT_FORMAT_VERSION, type TrialHashes } from "./types.js";

/** Thousands of trials share a few system prompts. */
const systemMessage = memoised((content: string) => JSON.stringify({ role: "system", content }), 64);

/**
 * One line of `transcripts.jsonl`, with its newline. `messages` is the conversation that any reader of chat logs
 * expects; `turns` says how it divides, and what else is known of each turn.
 */
export function transcriptLine(transcript: Transcript, hashes: TrialHashes): string {
  const { task, model, variant, reminder, repeat, system, tools, workspace, turns } = transcript;
  const messages = system === undefined ? [] : [systemMessage(system)];
  for (const turn of turns.filter(({ probe }) => probe === undefined))
    for (const message of turn.messages) messages.push(JSON.stringify(storeMessage(message)));
  const names = JSON.stringify({ task, model, variant, reminder, repeat });
  const known = JSON.stringify({
    formatVersion: TRANSCRIPT_FORMAT_VERSION,
    hashes,
    tools,
    workspace,
    turns: turns.map(storeTurn),
  });
  return `${names.slice(0, -1)},"messages":[${messages.join()}],${known.slice(1)}\n`;
}

type StoredTurn = Record<Exclude<keyof Turn, "messages"> | "messageCount" | "fork", unknown>;

/** Leaves out whatever has its usual value. */
function storeTurn(turn: Turn): StoredTurn {
  const { messages, probe, typed, tags, reminders, scores } = turn;
  const sent = messages.find((message) => message.role === "user")?.content ?? "";
  return {
    number: turn.number,
    probe,
    origin: turn.origin,
    system: turn.system,
    model: turn.model,
    status: turn.status,
    reason: turn.reason,
    contextLimit: turn.contextLimit,
    builtAsExpected: turn.builtAsExpected,
    usage: turn.usage,
    cost: turn.cost,
    saved: turn.saved,
    milliseconds: turn.milliseconds,
    drawn: turn.drawn,
    words: turn.words,
    messageCount: probe === undefined ? messages.length : undefined,
    fork: probe === undefined ? undefined : messages.map(storeMessage),
    typed: typed === sent ? undefined : typed,
    tags: tags.length > 0 ? tags : undefined,
    reminders: reminders.length > 0 ? reminders : undefined,
    toolsOffered: turn.toolsOffered || undefined,
    scores: scores.length > 0 ? scores : undefined,
  };
}

function storeMessage(message: Message): object {
  if (message.role !== "assistant" || message.native === undefined || message.content === "") return message;
  const contentAt = pathOf(message.content, message.native);
  return contentAt ? { ...message, native: withTextAt(message.native, contentAt, ""), contentAt } : message;
}
