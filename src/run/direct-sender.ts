import type { LimitFunction } from "p-limit";
import { RunStopped } from "../core/errors.js";
import { seedFrom } from "../core/hash.js";
import type { Completion, Provider, ProviderError } from "../providers/types.js";
import type { PaidReply } from "../store/reply-cache.js";
import type { Call } from "./call.js";
import { backoffMs, comeBackAdvice, escalate, isRetryable, MOST_ATTEMPTS } from "./failures.js";
import { FirstRefusals } from "./first-refusals.js";
import type { Halt } from "./halt.js";
import type { Spending } from "./spending.js";
import { Throttle } from "./throttle.js";

/** Prompts under about 512 tokens are never cached, so there is nothing to wait for. */
const SHORTEST_CACHED_PROMPT_BYTES = 1500;
const MOST_PAUSES_IN_A_ROW = 8;
const MOST_RATE_LIMITS_FOR_A_CALL = 30;
/** After this many calls in a row have used up their attempts, the server is taken to be down. */
const MOST_FAILED_CALLS_IN_A_ROW = 20;

export interface DirectSenderParts {
  provider: Provider;
  halt: Halt;
  /** The run's own limit, over all models. */
  overall: LimitFunction;
  /** Makes a `--fresh` draw differ from the one before, on a model that takes a seed. */
  seedSalt(): number;
  withinCap: Spending["withinCap"];
  keep(key: string, completion: Completion, milliseconds: number): PaidReply;
  /** This model is given up on; the others go on. */
  onGiveUp(reason: string): void;
}

/** Sends one model's calls as they come, with retries. */
export class DirectSender {
  readonly firstRefusals = new FirstRefusals();
  private readonly parts: DirectSenderParts;
  private readonly throttle: Throttle;
  private readonly warmPrefixes = new Map<string, Promise<void>>();
  private failedInARow = 0;
  private givenUp?: string;

  constructor(parts: DirectSenderParts) {
    this.parts = parts;
    this.throttle = new Throttle(this.allowed(parts.overall.concurrency), parts.halt);
  }

  setShare(concurrency: number): void {
    this.throttle.setCeiling(this.allowed(concurrency));
  }

  async send(key: string, call: Call): Promise<PaidReply> {
    const onStart = await this.awaitPrefix(call);
    const failures = { transient: 0, "rate-limit": 0 };
    for (;;) {
      try {
        return await this.throttle.run(() =>
          // The cap comes last, so that no call starts on a judgement made before it queued.
          this.parts.overall(() => this.parts.withinCap(call, () => this.attempt(key, call, onStart))),
        );
      } catch (error) {
        // A host that keeps its own history has already recorded the failed turn, and has made its own retries.
        if (!isRetryable(error) || this.parts.provider.ownsHistory) throw escalate(error, this.parts.halt);
        await this.waitToRetry(error, ++failures[error.kind as keyof typeof failures]);
      } finally {
        onStart();
      }
    }
  }

  private allowed(concurrency: number): number {
    return Math.min(concurrency, this.parts.provider.concurrency ?? concurrency);
  }

  private async attempt(key: string, call: Call, onStart: () => void): Promise<PaidReply> {
    const { provider, halt, seedSalt } = this.parts;
    const refused = this.firstRefusals.isSuspected && (await this.firstRefusals.verdict());
    halt.throwIfStopped();
    if (refused) throw this.giveUp(refused);
    if (this.givenUp) throw new RunStopped(this.givenUp);
    const started = performance.now();
    try {
      const asking = provider.complete(call.request, {
        signal: halt.signal,
        seed: seedFrom(`${call.draw} ${call.turn} ${seedSalt()}`),
        conversation: call.conversation,
        continues: call.continues,
        sharesSystem: call.sharesSystem,
        onStart,
        onRateLimit: (state) => this.throttle.noteHeadroom(state),
      });
      const completion = await this.firstRefusals.watch(call, asking);
      this.failedInARow = 0;
      this.throttle.succeeded();
      return this.parts.keep(key, completion, completion.milliseconds ?? Math.round(performance.now() - started));
    } catch (error) {
      // Before the slot is freed, or the next call would walk into the same refusal.
      if (!isRetryable(error)) throw escalate(error, halt);
      this.heed(error);
      throw error;
    }
  }

  private heed(error: ProviderError): void {
    const advice = comeBackAdvice(error);
    if (advice) throw this.giveUp(advice);
    if (error.kind !== "rate-limit") return;
    this.throttle.rateLimited(error.retryAfterMs ?? backoffMs(this.throttle.pausesInARow + 1));
    if (this.throttle.pausesInARow > MOST_PAUSES_IN_A_ROW) {
      throw this.giveUp(
        `still rate limited after ${MOST_PAUSES_IN_A_ROW} waits (${error.message}). Run this again later.`,
      );
    }
  }

  private async waitToRetry(error: ProviderError, failures: number): Promise<void> {
    if (error.kind === "rate-limit") {
      if (failures >= MOST_RATE_LIMITS_FOR_A_CALL) throw error;
    } else if (failures < MOST_ATTEMPTS) {
      await this.parts.halt.sleep(error.retryAfterMs ?? backoffMs(failures));
    } else {
      if (++this.failedInARow >= MOST_FAILED_CALLS_IN_A_ROW) {
        this.giveUp(
          `${MOST_FAILED_CALLS_IN_A_ROW} calls in a row failed, so the rest were not sent. The last said: ${error.message}`,
        );
      }
      throw error;
    }
  }

  private giveUp(reason: string): RunStopped {
    if (!this.givenUp) this.parts.onGiveUp(reason);
    this.givenUp ??= reason;
    return new RunStopped(this.givenUp);
  }

  /**
   * A prompt-cache entry can be read only once its first response has begun, so one call for each prefix goes ahead.
   * Returns what that call should do when it begins.
   */
  private async awaitPrefix({ request, sharesSystem }: Call): Promise<() => void> {
    const { system = "", tools = [] } = request;
    let release = (): void => {};
    if (!this.parts.provider.cachesPrompts || !sharesSystem) return release;
    const prefix = tools.length > 0 ? `${tools.length} ${system}` : system;
    const warm = this.warmPrefixes.get(prefix);
    if (warm) await warm;
    else if (tools.length > 0 || Buffer.byteLength(system) >= SHORTEST_CACHED_PROMPT_BYTES) {
      this.warmPrefixes.set(prefix, new Promise((resolve) => (release = resolve)));
    }
    return release;
  }
}
