import { ADHERENCE, ALPHA, measureOf, ruleMetric, ruleOf, valueMetric } from "../core/metric.js";
import { COMPLETE_RULE } from "../core/rule.js";
import { sum } from "../stats/moments.js";
import type { CutConclusion } from "./ablation.js";
import { type ComparedPair, comparisonOf } from "./comparison.js";
import type { Look } from "./looks.js";
import { type BrokenRule, errorsOf, hasMoved, repliesOf, sinkingRule } from "./metrics.js";
import { byModel, type Lead, leadAmong, ranked } from "./ranking.js";
import type { ArmRef, ArmReport, Comparison, Drift, Gate, RuleInfo, Shrink, Verdict } from "./report.js";
import type { Ending } from "./rounds.js";
import type { Shortfall } from "./shortfall.js";

const MOST_VERDICTS = 2;
const MOST_ARMS = 4;
const MOST_ASIDES = 2;
/** With this share of the turns missing, that is the first thing to know. */
const MUCH_MISSING = 0.1;

/** One of a report's findings, before `wording/` makes a sentence of it. */
export type Conclusion =
  /** On adherence, with what the candidate adds to a request and to a reply's cost, and the rule that moved most. */
  | {
      kind: "verdict";
      comparison: Comparison;
      bytes: number;
      cost: number;
      driver?: Comparison;
      isSameReply: boolean;
      isRunnerUp: boolean;
    }
  /** Of words, with the other measures that moved. */
  | { kind: "length"; comparison: Comparison; others: Comparison[] }
  | { kind: "count"; comparison: Comparison; unit: string }
  | { kind: "other-verdicts"; comparisons: Comparison[] }
  | { kind: "noise" | "preference" | "hidden-loss" | "hidden-gain"; comparison: Comparison }
  /** More replies are not complete, though too few to fail the gate. */
  | { kind: "unfinished"; comparison: Comparison; counts: ArmReport["counts"] }
  | { kind: "drift-change"; comparison: Comparison; basis: Drift["basis"] }
  | { kind: "unchanged" | "same-requests" | "nothing-scored"; arms: readonly ArmRef[] }
  | ({ kind: "leader" } & Lead)
  | { kind: "sunk"; rule: BrokenRule }
  | { kind: "missing"; lost: number; turns: number }
  | { kind: "standing"; arm: ArmReport }
  | { kind: "drift"; arm: ArmRef; drift: Drift }
  | { kind: "all-passed" | "all-failed" }
  | { kind: "looks"; look: Look; alpha: number }
  | { kind: "rounds"; ended: Ending; repeats: number; alpha: number }
  | { kind: "broke"; arm: ArmRef; tasks: string[]; rules: string[] }
  | CutConclusion
  | ShrinkConclusion;

export interface ShrinkConclusion {
  kind: "shrink" | "shrink-kept";
  shrink: Shrink;
  status?: Gate["status"];
  complete: boolean;
}

interface Setting {
  arms: readonly ArmReport[];
  pairs: readonly ComparedPair[];
  rules: readonly RuleInfo[];
  margin: number;
  alpha: number;
  /** Of the gate. What fails it comes first. */
  shortfalls: readonly Shortfall[];
  /** What changed, and is today's on both sides. */
  untested?: readonly string[];
}

interface Judged {
  pair: ComparedPair;
  main: Comparison;
}

/** What a reader should take away, the main thing first. */
export function conclude(setting: Setting): Conclusion[] {
  const { arms, pairs } = setting;
  if (ranked(arms).length === 0) return [{ kind: "nothing-scored", arms }];
  const judged = pairs.flatMap((pair): Judged | [] => {
    const main = comparisonOf(pair, ADHERENCE);
    return main && !pair.unchanged && !isEcho(pair) ? { pair, main: asTold(pair, main) } : [];
  });
  const noise = judged.filter(({ pair }) => pair.purpose === "noise").slice(0, MOST_ARMS);
  const isAboutChange = pairs.some(({ purpose }) => purpose === "change");
  // A run that checks a change is about that change. Its own arms' standing is in the table.
  const told = judged
    .filter(({ pair }) =>
      isAboutChange ? pair.purpose === "change" : pair.purpose !== "noise" && pair.purpose !== "models",
    )
    .sort(byInterest);
  const measured = told.length > 0 || isAboutChange ? told : judged.filter(({ pair }) => pair.purpose === "models");
  const asides = (
    kind: "hidden-loss" | "hidden-gain",
    find: (pair: ComparedPair) => Comparison | undefined,
  ): Conclusion[] =>
    told
      .flatMap(({ pair }) => find(pair) ?? [])
      .slice(0, MOST_ASIDES)
      .map((comparison) => ({ kind, comparison }));
  const about = (kind: "unchanged" | "same-requests", some: ArmRef[]): Conclusion[] =>
    some.length > 0 ? [{ kind, arms: some }] : [];
  const unchanged = pairs.flatMap((pair) => (pair.unchanged && pair.purpose === "change" ? pair.candidate : []));
  const sharingCalls = told.length === 0 && !isAboutChange ? arms.filter(({ sameAs }) => sameAs) : [];

  const lost = gatedLosses(setting);
  // Beside what broke, "as good as" or "can't tell" of adherence as a whole would only mislead.
  const hasFailed = ({ candidate }: ComparedPair): boolean =>
    setting.shortfalls.some(({ kind, arm }) => arm === candidate && ["broken", "fell", "worse"].includes(kind));
  const sunk = told.some(({ main }) => isGainOrLoss(main)) ? undefined : sinkingRule(arms);
  const main: Conclusion[] = [
    ...brokenTasks(setting.shortfalls),
    ...lost.map((comparison) => ({ kind: "hidden-loss" as const, comparison })),
    ...told.flatMap(({ pair }) => (hasFailed(pair) ? [] : moreUnfinished(pair))).slice(0, 1),
    ...(sunk ? [{ kind: "sunk" as const, rule: sunk }] : []),
    ...noise.map(({ main }) => ({ kind: "noise" as const, comparison: main })),
    ...verdicts(told.filter(({ pair, main }) => hasMoved(main) || !(sunk || hasFailed(pair)))),
    ...about("unchanged", setting.untested?.length ? [] : unchanged),
    ...(isAboutChange || sunk ? [] : leader(told, setting)),
    ...asides("hidden-loss", (pair) =>
      pair.comparisons.some((each) => lost.includes(each)) ? undefined : hiddenChange(pair, "worse"),
    ),
    ...asides("hidden-gain", (pair) =>
      hasFailed(pair) || saysNothing(pair) ? undefined : hiddenChange(pair, "better"),
    ),
  ];
  const standings = ranked(arms)
    .sort((a, b) => Number(Boolean(a.sameReply)) - Number(Boolean(b.sameReply)))
    .map((arm) => ({ kind: "standing" as const, arm }));
  return [
    ...(setting.shortfalls.every(({ kind }) => kind === "unchecked") ? missing(arms) : []),
    ...(main.length > 0 ? main : standings.slice(0, MOST_ARMS)),
    ...about("same-requests", sharingCalls),
    ...measured.flatMap(({ pair }) => lengthChange(pair) ?? []).slice(0, 1),
    ...measured.flatMap(({ pair }) => hiddenCounts(pair, setting.rules)).slice(0, MOST_ASIDES),
    ...(told.length === 0 && isAboutChange ? [] : baselineDrift(arms)),
    ...told.flatMap(({ pair }) => driftChange(pair)).slice(0, MOST_ASIDES),
    ...(sunk ? [] : ceiling(told)),
  ];
}

/** Adds what the judge preferred: of a change if there is one, and the clearest first. */
export function withPreferences(conclusions: Conclusion[], pairs: readonly ComparedPair[]): Conclusion[] {
  const isAboutChange = pairs.some(({ purpose }) => purpose === "change");
  const told = new Set(conclusions.map((each) => each.kind === "hidden-loss" && each.comparison));
  const judged = pairs
    .filter((pair) => !pair.unchanged && (isAboutChange ? pair.purpose === "change" : pair.purpose !== "noise"))
    .flatMap(({ comparisons }) => comparisons.filter((each) => each.picks && !told.has(each)))
    .sort((a, b) => a.p - b.p)
    .filter((each, index) => index === 0 || (index < MOST_ARMS && hasMoved(each)))
    .map((comparison) => ({ kind: "preference" as const, comparison }));
  return judged.length > 0 ? [...conclusions.filter(({ kind }) => kind !== "nothing-scored"), ...judged] : conclusions;
}

/** "Can't tell" waits behind the last thing that is known, and all else keeps its order. */
export function clearFirst(conclusions: readonly Conclusion[]): Conclusion[] {
  const isUnclear = (found: Conclusion): boolean =>
    found.kind === "other-verdicts"
      ? found.comparisons.every(({ verdict }) => verdict === "inconclusive")
      : ((found.kind === "verdict" && !found.isSameReply) || found.kind === "preference") &&
        found.comparison.verdict === "inconclusive";
  const isClear = (found: Conclusion): boolean =>
    found.kind === "drift" ||
    (found.kind !== "noise" && "comparison" in found && found.comparison !== undefined && hasMoved(found.comparison));
  const end = conclusions.findLastIndex(isClear) + 1;
  const early = conclusions.slice(0, end);
  return [...early.filter((found) => !isUnclear(found)), ...early.filter(isUnclear), ...conclusions.slice(end)];
}

function isGainOrLoss({ verdict }: Comparison): boolean {
  return verdict === "better" || verdict === "worse";
}

function missing(arms: readonly ArmReport[]): Conclusion[] {
  const own = arms.filter(({ sameAs }) => !sameAs);
  const lost = sum(own.map(errorsOf));
  const turns = lost + sum(own.map(repliesOf));
  return lost >= MUCH_MISSING * turns ? [{ kind: "missing", lost, turns }] : [];
}

function brokenTasks(shortfalls: readonly Shortfall[]): Conclusion[] {
  const broken = shortfalls.filter(({ kind }) => kind === "broken" || kind === "fell");
  return [...new Set(broken.map(({ arm }) => arm))].slice(0, MOST_VERDICTS).map((arm) => {
    const all = (key: "tasks" | "rules"): string[] => [
      ...new Set(broken.flatMap((each) => (each.arm === arm && each[key]) || [])),
    ];
    return { kind: "broke", arm, tasks: all("tasks"), rules: all("rules") };
  });
}

/** For each pair that fails the gate on some rate other than adherence, the one that fell most. */
function gatedLosses({ pairs }: Setting): Comparison[] {
  const losses = pairs.flatMap(({ comparisons }) => {
    const fallen = comparisons.filter(({ gated, verdict }) => gated && verdict === "worse");
    if (fallen.some(({ metric }) => metric === ADHERENCE)) return [];
    return fallen.sort((a, b) => a.difference - b.difference).slice(0, 1);
  });
  return losses.slice(0, MOST_ASIDES);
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
        ? ["worse", "better", "equivalent", "inconclusive"]
        : ["better", "equivalent", "worse", "inconclusive"];
    return order.indexOf(main.verdict ?? "inconclusive");
  };
  const size = ({ pair, main }: Judged): number =>
    pair.purpose === "change" ? Math.abs(main.difference) : main.difference;
  return rank(a) - rank(b) || size(b) - size(a);
}

/** The first in full, the next where it is a clear gain or loss, and the rest by their verdicts alone. */
function verdicts(judged: readonly Judged[]): Conclusion[] {
  const inFull = judged
    .slice(0, MOST_VERDICTS)
    .filter(({ main }, index) => index === 0 || isGainOrLoss(main))
    .map(verdict);
  const comparisons = judged.slice(inFull.length).map(({ main }) => main);
  return comparisons.length > 0 ? [...inFull, { kind: "other-verdicts", comparisons }] : inFull;
}

function verdict({ pair, main }: Judged, place: number): Conclusion {
  const [before, after] = [pair.baseline.firstRequestBytes, pair.candidate.firstRequestBytes];
  const rules = rulesByTasksMoved(pair);
  return {
    kind: "verdict",
    comparison: main,
    bytes: before === null || after === null ? 0 : after - before,
    cost: comparisonOf(pair, "cost")?.difference ?? 0,
    isRunnerUp: place > 0 && pair.purpose !== "change" && !main.meansDiffer,
    isSameReply: saysNothing(pair),
    // The built-in rule and one other are no choice.
    driver: rules.length > 2 ? rules.find((rule) => rule.verdict === main.verdict) : undefined,
  };
}

function rulesByTasksMoved({ comparisons }: ComparedPair): Comparison[] {
  return comparisons
    .filter(({ metric }) => ruleOf(metric) !== undefined)
    .sort((a, b) => Math.abs(b.difference) * b.tasks - Math.abs(a.difference) * a.tasks);
}

/** A rule that moved while adherence as a whole did not move that way, too clearly to be one chance among many. */
function hiddenChange(pair: ComparedPair, way: "better" | "worse"): Comparison | undefined {
  if (comparisonOf(pair, ADHERENCE)?.verdict === way) return undefined;
  const rules = rulesByTasksMoved(pair);
  return rules.find(({ p, verdict }) => verdict === way && p * rules.length < ALPHA);
}

/** One that is beyond doubt is a hidden loss. */
function moreUnfinished(pair: ComparedPair): Conclusion[] {
  const comparison = comparisonOf(pair, ruleMetric(COMPLETE_RULE));
  const isNews = pair.gated && comparison?.verdict === "worse" && hiddenChange(pair, "worse") !== comparison;
  return isNews ? [{ kind: "unfinished", comparison, counts: pair.candidate.counts }] : [];
}

function shownChange(pair: ComparedPair, metric: string): Comparison | undefined {
  return pair.comparisons.find((comparison) => comparison.metric === metric && hasMoved(comparison));
}

function lengthChange(pair: ComparedPair): Conclusion | undefined {
  const comparison = shownChange(pair, "words");
  const others = pair.comparisons.filter((each) => each !== comparison && measureOf(each.metric) && hasMoved(each));
  return comparison && { kind: "length", comparison, others };
}

/** Counts that moved where the rule's rate shows nothing, as when both arms always fail it. */
function hiddenCounts(pair: ComparedPair, rules: readonly RuleInfo[]): Conclusion[] {
  const counting = rules.filter(({ counts, group }) => counts && group !== "length");
  return counting.flatMap(({ id, counts: unit = "" }) => {
    const comparison = shownChange(pair, valueMetric(id));
    const isNews = comparison && comparison.p * counting.length < ALPHA && !shownChange(pair, ruleMetric(id));
    return isNews ? { kind: "count" as const, comparison, unit } : [];
  });
}

/** Across models, and where several arms of one model beat its baseline. */
function leader(told: readonly Judged[], { arms, margin, alpha }: Setting): Conclusion[] {
  const models = byModel(arms);
  const field =
    models.length > 1 ? models.flatMap((rivals) => ranked(rivals).find(({ sameReply }) => !sameReply) ?? []) : arms;
  const isOpen = models.length > 1 || told.filter(({ main }) => main.verdict === "better").length > 1;
  const lead = isOpen ? leadAmong(field, margin, alpha) : undefined;
  return lead ? [{ kind: "leader", ...lead }] : [];
}

/** Of the baseline arms, so that one of many arms isn't singled out by chance. */
function baselineDrift(arms: readonly ArmReport[]): Conclusion[] {
  const arm = arms.find(({ isBaseline, drift }) => isBaseline && drift && drift.high < 0);
  return arm?.drift ? [{ kind: "drift", arm, drift: arm.drift }] : [];
}

function ceiling(judged: readonly Judged[]): Conclusion[] {
  const allAt = (rate: number): boolean =>
    judged.every(({ main }) => main.baselineMean === rate && main.candidateMean === rate);
  if (judged.length === 0 || judged.some(({ pair }) => pair.gated)) return [];
  if (allAt(1)) return [{ kind: "all-passed" }];
  return allAt(0) ? [{ kind: "all-failed" }] : [];
}

/** Where later turns ask other questions, slopes can differ with no arm wearing off, so one must be seen to. */
function driftChange(pair: ComparedPair): Conclusion[] {
  const comparison = shownChange(pair, "drift");
  const { drift } = comparison && comparison.difference > 0 ? pair.baseline : pair.candidate;
  if (!comparison || !drift || (drift.basis === "turns" && drift.high >= 0)) return [];
  return [{ kind: "drift-change", comparison, basis: drift.basis }];
}

/** Rules on style and length are easiest to keep that way, so it is no gain. */
function saysNothing({ baseline, candidate }: ComparedPair): boolean {
  return candidate.sameReply !== undefined && !baseline.sameReply;
}

/** The verdict is about the rate, and stands in the report. No finding passes it off as a better prompt. */
function asTold(pair: ComparedPair, main: Comparison): Comparison {
  const isHollow = main.verdict === "better" && saysNothing(pair);
  return isHollow ? { ...main, verdict: "inconclusive", detectable: undefined, needed: undefined } : main;
}
