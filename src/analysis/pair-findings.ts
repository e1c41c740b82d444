import { ALPHA } from "../core/confidence.js";
import { capitalise, formatCount, formatDollars, plural } from "../core/format.js";
import { ADHERENCE, ruleOf } from "../core/metric.js";
import { fewestTasks } from "../stats/power.js";
import type { ArmPhrases } from "./arm-phrases.js";
import { type ComparedPair, comparisonOf } from "./comparison.js";
import type { Comparison } from "./report.js";
import { amount, figure, intervalText, metricName, percentText, pointsText, rateFigures } from "./wording.js";

/** Which arm is better, by how much and at what price; or why that can't be told. */
export function verdictFinding(pair: ComparedPair, main: Comparison, margin: number, names: ArmPhrases): string {
  const { opening, baseline, candidate } = names.pair(pair);
  const figures = `(${rateFigures(main)})`;
  const price = priceOf(pair);
  const ending = price ? `, for ${price}.` : ".";
  if (main.verdict === "inconclusive") {
    const doubt = `${opening}can't tell whether ${candidate} is better or worse than ${baseline} ${figures}${ending}`;
    return `${capitalise(doubt)} ${reachOf(main)}`;
  }
  if (main.verdict === "equivalent") {
    return `${opening}${candidate} is as good as ${baseline}, to within ${pointsText(margin)} ${figures}${ending}`;
  }
  return `${opening}${candidate} is ${pointsText(main.difference)} ${main.verdict} than ${baseline} ${figures}${ending}${driverOf(pair, main)}`;
}

export function noiseFinding(pair: ComparedPair, main: Comparison, names: ArmPhrases): string {
  const runs = `Noise check: two runs of ${names.arm(pair.baseline)}`;
  const gap = main.difference === 0 ? "scored the same" : `differ by ${pointsText(main.difference)}`;
  const isSignificant = main.verdict === "better" || main.verdict === "worse";
  const reading = isSignificant
    ? "Chance alone does that about one time in twenty; if it happens again, the model is changing between runs."
    : `That is within chance. ${reachOf(main)}`;
  return `${runs} ${gap} (${rateFigures(main)}). ${reading}`;
}

function priceOf(pair: ComparedPair): string | undefined {
  const [before, after] = [pair.baseline.firstRequestBytes, pair.candidate.firstRequestBytes];
  const bytes = before === null || after === null ? 0 : after - before;
  const dollars = (comparisonOf(pair, "cost")?.difference ?? 0) * 1000;
  const parts = [
    bytes !== 0 &&
      `${formatCount(Math.abs(bytes))} ${bytes > 0 ? "more" : "fewer"} ${Math.abs(bytes) === 1 ? "byte" : "bytes"}`,
    dollars !== 0 && `${formatDollars(Math.abs(dollars))} ${dollars > 0 ? "more" : "less"} per 1,000 replies`,
  ];
  return parts.filter(Boolean).join(" and ") || undefined;
}

/** What the run could have seen, and what it would take to see less. */
function reachOf({ tasks, detectable, needed, confidence }: Comparison): string {
  const fewest = fewestTasks(confidence ? 1 - confidence : ALPHA);
  let reach = `With ${plural(tasks, "task")}, even a very large change could be missed`;
  if (tasks < fewest) reach = `${plural(tasks, "task")} can't show any change, since the test needs ${fewest}`;
  if (detectable !== undefined) reach = `The smallest change this run could reliably see is ${pointsText(detectable)}`;
  return needed ? `${reach}; to see ${whatItTakes(needed)}.` : `${reach}.`;
}

/** As in `5 points, run about 300 tasks`. */
export function whatItTakes({ toSee, tasks, repeats }: NonNullable<Comparison["needed"]>): string {
  return `${pointsText(toSee)}, run about ${roughly(tasks)} tasks${repeats === null ? "" : `, or ${repeats} repeats of these`}`;
}

/** Up to two significant digits. */
function roughly(count: number): string {
  const unit = 10 ** Math.max(0, String(count).length - 2);
  return formatCount(Math.ceil(count / unit) * unit);
}

/** The rule that accounts for most of a change, where there is a choice of rules. */
function driverOf(pair: ComparedPair, main: Comparison): string {
  const rules = pair.comparisons.filter(({ metric }) => ruleOf(metric) !== undefined);
  const [driver] = rules.filter(({ verdict }) => verdict === main.verdict).sort(byTasksMoved);
  // The built-in rule and one other are no choice.
  if (!driver || rules.length <= 2) return "";
  return ` The largest ${main.verdict === "better" ? "gain" : "loss"} is on ${ruleChange(driver)}.`;
}

function byTasksMoved(a: Comparison, b: Comparison): number {
  return Math.abs(b.difference) * b.tasks - Math.abs(a.difference) * a.tasks;
}

function ruleChange({ metric, baselineMean, candidateMean }: Comparison): string {
  return `${metricName(metric)}, from ${percentText(baselineMean, candidateMean)} to ${percentText(candidateMean, baselineMean)}`;
}

/** A rate that fell while adherence as a whole did not, if it is gated or too clear to be one chance among many. */
export function hiddenLossFinding(pair: ComparedPair, names: ArmPhrases): string | undefined {
  if (comparisonOf(pair, ADHERENCE)?.verdict === "worse") return undefined;
  const rules = pair.comparisons.filter(({ metric }) => ruleOf(metric) !== undefined);
  const [loss] = [
    ...pair.comparisons.filter(({ gated }) => gated),
    ...rules.filter(({ p }) => p * rules.length < ALPHA).sort(byTasksMoved),
  ].filter(({ verdict }) => verdict === "worse");
  if (!loss) return undefined;
  const { opening, baseline, candidate } = names.pair(pair);
  return `${opening}${candidate} is ${pointsText(loss.difference)} worse than ${baseline} on ${metricName(loss.metric)} (${rateFigures(loss)}).`;
}

export function lengthFinding(pair: ComparedPair, names: ArmPhrases): string | undefined {
  const words = shownChange(pair, "words");
  if (!words) return undefined;
  const { opening, baseline, candidate } = names.pair(pair);
  const change = `${amount(words.difference, "word")} ${words.difference < 0 ? "shorter" : "longer"}`;
  const figures = `a mean of ${figure(words.candidateMean)} against ${figure(words.baselineMean)}; ${intervalText(words, 1)}`;
  return `${opening}${candidate} gives replies ${change} than ${baseline} (${figures}).`;
}

export function driftChangeFinding(pair: ComparedPair, names: ArmPhrases): string | undefined {
  const drift = shownChange(pair, "drift");
  if (!drift) return undefined;
  const { opening, baseline, candidate } = names.pair(pair);
  const how = drift.difference > 0 ? "better" : "worse";
  return `${opening}${candidate} holds up ${how} with depth than ${baseline}, by ${pointsText(drift.difference)} a turn (${intervalText(drift)}).`;
}

function shownChange(pair: ComparedPair, metric: string): Comparison | undefined {
  const comparison = comparisonOf(pair, metric);
  return comparison && ((comparison.low ?? 0) > 0 || (comparison.high ?? 0) < 0) ? comparison : undefined;
}
