import { type Pair, refOf } from "./pairs.js";
import type { ArmReport, Choice } from "./report.js";

/** Adherence, cost and latency, each so that less is better. */
function scoresOf({ adherence, perReply }: ArmReport): (number | undefined)[] {
  return [-(adherence.rate ?? 0), perReply?.cost, perReply?.latency?.median];
}

/** The arms of several models that took the same tasks, each with one that beats it, if any does. */
export function choicesAmong(arms: readonly ArmReport[], pairs: readonly Pair[]): Choice[] | undefined {
  if (!pairs.some(({ baseline, candidate, tasks }) => baseline.model !== candidate.model && tasks.length > 0))
    return undefined;
  const field = arms.filter(({ adherence, sameAs }) => adherence.rate !== null && !sameAs);
  if (new Set(field.map(({ model }) => model)).size < 2) return undefined;
  const rivals = field.filter(({ sameReply }) => !sameReply);
  const known = [0, 1, 2].filter((index) => rivals.some((arm) => scoresOf(arm)[index] !== undefined));
  // An unknown figure gives NaN, with which an arm neither beats nor is beaten.
  const figures = (arm: ArmReport): number[] => known.map((index) => scoresOf(arm)[index] ?? Number.NaN);
  const beats = (rival: ArmReport, arm: ArmReport): boolean => {
    const gaps = figures(rival).map((figure, index) => figure - (figures(arm)[index] ?? 0));
    return gaps.every((gap) => gap <= 0) && gaps.some((gap) => gap < 0);
  };
  const leaders = rivals.filter((arm) => !rivals.some((rival) => beats(rival, arm)));
  return field.map((arm) => {
    const winner = arm.sameReply ? undefined : leaders.find((rival) => beats(rival, arm));
    return {
      arm: refOf(arm),
      unbeaten: leaders.includes(arm) && !figures(arm).some(Number.isNaN),
      beatenBy: winner && refOf(winner),
    };
  });
}
