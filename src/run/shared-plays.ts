import { finishAll } from "../core/concurrency.js";
import { remembered } from "../core/memo.js";
import { armKey } from "../core/transcript.js";
import type { Trial } from "../plan/trials.js";
import type { Unscored } from "../score/scorer.js";
import { type Played, unplayed } from "./conversation.js";

/** Rivals start close together. One that has been forgotten is played again, from the cache. */
const MOST_KEPT = 256;

export function trialKey({ arm, task, repeat, draw, hashes }: Trial): string {
  return JSON.stringify([armKey(arm.id), hashes.requestHash, task.id, repeat, draw]);
}

/** Plays a trial together with those that it is judged against, each once however many need it. */
export class SharedPlays {
  private readonly recent = new Map<string, Promise<Played>>();

  /** All start at once, so they share a batch, and a trial never waits for one that a later trial began. */
  async withRivals(trial: Trial, play: (trial: Trial) => Promise<Played>): Promise<Played & Unscored> {
    if (!trial.rivals) return play(trial);
    const once = (each: Trial): Promise<Played> => {
      if (this.recent.size > MOST_KEPT) this.recent.delete(this.recent.keys().next().value as string);
      return remembered(this.recent, trialKey(each), () => play(each));
    };
    const { reference, preferences, opponents } = trial.rivals;
    const plays = [trial, ...opponents, ...(typeof reference === "object" ? [reference] : [])].map(once);
    await finishAll(plays);
    const [own, ...others] = (await Promise.all(plays)) as [Played, ...Played[]];
    if (others.some(({ wasStopped }) => wasStopped)) return unplayed(trial);
    const transcripts = others.map(({ transcript }) => transcript);
    const rivals = {
      reference: transcripts[opponents.length],
      preferences,
      opponents: transcripts.slice(0, opponents.length),
    };
    return { ...own, rivals };
  }
}
