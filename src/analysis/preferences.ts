import { armKey } from "../core/transcript.js";
import { type Pair, pairArms } from "./pairs.js";
import { NO_PICKS, type PicksByTask } from "./pick-tally.js";
import type { ArmReport, Picks } from "./report.js";
import type { ReportInput } from "./report-input.js";

/** Gives each pair its judge's picks, and adds a pair for any two arms that were judged and are in none. */
export function withPicks(pairs: Pair[], arms: readonly ArmReport[], { tally, preferences }: ReportInput): Pair[] {
  if (!preferences) return pairs;
  const picksOf = (candidate: ArmReport, baseline: ArmReport): PicksByTask | undefined =>
    // A stored arm has no replies here, though one of today's may bear its name.
    candidate.source || baseline.source ? undefined : tally.of(candidate).picks.against(baseline);
  const isPaired = (one: ArmReport, other: ArmReport): boolean =>
    pairs.some(({ baseline, candidate }) => [one, other].every((arm) => arm === baseline || arm === candidate));
  const unpaired = arms.flatMap((candidate) =>
    arms
      .filter((arm) => tally.of(candidate).picks.opponents.has(armKey(arm)) && !isPaired(arm, candidate))
      .map((baseline) => pairArms("within", baseline, candidate)),
  );
  return [...pairs, ...unpaired].map((pair) => {
    const [forwards, backwards] = [picksOf(pair.candidate, pair.baseline), picksOf(pair.baseline, pair.candidate)];
    const byTask = (id: string): Map<string, Picks> => {
      if (pair.unchanged && !forwards)
        return new Map(pair.tasks.map(([, task]) => [task.id, { ...NO_PICKS, ties: task.trials ?? 1 }]));
      const reversed = Array.from(backwards?.get(id) ?? [], ([task, picks]): [string, Picks] => [
        task,
        { ...picks, wins: picks.losses, losses: picks.wins },
      ]);
      return forwards?.get(id) ?? new Map(reversed);
    };
    return { ...pair, picks: new Map(preferences.map(({ id }) => [id, byTask(id)])) };
  });
}
