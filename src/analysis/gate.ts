import type { GateSettings } from "../core/gate.js";
import { ADHERENCE, ruleMetric, ruleOf } from "../core/metric.js";
import { type ComparedPair, comparisonOf } from "./comparison.js";
import { hasStandards, mostBroken, rateOf, shareOf } from "./metrics.js";
import { blameFor } from "./movers.js";
import type { Pair } from "./pairs.js";
import type { ArmRef, ArmReport, Comparison, GateFailure, Rate, Report } from "./report.js";

const MOST_BLAMED = 5;

/** A way in which an arm falls short of the gate, before it is worded. */
export type Shortfall = Pick<GateFailure, "arm" | "rules" | "tasks"> &
  (
    | { kind: "worse" | "strict"; comparison: Comparison; margin: number }
    | { kind: "growth"; from: number; to: number; allowed: number }
    | { kind: "floor"; metric: string; rate: number; floor: number }
    | { kind: "must-pass"; rate?: Rate }
    | { kind: "budget"; bytes: number; high: number; largest?: { id: string; bytes: number } }
    | { kind: "unchecked"; lacks: "comparison" | "size" | "floor" | "rule" | "tasks"; ids: readonly string[] }
  );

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
}

export interface GateDecision {
  checksSomething: boolean;
  strict: boolean;
  isStrictIdle: boolean;
  failures: Shortfall[];
  /** Why a partial run can't yet be said to pass. */
  pending?: Shortfall;
  /** Over a budget that is not enforced. */
  oversized: Shortfall[];
}

export function decideGate(input: GateInput): GateDecision {
  const { arms, strict } = input;
  const gate = input.shard ? { ...input.settings.gate, floors: {} } : input.settings.gate;
  const gated = input.pairs.filter((pair) => pair.gated);
  const oversized = arms.flatMap((arm) => overBudget(arm, input.settings.budget.high) ?? []);
  const found = [
    ...gated.flatMap((pair) => comparisonFailures(pair, gate, strict)),
    ...gated.flatMap((pair) => growthFailure(pair, gate.maxGrowth) ?? []),
    ...arms.flatMap((arm) => floorFailures(arm, gate)),
    ...arms.flatMap((arm) => mustPassFailures(arm, gate)),
    ...(input.enforceBudget ? oversized : []),
  ];
  const failures = found.filter(({ kind }) => kind !== "unchecked" || !input.partial);
  return {
    checksSomething: gated.length > 0 || input.enforceBudget || hasStandards(gate),
    strict,
    isStrictIdle: strict && gated.length === 0,
    failures,
    pending: failures.length === 0 ? found[0] : undefined,
    oversized: input.enforceBudget ? [] : oversized,
  };
}

function comparisonFailures(pair: ComparedPair, { margin, metrics }: GateSettings, strict: boolean): Shortfall[] {
  const arm = pair.candidate;
  return metrics.flatMap((metric): Shortfall | [] => {
    const comparison = comparisonOf(pair, metric);
    if (!comparison) return { kind: "unchecked", arm, lacks: "comparison", ids: [metric] };
    const isWorse = comparison.verdict === "worse";
    if (!isWorse && (!strict || pair.unchanged || (comparison.low ?? -1) > -margin)) return [];
    return { kind: isWorse ? "worse" : "strict", arm, comparison, margin, ...blameFor(pair, metric) };
  });
}

function growthFailure({ baseline, candidate: arm }: Pair, limit: GateSettings["maxGrowth"]): Shortfall | undefined {
  if (!limit) return undefined;
  const [from, to] = [baseline.firstRequestBytes, arm.firstRequestBytes];
  if (from === null || to === null) return { kind: "unchecked", arm, lacks: "size", ids: [] };
  // 100 × 0.29 is a hair under 29.
  const allowed = "bytes" in limit ? limit.bytes : Math.floor(from * limit.share + 1e-6);
  return to - from > allowed ? { kind: "growth", arm, from, to, allowed } : undefined;
}

function floorFailures(arm: ArmReport, { floors }: GateSettings): Shortfall[] {
  return Object.entries(floors).flatMap(([metric, floor]): Shortfall | [] => {
    const rate = rateOf(arm, metric)?.rate;
    if (rate === undefined) return { kind: "unchecked", arm, lacks: "floor", ids: [metric] };
    if (rate >= floor) return [];
    const rule = ruleOf(metric);
    const rules = rule === undefined ? mostBroken([arm]).map(({ id }) => id) : [rule];
    const blame = { rules: rules.slice(0, MOST_BLAMED), tasks: weakestTasks(arm, metric) };
    return { kind: "floor", arm, metric, rate, floor, ...blame };
  });
}

function mustPassFailures(arm: ArmReport, { mustPass }: GateSettings): Shortfall[] {
  const found = mustPass.rules.flatMap((id): Shortfall | [] => {
    const rate = rateOf(arm, ruleMetric(id));
    if (!rate) return { kind: "unchecked", arm, lacks: "rule", ids: [id] };
    if (rate.failed === 0) return [];
    return { kind: "must-pass", arm, rate, rules: [id], tasks: weakestTasks(arm, ruleMetric(id)) };
  });
  if (mustPass.tasks.length === 0) return found;

  const shares = new Map(arm.tasks.map((task) => [task.id, shareOf(task, ADHERENCE)]));
  const failed = mustPass.tasks.filter((id) => (shares.get(id) ?? 1) < 1);
  const unscored = mustPass.tasks.filter((id) => shares.get(id) === undefined);
  if (failed.length > 0) found.push({ kind: "must-pass", arm, tasks: failed });
  if (unscored.length > 0) found.push({ kind: "unchecked", arm, lacks: "tasks", ids: unscored });
  return found;
}

export function overBudget(
  arm: ArmRef & Pick<ArmReport, "firstRequestBytes" | "budget">,
  high: number,
): Shortfall | undefined {
  const bytes = arm.firstRequestBytes;
  if (bytes === null || bytes <= high) return undefined;
  const [largest] = arm.budget?.sections.toSorted((a, b) => b.bytes - a.bytes) ?? [];
  return { kind: "budget", arm, bytes, high, largest };
}

function weakestTasks(arm: ArmReport, metric: string): string[] {
  const share = (task: ArmReport["tasks"][number]): number => shareOf(task, metric) ?? 1;
  const failing = arm.tasks.filter((task) => share(task) < 1).sort((a, b) => share(a) - share(b));
  return failing.slice(0, MOST_BLAMED).map(({ id }) => id);
}
