/** Sets each turn of a conversation against the same turn under another arm. */

import { chooseInBothOrders } from "../checks/judge/choose.js";
import { passageOf } from "../checks/reply.js";
import type { Reply } from "../checks/types.js";
import { finishAll } from "../core/concurrency.js";
import { messageOf, RunStopped } from "../core/errors.js";
import { keepStart } from "../core/format.js";
import type { Preference, Rivals } from "../core/rule.js";
import { ruleApplies, tagsForRules } from "../core/rule.js";
import { armKey, type JudgedPick, replyText, setupName, type Transcript, type Turn } from "../core/transcript.js";
import type { AskJudge } from "./load-checks.js";

const LONGEST_REASON = 300;

/** Past its first turn, a simulated user asks each arm something else, and those turns have no counterpart. */
function counterpart(turn: Turn, other: Transcript): Turn | undefined {
  const alike = other.turns.filter(({ probe, typed }) => probe === turn.probe && typed.trim() === turn.typed.trim());
  return alike.find(({ number }) => number === turn.number) ?? (alike.length === 1 ? alike[0] : undefined);
}

function isReply({ status }: Turn): boolean {
  return status === "ok" || status === "truncated" || status === "refused" || status === "empty";
}

export function referenceFor(turn: Turn, own: Transcript, reference: Transcript | string): Reply["reference"] {
  if (typeof reference === "string") return { skip: reference };
  const arm = reference.model === own.model ? `"${setupName(reference)}"` : reference.model;
  const name = armKey(reference) === armKey(own) ? "another draw of its own" : `the reply of ${arm}`;
  const other = counterpart(turn, reference);
  if (other?.status === "error") return { error: `${name} could not be drawn: ${other.reason}` };
  const text = other && (other.status === "ok" || other.status === "truncated") ? replyText(other) : "";
  return text.trim() === "" ? { skip: `${arm} has no answer to this question` } : { text, name };
}

/** Fills each turn's `picks`. */
export function pickAll(own: Transcript, { preferences, opponents }: Rivals<Transcript>, ask: AskJudge): Promise<void> {
  const pickFor = async (turn: Turn): Promise<void> => {
    const asked = preferences.filter((preference) => ruleApplies(preference, tagsForRules(turn, own.turns)));
    const picks = opponents.flatMap((opponent) => {
      const other = counterpart(turn, opponent);
      const against = { model: opponent.model, variant: opponent.variant, reminder: opponent.reminder };
      if (!other || !isReply(other)) return [];
      return asked.map(async (each) => ({ id: each.id, against, ...(await pickBetween(turn, other, each, ask)) }));
    });
    await finishAll(picks);
    if (picks.length > 0) turn.picks = await Promise.all(picks);
  };
  return finishAll(own.turns.filter(isReply).map(pickFor));
}

async function pickBetween(
  turn: Turn,
  rival: Turn,
  preference: Preference,
  ask: AskJudge,
): Promise<Omit<JudgedPick, "id" | "against">> {
  // Left out, the replies that an arm failed to give would cost it nothing.
  if (turn.status !== "ok" && rival.status !== "ok") return { outcome: "tie", reason: "neither reply is whole" };
  if (turn.status !== "ok") return { outcome: "loss", reason: `the reply is ${turn.status}` };
  if (rival.status !== "ok") return { outcome: "win", reason: `the other reply is ${rival.status}` };
  const [one, other] = [replyText(turn), replyText(rival)];
  if (one === other) return { outcome: "tie", reason: "the replies are the same" };
  try {
    const [asFirst, asSecond] = await chooseInBothOrders(
      (question) => ask(preference.judge, question),
      preference.ask,
      { question: turn.typed, one, other },
    );
    if (asFirst.place === asSecond.place) return { outcome: "split", place: asFirst.place };
    const hasWon = asFirst.place === "first";
    const longerBy =
      passageOf({ text: one }, { in: "all" }).wordCount - passageOf({ text: other }, { in: "all" }).wordCount;
    return {
      outcome: hasWon ? "win" : "loss",
      shorterWon: longerBy === 0 ? undefined : hasWon === longerBy < 0,
      reason: keepStart(asFirst.reason, LONGEST_REASON) || undefined,
    };
  } catch (error) {
    if (error instanceof RunStopped) throw error;
    return { outcome: "error", reason: messageOf(error) };
  }
}
