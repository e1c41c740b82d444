import { remembered } from "../core/memo.js";
import { type ArmId, armKey, type Transcript } from "../core/transcript.js";
import { ArmTally, type TaskHashes } from "./arm-tally.js";

/** Counts scored trials as they finish, and keeps none of them. The order of arrival changes no figure. */
export interface Tally {
  add(transcript: Transcript, hashes: TaskHashes): void;
  of(arm: ArmId): ArmTally;
}

/** However many tasks fail, a failing reply is kept for each of `mustPassTasks`. */
export function createTally(mustPassTasks: readonly string[] = []): Tally {
  const arms = new Map<string, ArmTally>();
  const alwaysKept = new Set(mustPassTasks);
  const of = (arm: ArmId): ArmTally => remembered(arms, armKey(arm), () => new ArmTally(alwaysKept));
  return { of, add: (transcript, hashes) => of(transcript).add(transcript, hashes) };
}
