import { seedFrom } from "../core/hash.js";
import { replyText, type Turn } from "../core/transcript.js";
import type { ArmReport } from "./report.js";

const MOST_QUESTIONS = 256;
const FEWEST_QUESTIONS = 3;
/** Of the questions. Honest answers coincide too, as with yes and no, but seldom this often. */
const SHARE = 0.9;
/** No word, a letter that is no choice among a few, or a bare acknowledgement. "Yes", "B" and "42" may be answers. */
const NEAR_EMPTY =
  /^[^\p{L}\p{N}]*(?:(?:[f-mo-su-xz]|o*k+|o?kay+|okey|[hm]{2,}|uh+|um+|eh|meh|idk|sure|noted|done|got it|alright)(?:[^\p{L}\p{N}]+|$))*$/u;
const LONGEST_NEAR_EMPTY = 24;
/** Stands for any near-empty reply. No digest has this value. */
const FILLER = 0.5;

/**
 * Finds an arm that says one thing, or next to nothing, whatever it is asked. It keeps the questions with the least digests, so that its
 * memory is bounded and the order of arrival changes nothing.
 */
export class SameReplyTally {
  /** For each question, how often each reply was given. */
  readonly #replies = new Map<number, Map<number, number>>();
  #greatest = Number.POSITIVE_INFINITY;

  add(turn: Turn): void {
    const question = seedFrom(turn.typed);
    if (question > this.#greatest) return;
    const text = turn.status === "ok" ? replyText(turn) : "";
    if (text === "") return;
    // A rule on content has vouched for such a reply, as where every question should get the same refusal.
    const content = turn.scores.filter(({ group, outcome }) => group === "content" && outcome !== "skipped");
    const isVouchedFor = content.length > 0 && content.every(({ outcome }) => outcome === "pass");
    const plain = text.toLowerCase().trim().replace(/[.!]$/, "");
    const reply = isVouchedFor ? -1 - question : seedFrom(plain);
    const counts = this.#replies.get(question) ?? new Map<number, number>();
    this.#replies.set(question, counts.set(reply, (counts.get(reply) ?? 0) + 1));
    if (!isVouchedFor && plain.length <= LONGEST_NEAR_EMPTY && NEAR_EMPTY.test(plain))
      counts.set(FILLER, (counts.get(FILLER) ?? 0) + 1);
    if (this.#replies.size > 2 * MOST_QUESTIONS) this.#prune();
  }

  #prune(): void {
    const questions = Uint32Array.from(this.#replies.keys()).sort();
    for (const question of questions.subarray(MOST_QUESTIONS)) this.#replies.delete(question);
    this.#greatest = questions[MOST_QUESTIONS - 1] ?? this.#greatest;
  }

  find(): Pick<ArmReport, "sameReply" | "isVaried"> {
    this.#prune();
    const questions = new Map<number, number>();
    for (const counts of this.#replies.values()) {
      const all = [...counts.values()].reduce((total, count) => total + count) - (counts.get(FILLER) ?? 0);
      for (const [reply, count] of counts) if (count > all / 2) questions.set(reply, (questions.get(reply) ?? 0) + 1);
    }
    const [of, nearEmpty] = [this.#replies.size, questions.get(FILLER) ?? 0];
    const isNearlyAll = (count: number): boolean => count >= FEWEST_QUESTIONS && count / of >= SHARE;
    questions.delete(FILLER);
    const most = Math.max(0, ...questions.values());
    if (isNearlyAll(most)) return { sameReply: { questions: most, of } };
    if (isNearlyAll(nearEmpty)) return { sameReply: { questions: nearEmpty, of, nearEmpty: true } };
    const different = new Set([...this.#replies.values()].flatMap((counts) => [...counts.keys()])).size;
    return { isVaried: (different >= FEWEST_QUESTIONS && different > of / 2) || undefined };
  }
}
