import { setImmediate as nextTick } from "node:timers/promises";
import { finishAll, type Outlet } from "../core/concurrency.js";
import { messageOf, RunStopped } from "../core/errors.js";
import { remembered } from "../core/memo.js";
import type { Model } from "../core/model.js";
import type { ScoredTrial, Turn } from "../core/transcript.js";
import type { Trial } from "../plan/trials.js";
import type { Scorer } from "../score/scorer.js";
import type { Ask } from "./call.js";
import { type Played, unplayed } from "./conversation.js";
import type { Models } from "./models.js";
import { PairedSet } from "./paired-set.js";
import { isCached, playTrial } from "./play.js";
import { SharedPlays, trialKey } from "./shared-plays.js";

/** Cached trials never wait on anything, so the event loop is let run now and then to hear Ctrl-C. */
const TRIALS_BETWEEN_YIELDS = 200;

interface Runner {
  models: Models;
  scorer: Scorer;
  outlet: Outlet<ScoredTrial>;
  signal?: AbortSignal;
  onTurn?(turn: Turn): void;
}

interface QueueRunner extends Runner {
  plays: SharedPlays;
  /** Of the trials with rivals, those that have yet to count toward the progress. A mere rival never does. */
  unreported: Set<string>;
}

/** Each model works through its own trials with its share of the concurrency, so a slow one holds no other up. */
export async function runTrials(trials: readonly Trial[], runner: Runner): Promise<void> {
  const { models } = runner;
  const queues = new Map<Model, number[]>();
  for (const [index, { arm }] of trials.entries()) remembered(queues, arm.setup.model, () => []).push(index);
  await prepareNeeded(models, trials, queues);
  const busy = new Set(queues.keys());
  const shareOut = (): void => {
    const clients = new Set([...busy].map((model) => models.clientOf(model)));
    for (const client of clients) client.setShare(Math.ceil(models.concurrency / clients.size));
  };
  shareOut();
  const plays = new SharedPlays();
  const unreported = new Set(trials.flatMap((trial) => (trial.rivals && runner.onTurn ? trialKey(trial) : [])));
  await finishAll(
    [...queues].map(async ([model, queue]) => {
      // Under a cap, a set that holds money must not wait for another model's set that is waiting for it.
      const own = { ...runner, unreported, plays: models.cap ? new SharedPlays() : plays };
      await runQueue(trials, queue, models.clientOf(model).conversationsAtOnce, own);
      busy.delete(model);
      shareOut();
    }),
  );
}

/** A model whose replies are all cached needs no key, and is left alone. A lone model readies itself at its first call. */
async function prepareNeeded(models: Models, trials: readonly Trial[], queues: Map<Model, number[]>): Promise<void> {
  if (models.all.length === 1 || models.all.every(({ isPrepared }) => isPrepared)) return;
  const idle = new Set([...queues.keys()].map((model) => models.clientOf(model)));
  const answering = idle.size;
  for (const [model, queue] of queues) {
    for (const index of queue) {
      if (await isCached(models, trials[index] as Trial)) continue;
      idle.delete(models.clientOf(model));
      break;
    }
  }
  if (idle.size < answering) await models.prepare(models.all.filter((client) => !idle.has(client)));
}

async function runQueue(trials: readonly Trial[], queue: number[], atOnce: number, runner: QueueRunner): Promise<void> {
  const { models, outlet } = runner;
  const trialAt = (place: number): Trial => trials[queue[place] as number] as Trial;
  const sharesSystem = queue.length > 1;
  let [next, setEnd] = [0, 0];
  let set: PairedSet<Played & { index: number }> | undefined;

  const playAndPassOn = async (place: number): Promise<void> => {
    const trial = trialAt(place);
    if (models.cap && place === setEnd) {
      const members: Trial[] = [];
      for (; setEnd < queue.length && isSameDraw(trialAt(setEnd), trial); setEnd++) members.push(trialAt(setEnd));
      set = new PairedSet(models, models.cap, members);
    }
    const ownSet = set;
    const played = {
      index: queue[place] as number,
      ...(await playAndScore(trial, sharesSystem, runner, ownSet?.admit)),
    };
    const finished = ownSet ? ownSet.add(played) : [played];
    const isCutByCap = models.cap?.refusal !== undefined && finished.some(({ wasStopped }) => wasStopped);
    if (runner.signal?.aborted) return;
    for (const { index, transcript } of finished) {
      const own = trials[index] as Trial;
      await outlet.put({ index, transcript: isCutByCap ? unplayed(own).transcript : transcript, hashes: own.hashes });
    }
  };

  const worker = async (): Promise<void> => {
    // A set that has begun is finished, since others may be waiting for the money that it holds.
    while (next < (outlet.isClosed ? setEnd : queue.length)) {
      const place = next++;
      try {
        await playAndPassOn(place);
      } catch (error) {
        // The other workers finish their calls, so that those replies are kept.
        models.halt.stop({ kind: "incomplete", message: messageOf(error) });
        failures.push(error);
      }
      if (place % TRIALS_BETWEEN_YIELDS === 0) await nextTick();
    }
  };
  const failures: unknown[] = [];
  await Promise.all(Array.from({ length: Math.min(atOnce, queue.length) }, worker));
  if (failures.length > 0) throw failures[0];
}

function isSameDraw(a: Trial, b: Trial): boolean {
  return a.task === b.task && a.repeat === b.repeat;
}

async function playAndScore(
  trial: Trial,
  sharesSystem: boolean,
  { models, scorer, signal, onTurn, plays, unreported }: QueueRunner,
  admit?: () => Promise<void>,
): Promise<Played> {
  if (models.halt.reason) return unplayed(trial);
  const ask: Ask = (call) => (signal?.aborted ? Promise.reject(new RunStopped("Abandoned.")) : models.ask(call, admit));
  const played = await plays.withRivals(trial, (each) => {
    const isReported = !trial.rivals || unreported.delete(trialKey(each));
    return playTrial(models, each, { ask, tools: models.tools, sharesSystem, onTurn: isReported ? onTurn : undefined });
  });
  try {
    await models.halt.waitFor(scorer.scoreAll(played));
    return played;
  } catch (error) {
    if (error instanceof RunStopped) return unplayed(trial);
    throw error;
  }
}
