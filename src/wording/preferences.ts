import type { ComparedPair } from "../analysis/comparison.js";
import { isMostlySplit, judgedOf } from "../analysis/pick-tally.js";
import type { Comparison, Picks, Report } from "../analysis/report.js";
import { capitalise, formatCount, plural } from "../core/format.js";
import { preferenceOf } from "../core/metric.js";
import type { ArmPhrases } from "./arms.js";
import { listOf, named, pointsText, rateFigures, whatItTakes } from "./figures.js";
import type { Sentence } from "./sentence.js";

/** So lopsided a share of the decided pairs suggests that length is what the judge goes by. */
const LOPSIDED = 0.9;
const FEWEST_FOR_LENGTH = 10;

export const PICKS_NOTE =
  "Each pair of replies is judged blind, in both orders. It is split where the judge's pick changed with the order, and tied where the replies are the same.";

export function preferenceSentence(comparison: Comparison, names: ArmPhrases, margin: number): Sentence {
  const { metric, verdict = "inconclusive", difference, needed, picks } = comparison;
  const { opening, baseline, candidate } = names.pair(comparison);
  const on = `on "${preferenceOf(metric)}"`;
  const claims = {
    better: `the judge prefers ${candidate} to ${baseline} ${on}, by ${pointsText(difference)}`,
    worse: `the judge prefers ${baseline} to ${candidate} ${on}, by ${pointsText(difference)}`,
    equivalent: `the judge likes ${candidate} as well as ${baseline} ${on}, to within ${pointsText(margin)}`,
    inconclusive: `can't tell whether the judge prefers ${candidate} or ${baseline} ${on}`,
  };
  const [counts, ...figures] = rateFigures(comparison);
  const canGrow = needed && picks && !isMostlySplit(picks);
  return {
    claim: capitalise(opening + claims[verdict]),
    figures: [`${candidate} ${counts}`, ...figures],
    remarks: [canGrow && `To see ${whatItTakes(needed)}.`, picks && lengthRemark(picks)],
  };
}

function lengthRemark({ shorterWon, longerWon }: Picks): string | undefined {
  const [most, all] = [Math.max(shorterWon, longerWon), shorterWon + longerWon];
  if (all < FEWEST_FOR_LENGTH || most < LOPSIDED * all) return undefined;
  const which = shorterWon > longerWon ? "shorter" : "longer";
  return `The ${which} reply won ${formatCount(most)} of ${formatCount(all)} times, so the judge may be going by length.`;
}

/** What was not judged, and where the judge's picks say little. */
export function preferenceWarnings(
  {
    preferences = [],
    rules,
    arms,
    kind,
    complete,
  }: Pick<Report, "kind" | "complete" | "preferences" | "rules" | "arms">,
  pairs: readonly ComparedPair[],
  names: ArmPhrases,
): string[] {
  // A search that found no cut has nothing to judge, and says so itself.
  if (kind === "ablate" && pairs.length === 0) return [];
  const comparing = rules.filter(({ comparesArms }) => comparesArms).map(({ id }) => id);
  const judged = pairs.flatMap(({ comparisons }) => comparisons.filter(({ picks }) => picks));
  const idle = preferences
    .map(({ id }) => id)
    .filter((id) => !judged.some(({ metric }) => preferenceOf(metric) === id));
  const isAlone = arms.length === 1 && !pairs.some(({ unchanged }) => unchanged);
  const split = judged.filter(({ picks }) => picks && isMostlySplit(picks));
  const splitTexts = split.map(({ candidate, metric, picks }) => {
    const share = picks ? `${formatCount(picks.splits)} of ${plural(judgedOf(picks), "pair")}` : "";
    return `${share} for ${names.arm(candidate)} on "${preferenceOf(metric)}"`;
  });
  let cause = "no two replies to one question got a pick. Check `when` and `unless` against the tags";
  if (!complete) cause = "the run stopped short, or calls failed";
  if (isAlone) cause = "there is only one setup. Add a variant, or use `run` with --against or --baseline";
  return [
    idle.length > 0 && `Nothing was judged for ${named("preference", idle)}: ${cause}.`,
    isAlone &&
      comparing.length > 0 &&
      `With only one variant, ${named("rule", comparing)} can show only what one draw loses of another.`,
    split.length > 0 &&
      `The judge's pick mostly changed with the order of the replies: in ${listOf(splitTexts)}. Either they are alike, or it can't tell. Try a sharper question or a stronger judge.`,
  ].filter((warning) => warning !== false);
}

export function noSecondDraw(rule: string): string {
  return `The rule "${rule}" is skipped for the baseline where it has no second repeat. So it lowers only the others' adherence, and what two draws lose by chance is not measured.`;
}

export function describeUnmatched(count: number): string {
  return `Not judged against the baseline, which has none with the same task and repeat: ${plural(count, "conversation")}.`;
}
