import { armKey } from "../core/transcript.js";
import type { Plan } from "../plan/plan.js";
import { type Match, matchWithin, type Side } from "../plan/rivalry.js";
import type { ReportSetup } from "./report-setup.js";

/** The pairs of arms that the report will compare. */
export function matchesOf(plan: Plan, setup: ReportSetup, reruns: readonly (Side & { today: Side["arm"] })[]): Match[] {
  const sides = new Map(plan.arms.map((arm) => [armKey(arm.id), { plan, arm }]));
  const extra = new Set(setup.extraArms?.map(armKey));
  const own = plan.arms.map(({ id }) => id).filter((id) => !extra.has(armKey(id)));
  // A search for a shorter prompt leaves one arm for each model, and is not about models.
  const within = setup.shrink ? [] : matchWithin(own, setup.baseline);
  return [
    ...reruns.map((rerun) => ({ baseline: rerun, candidate: { plan, arm: rerun.today }, isChange: true })),
    ...[...(setup.pairs ?? []), ...within].flatMap((pair) => {
      const [baseline, candidate] = [sides.get(armKey(pair.baseline)), sides.get(armKey(pair.candidate))];
      return baseline && candidate ? { baseline, candidate, isChange: "gated" in pair && pair.gated } : [];
    }),
  ];
}
