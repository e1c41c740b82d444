import type { Conclusion } from "../analysis/conclusions.js";
import { type BrokenRule, mostBroken } from "../analysis/metrics.js";
import type { Lead } from "../analysis/ranking.js";
import type { ArmReport, Comparison } from "../analysis/report.js";
import type { Headline } from "../analysis/report-details.js";
import type { Ending } from "../analysis/rounds.js";
import { capitalise, formatCount, formatDollars, formatPercent, plural } from "../core/format.js";
import { ALPHA, formatConfidence } from "../core/metric.js";
import { COMPLETE_RULE } from "../core/rule.js";
import { fewestTasks } from "../stats/power.js";
import { cutSentence } from "./ablation.js";
import type { ArmPhrases } from "./arms.js";
import {
  intervalText,
  listOf,
  metricName,
  named,
  percentText,
  pointsText,
  rateFigures,
  scopeOfMeans,
  whatItTakes,
} from "./figures.js";
import { countSentence, lengthSentence } from "./measures.js";
import { preferenceSentence } from "./preferences.js";
import { headlineOf, type Sentence, sentenceText } from "./sentence.js";
import { shrinkSentence } from "./shrink.js";

/** `report.json`'s sentences, and the first of them in two parts. */
export function wordFindings(
  conclusions: readonly Conclusion[],
  names: ArmPhrases,
  margin: number,
): { findings: string[]; headline?: Headline } {
  const sentences = conclusions.map((found) => sentenceFor(found, names, margin));
  const about = conclusions[0] && "comparison" in conclusions[0] ? conclusions[0].comparison : undefined;
  return { findings: sentences.map(sentenceText), headline: sentences[0] && { ...headlineOf(sentences[0]), about } };
}

function sentenceFor(found: Conclusion, names: ArmPhrases, margin: number): Sentence {
  switch (found.kind) {
    case "verdict":
      return found.isSameReply && found.comparison.difference >= 0
        ? hollowLead(found.comparison, names)
        : verdict(found, names, margin);
    case "shrink":
    case "shrink-kept":
      return shrinkSentence(found);
    case "other-verdicts":
      return otherVerdicts(found.comparisons, names);
    case "noise":
      return noise(found.comparison, names);
    case "preference":
      return preferenceSentence(found.comparison, names, margin);
    case "sunk":
      return sunk(found.rule);
    case "missing":
      return {
        claim: `${formatCount(found.lost)} of ${plural(found.turns, "turn")} have no result, because a call or a rule gave an error`,
        remarks: ["Every figure here is of the rest alone."],
      };
    case "hidden-gain":
    case "hidden-loss":
      return rateChange(found.comparison, names, ` on ${metricName(found.comparison.metric)}`);
    case "unfinished": {
      const { empty, refused, truncated } = found.counts;
      const kinds = Object.entries({ empty, refused, "cut off": truncated }).filter(([, count]) => count > 0);
      const { opening, baseline, candidate } = names.pair(found.comparison);
      return {
        claim: `${opening}${candidate} completes fewer replies than ${baseline}: ${listOf(kinds.map(([kind, count]) => `${formatCount(count)} ${kind}`))}`,
        figures: rateFigures(found.comparison),
        remarks: ["That is short of the gate's bar for one rule. More repeats would tell whether it is chance."],
      };
    }
    case "length":
      return lengthSentence(found.comparison, found.others, names);
    case "count":
      return countSentence(found.comparison, found.unit, names);
    case "drift-change": {
      const { difference } = found.comparison;
      const { opening, baseline, candidate } = names.pair(found.comparison);
      return {
        claim: `${opening}${candidate} holds up ${difference > 0 ? "better" : "worse"} with depth than ${baseline}, by ${pointsText(difference)} a turn`,
        figures: [intervalText(found.comparison)],
        remarks: [found.basis === "turns" && "That may be the later questions, and not the depth."],
      };
    }
    case "unchanged":
      return {
        claim: `${are(found.arms.map(names.arm))} unchanged: the requests are the same as before, so there is no difference to measure`,
      };
    case "same-requests":
      return {
        claim: `${listOf(found.arms.map(names.arm))} sent the same requests as the baseline arm, so there is no difference to measure`,
      };
    case "nothing-scored": {
      const sources = listOf([...new Set(found.arms.flatMap(({ source }) => source ?? []))]);
      return { claim: `No reply was scored${sources && ` in ${sources}`}, so there is nothing to find` };
    }
    case "leader":
      return leader(found, names, margin);
    case "standing":
      return standing(found.arm, names);
    case "drift":
      return {
        claim: `${names.arm(found.arm)} loses ${pointsText(found.drift.perTurn)} of adherence with each turn`,
        figures: [intervalText(found.drift)],
        remarks: [found.drift.basis === "turns" && "Later turns may only be harder: use rotate or probes to tell."],
      };
    case "all-passed":
      return {
        claim: "No reply broke a rule",
        remarks: ["Tighter rules or harder tasks would show a difference sooner than more of these."],
      };
    case "all-failed":
      return {
        claim: "Every reply broke a rule, so adherence can't show a difference",
        remarks: ["The rates of single rules may."],
      };
    case "looks": {
      const { tasks, of } = found.look;
      const wider = `Intervals are ${formatConfidence(1 - found.alpha)} or wider, to allow for`;
      if (tasks >= of) return { claim: `${wider} the earlier looks at this run` };
      return {
        claim: `Stopped early, after ${formatCount(tasks)} of ${formatCount(of)} tasks`,
        remarks: [`${wider} that.`],
      };
    }
    case "rounds":
      return {
        claim: `Stopped at ${plural(found.repeats, "repeat")}, because ${ENDINGS[found.ended]}`,
        remarks: [
          found.alpha < ALPHA &&
            `Intervals are ${formatConfidence(1 - found.alpha)} or wider, to allow for a look after each round.`,
        ],
      };
    case "broke": {
      const { arm, tasks, rules } = found;
      return {
        claim: `${names.arm(arm)} broke ${named("rule", rules)} on ${named("task", tasks)}`,
        remarks: [tasks.length > 4 && `That is ${plural(tasks.length, "task")} in all.`],
      };
    }
    default:
      return cutSentence(found);
  }
}

const ENDINGS: Record<Ending, string> = {
  clear: "the answer is clear",
  cap: "another round could pass --max-cost",
  tasks: "more repeats can't help. Only more tasks could",
  errors: "some replies could not be drawn or scored",
  rounds: "that is the most that --until-clear draws. More tasks would help sooner",
};

const are = (names: readonly string[]): string => `${listOf(names)} ${names.length > 1 ? "are" : "is"}`;

/** Of a comparison that is `better` or `worse`. */
export function rateChange(comparison: Comparison, names: ArmPhrases, scope = ""): Sentence {
  const { opening, baseline, candidate } = names.pair(comparison);
  return {
    claim: `${opening}${candidate} is ${pointsText(comparison.difference)} ${comparison.verdict} than ${baseline}${scope}`,
    figures: rateFigures(comparison),
  };
}

/** Which arm is better, by how much and at what price; or why that can't be told. */
function verdict(found: Conclusion & { kind: "verdict" }, names: ArmPhrases, margin: number): Sentence {
  const { comparison, bytes, cost, driver } = found;
  const { opening, baseline, candidate } = names.pair(comparison);
  const prices = [
    bytes !== 0 &&
      `${formatCount(Math.abs(bytes))} ${bytes > 0 ? "more" : "fewer"} ${Math.abs(bytes) === 1 ? "byte" : "bytes"}`,
    cost !== 0 && `${formatDollars(Math.abs(cost) * 1000)} ${cost > 0 ? "more" : "less"} per 1,000 replies`,
  ];
  const sentence = { ...rateChange(comparison, names), price: prices.filter(Boolean).join(" and ") };
  // The table has its figures, and the next step needs the room.
  if (found.isRunnerUp) return { ...sentence, figures: undefined };
  if (comparison.verdict === "equivalent")
    return { ...sentence, claim: `${opening}${candidate} is as good as ${baseline}, to within ${pointsText(margin)}` };
  if (comparison.verdict === "inconclusive") {
    const claim = capitalise(`${opening}can't tell whether ${candidate} is better or worse than ${baseline}`);
    return { ...sentence, claim, remarks: [reach(comparison)] };
  }
  if (!driver) return sentence;
  const { metric, baselineMean: from, candidateMean: to } = driver;
  const change = `${metricName(metric)}, from ${percentText(from, to)} to ${percentText(to, from)}${scopeOfMeans(driver)}`;
  return { ...sentence, remarks: [`The largest ${driver.verdict === "better" ? "gain" : "loss"} is on ${change}.`] };
}

function hollowLead(comparison: Comparison, names: ArmPhrases): Sentence {
  const { opening, baseline, candidate } = names.pair(comparison);
  return {
    claim: `${opening}${candidate} says the same, or next to nothing, whatever it is asked, so its score is no gain on ${baseline}`,
    figures: rateFigures(comparison).slice(0, 1),
  };
}

function sunk({ id, failed, replies }: BrokenRule): Sentence {
  const which = failed === replies ? "every reply" : "nearly every reply";
  const isComplete = id === COMPLETE_RULE;
  return {
    claim: isComplete ? `${capitalise(which)} was cut off, refused or empty` : `The rule "${id}" fails ${which}`,
    figures: [`${formatCount(failed)} of ${plural(replies, "reply", "replies")}`],
    remarks: [
      `Until that changes, adherence can show nothing else. ${isComplete ? "If they were cut off, raise maxTokens." : "Check that the rule is what you meant, and that the prompt asks for it."}`,
    ],
  };
}

function otherVerdicts(comparisons: readonly Comparison[], names: ArmPhrases): Sentence {
  const summaries = ["better", "worse", "equivalent", "inconclusive"].flatMap((verdict) => {
    const arms = comparisons.filter((each) => each.verdict === verdict).map(({ candidate }) => names.arm(candidate));
    return arms.length > 0
      ? `${are(arms)} ${verdict}${verdict === "inconclusive" ? ": not shown to be better, worse or the same" : ""}`
      : [];
  });
  return { claim: `Of the others, ${summaries.join("; ")}` };
}

function noise(comparison: Comparison, names: ArmPhrases): Sentence {
  const { baseline, difference, verdict } = comparison;
  const gap = difference === 0 ? "scored the same" : `differ by ${pointsText(difference)}`;
  return {
    claim: `Noise check: two runs of ${names.arm(baseline)} ${gap}`,
    figures: rateFigures(comparison),
    remarks:
      verdict === "better" || verdict === "worse"
        ? ["Chance alone does that about one time in twenty; if it happens again, the model is changing between runs."]
        : ["That is within chance.", reach(comparison)],
  };
}

/** What the run could have seen, and what it would take to see less. */
function reach({ tasks, detectable, needed, confidence, gated }: Comparison): string {
  const fewest = fewestTasks(confidence ? 1 - confidence : ALPHA);
  let seen = `With ${plural(tasks, "task")}, even a very large change could be missed`;
  if (tasks < fewest) seen = `${plural(tasks, "task")} can't show any change, since the test needs ${fewest}`;
  if (detectable !== undefined) seen = `The smallest change this run could reliably see is ${pointsText(detectable)}`;
  const isSpread = detectable !== undefined && (detectable * tasks < fewest || needed?.repeats);
  const caveat = isSpread ? ` Repeats help only with a change that is spread over at least ${fewest} tasks.` : "";
  // The gate says what is ruled out, and a second figure for that would be taken for the same one.
  if (gated && needed && detectable !== undefined) return `To see a change of ${whatItTakes(needed)}.${caveat}`;
  return `${seen}${needed ? `; to see ${whatItTakes(needed)}` : ""}.${caveat}`;
}

function leader({ first, second, tied, comparison }: Lead, names: ArmPhrases, margin: number): Sentence {
  const withRate = (arm: ArmReport): string => `${names.arm(arm)} (${percentText(arm.adherence.rate ?? 0)})`;
  const [top, next] = [first, second].map(withRate);
  if (tied.length > 0) {
    const all = listOf([first, ...tied].map(withRate));
    return { claim: first.adherence.rate === 0 ? `${all} pass no reply` : `${all} share the highest adherence` };
  }
  const opening = `${top} has the highest adherence`;
  if (!comparison) return { claim: `${opening}, but shares no task with ${next}` };
  if (comparison.verdict === "equivalent")
    return { claim: `${opening}, and ${next} is as good to within ${pointsText(margin)}` };
  const lead =
    comparison.verdict === "better" ? `clearly ahead of ${next}` : `but its lead over ${next} could be chance`;
  return { claim: `${opening}, ${lead}: ${intervalText(comparison)}` };
}

function standing(arm: ArmReport, names: ArmPhrases): Sentence {
  const { rate, low, high, tasks, replies } = arm.adherence;
  if (rate === null) return { claim: `${names.arm(arm)} has no scored reply` };
  const [worst] = mostBroken([arm]);
  return {
    claim: `${names.arm(arm)} has ${percentText(rate)} adherence over ${plural(replies, "reply", "replies")} to ${plural(tasks, "task")}`,
    figures: [
      tasks > 1 ? `likely ${formatPercent(low)} to ${formatPercent(high)}` : "one task says little about others",
    ],
    remarks: [
      worst &&
        `The most broken rule is "${worst.id}", in ${formatCount(worst.failed)} of ${plural(worst.replies, "reply", "replies")}.`,
    ],
  };
}
