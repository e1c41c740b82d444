import { rmSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LlamaContextSequence, Token } from "node-llama-cpp";

interface SavedState {
  tokens: readonly Token[];
  file: string;
  bytes: number;
}

/** Reading this many tokens again takes about as long as saving and loading a state. */
const WORTHWHILE_TOKENS = 16;
const MOST_BYTES = 1024 ** 3;
const MOST_STATES = 256;

/**
 * Spares the model from reading the same tokens twice. Several sequences in one context garble each other, so there is
 * only one, and its state is set aside in a file when another arm or conversation takes its turn.
 */
export class PrefixCache {
  readonly #sequence: LlamaContextSequence;
  /** The most recently used is last. */
  #states: SavedState[] = [];
  #folder: string | undefined;
  #filesWritten = 0;

  constructor(sequence: LlamaContextSequence) {
    this.#sequence = sequence;
  }

  /** Leaves the sequence holding the longest start of `tokens` that it has read before. */
  async restore(tokens: Token[]): Promise<void> {
    const live = this.#sequence.contextTokens;
    const kept = sharedLength(live, tokens);
    const best = this.#closestTo(tokens);
    if (live.length - Math.max(kept, this.#closestTo(live).length) >= WORTHWHILE_TOKENS) await this.#save(live);
    if (best.state && best.length - kept >= WORTHWHILE_TOKENS) await this.#load(best.state);
    await this.#evict();
    // Without shifting, which would keep tokens that were read after a different start.
    await this.#sequence.adaptStateToTokens(tokens, false);
  }

  readonly close = (): void => {
    process.off("exit", this.close);
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  };

  #closestTo(tokens: readonly Token[]): { state?: SavedState; length: number } {
    let closest: { state?: SavedState; length: number } = { length: 0 };
    for (const state of this.#states) {
      const length = sharedLength(state.tokens, tokens);
      if (length >= closest.length) closest = { state, length };
    }
    return closest;
  }

  async #save(tokens: readonly Token[]): Promise<void> {
    try {
      if (!this.#folder) {
        this.#folder = await mkdtemp(join(tmpdir(), "promptstat-states-"));
        process.once("exit", this.close);
      }
      const file = join(this.#folder, String(this.#filesWritten++));
      const { fileSize } = await this.#sequence.saveStateToFile(file);
      this.#states.push({ tokens, file, bytes: fileSize });
    } catch {
      // A full disk costs time, not replies.
    }
  }

  async #load(state: SavedState): Promise<void> {
    this.#states = this.#states.filter((other) => other !== state);
    try {
      // The risk is a state from another model, and these files are this sequence's own.
      await this.#sequence.loadStateFromFile(state.file, { acceptRisk: true });
      this.#states.push(state);
    } catch {
      await this.#sequence.clearHistory();
    }
  }

  async #evict(): Promise<void> {
    let bytes = this.#states.reduce((sum, state) => sum + state.bytes, 0);
    while (bytes > MOST_BYTES || this.#states.length > MOST_STATES) {
      const oldest = this.#states.shift();
      if (!oldest) return;
      bytes -= oldest.bytes;
      await rm(oldest.file, { force: true });
    }
  }
}

function sharedLength(a: readonly Token[], b: readonly Token[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
