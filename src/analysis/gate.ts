import { formatBytes, formatCount, plural } from "../core/format.js";
import type { GateSettings } from "../core/gate.js";
import { ADHERENCE, ruleMetric, ruleOf } from "../core/metric.js";
import type { ArmPhrases } from "./arm-phrases.js";
import { type ComparedPair, comparisonOf } from "./comparison.js";
import { hasStandards, mostBroken, rateOf, shareOf } from "./metrics.js";
import { blameFor } from "./movers.js";
import { type Pair, refOf } from "./pairs.js";
import type { ArmRef, ArmReport, Gate, GateFailure, Report } from "./report.js";
import { metricName, percentText, pointsText, quotedList, rateFigures } from "./wording.js";

const MOST_BLAMED = 5;

export const IDLE_STRICT =
  "--strict has no effect, because no comparison is gated. It goes with --baseline, --against, or `compare` of one model's reports.";

export interface GateInput {
  /** Those that must meet the floors, the must-pass lists and the budget. */
  arms: readonly ArmReport[];
  pairs: readonly ComparedPair[];
  settings: Report["settings"];
  enforceBudget: boolean;
  strict: boolean;
  /** Trials are still to come, so a thing that was not scored has not failed. */
  partial: boolean;
  /** A shard's few tasks may be under a floor that the whole run clears, so floors are left to `merge`. */
  shard?: Report["shard"];
  names: ArmPhrases;
}

/** The gate is null when there was nothing to check, or when a partial run can't yet be said to pass. */
export function decideGate(input: GateInput): { gate: Gate | null; warnings: string[] } {
  const { arms, names, strict } = input;
  const settings = input.shard ? { ...input.settings, gate: { ...input.settings.gate, floors: {} } } : input.settings;
  const gated = input.pairs.filter((pair) => pair.gated);
  const oversized = arms.flatMap((arm) => budgetFailure(arm, settings.budget.high, names) ?? []);
  const found = [
    ...gated.flatMap((pair) => comparisonFailures(pair, input)),
    ...gated.flatMap((pair) => growthFailure(pair, settings.gate.maxGrowth, names) ?? []),
    ...arms.flatMap((arm) => floorFailures(arm, settings.gate, names)),
    ...arms.flatMap((arm) => mustPassFailures(arm, settings.gate, names)),
    ...(input.enforceBudget ? oversized : []),
  ];
  const failures = found.filter(({ kind }) => kind !== "unchecked" || !input.partial);
  const warnings = input.enforceBudget ? [] : oversized.map(({ message }) => message);
  if (strict && gated.length === 0) warnings.push(IDLE_STRICT);

  const [pending] = failures.length === 0 ? found : [];
  if (pending) return { gate: null, warnings: [...warnings, `The gate is not decided. ${pending.message}`] };
  const checksSomething = gated.length > 0 || input.enforceBudget || hasStandards(settings.gate);
  return { gate: checksSomething ? { passed: failures.length === 0, strict, failures } : null, warnings };
}

function comparisonFailures(pair: ComparedPair, { settings, strict, names }: GateInput): GateFailure[] {
  const { margin, metrics } = settings.gate;
  const { opening, baseline, candidate } = names.pair(pair);
  const arm = refOf(pair.candidate);
  return metrics.flatMap((metric): GateFailure | [] => {
    const comparison = comparisonOf(pair, metric);
    if (!comparison)
      return unchecked(pair.candidate, `has no task on which both sides scored ${metricName(metric)}`, names);
    const than = `worse than ${baseline} on ${metricName(metric)} (${rateFigures(comparison)})`;
    if (comparison.verdict === "worse") {
      const message = `${opening}${candidate} is ${pointsText(comparison.difference)} ${than}.`;
      return { kind: "worse", arm, message, ...blameFor(pair, metric) };
    }
    if (!strict || pair.unchanged || (comparison.low ?? -1) > -margin) return [];
    const message = `${opening}${candidate} could be ${pointsText(comparison.low ?? 1)} ${than}. --strict needs less than ${pointsText(margin)}.`;
    return { kind: "strict", arm, message, ...blameFor(pair, metric) };
  });
}

function growthFailure(pair: Pair, limit: GateSettings["maxGrowth"], names: ArmPhrases): GateFailure | undefined {
  if (!limit) return undefined;
  const before = pair.baseline.firstRequestBytes;
  const after = pair.candidate.firstRequestBytes;
  if (before === null || after === null)
    return unchecked(pair.candidate, "has no known size on one side to measure growth by", names);
  // 100 × 0.29 is a hair under 29.
  const allowed = "bytes" in limit ? limit.bytes : Math.floor(before * limit.share + 1e-6);
  if (after - before <= allowed) return undefined;
  const message =
    `${names.arm(pair.candidate)} grew by ${formatBytes(after - before)}, from ${formatBytes(before)} to ` +
    `${formatBytes(after)}. gate.maxGrowth allows ${formatBytes(allowed)}.`;
  return { kind: "growth", arm: refOf(pair.candidate), message };
}

function floorFailures(arm: ArmReport, { floors }: GateSettings, names: ArmPhrases): GateFailure[] {
  return Object.entries(floors).flatMap(([metric, floor]): GateFailure | [] => {
    const rate = rateOf(arm, metric)?.rate;
    if (rate === undefined) return unchecked(arm, `has no scored reply for the floor on ${metricName(metric)}`, names);
    if (rate >= floor) return [];
    const message = `${names.arm(arm)} scores ${percentText(rate, floor)} on ${metricName(metric)}, under the floor of ${percentText(floor, rate)}.`;
    const rule = ruleOf(metric);
    const rules =
      rule === undefined
        ? mostBroken(arm)
            .slice(0, MOST_BLAMED)
            .map(({ id }) => id)
        : [rule];
    return { kind: "floor", arm: refOf(arm), message, rules, tasks: weakestTasks(arm, metric) };
  });
}

function mustPassFailures(arm: ArmReport, { mustPass }: GateSettings, names: ArmPhrases): GateFailure[] {
  const ofRules = mustPass.rules.flatMap((id): GateFailure | [] => {
    const rate = rateOf(arm, ruleMetric(id));
    if (!rate) return unchecked(arm, `has no scored reply for the must-pass rule "${id}"`, names);
    if (rate.failed === 0) return [];
    const message = `${names.arm(arm)} broke the must-pass rule "${id}" in ${formatCount(rate.failed)} of ${plural(rate.replies, "reply", "replies")}.`;
    return { kind: "must-pass", arm: refOf(arm), message, rules: [id], tasks: weakestTasks(arm, ruleMetric(id)) };
  });
  if (mustPass.tasks.length === 0) return ofRules;

  const shares = new Map(arm.tasks.map((task) => [task.id, shareOf(task, ADHERENCE)]));
  const named = (ids: readonly string[]): string =>
    `the must-pass ${ids.length > 1 ? "tasks" : "task"} ${quotedList(ids)}`;
  const failed = mustPass.tasks.filter((id) => (shares.get(id) ?? 1) < 1);
  const unscored = mustPass.tasks.filter((id) => shares.get(id) === undefined);
  const ofTasks: GateFailure[] = [];
  if (failed.length > 0)
    ofTasks.push({
      kind: "must-pass",
      arm: refOf(arm),
      message: `${names.arm(arm)} failed ${named(failed)}.`,
      tasks: failed,
    });
  if (unscored.length > 0) ofTasks.push(unchecked(arm, `has no scored reply for ${named(unscored)}`, names));
  return [...ofRules, ...ofTasks];
}

export function budgetFailure(
  arm: ArmRef & Pick<ArmReport, "firstRequestBytes" | "budget">,
  high: number,
  names: ArmPhrases,
): GateFailure | undefined {
  const bytes = arm.firstRequestBytes;
  if (bytes === null || bytes <= high) return undefined;
  const [largest] = arm.budget?.sections.toSorted((a, b) => b.bytes - a.bytes) ?? [];
  const culprit = largest ? ` Largest section: ${largest.id} (${formatBytes(largest.bytes)}).` : "";
  const message = `${names.arm(arm)} is ${formatBytes(bytes)}, ${formatBytes(bytes - high)} over the ${formatBytes(high)} budget.${culprit}`;
  return { kind: "budget", arm: refOf(arm), message };
}

function unchecked(arm: ArmReport, lack: string, names: ArmPhrases): GateFailure {
  return { kind: "unchecked", arm: refOf(arm), message: `${names.arm(arm)} ${lack}, so that was not checked.` };
}

function weakestTasks(arm: ArmReport, metric: string): string[] {
  const share = (task: ArmReport["tasks"][number]): number => shareOf(task, metric) ?? 1;
  const failing = arm.tasks.filter((task) => share(task) < 1).sort((a, b) => share(a) - share(b));
  return failing.slice(0, MOST_BLAMED).map(({ id }) => id);
}
