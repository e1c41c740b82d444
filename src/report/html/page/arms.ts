import type { ArmRef, Report } from "../../../analysis/report.js";
import { armKey } from "../../../core/transcript.js";
import { nameArms } from "../../arm-names.js";
import type { PageArm } from "../page-data.js";

export interface Arm extends PageArm {
  index: number;
  /** As in the other reports. */
  name: string;
  /** Among the arms of its own model. */
  shortName: string;
}

export function withNames(arms: readonly PageArm[]): Arm[] {
  const names = nameArms(arms);
  return arms.map((arm, index) => ({ ...arm, index, name: names.full(arm), shortName: names.short(arm) }));
}

export function findArm(arms: readonly Arm[], ref: ArmRef): Arm | undefined {
  const alike = arms.filter((arm) => armKey(arm) === armKey(ref));
  return alike.find(({ source }) => source === ref.source) ?? (alike.length === 1 ? alike[0] : undefined);
}

/** The arm that each arm is most naturally read beside: its baseline, or for a baseline its first candidate. */
export function pairArms(arms: readonly Arm[], comparisons: Report["comparisons"]): Map<Arm, Arm> {
  const pairs = comparisons
    .filter(({ metric }) => metric === "adherence")
    .map(({ baseline, candidate }) => [findArm(arms, candidate), findArm(arms, baseline)] as const);
  const partners = new Map<Arm, Arm>();
  for (const arm of arms) {
    const partner =
      pairs.find(([candidate]) => candidate === arm)?.[1] ??
      pairs.find(([, baseline]) => baseline === arm)?.[0] ??
      arms.find((other) => other !== arm && other.isBaseline) ??
      arms.find((other) => other !== arm);
    if (partner) partners.set(arm, partner);
  }
  return partners;
}
