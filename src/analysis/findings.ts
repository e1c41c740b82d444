import { formatCount, formatPercent, plural } from "../core/format.js";
import { ADHERENCE } from "../core/metric.js";
import type { ArmPhrases } from "./arm-phrases.js";
import { type ComparedPair, comparisonOf } from "./comparison.js";
import { mostBroken } from "./metrics.js";
import { driftChangeFinding, hiddenLossFinding, lengthFinding, noiseFinding, verdictFinding } from "./pair-findings.js";
import { byModel, leadAmong, ranked } from "./ranking.js";
import type { ArmReport, Comparison, Verdict } from "./report.js";
import { intervalText, listOf, percentText, pointsText } from "./wording.js";

const MOST_VERDICTS = 2;
const MOST_ARMS = 4;
const MOST_ASIDES = 2;

interface Setting {
  arms: readonly ArmReport[];
  pairs: readonly ComparedPair[];
  margin: number;
  alpha: number;
  names: ArmPhrases;
}

interface Judged {
  pair: ComparedPair;
  main: Comparison;
}

/** What a reader should take away, the main sentence first. */
export function findingsOf(setting: Setting): string[] {
  const { arms, pairs, names } = setting;
  if (ranked(arms).length === 0) {
    const sources = [...new Set(arms.flatMap(({ source }) => source ?? []))];
    return [`No reply was scored${sources.length > 0 ? ` in ${listOf(sources)}` : ""}, so there is nothing to find.`];
  }
  const judged = pairs.flatMap((pair): Judged | [] => {
    const main = comparisonOf(pair, ADHERENCE);
    return main && !pair.unchanged && !isEcho(pair) ? { pair, main } : [];
  });
  const noise = judged.filter(({ pair }) => pair.purpose === "noise");
  const contests = judged.filter(({ pair }) => pair.purpose !== "noise").sort(byInterest);
  const changes = contests.filter(({ pair }) => pair.purpose === "change");
  const isAboutChange = pairs.some(({ purpose }) => purpose === "change");
  // A run that checks a change is about that change. Its own arms' standing is in the table.
  const told = isAboutChange ? changes : contests;
  const asides = (
    finding: (pair: ComparedPair, names: ArmPhrases) => string | undefined,
    most = MOST_ASIDES,
  ): string[] => told.flatMap(({ pair }) => finding(pair, names) ?? []).slice(0, most);

  const findings = [
    ...noise.slice(0, MOST_ARMS).map(({ pair, main }) => noiseFinding(pair, main, names)),
    ...verdictFindings(told, setting),
    ...unchangedFinding(pairs, names),
    ...(isAboutChange ? [] : leaderFindings(told, setting)),
    ...asides(hiddenLossFinding),
  ];
  const standing =
    findings.length > 0
      ? findings
      : ranked(arms)
          .slice(0, MOST_ARMS)
          .map((arm) => armFinding(arm, names));
  return [
    ...standing,
    ...(told.length === 0 && !isAboutChange ? sameRequestsFinding(arms, names) : []),
    ...asides(lengthFinding, 1),
    ...(told.length === 0 && isAboutChange ? [] : driftFinding(arms, names)),
    ...asides(driftChangeFinding),
    ...(told.length > 0 ? ceilingFinding(told) : []),
  ];
}

/** Another pair sets the very same replies against each other. */
function isEcho({ purpose, baseline, candidate }: ComparedPair): boolean {
  return candidate.sameAs !== undefined && (purpose === "within" || baseline.sameAs !== undefined);
}

/** Of a change, the worst news comes first; of an experiment, the arm most likely to replace the baseline. */
function byInterest(a: Judged, b: Judged): number {
  const rank = ({ pair, main }: Judged): number => {
    const order: Verdict[] =
      pair.purpose === "change"
        ? ["worse", "better", "inconclusive", "equivalent"]
        : ["better", "equivalent", "inconclusive", "worse"];
    return order.indexOf(main.verdict ?? "inconclusive");
  };
  const size = ({ pair, main }: Judged): number =>
    pair.purpose === "change" ? Math.abs(main.difference) : main.difference;
  return rank(a) - rank(b) || size(b) - size(a);
}

/** The first in full, the next where it is a clear gain or loss, and the rest by their verdicts alone. */
function verdictFindings(judged: readonly Judged[], { margin, names }: Setting): string[] {
  const inFull = judged
    .slice(0, MOST_VERDICTS)
    .filter(({ main }, index) => index === 0 || main.verdict === "better" || main.verdict === "worse");
  const rest = judged.slice(inFull.length);
  const verdicts: Verdict[] = ["better", "worse", "equivalent", "inconclusive"];
  const summaries = verdicts.flatMap((verdict) => {
    const arms = rest.filter(({ main }) => main.verdict === verdict).map(({ pair }) => names.arm(pair.candidate));
    return arms.length > 0 ? `${listOf(arms)} ${arms.length > 1 ? "are" : "is"} ${verdict}` : [];
  });
  const sentences = inFull.map(({ pair, main }) => verdictFinding(pair, main, margin, names));
  return summaries.length > 0 ? [...sentences, `Of the others, ${summaries.join("; ")}.`] : sentences;
}

function sameRequestsFinding(arms: readonly ArmReport[], names: ArmPhrases): string[] {
  const twins = arms.filter(({ sameAs }) => sameAs).map(names.arm);
  if (twins.length === 0) return [];
  return [`${listOf(twins)} sent the same requests as the baseline arm, so there is no difference to measure.`];
}

function unchangedFinding(pairs: readonly ComparedPair[], names: ArmPhrases): string[] {
  const same = pairs
    .filter((pair) => pair.unchanged && pair.purpose === "change")
    .map(({ candidate }) => names.arm(candidate));
  if (same.length === 0) return [];
  return [
    `${listOf(same)} ${same.length > 1 ? "are" : "is"} unchanged: the same requests and rules, and so the same figures.`,
  ];
}

/** Across models, and where several arms of one model beat its baseline. */
function leaderFindings(told: readonly Judged[], setting: Setting): string[] {
  const models = byModel(setting.arms);
  const champions = models.flatMap((arms) => ranked(arms).slice(0, 1));
  const field = models.length > 1 ? champions : setting.arms;
  const isOpen = models.length > 1 || told.filter(({ main }) => main.verdict === "better").length > 1;
  const lead = isOpen ? leadAmong(field, setting.margin, setting.alpha) : undefined;
  if (!lead) return [];
  const { first, second, comparison } = lead;
  const scored = (arm: ArmReport): string => `${setting.names.arm(arm)} (${percentText(arm.adherence.rate ?? 0)})`;
  if (first.adherence.rate === second.adherence.rate)
    return [`${scored(first)} and ${scored(second)} share the highest adherence.`];
  const opening = `${scored(first)} has the highest adherence`;
  if (!comparison) return [`${opening}, but shares no task with ${scored(second)}.`];
  if (comparison.verdict === "better")
    return [`${opening}, clearly ahead of ${scored(second)}: ${intervalText(comparison)}.`];
  if (comparison.verdict === "equivalent")
    return [`${opening}, and ${scored(second)} is as good to within ${pointsText(setting.margin)}.`];
  return [`${opening}, but its lead over ${scored(second)} could be chance: ${intervalText(comparison)}.`];
}

function armFinding(arm: ArmReport, names: ArmPhrases): string {
  const { rate, low, high, tasks, replies } = arm.adherence;
  if (rate === null) return `${names.arm(arm)} has no scored reply.`;
  const doubt =
    tasks > 1 ? `likely ${formatPercent(low)} to ${formatPercent(high)}` : "one task says little about others";
  const basis = `${plural(replies, "reply", "replies")} to ${plural(tasks, "task")}`;
  const [worst] = mostBroken(arm);
  const broken = worst
    ? ` The most broken rule is "${worst.id}", in ${formatCount(worst.failed)} of ${plural(worst.replies, "reply", "replies")}.`
    : "";
  return `${names.arm(arm)} has ${percentText(rate)} adherence over ${basis} (${doubt}).${broken}`;
}

/** Of the baseline arms, so that one of many arms isn't singled out by chance. */
function driftFinding(arms: readonly ArmReport[], names: ArmPhrases): string[] {
  const arm = arms.find(({ isBaseline, drift }) => isBaseline && drift && drift.high < 0);
  if (!arm?.drift) return [];
  const caveat = arm.drift.basis === "turns" ? " Later turns may only be harder: use rotate or probes to tell." : "";
  return [
    `${names.arm(arm)} loses ${pointsText(arm.drift.perTurn)} of adherence with each turn (${intervalText(arm.drift)}).${caveat}`,
  ];
}

function ceilingFinding(judged: readonly Judged[]): string[] {
  const allAt = (rate: number): boolean =>
    judged.every(({ main }) => main.baselineMean === rate && main.candidateMean === rate);
  if (judged.some(({ pair }) => pair.gated)) return [];
  if (allAt(1))
    return [
      "No reply broke a rule. Tighter rules or harder tasks would tell the arms apart sooner than more of these.",
    ];
  return allAt(0)
    ? ["Every reply broke a rule, so adherence can't tell the arms apart. The rates of single rules may."]
    : [];
}
