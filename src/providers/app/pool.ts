import { InputError, messageOf } from "../../core/errors.js";
import type { Env, Model } from "../../core/model.js";
import { AppProcess, type Start } from "./process.js";
import type { Answer } from "./reply.js";
import type { AppRequest } from "./types.js";

/** Each turn in flight holds a process. */
export const MOST_PROCESSES = 8;
/** Starting may take longer than a short `--timeout` gives a turn. */
const LEAST_START_MS = 60_000;

export type Turn = Omit<AppRequest, "signal">;

/** Runs a turn against its clock, which starts only once a process is free. */
export type Timed = (ask: (signal: AbortSignal) => Promise<Answer>) => Promise<Answer>;

/** Grows by one process at a time while turns are waiting, so a quick application never needs many. */
export class ProcessPool {
  readonly #model: Model;
  readonly #start: Start;
  readonly #env: Env;
  readonly #startMs: number;
  readonly #all: AppProcess[] = [];
  readonly #idle: AppProcess[] = [];
  readonly #waiting: ((child: AppProcess | Answer) => void)[] = [];
  #isStarting = false;
  /** A second copy failed to start, as one does that listens on a fixed port. */
  #isFull = false;

  constructor(model: Model, start: Start, env: Env, timeoutMs: number) {
    this.#model = model;
    this.#start = start;
    this.#env = env;
    this.#startMs = Math.max(timeoutMs, LEAST_START_MS);
  }

  async prepare(stop: AbortSignal): Promise<void> {
    this.#idle.push(await this.#launch(stop));
  }

  async answer(request: Turn, stop: AbortSignal, timed: Timed): Promise<Answer> {
    const child = await new Promise<AppProcess | Answer>((resolve) => {
      this.#waiting.push(resolve);
      this.#dispatch(stop);
    });
    if (!(child instanceof AppProcess)) return child;
    const answer = await timed((signal) => child.exchange({ request }, signal) as Promise<Answer>);
    // Its successor may need what it holds.
    if (!child.isUsable) await child.end();
    this.#idle.push(child);
    this.#dispatch(stop);
    return answer;
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((child) => child.end()));
  }

  #dispatch(stop: AbortSignal): void {
    while (this.#waiting.length > 0 && this.#idle.length > 0) {
      const child = this.#idle.pop();
      if (child?.isUsable) this.#waiting.shift()?.(child);
    }
    const isAnyUsable = (): boolean => this.#all.some(({ isUsable }) => isUsable);
    if (this.#waiting.length === 0 || this.#isStarting || (this.#isFull && isAnyUsable())) return;
    this.#isStarting = true;
    void this.#launch(stop)
      .then(
        (child) => this.#idle.push(child),
        (error) => {
          if (isAnyUsable()) this.#isFull = true;
          else this.#waiting.shift()?.({ failure: `ended, and then ${messageOf(error)}` });
        },
      )
      .finally(() => {
        this.#isStarting = false;
        this.#dispatch(stop);
      });
  }

  async #launch(stop: AbortSignal): Promise<AppProcess> {
    const { label, app } = this.#model;
    stop.throwIfAborted();
    // Ours holds what today's suite has set.
    const child = new AppProcess(app?.cwd, (this.#env === process.env && app?.env?.()) || this.#env);
    this.#all.push(child);
    const late = AbortSignal.timeout(this.#startMs);
    const answer = await child.exchange({ start: this.#start }, AbortSignal.any([stop, late]));
    if (!("failure" in answer)) return child;
    await child.end();
    const cause = late.aborted ? "it never finished loading." : answer.kind ? answer.failure : `it ${answer.failure}`;
    throw new InputError(`${label}${app?.at ? ` at ${app.at}` : ""} can't start: ${cause}`);
  }
}
