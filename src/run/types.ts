// What a caller gives a session and gets from it. These are published, and the engine behind them is not.

import type { Env, Model } from "../core/model.js";
import type { ActivityEvent, Provider } from "../providers/types.js";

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

/** What a run would do. Tokens are estimated from bytes, and each turn is taken to need no tool round. */
export interface Estimate {
  /** Calls that would be sent, a judge's included, and a simulated user's up to `maxTurns`. */
  calls: number;
  /** Replies that are in the cache. */
  cached: number;
  /** Replies that need no call of their own, since another arm sends the same request. */
  shared: number;
  /** For those calls, with replies of a typical length. */
  tokens: { input: number; output: number };
  /**
   * US dollars; null when a model's price is unknown. `low` has the briefest replies and `typical` has 300-token
   * ones, both with prompt caching. `high` has every reply at its token limit and no cache read.
   */
  cost: { low: number; typical: number; high: number } | null;
  /**
   * What a gate may add to confirm its suspects: the calls and typical US dollars that it usually stays under where
   * nothing broke, and the most calls for one task that did.
   */
  confirmation?: { calls: number; cost: number | null; mostForOneTask: number };
  /** What some calls will add that is in none of these figures: a host's own prompt and tools, or rounds of tool calls. */
  omits?: ("host-prompt" | "tool-rounds")[];
  /** Under `untilClear`, the repeats that it may go up to. The other figures are of the first round. */
  mostRepeats?: number;
}

export interface Progress {
  /** Replies, of those planned. */
  done: number;
  total: number;
  /** Those that needed no call. */
  cached: number;
  errors: number;
  /** US dollars so far; null when a price is unknown. */
  spent: number | null;
}
