import type { ArmRef } from "../../analysis/report.js";
import { dataUrl, withData } from "../../core/picture.js";
import { type Picture, picturesIn, type Transcript } from "../../core/transcript.js";
import { embedJson } from "../escape.js";
import { type Candidate, type Choice, chooseConversations, type SharedText } from "./choose-conversations.js";
import type { ConversationCount, StoredConversation, StoredEvidence } from "./page-data.js";
import { detach } from "./shorten.js";
import { storeConversation } from "./store-conversation.js";

/** More than a page can hold. A pruning keeps this much, and the next is due at half as much again. */
const KEPT_BYTES = 10_000_000;
const PRUNE_AT_BYTES = 1.5 * KEPT_BYTES;
/** Pictures have room of their own, so that one photograph crowds no conversation out. */
const PICTURE_BYTES = 16_000_000;
/** About what keys and punctuation take in the page. Adding only estimates; `pack` measures. */
const OVERHEAD = { conversation: 55, turn: 70, message: 38, problem: 50, mark: 20, text: 12 };

/** The conversations for the HTML report, gathered while a run goes, in bounded memory. */
export class Evidence {
  readonly #arms: ArmRef[] = [];
  readonly #seen: ConversationCount = { all: 0, failing: 0 };
  readonly #pictures = new Map<string, Picture>();
  #texts = new Map<string, SharedText>();
  #candidates: Candidate[] = [];
  #nextTextId = 0;
  #bytes = 0;

  /** `source` names the report that the transcript's arm is from, as in `ArmRef`. */
  add(transcript: Transcript, source?: string): void {
    const texts: SharedText[] = [];
    const conversation = storeConversation(transcript, this.#armIndex(transcript, source), (text) => {
      const shared = this.#share(text);
      if (!texts.includes(shared)) texts.push(shared);
      return shared.id;
    });
    for (const { messages } of transcript.turns)
      for (const picture of picturesIn(messages)) this.#pictures.set(picture.digest, picture);
    const candidate = toCandidate(conversation, texts);
    this.#candidates.push(candidate);
    this.#bytes += candidate.bytes;
    this.#seen.all += 1;
    if (candidate.broken.length > 0) this.#seen.failing += 1;
    if (this.#bytes > PRUNE_AT_BYTES) this.#prune();
  }

  /** The JSON of a `StoredEvidence` that fits in `room` bytes, together with the JSON that `describe` gives of its tasks. */
  pack(room: number, describe: (tasks: ReadonlySet<string>) => string): { json: string; tasks: string } {
    let choice: Choice = { candidates: this.#candidates, texts: this.#texts.values(), bytes: this.#bytes };
    for (;;) {
      const stored = this.#toStored(choice);
      const json = embedJson(stored);
      const tasks = describe(new Set(choice.candidates.map(({ conversation }) => conversation.task)));
      const size = Buffer.byteLength(json) + Buffer.byteLength(tasks);
      if (size <= room || choice.candidates.length === 0)
        return {
          tasks,
          json: this.#pictures.size > 0 ? embedJson({ ...stored, pictures: this.#picturesOf(choice) }) : json,
        };
      choice = chooseConversations(this.#candidates, (0.98 * choice.bytes * room) / size);
    }
  }

  /** Those of failing conversations come first. */
  #picturesOf(choice: Choice): StoredEvidence["pictures"] {
    const wanted = choice.candidates
      .toSorted((a, b) => Number(b.broken.length > 0) - Number(a.broken.length > 0))
      .flatMap(({ conversation }) => conversation.turns.flatMap(({ pictures = [] }) => pictures));
    const pictures = new Map<string, string>();
    let room = PICTURE_BYTES;
    for (const digest of new Set(wanted.map((picture) => picture.digest))) {
      const picture = withData(this.#pictures.get(digest) as Picture);
      if (picture.data === undefined || picture.data.length > room) continue;
      room -= picture.data.length;
      pictures.set(digest, dataUrl(picture));
    }
    return Object.fromEntries(pictures);
  }

  #toStored({ candidates, texts }: Choice): StoredEvidence {
    const byId: StoredEvidence["texts"] = {};
    for (const { id, text } of texts) byId[id] = text;
    return {
      arms: this.#arms,
      seen: this.#seen,
      leftOut: {
        all: this.#seen.all - candidates.length,
        failing: this.#seen.failing - candidates.filter(({ broken }) => broken.length > 0).length,
      },
      texts: byId,
      conversations: candidates.map(({ conversation }) => conversation),
    };
  }

  #prune(): void {
    const { candidates, texts, bytes } = chooseConversations(this.#candidates, KEPT_BYTES);
    this.#candidates = candidates;
    this.#texts = new Map(Array.from(texts, (shared) => [shared.text, shared]));
    this.#bytes = bytes;
  }

  #armIndex({ model, variant, reminder }: Transcript, source: string | undefined): number {
    const index = this.#arms.findIndex(
      (arm) => arm.variant === variant && arm.reminder === reminder && arm.model === model && arm.source === source,
    );
    return index >= 0 ? index : this.#arms.push({ model, variant, reminder, source }) - 1;
  }

  #share(text: string): SharedText {
    const known = this.#texts.get(text);
    if (known) return known;
    const shared = { id: this.#nextTextId++, text: detach(text), bytes: Buffer.byteLength(text) + OVERHEAD.text };
    this.#texts.set(shared.text, shared);
    this.#bytes += shared.bytes;
    return shared;
  }
}

function toCandidate(conversation: StoredConversation, texts: SharedText[]): Candidate {
  const broken: string[] = [];
  let hasError = false;
  let bytes = OVERHEAD.conversation + conversation.task.length;
  for (const { status, reason = "", messages, problems = [] } of conversation.turns) {
    hasError ||= status === "error" || status === "blocked";
    bytes += OVERHEAD.turn + reason.length + OVERHEAD.message * messages.length;
    for (const { marks = [] } of messages) bytes += OVERHEAD.mark * marks.length;
    for (const { rule, outcome, evidence = "" } of problems) {
      if (outcome === "error") hasError = true;
      else if (!broken.includes(rule)) broken.push(rule);
      bytes += OVERHEAD.problem + evidence.length;
    }
  }
  return { conversation, texts, broken, hasError, bytes };
}
