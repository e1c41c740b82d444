import type { ArmRef } from "../../analysis/report.js";
import type { Transcript } from "../../core/transcript.js";
import { type Candidate, type Choice, chooseConversations, type SharedText } from "./choose-conversations.js";
import { embedJson } from "./embed.js";
import type { ConversationCount } from "./page-data.js";
import { storeConversation } from "./store-conversation.js";

/** The most that the page gives to conversations. Memory holds up to twice this between prunings. */
const MOST_BYTES = 9_000_000;
/** What a text's key and punctuation add to it in the page. */
const BYTES_PER_ENTRY = 12;

/** The conversations for the HTML report, gathered while a run goes, in bounded memory. */
export class Evidence {
  readonly #arms = new Map<string, { index: number; ref: ArmRef }>();
  readonly #seen: ConversationCount = { all: 0, failing: 0 };
  #texts = new Map<string, SharedText>();
  #candidates: Candidate[] = [];
  #nextTextId = 0;
  #bytes = 0;

  /** `source` names the report that the transcript's arm is from, as in `ArmRef`. */
  add(transcript: Transcript, source?: string): void {
    const candidate = this.#toCandidate(transcript, this.#armIndex(transcript, source));
    this.#candidates.push(candidate);
    this.#bytes += candidate.bytes;
    this.#seen.all += 1;
    if (candidate.broken.length > 0) this.#seen.failing += 1;
    if (this.#bytes > 2 * MOST_BYTES) this.#prune();
  }

  /** The JSON of a `StoredEvidence` that fits in `room` bytes, and the tasks that it holds. */
  pack(room: number, bytesPerTask: number): { json: string; tasks: Set<string> } {
    const { conversations, texts } = this.#choose(Math.min(room, MOST_BYTES), bytesPerTask);
    const leftOut: ConversationCount = {
      all: this.#seen.all - conversations.length,
      failing: this.#seen.failing - conversations.filter(({ broken }) => broken.length > 0).length,
    };
    const fields = [
      `"arms":${embedJson([...this.#arms.values()].map(({ ref }) => ref))}`,
      `"seen":${embedJson(this.#seen)}`,
      `"leftOut":${embedJson(leftOut)}`,
      `"texts":{${[...texts].map(({ id, text }) => `"${id}":${embedJson(text)}`).join(",")}}`,
      `"conversations":[${conversations.map(({ json }) => json).join(",")}]`,
    ];
    return { json: `{${fields.join(",")}}`, tasks: new Set(conversations.map(({ task }) => task)) };
  }

  #choose(room: number, bytesPerTask: number): Choice {
    const fitsWhole = this.#bytes + this.#candidates.reduce((sum, { task }) => sum + bytesPerTask + 3 * task.length, 0);
    if (fitsWhole > room) return chooseConversations(this.#candidates, room, bytesPerTask);
    return { conversations: this.#candidates, texts: new Set(this.#texts.values()), bytes: this.#bytes };
  }

  #prune(): void {
    const { conversations, texts, bytes } = chooseConversations(this.#candidates, MOST_BYTES, 0);
    this.#candidates = conversations;
    this.#texts = new Map([...texts].map((shared) => [shared.text, shared]));
    this.#bytes = bytes;
  }

  #armIndex({ model, variant, reminder }: Transcript, source: string | undefined): number {
    const key = JSON.stringify([model, variant, reminder, source]);
    const arm = this.#arms.get(key) ?? { index: this.#arms.size, ref: { model, variant, reminder, source } };
    this.#arms.set(key, arm);
    return arm.index;
  }

  #toCandidate(transcript: Transcript, arm: number): Candidate {
    const texts = new Set<SharedText>();
    const stored = storeConversation(transcript, arm, (text) => {
      const shared = this.#share(text);
      texts.add(shared);
      return shared.id;
    });
    const broken = new Set<string>();
    let hasError = false;
    for (const { status, problems = [] } of stored.turns) {
      for (const { rule, outcome } of problems) if (outcome === "fail") broken.add(rule);
      hasError ||= status === "error" || status === "blocked" || problems.some(({ outcome }) => outcome === "error");
    }
    const json = embedJson(stored);
    return {
      order: this.#seen.all,
      arm,
      task: transcript.task,
      repeat: transcript.repeat,
      broken: [...broken],
      hasError,
      json,
      bytes: Buffer.byteLength(json) + 1,
      texts: [...texts],
    };
  }

  #share(text: string): SharedText {
    const known = this.#texts.get(text);
    if (known) return known;
    // A slice keeps the whole string that it was cut from alive; joining makes V8 copy it.
    const copy = ` ${text}`.slice(1);
    const shared = { id: this.#nextTextId++, text: copy, bytes: Buffer.byteLength(embedJson(copy)) + BYTES_PER_ENTRY };
    this.#texts.set(copy, shared);
    this.#bytes += shared.bytes;
    return shared;
  }
}
