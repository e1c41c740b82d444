import { type BatchItem, type Completion, ProviderError } from "../providers/types.js";
import type { PaidReply } from "../store/reply-cache.js";
import { type BatchParts, runBatch } from "./batch-collector.js";
import type { Call } from "./call.js";
import { backoffMs, escalate, isRetryable, MOST_ATTEMPTS } from "./failures.js";
import type { Spending } from "./spending.js";

/** Conversations ask in one burst, so a batch is full once none has asked for this long. */
const QUIET_MS = 50;
/** Well within the API's 256 MB. */
const MOST_BATCH_BYTES = 100 * 1024 * 1024;

interface Waiting {
  item: BatchItem;
  resolve(reply: PaidReply): void;
  reject(error: unknown): void;
}

export interface BatchSenderParts extends BatchParts {
  keep(key: string, completion: Completion): PaidReply;
  withinCap: Spending["withinCap"];
}

/** Gathers one model's calls into batches, which comes to a batch for each turn. */
export class BatchSender {
  private readonly parts: BatchSenderParts;
  private queue: Waiting[] = [];
  private queuedBytes = 0;
  private refusalsInARow = 0;
  private timer?: NodeJS.Timeout;

  constructor(parts: BatchSenderParts) {
    this.parts = parts;
  }

  async send(key: string, call: Call): Promise<PaidReply> {
    const { request, continues, sharesSystem } = call;
    const item = { id: key, request, continues, sharesSystem };
    for (let attempts = 1; ; attempts++) {
      try {
        return await this.parts.withinCap(
          call,
          () => new Promise((resolve, reject) => this.enqueue({ item, resolve, reject })),
        );
      } catch (error) {
        if (!isRetryable(error) || attempts >= MOST_ATTEMPTS) throw escalate(error, this.parts.halt);
      }
    }
  }

  private enqueue(waiting: Waiting): void {
    const bytes = Buffer.byteLength(JSON.stringify(waiting.item));
    if (this.queuedBytes + bytes > MOST_BATCH_BYTES) this.flush();
    this.queue.push(waiting);
    this.queuedBytes += bytes;
    this.timer = this.timer?.refresh() ?? setTimeout(() => this.flush(), QUIET_MS);
  }

  private flush(): void {
    const batch = this.queue;
    clearTimeout(this.timer);
    [this.queue, this.queuedBytes, this.timer] = [[], 0, undefined];
    if (batch.length === 0) return;
    this.submit(batch).catch((error: unknown) => {
      for (const { reject } of batch) reject(error);
    });
  }

  private async submit(batch: readonly Waiting[]): Promise<void> {
    const { halt, keep } = this.parts;
    halt.throwIfStopped();
    const results = new Map<string, PaidReply | ProviderError>();
    let missing = new ProviderError("request", "The batch's result for this request could not be read.");
    try {
      const items = batch.map(({ item }) => item);
      await runBatch(this.parts, items, (key, result) =>
        results.set(key, result instanceof ProviderError ? result : keep(key, result)),
      );
      this.refusalsInARow = 0;
    } catch (error) {
      if (!isRetryable(error)) throw error;
      missing = error;
      await halt.sleep(backoffMs(++this.refusalsInARow));
    }
    // Settled together, so that the next turns and the retries make one batch.
    for (const waiting of batch) {
      const result = results.get(waiting.item.id) ?? missing;
      if (result instanceof ProviderError) waiting.reject(result);
      else waiting.resolve(result);
    }
  }
}
