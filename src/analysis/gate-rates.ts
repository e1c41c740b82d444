/** Whether a change lowered a rate, on tasks like these. */

import { type GateSettings, gatesEveryRule } from "../core/gate.js";
import { ADHERENCE, preferenceOf, ruleMetric, ruleOf } from "../core/metric.js";
import { COMPLETE_RULE } from "../core/rule.js";
import { fewestTasks } from "../stats/power.js";
import { type ComparedPair, compareSample, comparisonOf } from "./comparison.js";
import { blameFor } from "./movers.js";
import { isAllSplit } from "./pick-tally.js";
import type { Comparison, RuleInfo } from "./report.js";
import { roundedP } from "./rounding.js";
import { rateSample } from "./samples.js";
import { type Shortfall, unchecked } from "./shortfall.js";
import type { Watched } from "./suspects.js";

/** The rules that a task can break, each with the gated rates that it counts toward. Every reply must be complete. */
export function watchedRules(gate: GateSettings, rules: readonly RuleInfo[], pair: ComparedPair): Watched {
  const groups = new Map(rules.map(({ id, group }) => [id, group]));
  const ratesOf = (id: string): string[] =>
    id === COMPLETE_RULE || gatesEveryRule(gate)
      ? [ruleMetric(id)]
      : gate.metrics.filter((metric) => [ADHERENCE, groups.get(id), ruleMetric(id)].includes(metric));
  const ids = [...pair.baseline.rules, ...pair.candidate.rules].map(({ id }) => id);
  const all = [...ids, ...(pair.candidate.skippedRules ?? [])].map((id) => [id, ratesOf(id)] as const);
  return new Map(all.filter(([, rates]) => rates.length > 0));
}

/** The rules whose own rates are gated, though `metrics` does not name them. */
export function guardedRules(gate: GateSettings, watched: Watched, pair: ComparedPair): string[] {
  // Where the rules have changed since the baseline, those that haven't stand in for the rates that they are part of.
  const isEvery = gatesEveryRule(gate) || pair.staleRules !== undefined;
  return [...watched.keys()].filter(
    (id) => (isEvery || id === COMPLETE_RULE) && !gate.metrics.includes(ruleMetric(id)),
  );
}

export function metricFailures(pair: ComparedPair, { margin, metrics }: GateSettings, strict: boolean): Shortfall[] {
  const arm = pair.candidate;
  return metrics.flatMap((metric): Shortfall | [] => {
    const comparison = comparisonOf(pair, metric);
    const hasStandIns = pair.staleRules && ruleOf(metric) === undefined && !preferenceOf(metric) && !strict;
    if (!comparison) return hasStandIns ? [] : unchecked(arm, "comparison", [metric]);
    if (strict && isAllSplit(comparison.picks)) return unchecked(arm, "picks", [metric]);
    const isUnproven = strict && !pair.unchanged && (comparison.low ?? -1) <= -margin;
    return comparison.verdict === "worse" || isUnproven ? rateFailure(pair, comparison, margin) : [];
  });
}

/** One that is not `worse` fails only `--strict`. */
export function rateFailure(pair: ComparedPair, comparison: Comparison, margin: number): Shortfall {
  const kind = comparison.verdict === "worse" ? "worse" : "strict";
  return {
    kind,
    arm: pair.candidate,
    baseline: pair.baseline,
    comparison,
    margin,
    ...blameFor(pair, comparison.metric),
  };
}

/**
 * The rules that fell, with Bonferroni's correction: under Holm's, one rule's gain would lower the bar for the rest. A
 * rule with too few tasks to show anything takes no share.
 */
export function fallenRules(pair: ComparedPair, rules: readonly string[], margin: number, alpha: number): Comparison[] {
  const metrics = new Set(rules.map(ruleMetric));
  const tests = pair.comparisons.filter(({ metric, tasks }) => metrics.has(metric) && tasks >= fewestTasks(alpha));
  return tests.flatMap(({ metric, difference, p }) => {
    const sample = difference < 0 && p * tests.length < alpha ? rateSample(pair, metric) : undefined;
    const corrected = sample && compareSample(pair, sample, margin, alpha / tests.length);
    return corrected?.verdict === "worse" ? { ...corrected, gated: true, adjustedP: roundedP(p * tests.length) } : [];
  });
}
