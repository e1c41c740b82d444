import type { GateDecision, Shortfall } from "../analysis/gate.js";
import { strictNeeds } from "../analysis/looks.js";
import { refOf } from "../analysis/pairs.js";
import type { Gate, GateFailure } from "../analysis/report.js";
import { formatBytes, formatCount, plural } from "../core/format.js";
import type { ArmPhrases } from "./arms.js";
import { rateChange } from "./conclusions.js";
import { metricName, percentText, pointsText, quotedList, rateFigures } from "./figures.js";
import { sentenceText } from "./sentence.js";

export const IDLE_STRICT =
  "--strict has no effect, because no comparison is gated. It goes with --baseline, --against, or `compare` of one model's reports.";

export function wordGate(decision: GateDecision, names: ArmPhrases): { gate: Gate | null; warnings: string[] } {
  const { checksSomething, strict, pending } = decision;
  const failures = decision.failures.map((found): GateFailure => {
    const { kind, arm, rules, tasks } = found;
    return { kind, arm: refOf(arm), message: describeShortfall(found, names), rules, tasks };
  });
  const warnings = decision.oversized.map((found) => describeShortfall(found, names));
  if (decision.isStrictIdle) warnings.push(IDLE_STRICT);
  if (pending) warnings.push(`The gate is not decided. ${describeShortfall(pending, names)}`);
  return { gate: checksSomething && !pending ? { passed: failures.length === 0, strict, failures } : null, warnings };
}

export function describeShortfall(found: Shortfall, names: ArmPhrases): string {
  const arm = names.arm(found.arm);
  switch (found.kind) {
    case "worse":
      return sentenceText(rateChange(found.comparison, names, ` on ${metricName(found.comparison.metric)}`));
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
      return `${arm} scores ${percentText(rate, floor)} on ${metricName(metric)}, under the floor of ${percentText(floor, rate)}.`;
    }
    case "must-pass":
      return found.rate
        ? `${arm} broke the must-pass rule "${found.rules?.[0]}" in ${formatCount(found.rate.failed)} of ${plural(found.rate.replies, "reply", "replies")}.`
        : `${arm} failed ${mustPassTasks(found.tasks ?? [])}.`;
    case "budget": {
      const { bytes, high, largest } = found;
      const culprit = largest ? ` Largest section: ${largest.id} (${formatBytes(largest.bytes)}).` : "";
      return `${arm} is ${formatBytes(bytes)}, ${formatBytes(bytes - high)} over the ${formatBytes(high)} budget.${culprit}`;
    }
    case "unchecked": {
      const [id = ""] = found.ids;
      const lacks = {
        comparison: `task on which both sides scored ${metricName(id)}`,
        size: "known size on one side to measure growth by",
        floor: `scored reply for the floor on ${metricName(id)}`,
        rule: `scored reply for the must-pass rule "${id}"`,
        tasks: `scored reply for ${mustPassTasks(found.ids)}`,
      };
      return `${arm} has no ${lacks[found.lacks]}, so that was not checked.`;
    }
  }
}

function mustPassTasks(ids: readonly string[]): string {
  return `the must-pass ${ids.length > 1 ? "tasks" : "task"} ${quotedList(ids)}`;
}

/** Said before any money is spent, where a harmless change would probably fail `--strict`. */
export function strictWarning(tasks: number, repliesPerTask: number, margin: number): string | undefined {
  if (margin <= 0) return "With a margin of 0, --strict passes only a change that is shown to be better.";
  const needs = strictNeeds(margin);
  const replies = Math.round(tasks * repliesPerTask);
  if (tasks >= needs.tasks && replies >= needs.replies) return undefined;
  return (
    `--strict may fail even a harmless change. Ruling out a drop of ${pointsText(margin)} takes about ` +
    `${formatCount(needs.replies)} replies an arm over at least ${plural(needs.tasks, "task")}, and this run has ` +
    `${formatCount(replies)} over ${formatCount(tasks)}. Add tasks or repeats, or widen gate.margin.`
  );
}
