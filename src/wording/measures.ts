import type { ArmReport, Choice, Comparison, Ratio } from "../analysis/report.js";
import type { Rise } from "../analysis/shortfall.js";
import { formatCount } from "../core/format.js";
import { formatConfidence, type Measure, measureOf, valueRuleOf } from "../core/metric.js";
import type { ArmPhrases } from "./arms.js";
import { amount, figure, intervalText, listOf } from "./figures.js";
import type { Sentence } from "./sentence.js";

export const MEASURE_NAMES: Record<Measure, string> = {
  words: "words",
  outputTokens: "output tokens",
  cost: "cost",
  latency: "mean latency",
};

const DIRECTIONS: Record<Measure, [down: string, up: string]> = {
  words: ["fewer", "more"],
  outputTokens: ["fewer", "more"],
  cost: ["lower", "higher"],
  latency: ["lower", "higher"],
};

export const ONE_WORD_PASSES =
  "A one-word reply would pass every rule, so saying nothing can score 100%. Add a rule on content, such as `require`, `answer` or `keeps-facts`, or a `min` of words.";

export const CHOICE_NOTE =
  "Unbeaten: no other is as good on adherence, cost and median latency, and better on one. That goes by the figures alone, so a small gap may be chance.";

/** Never rounded to all, which would say that nothing is left. */
const percentOff = (ratio: number): string =>
  `${ratio > 0 && ratio < 0.01 ? Math.min(99.9, Number((100 - ratio * 100).toFixed(1))) : figure(Math.round(Math.abs(ratio - 1) * 1000) / 10)}%`;

/** As in `-54%`. */
export function ratioChange(ratio: number): string {
  return percentOff(ratio) === "0%" ? "0%" : `${ratio < 1 ? "-" : "+"}${percentOff(ratio)}`;
}

/** As in `54% fewer words`. */
function ratioText(measure: Measure, ratio: number): string {
  if (percentOff(ratio) === "0%") return `no change in ${MEASURE_NAMES[measure]}`;
  return `${percentOff(ratio)} ${DIRECTIONS[measure][Number(ratio > 1)]} ${MEASURE_NAMES[measure]}`;
}

export function caveatText({ caveat }: Ratio): string {
  return caveat ? `, ${caveat}` : "";
}

const TIMED_APART =
  "The two sides were timed apart, so a change in the server's own speed may hide or fake a rise. `run` times them together where it can run both.";

function ratioInterval({ low, high }: Ratio, confidence: number | undefined): string {
  if (low === null || high === null) return "no interval";
  return `${formatConfidence(confidence)} interval ${ratioChange(low)} to ${ratioChange(high)}`;
}

export function formatLatency(milliseconds: number): string {
  return milliseconds < 999.5 ? `${formatCount(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}

/** A mean of counts, which is often a small fraction. */
export function formatMean(mean: number): string {
  return Math.abs(mean) >= 100 ? formatCount(mean) : String(Number(mean.toFixed(Math.abs(mean) < 10 ? 2 : 1)));
}

/** `others` are the tokens, cost and latency that moved too. */
export function lengthSentence(words: Comparison, others: readonly Comparison[], names: ArmPhrases): Sentence {
  const { difference, candidateMean, baselineMean, ratio, confidence } = words;
  const { opening, baseline, candidate } = names.pair(words);
  const besides = others.flatMap(({ metric, ratio: other }) => {
    const measure = measureOf(metric);
    return measure && other ? ratioText(measure, other.value) + (other.caveat ? ` (${other.caveat})` : "") : [];
  });
  const share = ratio ? `: ${ratioText("words", ratio.value)}${caveatText(ratio)}` : "";
  return {
    claim: `${opening}${candidate} gives replies ${amount(difference, "word")} ${difference < 0 ? "shorter" : "longer"} than ${baseline}${share}`,
    figures: [
      `a mean of ${figure(candidateMean)} against ${figure(baselineMean)}`,
      ratio ? ratioInterval(ratio, confidence) : intervalText(words, 1),
    ],
    remarks: [besides.length > 0 && `It has ${listOf(besides)}.`],
  };
}

export function countSentence(comparison: Comparison, unit: string, names: ArmPhrases): Sentence {
  const { opening, baseline, candidate } = names.pair(comparison);
  const [from, to] = [comparison.baselineMean, comparison.candidateMean].map(formatMean);
  return {
    claim: `${opening}${candidate} ${comparison.difference < 0 ? "lowers" : "raises"} what the rule "${valueRuleOf(comparison.metric)}" counts`,
    figures: [`a mean of ${to} ${unit}, against ${from} for ${baseline}`, intervalText(comparison, 1)],
  };
}

function limitText({ measure, limit }: Rise): string {
  const size = `${Number((Math.abs(limit) * 100).toFixed(2))}%`;
  return limit < 0
    ? `gate.maxRise demands ${size} ${DIRECTIONS[measure][0]}`
    : `gate.maxRise allows ${size} ${DIRECTIONS[measure][1]}`;
}

function riseText({ measure, ratio, confidence }: Rise): string {
  if (!ratio) return `some ${MEASURE_NAMES[measure]}, where there was none`;
  const isExact = ratio.low === 1 && ratio.high === 1;
  const asides = [!isExact && ratioInterval(ratio, confidence), ratio.caveat].filter(Boolean).join("; ");
  return ratioText(measure, ratio.value) + (asides && ` (${asides})`);
}

export function describeRise(arm: string, rise: Rise): string {
  if (rise.status === "missing")
    return `${arm} or its baseline lacks the ${MEASURE_NAMES[rise.measure].replace("mean ", "")} of some replies, so gate.maxRise was not checked. ${WHY_MISSING[rise.measure]}`;
  const doubt = {
    unproven: ", and --strict needs the whole interval within that",
    open: ", and this run can't tell whether the excess is chance. Add tasks or repeats, as --until-clear does",
  } as Partial<Record<Rise["status"], string>>;
  return `${arm} has ${riseText(rise)}. ${limitText(rise)}${doubt[rise.status] ?? ""}.`;
}

const WHY_MISSING: Record<Measure, string> = {
  words:
    "No task has a reply on both sides, or the replies have code, which a baseline of promptstat 0.1 did not count.",
  outputTokens: "A model or log may report no usage, and a baseline of promptstat 0.1 has none by task.",
  cost: "Give the model's price under `prices`. Other tools' logs have no cost.",
  latency: "Batched replies, most logs and a baseline of promptstat 0.1 have none.",
};

/** Of a gate that passed. */
export function riseNotes(rises: readonly Rise[]): string[] {
  return rises.length > 0 ? [`Within gate.maxRise, as measured: ${listOf(rises.map(riseText))}.`] : [];
}

export function timingNotes(rises: readonly Rise[]): string[] {
  return rises.some(({ ratio }) => ratio?.caveat === "timed apart") ? [TIMED_APART] : [];
}

/** Said above all else, since rules on style and length are easiest to keep by saying nothing. */
export function sameReplyCautions(arms: readonly ArmReport[], names: ArmPhrases): string[] | undefined {
  const idle = arms.filter(({ sameReply, sameAs }) => sameReply && !sameAs);
  if (idle.length === 0) return undefined;
  const isAlways = idle.every(({ sameReply }) => sameReply?.questions === sameReply?.of);
  const kinds = new Set(idle.map(({ sameReply }) => (sameReply?.nearEmpty ? "a near-empty" : "the same")));
  const [each, its, it] = idle.length > 1 ? [" each", "their", "they are"] : ["", "its", "it is"];
  return [
    `${listOf(idle.map(names.arm))}${each} gave ${[...kinds].join(" or ")} reply to ${isAlways ? "every" : "nearly every"} question, so ${its} adherence says little, and ${it} not ranked.`,
  ];
}

export function choiceText(
  { unbeaten, beatenBy }: Choice,
  arm: Pick<ArmReport, "sameReply">,
  name: (arm: Choice["arm"]) => string,
): string {
  if (beatenBy) return `beaten by ${name(beatenBy)}`;
  if (arm.sameReply) return `${arm.sameReply.nearEmpty ? "near-empty" : "same reply"}: not ranked`;
  return unbeaten ? "unbeaten" : "lacks a figure";
}
