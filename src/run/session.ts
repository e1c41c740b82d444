import pLimit from "p-limit";
import type { Question } from "../checks/definition.js";
import { InputError } from "../core/errors.js";
import { remembered } from "../core/memo.js";
import type { Env } from "../core/model.js";
import { addCost, type Model } from "../core/model.js";
import { requireCount } from "../plan/select.js";
import { createProvider } from "../providers/catalog.js";
import { findPrice } from "../providers/prices.js";
import type { ActivityEvent, Provider, ProviderOptions } from "../providers/types.js";
import { CacheFolder } from "../store/cache-folder.js";
import type { Draw, ReplyCache } from "../store/reply-cache.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import type { Call } from "./call.js";
import { Halt } from "./halt.js";
import { Lane, type LaneContext } from "./lane.js";
import { SpendCap } from "./spend-cap.js";

const DEFAULT_CONCURRENCY = 16;
const DEFAULT_TIMEOUT_SECONDS = 300;

export interface SessionOptions {
  /** Calls in flight at once, over all models. Default 16. */
  concurrency?: number;
  /** Default `.promptstat`. */
  cacheDir?: string;
  /** Use the Message Batches API, at half price. */
  batch?: boolean;
  /** US dollars that this run may spend. */
  maxCost?: number;
  /** Seconds for which a server may stay silent. Default 300. */
  timeout?: number;
  /** Where keys and base URLs are read. Default `process.env`. */
  env?: Env;
  /** Interrupts the run. What finished is kept. */
  signal?: AbortSignal;
  /** Reaches a model in your own way; return undefined for the usual one. */
  provider?(model: Model): Provider | undefined;
  /** Slow work other than calls: a download, or the wait for a batch. */
  onActivity?(event: ActivityEvent): void;
}

export interface Activity {
  calls: number;
  /** Replies from an earlier run. */
  cached: number;
  /** Replies that another arm of this run had asked for. */
  shared: number;
  spent: number | null;
  judgeSpent: number | null;
}

/** One command's use of models: their lanes, the cache, the spending cap, and the count of what was done. */
export class Session {
  readonly halt = new Halt();
  readonly folder: CacheFolder;
  readonly concurrency: number;
  readonly cap?: SpendCap;
  readonly activity: Activity = { calls: 0, cached: 0, shared: 0, spent: 0, judgeSpent: 0 };
  private readonly suite: Suite;
  private readonly options: SessionOptions;
  private readonly context: LaneContext;
  private readonly lanes = new Map<Model, Lane>();
  private readonly caches = new Map<string, ReplyCache>();
  private readonly judges = new Set<Model>();
  private readonly started = Date.now();
  private readonly givenUp: string[] = [];
  private readonly interrupt = (): void =>
    void this.halt.stop({ kind: "interrupted", message: "Interrupted. Run the same command to go on." });

  constructor(suite: Suite, options: SessionOptions) {
    const { concurrency = DEFAULT_CONCURRENCY, maxCost, signal } = options;
    requireCount("concurrency", concurrency);
    if (maxCost !== undefined && !(maxCost >= 0))
      throw new InputError(`maxCost must be zero dollars or more, not ${maxCost}.`);
    this.suite = suite;
    this.options = options;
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
    if (signal?.aborted) this.interrupt();
    signal?.addEventListener("abort", this.interrupt);
  }

  /** Why some planned calls were never made. */
  get stops(): string[] {
    return [this.halt.reason?.message, ...this.givenUp, this.cap?.refusal].filter((reason) => reason !== undefined);
  }

  /** Makes a lane for each model, and for the judges. It loads no SDK and reads no credentials. */
  async open(models: Iterable<Model>): Promise<void> {
    for (const { judge } of allRules(this.suite)) if (judge) this.judges.add(judge);
    const bySettings = new Map<string, Lane>();
    for (const model of [...models, ...this.judges.values()]) {
      const settings = JSON.stringify({ ...model, label: undefined, family: undefined, tools: undefined });
      const lane = bySettings.get(settings) ?? (await this.makeLane(model));
      bySettings.set(settings, lane);
      this.lanes.set(model, lane);
    }
  }

  laneOf(model: Model): Lane {
    const lane = this.lanes.get(model);
    if (!lane) throw new Error(`No lane was opened for ${model.label}.`);
    return lane;
  }

  get hasJudge(): boolean {
    return this.judges.size > 0;
  }

  get allLanes(): Lane[] {
    return [...new Set(this.lanes.values())];
  }

  /** For a command whose only calls are a judge's. */
  get judgedAtOnce(): number {
    return Math.max(1, ...this.allLanes.map((lane) => lane.conversationsAtOnce));
  }

  get warnings(): string[] {
    const unbatched = this.context.batch ? this.allLanes.filter(({ isBatched }) => !isBatched) : [];
    return unbatched.map(
      ({ model }) => `${model.label} has no batch API, so its calls are sent one by one, at full price.`,
    );
  }

  /** `beforeSpending` is awaited only when the reply is not cached. */
  async ask(call: Call, beforeSpending?: () => Promise<void>): Promise<Draw> {
    const lane = this.laneOf(call.model);
    const key = lane.keyOf(call);
    const cached = call.redraw ? undefined : lane.cached(key);
    if (!cached && beforeSpending) await beforeSpending();
    const { draw, isNew } = cached ? { draw: cached, isNew: false } : await lane.draw(key, call);
    this.activity[isNew ? "calls" : draw.time >= this.started ? "shared" : "cached"]++;
    if (isNew) this.activity.spent = addCost(this.activity.spent, draw.cost);
    if (isNew && call.isJudge) this.activity.judgeSpent = addCost(this.activity.judgeSpent, draw.cost);
    return draw;
  }

  judgeCall(model: Model, { system, user, schema, attempt }: Question): Call {
    const request = { system, messages: [{ role: "user" as const, content: user }], outputSchema: schema };
    const conversation = `judge ${crypto.randomUUID()}`;
    return {
      model,
      request,
      draw: `judge ${attempt}`,
      turn: 1,
      conversation,
      continues: false,
      sharesSystem: true,
      isJudge: true,
    };
  }

  readonly askJudge = async (model: Model, question: Question): Promise<{ text: string; complete: boolean }> => {
    const call = this.judgeCall(model, question);
    try {
      const { completion } = await this.ask(call);
      return { text: completion.text, complete: completion.stop === "end" };
    } finally {
      this.laneOf(call.model).provider.endConversation?.(call.conversation);
    }
  };

  async close(): Promise<void> {
    this.options.signal?.removeEventListener("abort", this.interrupt);
    for (const cache of this.caches.values()) cache.close();
    this.folder.releaseReserve();
    await Promise.all(this.allLanes.map(({ provider }) => provider.close?.()));
  }

  private async makeLane(model: Model): Promise<Lane> {
    const { env = process.env, timeout = DEFAULT_TIMEOUT_SECONDS, onActivity = () => {} } = this.options;
    const providerOptions: ProviderOptions = { env, timeoutMs: timeout * 1000, onActivity };
    const provider = this.options.provider?.(model) ?? (await createProvider(model, providerOptions));
    const price = await findPrice(model, this.suite.prices, env);
    if (this.cap && (!price || provider.ownsHistory)) {
      const cause = price
        ? "its host decides what it sends"
        : "its price is unknown. Give it under `prices` in the suite";
      throw new InputError(`--max-cost can't hold for ${model.label}, since ${cause}.`);
    }
    return new Lane(model, provider, price, this.context);
  }

  private repliesOf({ id }: Model): ReplyCache {
    return remembered(this.caches, id, () => this.folder.replies(id));
  }
}
