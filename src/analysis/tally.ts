import { remembered } from "../core/memo.js";
import type { ArmId, Transcript } from "../core/transcript.js";
import { ArmTally, type TaskHashes } from "./arm-tally.js";

/** Counts scored trials as they finish, and keeps none of them. The order of arrival changes no figure. */
export interface Tally {
  add(transcript: Transcript, hashes: TaskHashes): void;
  of(arm: ArmId): ArmTally;
}

/** However many tasks fail, a failing reply is kept for each of `mustPassTasks`. */
export function createTally(mustPassTasks: readonly string[] = []): Tally {
  // Nested, because making one key of the three names costs as much as counting the trial.
  const arms = new Map<string, Map<string, Map<string, ArmTally>>>();
  const alwaysKept = new Set(mustPassTasks);
  const of = ({ model, variant, reminder }: ArmId): ArmTally => {
    const variants = remembered(arms, model, () => new Map());
    const reminders = remembered(variants, variant, () => new Map<string, ArmTally>());
    return remembered(reminders, reminder, () => new ArmTally(alwaysKept));
  };
  return { of, add: (transcript, hashes) => of(transcript).add(transcript, hashes) };
}
