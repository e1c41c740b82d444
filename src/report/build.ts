import { type Ablation, concludeCuts, type MeasuredCut, sectionEffects } from "../analysis/ablation.js";
import { reportArm } from "../analysis/arm-report.js";
import { type ComparedPair, comparePairs } from "../analysis/comparison.js";
import { type Conclusion, clearFirst, conclude, withPreferences } from "../analysis/conclusions.js";
import { detailsOf } from "../analysis/details.js";
import { decideGate } from "../analysis/gate.js";
import { alphaAt } from "../analysis/looks.js";
import { choicesAmong } from "../analysis/model-choice.js";
import { moversOf } from "../analysis/movers.js";
import { sharesEveryCall } from "../analysis/pairs.js";
import { withPicks } from "../analysis/preferences.js";
import { bestOfEachModel, byModel, isUnbeaten } from "../analysis/ranking.js";
import { type ArmReport, REPORT_FORMAT_VERSION, type Report } from "../analysis/report.js";
import type { Details } from "../analysis/report-details.js";
import type { ReportInput } from "../analysis/report-input.js";
import { rounded } from "../analysis/rounding.js";
import { alphaAfter, type Ending, endingOf } from "../analysis/rounds.js";
import { pairRun } from "../analysis/run-pairs.js";
import type { OpenSuspect } from "../analysis/suspects.js";
import { ALPHA } from "../core/metric.js";
import { armKey } from "../core/transcript.js";
import { phraseArms } from "../wording/arms.js";
import { wordFindings } from "../wording/conclusions.js";
import { wordGate } from "../wording/gate.js";
import { sameReplyCautions } from "../wording/measures.js";
import { preferenceWarnings } from "../wording/preferences.js";
import { blindRules, incompleteSource, unmatchedArms, warningsOf } from "../wording/warnings.js";

export interface Analysis {
  report: Report;
  details: Details;
  /** The suspects that `confirmSuspects` should draw again, for the report to be built once more with what it finds. */
  open: OpenSuspect[];
  /** Under `rounds`, why no further one should be drawn. */
  ending?: Ending;
}

export function buildReport(input: ReportInput): Analysis {
  const { settings, look, rounds, baselineReport } = input;
  const { margin } = settings.gate;
  const alpha = rounds ? alphaAfter(rounds) : alphaAt(look);
  const stoppedEarly = look && look.tasks < look.of ? { tasks: look.tasks, of: look.of } : undefined;
  const partial = input.shard !== undefined || stoppedEarly !== undefined;

  const { arms, ownArms } = reportArms(input, alpha);
  const paired = pairRun(input, arms, ownArms, partial || !input.complete);
  const { leftOut } = paired;
  const compared = comparePairs(withPicks(paired.pairs, arms, input), settings.gate, alpha);
  const cuts = measuredCuts(input.ablation ?? [], compared);
  const sections = input.ablation && sectionEffects(cuts, alpha);
  // A prompt with a section cut out is meant to fall short.
  const heldToGate = ownArms.filter((arm) => !cuts.some(({ pair }) => pair.candidate === arm));
  const decision = decideGate({ ...input, arms: heldToGate, pairs: compared, partial, alpha });
  const { pairs, shortfalls } = decision;

  const conclusions: Conclusion[] = sections?.length
    ? concludeCuts(sections, cuts)
    : conclude({ arms: ownArms, pairs, rules: input.rules, margin, alpha, shortfalls, untested: input.untested });
  if (input.shrink) {
    const found = { shrink: input.shrink, status: decision.status, complete: input.complete };
    conclusions.unshift({ kind: "shrink", ...found });
    if (input.shrink.kept.length > 0) conclusions.push({ kind: "shrink-kept", ...found });
  }
  if (look && alpha < ALPHA) conclusions.push({ kind: "looks", look, alpha });
  const ended = rounds?.isClear ? "clear" : rounds?.ended;
  if (ended) conclusions.push({ kind: "rounds", ended, repeats: settings.repeats ?? 1, alpha });
  const names = phraseArms(ownArms);
  const allNames = phraseArms([...paired.earlier, ...arms]);
  const { findings, headline } = wordFindings(clearFirst(withPreferences(conclusions, pairs)), names, margin);
  const { gate, warnings } = wordGate(
    decision,
    { ...input, settings: settings.gate, arms: heldToGate, leftOut },
    names,
  );
  const gated = pairs.filter((pair) => pair.gated);

  const report: Report = {
    formatVersion: REPORT_FORMAT_VERSION,
    kind: input.kind,
    suite: input.suite,
    description: input.description,
    cautions: sameReplyCautions(ownArms, names),
    findings,
    gate,
    settings,
    complete: input.complete,
    stoppedEarly,
    selected: input.selected,
    untilClear: rounds && ended && { rounds: rounds.done, ended },
    confidence: alpha < ALPHA ? rounded(1 - alpha) : undefined,
    shard: input.shard,
    rules: input.rules,
    preferences: input.preferences,
    arms,
    comparisons: pairs.flatMap(({ comparisons }) => comparisons),
    movers: pairs.flatMap(moversOf),
    best: sections ? [] : bestOfEachModel(ownArms, margin, alpha),
    choices: choicesAmong(ownArms, pairs),
    leftOut,
    sections,
    shrink: input.shrink,
    warnings: [
      ...new Set([
        ...input.warnings,
        ...warnings,
        ...(baselineReport
          ? [...unmatchedArms(ownArms, gated, allNames), ...incompleteSource("The baseline", baselineReport)]
          : []),
        ...warningsOf(ownArms, pairs, leftOut, allNames),
        ...(input.shard ? [] : blindRules(ownArms, input.proseRules ?? [], names)),
        ...preferenceWarnings({ ...input, arms }, pairs, allNames),
      ]),
    ],
  };
  const fresh = gate?.suspects.some((suspect) => suspect.fresh) ? input.confirmations : [];
  const examples = (fresh ?? []).flatMap(({ example }) => example ?? []);
  const details = detailsOf(report, (arm) => (arm.source ? undefined : input.tally.of(arm)), examples);
  const ending = rounds && endingOf(decision, margin, rounds);
  return { report, details: { ...details, headline }, open: decision.open, ending };
}

function reportArms(input: ReportInput, alpha: number): { arms: ArmReport[]; ownArms: ArmReport[] } {
  const arms = input.arms.map((arm) => reportArm(arm, input.tally.of(arm.id), input.rules, alpha));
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
