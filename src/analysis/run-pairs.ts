import { type ArmId, armKey, setupName } from "../core/transcript.js";
import {
  asPlanned,
  checkComparable,
  matchArms,
  type PlannedArm,
  type RuleChanges,
  ruleChanges,
  SIDES,
} from "./match.js";
import { collapsedRules, onlyIn, type Pair, pairArms, pairReports, sharesEveryCall } from "./pairs.js";
import { byModel } from "./ranking.js";
import { type ArmReport, BASELINE_SOURCE, type Report } from "./report.js";
import type { ReportInput } from "./report-input.js";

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
    redraw: gated && input.canRedraw ? baseline : undefined,
  }));
  const cuts = input.ablation?.flatMap(({ full, without }) => without.map(({ arm }) => pairOf("cut", full, arm)));
  const earlier = input.baselineReport
    ? pairWithBaseline(input, input.baselineReport, byKey, ownArms, partial)
    : { pairs: [], leftOut: [], earlier: [] };
  const pairs = [...earlier.pairs, ...requested, ...(cuts ?? [...pairWithin(ownArms), ...pairModels(ownArms)])];
  const isApart = ({ baseline, candidate }: Pair): boolean =>
    !baseline.source && input.tally.of(baseline).timing.isApartFrom(input.tally.of(candidate).timing);
  return { ...earlier, pairs: pairs.map((pair) => ({ ...pair, timedApart: isApart(pair) })) };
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

/** Each arm against the first model's with the same prompt, or else against its only arm. */
function pairModels(arms: readonly ArmReport[]): Pair[] {
  const [first = [], ...others] = byModel(arms);
  return others.flatMap((rivals) =>
    rivals.flatMap((arm) => {
      const isAlone = first.length === 1 && rivals.length === 1;
      const baseline = first.find((each) => isAlone || setupName(each) === setupName(arm));
      const pair = baseline && !arm.sameAs ? pairArms("models", baseline, arm) : undefined;
      return pair?.tasks.length ? pair : [];
    }),
  );
}

function pairWithBaseline(
  { rules, reruns = [], kind, redrawsAlone, isUntraced }: ReportInput,
  report: Report,
  byKey: ReadonlyMap<string, ArmReport>,
  arms: readonly ArmReport[],
  partial: boolean,
): Paired {
  const changes = ruleChanges(report.rules, rules);
  const rerunOf = (arm: ArmId): ArmId | undefined => reruns.find(({ of }) => armKey(of) === armKey(arm))?.arm;
  // A partial run may lack the tasks in common only so far, but it never lacks arms.
  if (!partial || matchArms(report.arms, arms).pairs.length === 0) {
    const isRerun = (arm: ArmReport, now: Pick<PlannedArm, "unchanged">): boolean =>
      Boolean(rerunOf(arm) ?? now.unchanged);
    checkComparable(report, { arms: arms.map(asPlanned), rules }, { isGate: true, isRerun });
  }
  const earlier = report.arms.map((arm) => ({ ...arm, source: BASELINE_SOURCE }));
  const leftOut = new Map<string, string>();
  const pairs = matchArms(earlier, arms).pairs.flatMap(({ baseline, candidate }): Pair[] => {
    const redraw = rerunOf(baseline);
    const rerun = redraw && byKey.get(armKey(redraw));
    if (rerun === candidate || candidate.unchanged) {
      const asNow = { ...baseline, tasks: candidate.tasks };
      return [{ ...pairArms("change", asNow, candidate), baseline, gated: true, unchanged: true }];
    }
    if (rerun && rerun.tasks.length === candidate.tasks.length)
      return [{ ...pairInRun("change", rerun, candidate), gated: true, redraw }];
    const today = new Set(rerun?.tasks);
    const across = pairReports([withRerun(baseline, rerun)], [candidate], SIDES, (task) =>
      today.has(task) ? NO_CHANGES : changes,
    );
    for (const { task, reason } of across.leftOut)
      if (!partial || reason !== onlyIn(SIDES.baseline)) leftOut.set(task, reason);
    const isAlone = redrawsAlone && !redraw;
    const collapsed = isAlone ? collapsedRules(pairArms("change", baseline, candidate), changes, isUntraced) : [];
    // A run leaves out a task on purpose. A log may have lost it.
    return across.pairs.map((pair) => ({
      ...pair,
      baseline,
      gated: true,
      redraw,
      redrawsAlone: isAlone,
      isUntraced,
      collapsedRules: collapsed,
      rerun,
      absent: kind === "score" ? pair.absent : [],
    }));
  });
  return { pairs, leftOut: Array.from(leftOut, ([task, reason]) => ({ task, reason })), earlier };
}

const NO_CHANGES: RuleChanges = { added: [], removed: [], edited: [], rescored: [] };

/** The baseline's arm, with what it did today in place of the figures that would not do. */
function withRerun(baseline: ArmReport, rerun: ArmReport | undefined): ArmReport {
  if (!rerun) return baseline;
  const ids = new Set(rerun.tasks.map(({ id }) => id));
  return { ...baseline, tasks: [...baseline.tasks.filter(({ id }) => !ids.has(id)), ...rerun.tasks] };
}
