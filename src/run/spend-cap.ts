import pLimit from "p-limit";
import { RunStopped } from "../core/errors.js";
import { formatDollars, plural } from "../core/format.js";

/** What a task's trials under all of one model's arms could cost at most: in all, and for one call each. */
export interface Ceilings {
  whole: number;
  oneCallEach: number;
  /** The setting that would lower them, if any would. */
  setting?: string;
}

/** What a call is counted at. Only a `bound` or a `guess` stands in for a cost that was never reported. */
export interface Charge {
  dollars: number;
  basis: "known" | "bound" | "guess";
  /** What it said, if it failed. */
  failure?: string;
}

/**
 * Two guards. A call starts only if the cap would hold were it, and every call in flight, to cost the most that it
 * can. And a set of paired trials starts only if it should be able to finish, so that money is not left in half a pair.
 */
export class SpendCap {
  /** For calls that have no ceiling, so that only one of them can pass the cap. */
  readonly oneAtATime = pLimit(1);
  private readonly cap: number;
  private spent = 0;
  private readonly calls = new Ledger();
  private readonly sets = new Ledger();
  private dearestSet?: number;
  private waiters: (() => void)[] = [];
  /** What the first step to be refused could have cost. */
  private refused?: { needed: number; setting?: string };
  private known = 0;
  private guesses = 0;
  private failures = { count: 0, last: "" };

  constructor(cap: number) {
    this.cap = cap;
  }

  /** Set once a call has cost more than was held for it, and than was left. */
  get overrun(): string | undefined {
    if (this.fits(0)) return undefined;
    const passed = this.guesses > 0 && this.known <= this.cap ? "may have been passed" : "was passed";
    return `The --max-cost cap of ${formatDollars(this.cap)} ${passed}: ${this.spending}, since a call cost more than was set aside for it.`;
  }

  /** Set once anything has been refused. */
  get refusal(): string | undefined {
    if (this.refused === undefined) return undefined;
    const { needed, setting } = this.refused;
    const { count, last } = this.failures;
    const wayOut =
      needed > this.cap
        ? `Raise the cap${setting ? `, or lower ${setting}` : ""}.`
        : `Run this again to go on${setting ? `; lowering ${setting} leaves less unspent` : ", or raise the cap"}.`;
    const counted =
      this.guesses > 0
        ? `${plural(count, "call")} failed.`
        : `That counts ${plural(count, "failed call")} at the most that each could cost.`;
    return (
      `Stopped at the --max-cost cap of ${formatDollars(this.cap)}: ${this.spending}, and the next ` +
      `step could cost ${formatDollars(needed)}. ${wayOut}${count > 0 ? ` ${counted} The last said: ${last}` : ""}`
    );
  }

  get spending(): string {
    if (this.guesses === 0) return `up to ${formatDollars(this.spent)} is spent`;
    return `${formatDollars(this.known)} is known to be spent, plus an unknown amount on ${plural(this.guesses, "call")}`;
  }

  /** Returns how to settle the call. Its ceiling may rise while it waits. */
  async admitCall(ceiling: () => number, setting: () => string | undefined): Promise<(charge: Charge) => void> {
    while (!this.fits(this.calls.held + ceiling())) {
      if (this.calls.count === 0) throw this.refuse(ceiling(), setting());
      await this.change();
    }
    const release = this.calls.hold(ceiling());
    return ({ dollars, basis, failure }) => {
      this.spent += dollars;
      if (basis === "known") this.known += dollars;
      if (basis === "guess") this.guesses++;
      if (failure !== undefined) this.failures = { count: this.failures.count + 1, last: failure };
      release();
      this.wake();
    };
  }

  /** Returns how to close the set with what it really cost. */
  async admitSet({ whole, oneCallEach, setting }: Ceilings): Promise<(cost: number) => void> {
    for (;;) {
      const isAlone = this.sets.count === 0;
      const likely =
        this.dearestSet === undefined ? (isAlone ? oneCallEach : whole) : 2 * this.dearestSet + oneCallEach;
      const needed = Math.min(whole, likely);
      if (this.fits(this.sets.held + needed)) {
        const release = this.sets.hold(this.dearestSet === undefined ? whole : needed);
        return (cost) => {
          this.dearestSet = Math.max(this.dearestSet ?? 0, cost);
          release();
          this.wake();
        };
      }
      if (isAlone) throw this.refuse(needed, setting);
      await this.change();
    }
  }

  private fits(more: number): boolean {
    return this.spent + more <= this.cap;
  }

  private refuse(needed: number, setting?: string): RunStopped {
    this.refused ??= { needed, setting };
    return new RunStopped("The spending cap was reached.");
  }

  private change(): Promise<void> {
    return new Promise((resolve) => this.waiters.push(resolve));
  }

  private wake(): void {
    for (const resolve of this.waiters.splice(0)) resolve();
  }
}

class Ledger {
  held = 0;
  count = 0;

  hold(amount: number): () => void {
    this.held += amount;
    this.count++;
    return () => {
      // Back to exactly zero, so that rounding can't build up.
      this.held = --this.count === 0 ? 0 : this.held - amount;
    };
  }
}
