import { type ArmId, armKey } from "../core/transcript.js";
import { asPlanned, checkComparable, matchArms } from "./match.js";
import { onlyIn, type Pair, pairArms, pairReports, sharesEveryCall } from "./pairs.js";
import { byModel } from "./ranking.js";
import { type ArmReport, BASELINE_SOURCE, type Report, type RuleInfo } from "./report.js";
import type { ReportInput } from "./report-input.js";

const SIDES = { baseline: "the baseline", candidate: "this run" };

interface Paired {
  pairs: Pair[];
  leftOut: Report["leftOut"];
  /** The arms of its baseline report. */
  earlier: ArmReport[];
}

/** All that one run compares: first with its baseline report or earlier self, and then within itself. */
export function pairRun(
  input: ReportInput,
  arms: readonly ArmReport[],
  ownArms: readonly ArmReport[],
  partial: boolean,
): Paired {
  const byKey = new Map(arms.map((arm) => [armKey(arm), arm]));
  const pairOf = (purpose: Pair["purpose"], baseline: ArmId, candidate: ArmId): Pair => {
    const [before, after] = [byKey.get(armKey(baseline)), byKey.get(armKey(candidate))];
    if (!before || !after)
      throw new Error(`The report lacks one of the arms ${armKey(baseline)} and ${armKey(candidate)}.`);
    return pairInRun(purpose, before, after);
  };
  const requested = (input.pairs ?? []).map(({ baseline, candidate, gated }) => ({
    ...pairOf(gated ? "change" : "noise", baseline, candidate),
    gated,
  }));
  const cuts = input.ablation?.flatMap(({ full, without }) => without.map(({ arm }) => pairOf("cut", full, arm)));
  const earlier = input.baselineReport
    ? pairWithBaseline(input.baselineReport, ownArms, input.rules, partial)
    : { pairs: [], leftOut: [], earlier: [] };
  return { ...earlier, pairs: [...earlier.pairs, ...requested, ...(cuts ?? pairWithin(ownArms))] };
}

/** A noise check sends the same requests on purpose, and draws its own replies. */
function pairInRun(purpose: Pair["purpose"], baseline: ArmReport, candidate: ArmReport): Pair {
  const unchanged = purpose !== "noise" && sharesEveryCall(baseline, candidate);
  return { ...pairArms(purpose, baseline, candidate), unchanged };
}

function pairWithin(arms: readonly ArmReport[]): Pair[] {
  return byModel(arms).flatMap((rivals) => {
    const baseline = rivals.find(({ isBaseline }) => isBaseline);
    return baseline ? rivals.filter((arm) => arm !== baseline).map((arm) => pairInRun("within", baseline, arm)) : [];
  });
}

function pairWithBaseline(
  report: Report,
  arms: readonly ArmReport[],
  rules: readonly RuleInfo[],
  partial: boolean,
): Paired {
  // A partial run may lack the tasks in common only so far, but it never lacks arms.
  if (!partial || matchArms(report.arms, arms).pairs.length === 0)
    checkComparable(report, { arms: arms.map(asPlanned), rules }, SIDES);
  const earlier = report.arms.map((arm) => ({ ...arm, source: BASELINE_SOURCE }));
  const across = pairReports(earlier, arms, SIDES);
  const pairs = across.pairs.map((pair) => ({ ...pair, gated: true, unchanged: pair.candidate.unchanged === true }));
  return {
    pairs,
    leftOut: across.leftOut.filter(({ reason }) => !partial || reason !== onlyIn(SIDES.baseline)),
    earlier,
  };
}
