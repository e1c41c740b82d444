import type { GateDecision } from "../analysis/gate.js";
import { strictNeeds } from "../analysis/looks.js";
import { refOf } from "../analysis/pairs.js";
import type { Gate, GateFailure, Suspect } from "../analysis/report.js";
import type { Lack, Shortfall } from "../analysis/shortfall.js";
import { addPasses } from "../analysis/suspects.js";
import { capitalise, formatBytes, formatCount, plural } from "../core/format.js";
import { remembered } from "../core/memo.js";
import type { ArmPhrases } from "./arms.js";
import { rateChange } from "./conclusions.js";
import { listOf, metricName, named, percentText, pointsText, quotedList, rateFigures } from "./figures.js";
import { freshText, type GateScope, gateNotes } from "./gate-notes.js";
import { describeRise } from "./measures.js";
import { sentenceText } from "./sentence.js";

export const IDLE_STRICT =
  "--strict has no effect, because no comparison is gated. It goes with --baseline, --against, or `compare` of one model's reports.";

const MOST_SUSPECTS = 200;

export function wordGate(
  decision: GateDecision,
  scope: GateScope,
  names: ArmPhrases,
): { gate: Gate | null; warnings: string[] } {
  const { status, strict, shortfalls, suspects } = decision;
  const failures = shortfalls.map((found): GateFailure => {
    const { arm, baseline, rules, tasks } = found;
    const kind = found.kind === "fell" ? "broken" : found.kind;
    return {
      kind,
      arm: refOf(arm),
      baseline: baseline && refOf(baseline),
      message: describeShortfall(found, names),
      metric: "comparison" in found ? found.comparison.metric : undefined,
      rules,
      tasks,
    };
  });
  const warnings = decision.warnings.map((found) => describeShortfall(found, names));
  if (decision.isStrictIdle) warnings.push(IDLE_STRICT);
  for (const key of decision.idleKeys)
    warnings.push(`gate.${key} was not checked, because no comparison is gated. It goes with --baseline or --against.`);
  if (!status)
    return {
      gate: null,
      warnings: [...warnings, ...failures.slice(0, 1).map(({ message }) => `The gate is not decided. ${message}`)],
    };
  const uncovered = status === "passed" ? decision.uncovered : [];
  const notes = [
    ...uncovered.map((found) => `Not checked: ${describeShortfall(found, names)}`),
    ...gateNotes(decision, scope, names),
  ];
  const gate = {
    status,
    passed: status === "passed",
    strict,
    failures,
    notes,
    suspects: suspects.slice(0, MOST_SUSPECTS),
  };
  return { gate, warnings };
}

export function describeShortfall(found: Shortfall, names: ArmPhrases): string {
  const arm = names.arm(found.arm);
  if ("rise" in found) return describeRise(arm, found.rise);
  switch (found.kind) {
    case "worse":
      return sentenceText(rateChange(found.comparison, names, ` on ${metricName(found.comparison.metric)}`));
    case "broken":
      return `${arm} broke ${named("task", found.tasks ?? [])}. ${describeBreak(found.suspects)}`;
    case "fell": {
      const { comparison, p, fresh, tasks = [] } = found;
      const { opening, baseline, candidate } = names.pair(comparison);
      return sentenceText({
        claim: `${opening}${candidate} does worse than ${baseline} on ${metricName(comparison.metric)}, most of all on ${named("task", tasks)}`,
        figures: [
          ...rateFigures(comparison).slice(0, 1),
          `p ${p < 0.001 ? "< 0.001" : `= ${p.toFixed(3)}`} on these very tasks`,
        ],
        remarks: [fresh && `Drawn again, ${freshText(fresh)}.`],
      });
    }
    case "strict": {
      const { comparison, margin } = found;
      const { opening, baseline, candidate } = names.pair(comparison);
      return sentenceText({
        claim: `${opening}${candidate} could be ${pointsText(comparison.low ?? 1)} worse than ${baseline} on ${metricName(comparison.metric)}`,
        figures: rateFigures(comparison),
        remarks: [`--strict needs less than ${pointsText(margin)}.`],
      });
    }
    case "growth": {
      const [by, from, to, allowed] = [found.to - found.from, found.from, found.to, found.allowed].map(formatBytes);
      return `${arm} grew by ${by}, from ${from} to ${to}. gate.maxGrowth allows ${allowed}.`;
    }
    case "floor": {
      const { rate, floor, metric } = found;
      return `${arm} scores ${percentText(rate, floor)} on ${metricName(metric)}, under the floor of ${percentText(floor, rate)}${found.unfinished ? `, counting as failures ${unfinishedTurns(found.unfinished)}` : ""}.`;
    }
    case "must-pass":
      if (found.inFreshDraws)
        return `${arm} missed gate.mustPass when a suspect was drawn again: it did not pass ${named("rule", found.inFreshDraws.rules)} on ${named("task", found.inFreshDraws.tasks)}. Read confirmations.jsonl.`;
      if (found.unfinished)
        return `${arm} did not pass the must-pass rule "${found.rules?.[0]}" in ${unfinishedTurns(found.unfinished)}.`;
      return found.rate
        ? `${arm} broke the must-pass rule "${found.rules?.[0]}" in ${formatCount(found.rate.failed)} of ${plural(found.rate.replies, "reply", "replies")}.`
        : `${arm} failed ${named("must-pass task", found.tasks ?? [])}.`;
    case "budget": {
      const { bytes, high, largest } = found;
      const culprit = largest ? ` Largest section: ${largest.id} (${formatBytes(largest.bytes)}).` : "";
      return `${arm} is ${formatBytes(bytes)}, ${formatBytes(bytes - high)} over the ${formatBytes(high)} budget.${culprit}`;
    }
    case "unchecked":
      return describeLack(arm, found)[found.lacks];
  }
}

function unfinishedTurns(count: number): string {
  return `${plural(count, "turn")} whose reply was refused, empty or cut off`;
}

/** Rules that fell alike are told together. */
function describeBreak(suspects: readonly Suspect[]): string {
  const rules = new Map<string, string[]>();
  for (const { rule, fresh, ...run } of suspects) {
    const all = { before: run.before, after: addPasses(run.after, fresh?.after ?? [0, 0]) };
    const [{ before, after }, draws] = fresh?.before[1] ? [fresh, "fresh draws"] : [all, "draws"];
    const counts = `${before[0]} of ${before[1]} ${draws} before the change, and in ${after[0]} of ${after[1]} after`;
    remembered(rules, counts, () => []).push(rule);
  }
  const sentences = Array.from(rules, ([counts, ids]) => `${capitalise(named("rule", ids))} passed in ${counts}.`);
  return sentences.slice(0, 3).join(" ");
}

function describeLack(
  arm: string,
  { ids, count = 0, tasks = [] }: Extract<Shortfall, { lacks: Lack }>,
): Record<Lack, string> {
  const metrics = listOf(ids.map(metricName));
  const lacks = (what: string): string => `${arm} has no ${what}, so that was not checked.`;
  return {
    comparison: lacks(`task on which both sides scored ${metrics} in the same way`),
    size: lacks("known size on one side to measure growth by"),
    prompt: `The budget was not checked for ${arm}, whose conversations show no system prompt.`,
    floor: lacks(`scored reply for the floor on ${metrics}`),
    rule: lacks(`scored reply for ${named("must-pass rule", ids)}`),
    tasks: lacks(`scored reply for ${named("must-pass task", ids)}`),
    coverage: `${arm} had no rule decided on ${formatCount(ids.length)} of ${plural(count, "task")}: ${quotedList(ids)}.`,
    answers: `${arm} has ${plural(count, "question")} with no reply.`,
    certainty: `${arm} has ${plural(count, "turn")} with no reply, or with one that a rule could not decide. That is enough to hide a miss of what the gate asks of ${metrics}: see ${named("task", tasks)} in transcripts.jsonl. A rule's \`unless\` keeps it off turns that need no check.`,
    replies: `${arm} has ${plural(count, "turn")} with no result, because a call or a rule gave an error.`,
    trials:
      "Some planned replies were never drawn or scored. Run the same command again, with a higher --max-cost if that stopped it.",
    decision: `Every reply of ${arm} was skipped by ${named("rule", ids)}, which so decided nothing.`,
    "whole-reply": `Each reply of ${arm} that falls under ${named("rule", ids)} was refused, empty or cut off, so that was not checked. Read why in transcripts.jsonl, or add repeats.`,
    variety: `${arm} says the same, or next to nothing, whatever it is asked, where the baseline's replies varied. That keeps most rules, so add one on content that tells whether such a reply is right.`,
    prose: `Most replies of ${arm} are now all code, so ${named("rule", ids)} had no prose to read. To read code too, add \`in: all\`.`,
    turn: `No recorded turn falls under ${named("rule", ids)}, which so decided nothing. Check \`when\` and \`unless\` against the tags.`,
    picks: lacks(`pick on ${metrics} that held in both orders`),
    rival: `${arm} was not held to the baseline's replies by ${named("rule", ids)}, since a report has none. Use \`run\` with --baseline or --against.`,
    results: `${arm} lacks results for ${metrics} that the baseline has, most of all on ${named("task", tasks)}. They were skipped or are missing, and enough to hide a failure.`,
    uncrashed: `${arm} fails rules on ${named("task", ids)}, where the earlier code crashed, so a fall there can't be ruled out. Mend those replies, or add repeats if they failed by chance.`,
    tool: `Under ${arm}, every call of ${named("tool", ids)} gave an error, where most worked before. Rules see only that a call was made, so they did not check this. Read the errors in transcripts.jsonl.`,
    draws: `${arm} may have broken ${named("task", ids)}, and the fresh draws that would tell were not all made. Run the same command again, with a higher --max-cost if that stopped it.`,
    shards: `${arm} may have broken ${named("task", ids)}, and \`merge\` makes no call that would tell. Run the shards again with this --baseline; their replies are cached.`,
    evidence: `${arm} may have broken ${named("task", ids)}: all the fresh draws neither confirmed nor cleared that. Read them in confirmations.jsonl.`,
    earlier: `${arm} keeps failing ${named("task", ids)} on fresh draws, where the baseline passed. The baseline can't be run again to rule out luck: use --against, or read confirmations.jsonl and save a new baseline with --force.`,
    scoring: `${arm} mostly fails ${named("rule", ids)}, where the baseline mostly passed. Both the rules and what is sent have changed, so either may be the cause. Use --against, or change one at a time.`,
    change: `Both sides ran with today's ${listOf([...ids])}, so a change there was not tested. To gate it, save a baseline on the base branch and use --baseline.${ids.some((id) => /`(reminders|models)`/.test(id)) ? " Where several replace one, first give one of them the old name." : ""}`,
  };
}

/** Said before any money is spent, where a harmless change would probably fail `--strict`. */
export function strictWarning(tasks: number, repliesPerTask: number, margin: number): string | undefined {
  if (margin <= 0) return "With a margin of 0, --strict passes only a change that is shown to be better.";
  const needs = strictNeeds(margin);
  const replies = Math.round(tasks * repliesPerTask);
  if (tasks >= needs.tasks && replies >= needs.replies) return undefined;
  return (
    `--strict may fail even a harmless change. Ruling out a drop of ${pointsText(margin)} takes about ` +
    `${formatCount(needs.replies)} replies a side over at least ${plural(needs.tasks, "task")}, and this run has ` +
    `${formatCount(replies)} over ${formatCount(tasks)}. Add tasks or repeats, or widen gate.margin.`
  );
}
