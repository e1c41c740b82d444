import type { LimitFunction } from "p-limit";
import { messageOf, RunStopped } from "../core/errors.js";
import { remembered } from "../core/memo.js";
import type { Model } from "../core/model.js";
import type { PriceList } from "../providers/price-table.js";
import { costOf } from "../providers/prices.js";
import { type Completion, type Provider, ProviderError } from "../providers/types.js";
import { BatchJournal, type BatchRecord } from "../store/batch-journal.js";
import type { CacheFolder } from "../store/cache-folder.js";
import type { PaidReply, ReplyCache } from "../store/reply-cache.js";
import { collectBatch } from "./batch-collector.js";
import { BatchSender, type BatchSenderParts } from "./batch-sender.js";
import { type Call, cacheKey, modelIdentity } from "./call.js";
import { DirectSender } from "./direct-sender.js";
import { escalate } from "./failures.js";
import type { Halt } from "./halt.js";
import type { SpendCap } from "./spend-cap.js";
import { Spending } from "./spending.js";

const CONVERSATIONS_IN_A_BATCH = 10_000;
const FIRST_WAIT_MS = 20;
const LONGEST_WAIT_MS = 2000;

interface Fetched {
  reply: PaidReply;
  /** False when the reply turned out to be paid for already. */
  isNew: boolean;
}

/** What the clients of one run share. */
export interface ClientContext {
  folder: CacheFolder;
  halt: Halt;
  overall: LimitFunction;
  batch: boolean;
  cap?: SpendCap;
  repliesOf(model: Model): ReplyCache;
  onStatus(activity: string): void;
  onGiveUp(reason: string): void;
}

/** The way to one model: its cache, then a call that is shared by all who want the same reply. */
export class ModelClient {
  readonly model: Model;
  readonly provider: Provider;
  readonly price: PriceList | undefined;
  readonly identity: string;
  readonly isBatched: boolean;
  readonly spending: Spending;
  private readonly context: ClientContext;
  private readonly sender: DirectSender | BatchSender;
  private readonly batching?: BatchSenderParts;
  private readonly inFlight = new Map<string, Promise<Fetched>>();
  private readonly collections = new Map<string, Promise<unknown>>();
  private preparation?: Promise<void>;

  constructor(model: Model, provider: Provider, price: PriceList | undefined, context: ClientContext) {
    this.model = model;
    this.provider = provider;
    this.price = price;
    this.context = context;
    this.identity = modelIdentity(model, provider.server);
    const { halt, overall, folder, cap, onStatus } = context;
    this.isBatched = context.batch && provider.batches !== undefined;
    this.spending = new Spending({ model, provider, price, isBatched: this.isBatched, cap, halt });
    const keep = this.keep.bind(this);
    const withinCap = this.spending.withinCap.bind(this.spending);
    const onGiveUp = (reason: string): void => context.onGiveUp(`${model.label}: ${reason}`);
    const journal = new BatchJournal(folder.batchesFolder(model.id, provider.server));
    this.batching = provider.batches && { batches: provider.batches, journal, halt, onStatus, keep, withinCap };
    this.sender =
      this.isBatched && this.batching
        ? new BatchSender(this.batching)
        : new DirectSender({ provider, halt, overall, seedSalt: () => folder.since, withinCap, keep, onGiveUp });
  }

  /** More conversations are open than calls may be in flight, so that the last few don't run with slots to spare. */
  get conversationsAtOnce(): number {
    if (this.isBatched) return CONVERSATIONS_IN_A_BATCH;
    const { concurrency } = this.context.overall;
    // A local model keeps one conversation evaluated, and a host holds a process for each.
    const isHeld = this.provider.concurrency !== undefined || this.provider.ownsHistory;
    return isHeld ? Math.min(concurrency, this.provider.concurrency ?? concurrency) : Math.floor(concurrency * 1.5);
  }

  get isPrepared(): boolean {
    return this.preparation !== undefined;
  }

  keyOf(call: Call): string {
    return cacheKey(this.identity, call);
  }

  cached(key: string): PaidReply | undefined {
    const reply = this.context.repliesOf(this.model).get(key);
    if (reply && this.sender instanceof DirectSender) this.sender.firstRefusals.ruleOut();
    if (reply) this.spending.learnFrom(reply);
    return reply;
  }

  /** Once, before the first call. */
  prepare(): Promise<void> {
    this.preparation ??= (async () => {
      await this.waitFor(this.provider.prepare?.(this.context.halt.signal));
      this.context.folder.claim();
    })().catch((error: unknown) => {
      const failure = escalate(error, this.context.halt);
      throw this.context.halt.reason
        ? failure
        : this.context.halt.stop({ kind: "incomplete", message: messageOf(error) });
    });
    return this.preparation;
  }

  async fetch(key: string, call: Call): Promise<Fetched> {
    this.context.halt.throwIfStopped();
    await this.prepare();
    if (call.redraw) return { reply: await this.sender.send(key, call), isNew: true };
    const known = this.inFlight.get(key);
    if (known) return { reply: (await known).reply, isNew: false };
    const fetching = this.fetchOnce(key, call);
    this.inFlight.set(key, fetching);
    try {
      return await fetching;
    } finally {
      this.inFlight.delete(key);
    }
  }

  async close(): Promise<void> {
    try {
      await this.waitFor(this.provider.close?.());
    } catch (error) {
      if (!(error instanceof RunStopped)) throw error;
    }
  }

  setShare(concurrency: number): void {
    if (this.sender instanceof DirectSender) this.sender.setShare(concurrency);
  }

  /** A built-in provider always ends, and may have processes to clear away first. */
  private waitFor(work: Promise<void> | undefined): Promise<void> | undefined {
    return this.provider.isUsers ? this.context.halt.waitFor(work) : work;
  }

  /** Sends only what no other process has stored, is waiting for, or has left in a batch. */
  private async fetchOnce(key: string, call: Call): Promise<Fetched> {
    const cache = this.context.repliesOf(this.model);
    for (let wait = FIRST_WAIT_MS; !cache.claims.take(key); wait = Math.min(wait * 1.5, LONGEST_WAIT_MS)) {
      if (wait === LONGEST_WAIT_MS)
        this.context.onStatus("Waiting for another run, which has asked for the same reply");
      await this.context.halt.sleep(wait);
    }
    try {
      for (const record of this.batching?.journal.holding(key) ?? []) await this.collect(record);
      cache.refresh();
      const stored = cache.get(key);
      return stored ? { reply: stored, isNew: false } : { reply: await this.sender.send(key, call), isNew: true };
    } finally {
      cache.claims.release(key);
    }
  }

  /** Its replies are paid for, whether or not this run uses batches. */
  private collect(record: BatchRecord): Promise<unknown> {
    return remembered(this.collections, record.nonce, () =>
      collectBatch(this.batching as BatchSenderParts, record, (key, result) => {
        if (!(result instanceof ProviderError)) this.spending.noteCollected(this.keep(key, result));
      }),
    );
  }

  /** Only a direct call has `milliseconds`. */
  private keep(key: string, given: Completion, milliseconds?: number): PaidReply {
    // An application may answer without a model, but a server that counts no tokens has only left them out.
    const completion = this.spending.mayPassCap || hasRealUsage(given) ? given : { ...given, usage: undefined };
    const { folder, halt, repliesOf } = this.context;
    const batch = milliseconds === undefined;
    const priced = completion.usage && this.price && costOf(completion.usage, this.price, { batch });
    const cost = completion.cost ?? priced?.cost ?? null;
    const reply: PaidReply = {
      completion,
      cost,
      saved: priced?.saved ?? 0,
      milliseconds,
      time: Math.max(Date.now(), folder.since),
      release: 2,
    };
    try {
      repliesOf(this.model).put(key, reply);
    } catch (error) {
      const stopped = halt.stop({
        kind: "incomplete",
        message: `The reply cache can't be written (${messageOf(error)}). Free some space and run this again.`,
      });
      folder.releaseReserve();
      try {
        repliesOf(this.model).put(key, reply);
      } catch {
        throw stopped;
      }
    }
    return reply;
  }
}

function hasRealUsage({ usage }: Completion): boolean {
  return !usage || usage.input + usage.cacheRead + usage.cacheWrite > 0;
}
