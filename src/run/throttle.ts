import pLimit, { type LimitFunction } from "p-limit";
import type { Halt } from "./halt.js";

const LOW_HEADROOM = 0.1;
const LONGEST_PRECAUTION_MS = 2000;

/** One model's concurrency: halved on a rate limit, and won back a call at a time. */
export class Throttle {
  private readonly limit: LimitFunction;
  private readonly halt: Halt;
  private ceiling: number;
  private hasBackedOff = false;
  private pausedUntil = 0;
  private successes = 0;
  /** Pauses since a call last succeeded. */
  pausesInARow = 0;

  constructor(ceiling: number, halt: Halt) {
    this.ceiling = ceiling;
    this.limit = pLimit(ceiling);
    this.halt = halt;
  }

  run<T>(attempt: () => Promise<T>): Promise<T> {
    return this.limit(async () => {
      while (this.pausedUntil > performance.now()) await this.halt.sleep(this.pausedUntil - performance.now());
      return attempt();
    });
  }

  setCeiling(ceiling: number): void {
    this.ceiling = ceiling;
    this.limit.concurrency = this.hasBackedOff ? Math.min(this.limit.concurrency, ceiling) : ceiling;
  }

  /** The calls of one burst are refused together, and count as one refusal. */
  rateLimited(pauseMs: number): void {
    if (performance.now() >= this.pausedUntil) {
      this.pausesInARow++;
      this.narrowTo(Math.floor(this.limit.concurrency / 2));
    }
    this.pause(pauseMs);
  }

  /** Eases off before the server has to refuse. */
  noteHeadroom({ remainingShare, resetMs = 0 }: { remainingShare: number; resetMs?: number }): void {
    if (remainingShare < LOW_HEADROOM) this.narrowTo(this.limit.concurrency - 1);
    if (remainingShare <= 0) this.pause(Math.min(resetMs, LONGEST_PRECAUTION_MS));
  }

  succeeded(): void {
    this.pausesInARow = 0;
    if (this.limit.concurrency >= this.ceiling || ++this.successes < this.limit.concurrency) return;
    this.successes = 0;
    this.limit.concurrency++;
  }

  private narrowTo(concurrency: number): void {
    this.hasBackedOff = true;
    this.successes = 0;
    this.limit.concurrency = Math.max(1, concurrency);
  }

  private pause(milliseconds: number): void {
    this.pausedUntil = Math.max(this.pausedUntil, performance.now() + milliseconds);
  }
}
