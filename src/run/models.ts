import pLimit from "p-limit";
import { InputError, RunStopped } from "../core/errors.js";
import { remembered } from "../core/memo.js";
import { addCost, type Model, type Price } from "../core/model.js";
import { requireCount } from "../plan/select.js";
import { createProvider, kindOf } from "../providers/catalog.js";
import { guarded } from "../providers/guarded.js";
import { findPrice } from "../providers/prices.js";
import { ProviderError } from "../providers/types.js";
import { CacheFolder } from "../store/cache-folder.js";
import type { PaidReply, ReplyCache } from "../store/reply-cache.js";
import type { Call } from "./call.js";
import { Halt } from "./halt.js";
import { type ClientContext, ModelClient } from "./model-client.js";
import { SpendCap } from "./spend-cap.js";
import { ToolResults } from "./tool-results.js";
import type { Activity, SessionOptions } from "./types.js";

const DEFAULT_CONCURRENCY = 16;
const DEFAULT_TIMEOUT_SECONDS = 300;
/** A timer that is set for longer fires at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** In place of list prices, by a model's label, id or name. */
export type Prices = ReadonlyMap<string, Partial<Price>>;

/** A session's way to its models: their clients, the cache, the spending cap, and the count of what was done. */
export class Models {
  readonly halt = new Halt();
  readonly folder: CacheFolder;
  readonly concurrency: number;
  readonly cap?: SpendCap;
  readonly tools: ToolResults;
  readonly activity: Activity = { calls: 0, cached: 0, shared: 0, spent: 0, judgeSpent: 0 };
  /** Some call failed that might not fail on another try. */
  hasFailedCall = false;
  private readonly options: SessionOptions;
  private readonly timeoutMs: number;
  private readonly context: ClientContext;
  private readonly clients = new Map<Model, ModelClient>();
  private readonly caches = new Map<string, ReplyCache>();
  private readonly bySettings = new Map<string, ModelClient>();
  /** Until then nothing is written, as a dry run promises. */
  private hasAsked = false;
  private readonly started = Date.now();
  private readonly givenUp: string[] = [];
  private readonly replyWarnings = new Set<string>();
  private readonly interrupt = (): void =>
    void this.halt.stop({ kind: "interrupted", message: "Interrupted. Run the same command to go on." });

  constructor(options: SessionOptions) {
    const { concurrency = DEFAULT_CONCURRENCY, timeout = DEFAULT_TIMEOUT_SECONDS, maxCost, signal } = options;
    requireCount("concurrency", concurrency);
    if (maxCost !== undefined && !(maxCost >= 0))
      throw new InputError(`maxCost must be zero dollars or more, not ${maxCost}.`);
    this.options = options;
    this.timeoutMs = Math.min(timeout * 1000, LONGEST_TIMER_MS);
    this.concurrency = concurrency;
    this.folder = new CacheFolder(options.cacheDir);
    this.cap = maxCost === undefined ? undefined : new SpendCap(maxCost);
    this.context = {
      folder: this.folder,
      halt: this.halt,
      overall: pLimit(concurrency),
      batch: options.batch ?? false,
      cap: this.cap,
      repliesOf: (model) => this.repliesOf(model),
      onStatus: (activity) => options.onActivity?.({ activity }),
      onGiveUp: (reason) => this.givenUp.push(reason),
    };
    this.tools = new ToolResults({
      folder: this.folder,
      cache: () => this.repliesOf({ id: "tool-results" }),
      halt: this.halt,
      timeoutMs: this.timeoutMs,
      warn: (warning) => this.warn(warning),
    });
    if (signal?.aborted) this.interrupt();
    signal?.addEventListener("abort", this.interrupt);
  }

  /** Why some planned calls were never made. */
  get stops(): string[] {
    return [this.halt.reason?.message, ...this.givenUp, this.cap?.refusal].filter((reason) => reason !== undefined);
  }

  /** Models that differ only in what can't change a reply share a client. */
  async add(models: readonly Model[], prices: Prices = new Map()): Promise<void> {
    for (const model of new Set(models)) {
      if (this.clients.has(model)) continue;
      const settings = JSON.stringify({ ...model, label: undefined, family: undefined, tools: undefined });
      const client = this.bySettings.get(settings) ?? (await this.makeClient(model, prices));
      this.bySettings.set(settings, client);
      this.clients.set(model, client);
    }
  }

  /** Readies all before any is called, so that a missing key for the second costs nothing on the first. */
  async prepare(clients: readonly ModelClient[]): Promise<void> {
    // A download is slow and a missing key is quick to find, so the keys go first.
    const isSlow = ({ model }: ModelClient): number => Number(kindOf(model).runsLocally ?? false);
    try {
      for (const client of clients.toSorted((a, b) => isSlow(a) - isSlow(b))) await client.prepare();
    } catch (error) {
      if (!(error instanceof RunStopped)) throw error;
    }
  }

  clientOf(model: Model): ModelClient {
    const client = this.clients.get(model);
    if (!client) throw new Error(`No client was opened for ${model.label}.`);
    return client;
  }

  get all(): ModelClient[] {
    return [...this.bySettings.values()];
  }

  get warnings(): string[] {
    const unbatched = this.context.batch ? this.all.filter(({ isBatched }) => !isBatched) : [];
    return [
      ...unbatched.map(
        ({ model }) => `${model.label} has no batch API, so its calls are sent one by one, at full price.`,
      ),
      ...new Set(this.all.flatMap(({ provider, spending }) => [...(provider.warnings ?? []), ...spending.warnings])),
      ...[...this.replyWarnings].sort(),
      ...(this.cap?.overrun ? [this.cap.overrun] : []),
      ...(this.folder.resumption ? [this.folder.resumption] : []),
    ];
  }

  warn(warning: string): void {
    this.replyWarnings.add(warning);
  }

  /** `beforeSpending` is awaited only when the reply is not cached. */
  async ask(call: Call, beforeSpending?: () => Promise<void>): Promise<PaidReply> {
    const client = this.clientOf(call.model);
    const key = client.keyOf(call);
    const cached = call.redraw ? undefined : client.cached(key);
    this.hasAsked = true;
    if (!cached && beforeSpending) await beforeSpending();
    const { reply, isNew } = cached
      ? { reply: cached, isNew: false }
      : await client.fetch(key, call).catch(this.noteFailure);
    for (const warning of reply.completion.warnings ?? []) this.warn(warning);
    this.activity[isNew ? "calls" : reply.time >= this.started ? "shared" : "cached"]++;
    if (!isNew) this.repliesOf(call.model).uses.note(key);
    if (isNew) this.activity.spent = addCost(this.activity.spent, reply.cost);
    if (isNew && call.role === "judge") this.activity.judgeSpent = addCost(this.activity.judgeSpent, reply.cost);
    return reply;
  }

  /** For a call that is a whole conversation, such as a judge's. */
  async askAlone(call: Call): Promise<PaidReply> {
    try {
      return await this.ask(call);
    } finally {
      this.clientOf(call.model).provider.endConversation?.(call.conversation);
    }
  }

  async close(): Promise<void> {
    this.folder.releaseReserve();
    for (const cache of this.caches.values()) {
      if (this.hasAsked) cache.updateIndex();
      cache.close();
    }
    await Promise.all(this.all.map((client) => client.close())).finally(() =>
      this.options.signal?.removeEventListener("abort", this.interrupt),
    );
  }

  private readonly noteFailure = (error: unknown): never => {
    this.hasFailedCall ||= error instanceof ProviderError && error.kind !== "context";
    throw error;
  };

  private async makeClient(model: Model, prices: Prices): Promise<ModelClient> {
    const { env = process.env, onActivity = () => {} } = this.options;
    const { timeoutMs } = this;
    const own = this.options.provider?.(model);
    const provider = own
      ? guarded(own, model.label, timeoutMs)
      : await createProvider(model, { env, timeoutMs, onActivity });
    const price = await findPrice(model, prices, env);
    if (this.cap && (!price || provider.ownsHistory)) {
      const cause = price
        ? "its host decides what it sends"
        : "its price is unknown. Give it under `prices` in the suite";
      throw new InputError(`--max-cost can't hold for ${model.label}, since ${cause}.`);
    }
    if (this.cap && provider.asSent?.outputTokens === Number.POSITIVE_INFINITY) {
      throw new InputError(`--max-cost can't hold for ${model.label}, since its config lifts the limit on replies.`);
    }
    return new ModelClient(model, provider, price, this.context);
  }

  private repliesOf({ id }: Pick<Model, "id">): ReplyCache {
    return remembered(this.caches, id, () => this.folder.replies(id));
  }
}
