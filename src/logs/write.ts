import { digest } from "../core/hash.js";
import { memoised, remembered } from "../core/memo.js";
import { withoutPictureData } from "../core/picture.js";
import type { Message, ToolSpec, Transcript, Turn } from "../core/transcript.js";
import { pathOf, withTextAt } from "./native-text.js";
import { TRANSCRIPT_FORMAT_VERSION, type TrialHashes } from "./types.js";

/** A shorter prompt or list of tools is written wherever it is used. */
const SHORTEST_SHARED = 1024;

interface Shared {
  id?: string;
  json: string;
}

/** The id by which a long prompt or list of tools is named. One without is written out. */
type IdOf = (
  key: "content" | "system" | "tools",
  value: string | readonly ToolSpec[] | undefined,
) => string | undefined;

/**
 * Writes the lines of `transcripts.jsonl`. `messages` is the conversation that any reader of chat logs expects; `turns`
 * says how it divides, and what else is known of each turn. A long prompt or list of tools is given in the first line
 * that uses it, and only named in the rest. Lines are drafted in any order, and completed in the file's.
 */
export class TranscriptLines {
  private readonly written = new Set<string>();
  private readonly used = new Map<number, (Shared & { key: string })[]>();
  private readonly shared = memoised((value: string | readonly ToolSpec[]): Shared => {
    const json = JSON.stringify(value);
    return { json, id: json.length < SHORTEST_SHARED ? undefined : digest(json).slice(0, 16) };
  }, 64);

  draft(index: number, transcript: Transcript, hashes: TrialHashes): string {
    const { task, model, variant, reminder, repeat, system, tools, workspace, turns } = transcript;
    let isShared = false;
    const idOf: IdOf = (key, value) => {
      const shared = value === undefined ? undefined : this.shared(value);
      if (shared?.id === undefined) return undefined;
      isShared = true;
      if (!this.written.has(shared.id)) remembered(this.used, index, () => []).push({ ...shared, key });
      return shared.id;
    };
    const contentId = idOf("content", system);
    const messages: object[] =
      system === undefined ? [] : [{ role: "system", content: contentId ? undefined : system, contentId }];
    for (const turn of turns)
      if (turn.probe === undefined) for (const message of turn.messages) messages.push(storeMessage(message));
    const toolsId = idOf("tools", tools);
    const storedTurns = turns.map((turn) => storeTurn(turn, idOf("system", turn.system)));
    const line = {
      task,
      model,
      variant,
      reminder,
      repeat,
      messages,
      // A line that names nothing is as the first version wrote it.
      formatVersion: isShared ? TRANSCRIPT_FORMAT_VERSION : 1,
      hashes,
      tools: toolsId ? undefined : tools,
      toolsId,
      workspace,
      turns: storedTurns,
    };
    return `${JSON.stringify(line)}\n`;
  }

  complete(draft: string, index: number): string {
    let line = draft;
    for (const { key, id = "", json } of this.used.get(index) ?? []) {
      if (!this.written.has(id)) line = line.replace(`"${key}Id":"${id}"`, (name) => `${name},"${key}":${json}`);
      this.written.add(id);
    }
    this.used.delete(index);
    return line;
  }
}

type StoredTurn = Record<
  Exclude<keyof Turn, "messages" | "timedAt" | "lacksSteps"> | "messageCount" | "fork" | "systemId",
  unknown
>;

/** Leaves out whatever has its usual value. */
function storeTurn(turn: Turn, systemId: string | undefined): StoredTurn {
  const { messages, probe, typed, tags, reminders, scores } = turn;
  const sent = messages.find((message) => message.role === "user")?.content ?? "";
  return {
    number: turn.number,
    probe,
    origin: turn.origin,
    simulated: turn.simulated,
    model: turn.model,
    status: turn.status,
    reason: turn.reason,
    crashed: turn.crashed,
    contextLimit: turn.contextLimit,
    builtAsExpected: turn.builtAsExpected,
    usage: turn.usage,
    cost: turn.cost,
    saved: turn.saved,
    milliseconds: turn.milliseconds,
    drawn: turn.drawn,
    words: turn.words,
    codeWords: turn.codeWords,
    messageCount: probe === undefined ? messages.length : undefined,
    fork: probe === undefined ? undefined : messages.map(storeMessage),
    typed: typed === sent ? undefined : typed,
    tags: tags.length > 0 ? tags : undefined,
    reminders: reminders.length > 0 ? reminders : undefined,
    toolsOffered: turn.toolsOffered || undefined,
    scores: scores.length > 0 ? scores : undefined,
    picks: turn.picks,
    system: systemId ? undefined : turn.system,
    systemId,
  };
}

function storeMessage(message: Message): object {
  if (message.role === "user") return withoutPictureData(message);
  if (message.role !== "assistant" || message.native === undefined || message.content === "") return message;
  const contentAt = pathOf(message.content, message.native);
  return contentAt ? { ...message, native: withTextAt(message.native, contentAt, ""), contentAt } : message;
}
