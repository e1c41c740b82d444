import { finishAll } from "../core/concurrency.js";
import type { Rule } from "../core/rule.js";
import type { Transcript } from "../core/transcript.js";
import type { Scorer } from "./scorer.js";

/** `rulesAt` gives all the rules for the turn at an index of `transcript.turns`. */
export async function scoreTranscript(
  scorer: Scorer,
  { turns }: Transcript,
  rulesAt: (index: number) => readonly Rule[],
): Promise<void> {
  const pending: Promise<void>[] = [];
  let reminders: readonly string[] = [];
  for (const [index, turn] of turns.entries()) {
    const scoring = scorer.score(turn, rulesAt(index), reminders);
    if (scoring) pending.push(scoring);
    if (turn.probe === undefined && turn.reminders.length > 0)
      reminders = [...new Set([...reminders, ...turn.reminders])];
  }
  if (pending.length > 0) await finishAll(pending);
}
