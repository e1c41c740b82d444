import { setMaxListeners } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { InputError, RunStopped } from "../core/errors.js";

/** `refused` is the user's to mend: a bad key, an unknown model, a missing package. */
export interface HaltReason {
  kind: "interrupted" | "refused" | "incomplete";
  message: string;
}

/** Calls in flight are already paid for, so they get this long to land in the cache. */
const GRACE_MS = 5000;
/** Once calls are cancelled, a user's code gets this long to end by itself. */
const PATIENCE_MS = 500;

/** Ends a run, once, for the first reason given. */
export class Halt {
  reason?: HaltReason;
  private readonly waits = new AbortController();
  private readonly calls = new AbortController();

  constructor() {
    setMaxListeners(0, this.waits.signal, this.calls.signal);
  }

  /** For calls in flight. */
  get signal(): AbortSignal {
    return this.calls.signal;
  }

  stop(reason: HaltReason): RunStopped {
    this.reason ??= reason;
    this.waits.abort();
    if (reason.kind === "interrupted") this.calls.abort();
    else setTimeout(() => this.calls.abort(), GRACE_MS).unref();
    return new RunStopped(this.reason.message);
  }

  get wasInterrupted(): boolean {
    return this.reason?.kind === "interrupted";
  }

  /** A refusal is the user's to mend, so it ends the command without a report. */
  throwIfRefused(): void {
    if (this.reason?.kind === "refused") throw new InputError(this.reason.message);
  }

  throwIfStopped(): void {
    if (this.reason) throw new RunStopped(this.reason.message);
  }

  /** Waits for a user's code, which may never end, unless the run is stopped. Then it fails with `RunStopped`. */
  async waitFor(work: Promise<void> | undefined): Promise<void> {
    if (!work) return;
    let timer: NodeJS.Timeout | undefined;
    let losePatience = (): void => {};
    try {
      await new Promise<void>((resolve, reject) => {
        losePatience = () => {
          timer = setTimeout(() => reject(new RunStopped(this.reason?.message)), PATIENCE_MS);
        };
        if (this.signal.aborted) losePatience();
        else this.signal.addEventListener("abort", losePatience);
        work.then(resolve, reject);
      });
    } finally {
      clearTimeout(timer);
      this.signal.removeEventListener("abort", losePatience);
    }
  }

  async sleep(milliseconds: number): Promise<void> {
    await delay(milliseconds, undefined, { signal: this.waits.signal }).catch(() => this.throwIfStopped());
  }
}
