import { remembered } from "../core/memo.js";
import { preferenceMetric } from "../core/metric.js";
import type { Score } from "../core/rule.js";
import { type ArmId, armKey, type JudgedPick, setupName, type Transcript } from "../core/transcript.js";
import type { Picks } from "./report.js";

export const NO_PICKS: Picks = {
  wins: 0,
  losses: 0,
  splits: 0,
  ties: 0,
  errors: 0,
  shorterWon: 0,
  longerWon: 0,
};

const COUNTS = { win: "wins", loss: "losses", split: "splits", tie: "ties", error: "errors" } as const;

/** One arm against another: by preference, and then by task. */
export type PicksByTask = Map<string, Map<string, Picks>>;

/** The running counts of one arm's picks against each of its opponents. */
export class PickTally {
  readonly opponents = new Map<string, PicksByTask>();

  add({ task, turns }: Transcript): void {
    for (const { picks } of turns) if (picks) for (const pick of picks) this.#addPick(task, pick);
  }

  against(arm: ArmId): PicksByTask | undefined {
    return this.opponents.get(armKey(arm));
  }

  #addPick(task: string, { id, against, outcome, shorterWon }: JudgedPick): void {
    const preferences = remembered(this.opponents, armKey(against), (): PicksByTask => new Map());
    const tasks = remembered(preferences, id, () => new Map<string, Picks>());
    const counts = remembered(tasks, task, () => ({ ...NO_PICKS }));
    counts[COUNTS[outcome]]++;
    if (shorterWon !== undefined) counts[shorterWon ? "shorterWon" : "longerWon"]++;
  }
}

/** So that a lost pick can be shown as a broken rule is. */
export function lossAsScore({ id, against, reason }: JudgedPick): Score {
  const evidence = `lost to ${setupName(against)}${reason ? `: ${reason}` : ""}`;
  return { rule: preferenceMetric(id), outcome: "fail", evidence };
}

/** The pairs of replies that got a result. */
export function judgedOf({ wins, losses, splits, ties }: Picks): number {
  return wins + losses + splits + ties;
}

/** The judge went by the order more often than by the replies, so its picks can't show that they are alike. */
export function isMostlySplit({ wins, losses, splits }: Picks): boolean {
  return splits > wins + losses;
}

/** As a judge that goes by the order alone would have it, so nothing is ruled out. */
export function isAllSplit(picks: Picks | undefined): boolean {
  return picks !== undefined && picks.splits > 0 && picks.wins + picks.losses === 0;
}
