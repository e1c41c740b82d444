import type { ArmRef, Comparison } from "../../../analysis/report.js";
import { ADHERENCE } from "../../../core/metric.js";
import { type ArmLabels, pairKey, refKey } from "../../arm-labels.js";
import { together } from "../../document.js";
import type { PageArm } from "../page-data.js";

export interface Arm extends PageArm {
  /** Its place in the page's data. */
  index: number;
  /** As in the other reports. */
  name: string;
  /** Its model, where the arms are listed under their models, and its name under that heading. */
  heading: string | undefined;
  shortName: string;
}

export type ArmFinder = (ref: ArmRef) => Arm | undefined;

/** With the arms of one model together. */
export function withNames(arms: readonly PageArm[], names: ArmLabels): Arm[] {
  const named = arms.map((arm, index) => ({
    ...arm,
    index,
    name: names.full(arm),
    heading: names.group(arm),
    shortName: names.short(arm),
  }));
  return together(named, ({ heading }) => heading);
}

export function armFinder(arms: readonly Arm[]): ArmFinder {
  const byKey = new Map(arms.map((arm) => [refKey(arm), arm]));
  return (ref) => byKey.get(refKey(ref));
}

/** For each arm that is compared with any, the arms that it is compared with. */
export function baselinesOf(comparisons: readonly Comparison[], armOf: ArmFinder): Map<Arm, Arm[]> {
  const baselines = new Map<Arm, Arm[]>();
  for (const comparison of comparisons.filter(({ metric }) => metric === ADHERENCE)) {
    const [baseline, candidate] = [armOf(comparison.baseline), armOf(comparison.candidate)];
    if (baseline && candidate) baselines.set(candidate, [...(baselines.get(candidate) ?? []), baseline]);
  }
  return baselines;
}

/** The pair that the main finding is about; then the gated, worst first; then the others, best first. */
export function pairsInOrder(comparisons: readonly Comparison[], lead: Comparison | undefined): Comparison[] {
  const leads = (pair: Comparison): number => Number(lead !== undefined && pairKey(pair) === pairKey(lead));
  return comparisons
    .filter(({ metric }) => metric === ADHERENCE)
    .sort(
      (a, b) =>
        leads(b) - leads(a) || Number(b.gated) - Number(a.gated) || (a.gated ? 1 : -1) * (a.difference - b.difference),
    );
}

/** The arm that each is most naturally read beside: its baseline, or for a baseline its first candidate. */
export function partnersOf(arms: readonly Arm[], baselines: ReadonlyMap<Arm, Arm[]>): Map<Arm, Arm> {
  const partners = new Map<Arm, Arm>();
  for (const arm of arms) {
    const others = arms.filter((other) => other !== arm);
    const partner =
      baselines.get(arm)?.[0] ??
      others.find((other) => baselines.get(other)?.includes(arm)) ??
      others.find(({ isBaseline }) => isBaseline) ??
      others[0];
    if (partner) partners.set(arm, partner);
  }
  return partners;
}
