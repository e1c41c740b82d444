import { earlierCrashes, errorsOf, repliesOf } from "../analysis/metrics.js";
import type { Pair } from "../analysis/pairs.js";
import type { ArmReport, Report } from "../analysis/report.js";
import { formatCount, plural } from "../core/format.js";
import type { ArmPhrases } from "./arms.js";
import { listOf, named, quotedList } from "./figures.js";

const OLD_AFTER_DAYS = 30;
const DAY = 86_400_000;
/** A smaller share of an arm's turns could not move its rate by much. */
const NOTABLE_SHARE = 0.05;

/** Reasons to trust a report's figures less. */
export function warningsOf(
  arms: readonly ArmReport[],
  pairs: readonly Pair[],
  leftOut: Report["leftOut"],
  names: ArmPhrases,
): string[] {
  const live = pairs.filter((pair) => !pair.unchanged);
  const warnings = [
    ...live.map((pair) => lopsidedErrors(pair, names)),
    oldReplies(live, names),
    ...live.map(otherModelBehindLabel),
    ...live.map((pair) => nothingShared(pair, names)),
    tasksLeftOut(leftOut),
    ...live.map(staleRules),
    truncation(arms, names),
    ...arms.map((arm) => unexpectedPrompts(arm, names)),
  ];
  return [...new Set(warnings.filter((warning) => warning !== undefined))];
}

/** Rules that look as if they were met, and had nothing to read. */
export function blindRules(arms: readonly ArmReport[], proseRules: readonly string[], names: ArmPhrases): string[] {
  const unfinished = ({ counts }: ArmReport): number => counts.empty + counts.refused + counts.truncated;
  const answered = arms.filter((arm) => unfinished(arm) < repliesOf(arm));
  const skipped = [...new Set(answered.flatMap(({ skippedRules = [] }) => skippedRules))].filter(
    (id) => !arms.some(({ rules }) => rules.some((rule) => rule.id === id)),
  );
  // Replies that were empty could account for the lowest quarter, and have failed already.
  const wordless = answered.filter((arm) => arm.words?.[unfinished(arm) < repliesOf(arm) / 5 ? "p25" : "max"] === 0);
  return [
    skipped.length > 0 &&
      `Every reply was skipped by ${named("rule", skipped)}, which so checked nothing. transcripts.jsonl says why.`,
    wordless.length > 0 &&
      proseRules.length > 0 &&
      `Many replies of ${listOf(wordless.map(names.arm))} have no prose, as when all is in a code fence, and ${named("rule", proseRules)} read only prose. To read the rest too, add \`in: all\`.`,
  ].filter((warning) => warning !== false);
}

function losses(arm: ArmReport): { lost: number; turns: number; share: number } {
  const lost = errorsOf(arm) - earlierCrashes(arm);
  const turns = lost + repliesOf(arm);
  return { lost, turns, share: lost / Math.max(1, turns) };
}

function lopsidedErrors({ baseline, candidate }: Pair, names: ArmPhrases): string | undefined {
  const [worse, other] =
    losses(candidate).share > losses(baseline).share ? [candidate, baseline] : [baseline, candidate];
  const [many, few] = [losses(worse), losses(other)];
  if (many.lost < 2 || many.share - few.share < NOTABLE_SHARE || many.share < 2 * few.share) return undefined;
  return (
    `Errors fell mostly on ${names.arm(worse)}: ${formatCount(many.lost)} of ${plural(many.turns, "turn")}, against ` +
    `${formatCount(few.lost)} of ${formatCount(few.turns)} for ${names.arm(other)}. They are not scored, which can bias the comparison.`
  );
}

function oldReplies(pairs: readonly Pair[], names: ArmPhrases): string | undefined {
  for (const { baseline, candidate } of pairs) {
    const days = (Date.parse(candidate.drawn ?? "") - Date.parse(baseline.drawn ?? "")) / DAY;
    if (!(Math.abs(days) > OLD_AFTER_DAYS) || baseline.model !== candidate.model) continue;
    const [older, newer] = days > 0 ? [baseline, candidate] : [candidate, baseline];
    return (
      `The replies of ${names.arm(older)} date from ${older.drawn}, ${plural(Math.abs(days), "day")} before those of ` +
      `${names.arm(newer)}. A service can change in that time: draw them again with --fresh.`
    );
  }
  return undefined;
}

function otherModelBehindLabel({ baseline, candidate }: Pair): string | undefined {
  const differs = baseline.modelId && candidate.modelId && baseline.modelId !== candidate.modelId;
  if (!differs || baseline.model !== candidate.model) return undefined;
  return `The model labelled ${candidate.model} was ${baseline.modelId} and is now ${candidate.modelId}.`;
}

function nothingShared({ baseline, candidate, tasks }: Pair, names: ArmPhrases): string | undefined {
  if (tasks.length > 0 || baseline.tasks.length === 0 || candidate.tasks.length === 0) return undefined;
  return `${names.arm(candidate)} and ${names.arm(baseline)} have no task in common, so they were not compared.`;
}

function tasksLeftOut(leftOut: Report["leftOut"]): string | undefined {
  if (leftOut.length === 0) return undefined;
  const reasons = [...new Set(leftOut.map(({ reason }) => reason))];
  const tasksFor = (reason: string): string[] =>
    leftOut.filter((each) => each.reason === reason).map(({ task }) => task);
  return `Left out of the comparison: ${reasons.map((reason) => `${quotedList(tasksFor(reason))} (${reason})`).join("; ")}.`;
}

export function staleRules({ staleRules: ids }: Pair): string | undefined {
  if (!ids) return undefined;
  const them = ids.length > 1 ? "they apply" : "it applies";
  return `Not compared, for being scored otherwise on the two sides: ${named("rule", ids)}, and adherence where ${them}. The other rules are.`;
}

function truncation(arms: readonly ArmReport[], names: ArmPhrases): string | undefined {
  const cut = arms.filter(({ counts }) => counts.truncated > 2 * NOTABLE_SHARE * (counts.passed + counts.failed));
  if (cut.length === 0) return undefined;
  return `Over a tenth of the replies of ${listOf(cut.map(names.arm))} were cut off at the token limit, and count as failures. If that is not meant, raise maxTokens.`;
}

function unexpectedPrompts(arm: ArmReport, names: ArmPhrases): string | undefined {
  const { checked = 0, builtAsExpected = 0 } = arm.savedState ?? {};
  if (checked === builtAsExpected) return undefined;
  return `For ${names.arm(arm)}, ${formatCount(checked - builtAsExpected)} of ${plural(checked, "turn")} with an expect did not get the prompt that was expected.`;
}

/** Arms that one report has and the other lacks. */
export function unmatchedArms(arms: readonly ArmReport[], pairs: readonly Pair[], names: ArmPhrases): string[] {
  const alone = arms.filter((arm) => !pairs.some(({ baseline, candidate }) => arm === baseline || arm === candidate));
  if (alone.length === 0) return [];
  return [`Not compared, for want of a match in the other report: ${listOf(alone.map(names.arm))}.`];
}

export function incompleteSource(name: string, { complete, shard, stoppedEarly }: Report): string[] {
  if (shard) return [`${name} is only shard ${shard.index} of ${shard.count}.`];
  if (stoppedEarly)
    return [`${name} stopped early, after ${formatCount(stoppedEarly.tasks)} of ${plural(stoppedEarly.of, "task")}.`];
  return complete ? [] : [`${name} is from a run that did not finish.`];
}
