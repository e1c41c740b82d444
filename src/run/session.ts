import { finishAll, streamOf } from "../core/concurrency.js";
import { RunStopped } from "../core/errors.js";
import type { Model } from "../core/model.js";
import type { Preference, Rule } from "../core/rule.js";
import type { ScoredTrial } from "../core/transcript.js";
import type { Recording } from "../plan/recordings.js";
import type { Trial } from "../plan/trials.js";
import { Scorer, type Unscored } from "../score/scorer.js";
import { judgeThrough } from "./call.js";
import { Estimator } from "./estimate.js";
import { Models, type Prices } from "./models.js";
import { ProgressCounter } from "./progress.js";
import { runTrials } from "./schedule.js";
import type { Activity, Estimate, Progress, SessionOptions } from "./types.js";

/** Named before any call, so that a missing price or a broken check costs nothing. */
export interface Needs {
  models?: readonly Model[];
  rules?: readonly Rule[];
  preferences?: readonly Preference[];
  prices?: Prices;
}

export interface SessionOutcome {
  activity: Activity & { seconds: number };
  /** Why some planned calls were never made. */
  stops: string[];
  wasInterrupted: boolean;
}

/** One command's work: any number of rounds of trials, under one cache index and one spending cap. */
export class Session {
  readonly models: Models;
  private readonly scorer: Scorer;
  private readonly started = performance.now();
  private readonly judgedRules: Rule[] = [];
  private hasPreference = false;
  private readonly progress?: ProgressCounter;

  constructor(options: SessionOptions & { onProgress?(progress: Progress): void }) {
    const models = new Models(options);
    this.models = models;
    this.progress = options.onProgress && new ProgressCounter(models, options.onProgress);
    this.scorer = new Scorer(judgeThrough((call) => models.askAlone(call)));
  }

  /** May be called again. It loads no SDK and reads no credentials. */
  async open({ models = [], rules = [], preferences = [], prices }: Needs): Promise<this> {
    await this.models.add([...models, ...[...rules, ...preferences].flatMap(({ judge }) => judge ?? [])], prices);
    await this.scorer.load(rules);
    this.hasPreference ||= preferences.length > 0;
    for (const rule of rules) if (rule.judge) this.judgedRules.push(rule);
    return this;
  }

  get hasJudge(): boolean {
    return this.judgedRules.length > 0 || this.hasPreference;
  }

  /** Every call that was wanted so far has been tried. */
  get isWhole(): boolean {
    return this.models.stops.length === 0;
  }

  /** Yields every trial once, played or not, as it finishes. `signal` abandons this round alone, and then it throws. */
  async *run(trials: readonly Trial[], signal?: AbortSignal): AsyncGenerator<ScoredTrial> {
    const { models, scorer, progress } = this;
    progress?.expect(trials);
    yield* streamOf<ScoredTrial>((outlet) =>
      runTrials(trials, { models, scorer, outlet, signal, onTurn: progress?.onTurn }),
    );
    signal?.throwIfAborted();
    models.halt.throwIfRefused();
  }

  /** Scores conversations that have already taken place. Only a judge is ever called. */
  async *score(conversations: AsyncIterable<Recording>): AsyncGenerator<ScoredTrial> {
    const { halt, all } = this.models;
    const workers = Math.max(1, ...all.map((client) => client.conversationsAtOnce));
    let count = 0;
    yield* streamOf<ScoredTrial>((outlet) =>
      finishAll(
        Array.from({ length: workers }, async () => {
          for await (const conversation of conversations) {
            const index = count++;
            await this.scoreOrLeave(conversation);
            await outlet.put({ index, transcript: conversation.transcript, hashes: conversation.hashes });
            if (halt.reason || outlet.isClosed) return;
          }
        }),
      ),
    );
    halt.throwIfRefused();
  }

  /** What `run` and `score` would send and cost. Nothing is sent or written. */
  async estimate(work: { trials?: readonly Trial[]; conversations?: AsyncIterable<Recording> }): Promise<Estimate> {
    const estimator = new Estimator(this.models);
    await estimator.load(this.judgedRules);
    for (const trial of work.trials ?? []) await estimator.run(trial);
    for await (const conversation of work.conversations ?? []) await estimator.score(conversation);
    return estimator.estimate;
  }

  /** After the last round. A `--fresh` run that was cut short stays open to resume, and one with failed calls does so once. */
  finish(): SessionOutcome {
    const { activity, stops, halt, folder, hasFailedCall } = this.models;
    if (stops.length === 0 && (!hasFailedCall || folder.resumption)) folder.finishFresh();
    const seconds = (performance.now() - this.started) / 1000;
    return { activity: { ...activity, seconds }, stops, wasInterrupted: halt.wasInterrupted };
  }

  close(): Promise<void> {
    return this.models.close();
  }

  private async scoreOrLeave(conversation: Unscored): Promise<void> {
    try {
      await this.models.halt.waitFor(this.scorer.scoreAll(conversation));
    } catch (error) {
      if (!(error instanceof RunStopped)) throw error;
      for (const turn of conversation.transcript.turns)
        Object.assign(turn, {
          status: turn.status === "scripted" ? "scripted" : "unreached",
          scores: [],
          picks: undefined,
        });
    }
  }
}

/** Closes it, however its use ends. */
export async function using<Open extends { close(): unknown }, T>(
  opening: Open | Promise<Open>,
  use: (open: Open) => Promise<T>,
): Promise<T> {
  const open = await opening;
  try {
    return await use(open);
  } finally {
    await open.close();
  }
}
