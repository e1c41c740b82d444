import { ALPHA } from "../core/confidence.js";
import { formatCount } from "../core/format.js";
import { armKey } from "../core/transcript.js";
import { type Ablation, ablationFindings, type MeasuredCut, sectionEffects } from "./ablation.js";
import { phraseArms } from "./arm-phrases.js";
import { reportArm } from "./arm-report.js";
import { type ComparedPair, comparePairs } from "./comparison.js";
import { detailsOf } from "./details.js";
import { rounded } from "./figures.js";
import { findingsOf } from "./findings.js";
import { decideGate } from "./gate.js";
import { alphaAt, type Look } from "./looks.js";
import { moversOf } from "./movers.js";
import { sharesEveryCall } from "./pairs.js";
import { bestOfEachModel, byModel, isUnbeaten } from "./ranking.js";
import { type ArmReport, type Details, REPORT_FORMAT_VERSION, type Report } from "./report.js";
import type { ReportInput } from "./report-input.js";
import { pairRun } from "./run-pairs.js";
import { warningsOf } from "./warnings.js";

export function buildReport(input: ReportInput): { report: Report; details: Details } {
  const { settings, look } = input;
  const { margin } = settings.gate;
  const alpha = alphaAt(look);
  const stoppedEarly = look && look.tasks < look.of ? { tasks: look.tasks, of: look.of } : undefined;
  const partial = !input.complete || input.shard !== undefined || stoppedEarly !== undefined;

  const { arms, ownArms } = reportArms(input, alpha);
  const names = phraseArms(ownArms);
  const paired = pairRun(input, arms, ownArms, partial);
  const pairs = comparePairs(paired.pairs, settings.gate, alpha);
  const cuts = measuredCuts(input.ablation ?? [], pairs);
  const sections = input.ablation && sectionEffects(cuts, alpha);
  // A prompt with a section cut out is meant to fall short.
  const heldToGate = ownArms.filter((arm) => !cuts.some(({ pair }) => pair.candidate === arm));
  const { gate, warnings } = decideGate({ ...input, arms: heldToGate, pairs, partial, names });
  const findings = sections?.length
    ? ablationFindings(sections, cuts)
    : findingsOf({ arms: ownArms, pairs, margin, alpha, names });

  const report: Report = {
    formatVersion: REPORT_FORMAT_VERSION,
    kind: input.kind,
    suite: input.suite,
    description: input.description,
    findings: [...findings, ...lookFinding(look, alpha)],
    gate,
    settings,
    complete: input.complete,
    stoppedEarly,
    confidence: alpha < ALPHA ? rounded(1 - alpha) : undefined,
    shard: input.shard,
    rules: input.rules,
    arms,
    comparisons: pairs.flatMap(({ comparisons }) => comparisons),
    movers: pairs.flatMap(moversOf),
    best: sections ? [] : bestOfEachModel(ownArms, margin, alpha),
    leftOut: paired.leftOut,
    sections,
    warnings: [
      ...new Set([
        ...input.warnings,
        ...warnings,
        ...paired.warnings,
        ...warningsOf(ownArms, pairs, paired.leftOut, paired.names),
      ]),
    ],
  };
  return { report, details: detailsOf(report, input.tally) };
}

function reportArms(input: ReportInput, alpha: number): { arms: ArmReport[]; ownArms: ArmReport[] } {
  const ruleOrder = new Map(input.rules.map(({ id }, index) => [id, index]));
  const arms = input.arms.map((arm) => reportArm(arm, input.tally.of(arm.id), ruleOrder, alpha));
  const extra = new Set(input.extraArms?.map(armKey));
  for (const arm of arms) arm.extra = extra.has(armKey(arm)) || undefined;
  const ownArms = arms.filter((arm) => !arm.extra);
  const wholePrompts = new Set(input.ablation?.map(({ full }) => armKey(full)));

  for (const rivals of byModel(ownArms)) {
    const baseline =
      rivals.find((arm) => wholePrompts.has(armKey(arm))) ??
      rivals.find(
        ({ variant, reminder }) => variant === input.baseline.variant && reminder === input.baseline.reminder,
      ) ??
      rivals[0];
    for (const arm of rivals) {
      arm.isBaseline = arm === baseline;
      arm.unbeaten = isUnbeaten(arm, rivals);
      const first = [baseline ?? arm, ...rivals].find((rival) => rival === arm || sharesEveryCall(rival, arm));
      if (first && first !== arm) arm.sameAs = { variant: first.variant, reminder: first.reminder };
    }
  }
  return { arms, ownArms };
}

function measuredCuts(ablation: readonly Ablation[], pairs: readonly ComparedPair[]): MeasuredCut[] {
  const cutPairs = new Map(
    pairs.filter(({ purpose }) => purpose === "cut").map((pair) => [armKey(pair.candidate), pair]),
  );
  return ablation
    .flatMap(({ without }) => without)
    .flatMap((cut) => {
      const pair = cutPairs.get(armKey(cut.arm));
      return pair ? { cut, pair } : [];
    });
}

function lookFinding(look: Look | undefined, alpha: number): string[] {
  if (!look || alpha === ALPHA) return [];
  const level = `${rounded(100 * (1 - alpha))}%`;
  if (look.tasks >= look.of) return [`Intervals are ${level} or wider, to allow for the earlier looks at this run.`];
  return [
    `Stopped early, after ${formatCount(look.tasks)} of ${formatCount(look.of)} tasks. Intervals are ${level} or wider, to allow for that.`,
  ];
}
