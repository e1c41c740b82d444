import { seedFrom } from "../core/hash.js";
import { replyText, type Turn } from "../core/transcript.js";
import type { ArmReport } from "./report.js";

const MOST_QUESTIONS = 256;
const FEWEST_QUESTIONS = 3;
/** Of the questions. Honest answers coincide too, as with yes and no, but seldom this often. */
const SHARE = 0.9;

/**
 * Finds an arm that says one thing whatever it is asked. It keeps the questions with the least digests, so that its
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
    const reply = isVouchedFor ? -1 - question : seedFrom(text.toLowerCase().trim().replace(/[.!]$/, ""));
    const counts = this.#replies.get(question) ?? new Map<number, number>();
    this.#replies.set(question, counts.set(reply, (counts.get(reply) ?? 0) + 1));
    if (this.#replies.size > 2 * MOST_QUESTIONS) this.#prune();
  }

  #prune(): void {
    const questions = Uint32Array.from(this.#replies.keys()).sort();
    for (const question of questions.subarray(MOST_QUESTIONS)) this.#replies.delete(question);
    this.#greatest = questions[MOST_QUESTIONS - 1] ?? this.#greatest;
  }

  find(): ArmReport["sameReply"] {
    this.#prune();
    const questions = new Map<number, number>();
    for (const counts of this.#replies.values()) {
      const all = [...counts.values()].reduce((total, count) => total + count);
      for (const [reply, count] of counts) if (count > all / 2) questions.set(reply, (questions.get(reply) ?? 0) + 1);
    }
    const most = Math.max(0, ...questions.values());
    const share = most / this.#replies.size;
    return most >= FEWEST_QUESTIONS && share >= SHARE ? { questions: most, of: this.#replies.size } : undefined;
  }
}
