import type { GateSettings } from "../core/gate.js";
import { ADHERENCE, ruleMetric } from "../core/metric.js";
import { type ComparedPair, comparePairs, comparisonOf } from "./comparison.js";
import type { Confirmation } from "./confirm.js";
import { failingTools } from "./failing-tools.js";
import { fallenRules, guardedRules, metricFailures, rateFailure, watchedRules } from "./gate-rates.js";
import { byGravity, judgeTasks, openSuspects, type TaskTest } from "./gate-tasks.js";
import { riseFailures, risesOf } from "./measures.js";
import { earlierCrashes, errorsOf, hasStandards } from "./metrics.js";
import { blameFor } from "./movers.js";
import { type Pair, withCrashesAsPasses, withGapsAsFailures } from "./pairs.js";
import type { ArmReport, Comparison, Gate, Report, RuleInfo, Suspect } from "./report.js";
import { type Lack, type Rise, type Shortfall, unchecked } from "./shortfall.js";
import { freshMustPassFailures, idleUnderFloors, leftUnchecked, overBudget, standardFailures } from "./standards.js";
import { cellsOf, looksBroken, type OpenSuspect, type Watched } from "./suspects.js";

export interface GateInput {
  /** Those that must meet the floors, the must-pass lists and the budget. */
  arms: readonly ArmReport[];
  pairs: readonly ComparedPair[];
  rules: readonly RuleInfo[];
  settings: Report["settings"];
  enforceBudget: boolean;
  strict: boolean;
  /** Every planned trial was made and scored. */
  complete: boolean;
  /** A verdict is two-sided, so the gated metrics spend half of this on `worse`. Single rules get a quarter, and tasks too. */
  alpha: number;
  /** Other tasks are still to come, or are in other shards, so what these lack has not been left unchecked. */
  partial?: boolean;
  /** A shard's few tasks may be under a floor that the whole run clears, so floors and rises are left to `merge`. */
  shard?: Report["shard"];
  /** Of the whole run, where these pairs hold only some. */
  taskCount?: number;
  confirmations?: readonly Confirmation[];
  isUndrawn?: boolean;
  untested?: readonly string[];
  idleRules?: readonly string[];
  proseRules?: readonly string[];
}

export interface GateDecision {
  /** None where there is nothing to check, or a part of a run can't yet be said to pass. */
  status?: Gate["status"];
  strict: boolean;
  /** What fails the gate, and then what is unchecked. */
  shortfalls: Shortfall[];
  suspects: Suspect[];
  /** The suspects to draw again. None where the gate has failed without them. */
  open: OpenSuspect[];
  /** The gated pairs that differ, with the rules that were held to a level of their own. */
  compared: { pair: ComparedPair; guarded: string[]; rises: Rise[]; watched: Watched }[];
  /** All the pairs. A guarded rule that fails the gate has its corrected comparison in place of the other. */
  pairs: ComparedPair[];
  /** Over a budget that is not enforced, or of no known size under one that is. */
  warnings: Shortfall[];
  /** What the standards did not reach, where that leaves the gate decided. */
  uncovered: Shortfall[];
  isStrictIdle: boolean;
  /** Keys of `gate` that are set, and have no comparison to hold. */
  idleKeys: string[];
}

/** A gated pair that differs. */
interface Change {
  pair: ComparedPair;
  test: TaskTest;
  /** The rules that are held to a level of their own, and the corrected comparisons of those that fell. */
  guarded: string[];
  fallen: Comparison[];
}

const KEYS_OF_COMPARISONS = ["maxRise", "maxGrowth", "maxBroken"] as const;

const fails = ({ kind }: Shortfall): boolean => kind !== "unchecked";

const hasFallen = (found: readonly Shortfall[], { candidate }: Pair): boolean =>
  found.some(({ kind, arm }) => kind === "worse" && arm === candidate);

export function decideGate(input: GateInput): GateDecision {
  const { arms, strict, alpha, untested = [] } = input;
  const gate = input.shard ? { ...input.settings.gate, floors: {}, maxRise: undefined } : input.settings.gate;
  const gated = input.pairs.filter((pair) => pair.gated);
  const metrics = gated.flatMap((pair) => metricFailures(pair, gate, strict));
  const changes = gated
    .filter((pair) => !pair.unchanged)
    .map((pair): Change => {
      const rules = watchedRules(gate, input.rules, pair);
      const tasks = input.taskCount ?? pair.candidate.tasks.length;
      const test = { gate, rules, alpha, pairs: gated.length, tasks, isUndrawn: input.isUndrawn };
      const guarded = guardedRules(gate, rules, pair);
      const fallen = hasFallen(metrics, pair) ? [] : fallenRules(pair, guarded, gate.margin, alpha / 2 / gated.length);
      return { pair, test, guarded, fallen };
    });
  const rises = risesOf(gated, gate.maxRise, input);
  const oversized = arms.flatMap((arm) => overBudget(arm, input.settings.budget.high) ?? []);
  const unsized = arms.filter(({ firstRequestBytes }) => firstRequestBytes === null);
  const uncovered = arms.flatMap((arm) => leftUnchecked(arm, gate));
  const unchanged = arms.filter((arm) => !changes.some(({ pair }) => pair.candidate === arm));
  const found = [
    ...metrics,
    ...changes.flatMap(({ pair, fallen }) => fallen.map((each) => rateFailure(pair, each, gate.margin))),
    ...gated.flatMap((pair) => growthFailure(pair, gate.maxGrowth) ?? []),
    ...[...rises].flatMap(([pair, own]) => riseFailures(pair, own)),
    ...arms.flatMap((arm) => standardFailures(arm, gate, input.complete)),
    ...(strict ? uncovered : []),
    ...(input.enforceBudget ? oversized : []),
    ...arms.slice(0, 1).flatMap((arm) => idleUnderFloors(arm, gate, input.rules, input.idleRules, "turn")),
    ...unchanged.flatMap((arm) => idleUnderFloors(arm, gate, input.rules, arm.skippedRules, "decision")),
    ...(gated[0] && untested.length > 0 ? [unchecked(gated[0].candidate, "change", untested)] : []),
  ];

  // --strict fails a change for want of evidence, and it is still worth knowing whether anything broke.
  const isSettled = found.some((each) => fails(each) && each.kind !== "strict");
  const judged = changes.map((change) => judgeChange(change, input, isSettled, hasFallen(found, change.pair)));

  const readsReplies = gated.length > 0 || hasStandards(gate);
  const gaps = readsReplies ? gapsIn([...new Set([...arms, ...gated.flatMap(armsRunFor)])], input.complete) : [];
  const inFreshDraws = isSettled ? [] : arms.flatMap((arm) => freshMustPassFailures(arm, gate, input.confirmations));
  const all = [...judged.flatMap(({ shortfalls }) => shortfalls), ...inFreshDraws, ...found];
  const failures = all.filter(fails);
  const doubts = [...gaps, ...all.filter((each) => !fails(each))];
  const isWaiting = input.partial && failures.length === 0 && gaps.length === 0 && doubts.length > 0;
  const status = failures.length > 0 ? "failed" : doubts.length > 0 ? "undecided" : "passed";
  return {
    status: (readsReplies || (input.enforceBudget && unsized.length < arms.length)) && !isWaiting ? status : undefined,
    strict,
    shortfalls: [...failures, ...(input.partial && !isWaiting ? gaps : doubts)],
    suspects: judged.flatMap(({ suspects }) => suspects).sort(byGravity),
    open: isSettled && !input.taskCount ? [] : judged.flatMap(({ open }) => open),
    compared: changes.map(({ pair, guarded, test }) => ({
      pair,
      guarded,
      watched: test.rules,
      rises: rises.get(pair) ?? [],
    })),
    pairs: input.pairs.map((pair) => {
      const fallen = changes.find((change) => change.pair === pair)?.fallen ?? [];
      const corrected = (each: Comparison): Comparison => fallen.find(({ metric }) => metric === each.metric) ?? each;
      return { ...pair, comparisons: pair.comparisons.map(corrected) };
    }),
    warnings: input.enforceBudget ? unsized.map((arm) => unchecked(arm, "prompt")) : oversized,
    uncovered: strict ? [] : uncovered,
    isStrictIdle: strict && gated.length === 0 && !hasStandards(input.settings.gate),
    idleKeys: gated.length > 0 || input.shard ? [] : KEYS_OF_COMPARISONS.filter((key) => gate[key]),
  };
}

/** What broke on these very tasks. Where the gate `isSettled`, having failed already, no fresh draw is awaited. */
function judgeChange(
  { pair, test, guarded }: Change,
  input: GateInput,
  isSettled: boolean,
  isWorse: boolean,
): Pick<GateDecision, "open" | "suspects" | "shortfalls"> {
  const padded = errorsOf(pair.candidate) > 0 || !input.complete ? undefined : withGapsAsFailures(pair);
  const open = openSuspects(padded ?? pair, test);
  const { suspects, shortfalls } = isSettled
    ? judgeTasks(pair, test)
    : judgeTasks(pair, test, open, input.confirmations);
  const told = shortfalls.filter(({ kind }) => kind !== "fell" || !isWorse);
  if (padded && !isSettled && told.length === 0) told.push(...hiddenByGaps(padded, guarded, test, input));
  if (!isSettled && told.length === 0) told.push(...hiddenByCrashes(pair, guarded, test, input));
  const deadTools = failingTools(pair).flatMap(({ name, isDead }) => (isDead ? name : []));
  if (deadTools.length > 0) told.push(unchecked(pair.candidate, "tool", deadTools));
  const lacking = (lacks: Lack, rules: readonly string[] = []): Shortfall[] => {
    const ids = rules.filter((id) => test.rules.has(id));
    return ids.length > 0 ? [unchecked(pair.candidate, lacks, ids)] : [];
  };
  const { skippedRules = [], tasks } = pair.candidate;
  const wasUnfinished = (id: string): boolean => tasks.some(({ unfinished }) => unfinished?.[ruleMetric(id)]);
  told.push(
    ...lacking("scoring", pair.collapsedRules),
    ...lacking(
      "decision",
      skippedRules.filter((id) => !wasUnfinished(id)),
    ),
    ...lacking("whole-reply", skippedRules.filter(wasUnfinished)),
    ...lacking("prose", hasLostProse(pair) ? input.proseRules : []),
    ...(pair.baseline.isVaried && pair.candidate.sameReply ? [unchecked(pair.candidate, "variety")] : []),
    ...lacking("rival", rulesWithNoRival(pair, input.rules)),
  );
  return { open, suspects, shortfalls: told };
}

function growthFailure({ baseline, candidate: arm }: Pair, limit: GateSettings["maxGrowth"]): Shortfall | undefined {
  if (!limit) return undefined;
  const [from, to] = [baseline.firstRequestBytes, arm.firstRequestBytes];
  if (from === null || to === null) return unchecked(arm, "size");
  // 100 × 0.29 is a hair under 29.
  const allowed = "bytes" in limit ? limit.bytes : Math.floor(from * limit.share + 1e-6);
  return to - from > allowed ? { kind: "growth", arm, from, to, allowed } : undefined;
}

/** The errors of a stored baseline are no gap in this run: its tasks that lack a reply are left out by name. */
function armsRunFor({ baseline, candidate, rerun }: Pair): ArmReport[] {
  const earlier = baseline.extra ? baseline : rerun;
  return earlier ? [earlier, candidate] : [candidate];
}

function gapsIn(arms: readonly ArmReport[], complete: boolean): Shortfall[] {
  const errors = arms.flatMap((arm) => {
    const count = errorsOf(arm) - earlierCrashes(arm);
    return count > 0 ? unchecked(arm, "replies", [], count) : [];
  });
  const first = arms.find(({ counts }) => counts.unreached > 0) ?? arms[0];
  return errors.length > 0 || complete || !first ? errors : [unchecked(first, "trials")];
}

/** Most tasks that got prose now get only code, which rules on prose pass unread. */
function hasLostProse({ tasks }: Pair): boolean {
  const hadProse = tasks.filter(([before]) => before.words);
  return hadProse.filter(([, after]) => after.words === 0 && after.codeWords).length > hadProse.length / 2;
}

/** Stored figures can't say what a reply has lost of the baseline's, only how each side compares with itself. */
function rulesWithNoRival({ baseline, candidate, tasks }: Pair, rules: readonly RuleInfo[]): string[] {
  if (!baseline.source || !candidate.isBaseline) return [];
  const isSame = tasks.every(([before, after]) => before.requestHash && before.requestHash === after.requestHash);
  return isSame ? [] : rules.filter(({ comparesArms }) => comparesArms).map(({ id }) => id);
}

/** A rule that is skipped on the bad replies must not pass for one that they follow. */
function hiddenByGaps(pair: Pair, guarded: readonly string[], test: TaskTest, input: GateInput): Shortfall[] {
  const [padded] = comparePairs([pair], test.gate, test.alpha / test.pairs);
  if (!padded) return [];
  const metrics = [
    ...test.gate.metrics.filter((metric) => comparisonOf(padded, metric)?.verdict === "worse"),
    ...fallenRules(padded, guarded, test.gate.margin, test.alpha / 2 / test.pairs).map(({ metric }) => metric),
    ...judgeTasks(padded, test, [], input.confirmations).shortfalls.flatMap(({ rules = [] }) => rules.map(ruleMetric)),
  ];
  if (metrics.length === 0) return [];
  const { tasks } = blameFor(padded, metrics[0] ?? ADHERENCE);
  return [{ ...unchecked(pair.candidate, "results", [...new Set(metrics)]), tasks }];
}

/** Turns on which the earlier code crashed are left out only if the gate would pass however well it had done on them. */
function hiddenByCrashes(pair: Pair, guarded: readonly string[], test: TaskTest, input: GateInput): Shortfall[] {
  const atBest = withCrashesAsPasses(pair);
  if (!atBest) return [];
  const crashed = pair.tasks.flatMap(([{ id, crashed }]) => (crashed ? id : []));
  const failing = cellsOf(atBest, test.rules).filter((cell) => crashed.includes(cell.task) && looksBroken(cell));
  const tasks = [...new Set(failing.map(({ task }) => task))];
  if (tasks.length === 0 && hiddenByGaps(atBest, guarded, test, input).length === 0) return [];
  return [unchecked(pair.candidate, "uncrashed", tasks.length > 0 ? tasks : crashed)];
}
