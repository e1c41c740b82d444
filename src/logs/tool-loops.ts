import { fingerprint } from "../core/hash.js";
import { remembered } from "../core/memo.js";
import { addUsage } from "../core/model.js";
import { type Message, toolCallsIn } from "../core/transcript.js";
import type { Conversation, FoundInFile } from "./types.js";

/**
 * In a log of API calls, a turn that uses tools takes several records, each of which repeats the one before. Only the
 * last is let through, so that the turn is scored once and whole, whatever the order of the records.
 */
export class ToolLoops {
  private readonly waiting = new Map<string, FoundInFile[]>();
  private readonly continued = new Map<string, number>();

  /** Nothing, while a later record may take this one further. */
  add(found: FoundInFile): FoundInFile[] {
    const { conversation } = found;
    const turn = conversation.turns.at(-1);
    if (!conversation.isOneCall || !turn) return [found];
    const sent = turn.messages.slice(0, turn.messages.findLastIndex(({ role }) => role === "tool") + 1);
    if (sent.length > 0) {
      const key = keyOf(conversation, sent);
      const earlier = this.waiting.get(key)?.shift();
      const { usage, milliseconds } = earlier?.conversation.turns.at(-1) ?? {};
      if (!earlier) this.continued.set(key, (this.continued.get(key) ?? 0) + 1);
      if (usage && turn.usage) turn.usage = addUsage(usage, turn.usage);
      if (milliseconds && turn.milliseconds !== undefined) turn.milliseconds += milliseconds;
    }
    if (turn.status !== "ok" || toolCallsIn(turn.messages.slice(sent.length)).length === 0) return [found];
    remembered(this.waiting, keyOf(conversation, turn.messages), () => []).push(found);
    return [];
  }

  /** The turns that did end in a tool call. */
  finish(): FoundInFile[] {
    return [...this.waiting].flatMap(([key, calls]) => calls.slice(this.continued.get(key) ?? 0));
  }
}

/** Without the calls' ids, which some logs drop from a streamed reply. */
function keyOf({ model, variant, reminder, turns }: Conversation, messages: readonly Message[]): string {
  const calls = toolCallsIn(messages).map(({ name, input }) => [name, input]);
  return fingerprint([model, variant, reminder, turns.map(({ typed }) => typed), calls]);
}
