import { remembered } from "../core/memo.js";
import { ADHERENCE } from "../core/metric.js";
import { compareSample } from "./comparison.js";
import { pairArms, refOf } from "./pairs.js";
import type { ArmReport, Comparison, Report } from "./report.js";
import { rateSample } from "./samples.js";

export interface Lead {
  first: ArmReport;
  second: ArmReport;
  /** Every other arm with the first's very rate. */
  tied: ArmReport[];
  /** Of the first against the second; none if they share no scored task. */
  comparison: Comparison | undefined;
}

/** The arms of each model, apart for each report that they came from. */
export function byModel(arms: readonly ArmReport[]): ArmReport[][] {
  const groups = new Map<string, ArmReport[]>();
  for (const arm of arms) remembered(groups, JSON.stringify([arm.source, arm.model]), () => []).push(arm);
  return [...groups.values()];
}

/** The scored arms, best first, each set of replies once. Of two that tie, the one with fewer bytes. */
export function ranked(arms: readonly ArmReport[]): ArmReport[] {
  return arms
    .filter(({ adherence, sameAs }) => adherence.rate !== null && !sameAs)
    .sort(
      (a, b) =>
        (b.adherence.rate ?? 0) - (a.adherence.rate ?? 0) || (a.firstRequestBytes ?? 0) - (b.firstRequestBytes ?? 0),
    );
}

/** A two-sided test of the winner against the runner-up needs no correction for the rest (Hung and Fithian 2019). */
export function leadAmong(arms: readonly ArmReport[], margin: number, alpha: number): Lead | undefined {
  const [first, ...others] = ranked(arms.filter(({ sameReply }) => !sameReply));
  const [second] = others;
  if (!first || !second) return undefined;
  const pair = pairArms("within", second, first);
  const sample = rateSample(pair, ADHERENCE);
  const tied = others.filter(({ adherence }) => adherence.rate === first.adherence.rate);
  return { first, second, tied, comparison: sample && compareSample(pair, sample, margin, alpha) };
}

export function bestOfEachModel(arms: readonly ArmReport[], margin: number, alpha: number): Report["best"] {
  return byModel(arms).flatMap((rivals) => {
    const lead = leadAmong(rivals, margin, alpha);
    if (!lead || lead.first.adherence.rate === 0) return [];
    const tiedWith = lead.tied.length > 0 ? lead.tied.map(refOf) : undefined;
    return { arm: refOf(lead.first), clear: lead.comparison?.verdict === "better", tiedWith };
  });
}

export function isUnbeaten(arm: ArmReport, arms: readonly ArmReport[]): boolean {
  const { rate } = arm.adherence;
  const bytes = arm.firstRequestBytes ?? 0;
  const beats = (rival: ArmReport): boolean =>
    rival.model === arm.model &&
    !rival.sameReply &&
    (rival.firstRequestBytes ?? bytes) < bytes &&
    (rival.adherence.rate ?? 0) > (rate ?? 0);
  return rate !== null && !arm.sameReply && !arms.some(beats);
}
