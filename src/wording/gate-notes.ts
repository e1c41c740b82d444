import { comparisonOf } from "../analysis/comparison.js";
import { failingTools } from "../analysis/failing-tools.js";
import type { GateDecision } from "../analysis/gate.js";
import { earlierCrashes, hasStandards, shareOf } from "../analysis/metrics.js";
import { isAllSplit } from "../analysis/pick-tally.js";
import type { ArmReport, Comparison, Passes, Report, Suspect } from "../analysis/report.js";
import { freshTotals } from "../analysis/suspects.js";
import { capitalise, formatCount, plural } from "../core/format.js";
import type { GateSettings } from "../core/gate.js";
import { formatConfidence, ruleMetric, ruleOf } from "../core/metric.js";
import { COMPLETE_RULE } from "../core/rule.js";
import { armKey } from "../core/transcript.js";
import { sum } from "../stats/moments.js";
import type { Counts } from "../stats/same-tasks.js";
import type { ArmPhrases } from "./arms.js";
import { listOf, lowestConfidence, metricName, named, pointsText } from "./figures.js";
import { riseNotes, timingNotes } from "./measures.js";

const MOST_PAIRS = 4;
/** To rule out only a larger drop than this is no comfort. */
const LARGEST_BOUND = 0.6;
/** A suspect gets this many fresh draws of the earlier arm only if it had passed often. */
const MANY_DRAWS = 3;

export interface GateScope {
  settings: GateSettings;
  arms: readonly ArmReport[];
  leftOut: Report["leftOut"];
  selected?: Report["selected"];
  /** Whole sentences. */
  unfollowed?: readonly string[];
  edits?: readonly string[];
}

/** What a pass has ruled out, and under any status what was left open. */
export function gateNotes(decision: GateDecision, scope: GateScope, names: ArmPhrases): string[] {
  const { status, compared, suspects } = decision;
  const notes = compared.flatMap((change, index) => {
    const { candidate } = change.pair;
    const own = suspects.filter(({ arm }) => armKey(arm) === armKey(candidate) && arm.source === candidate.source);
    // Beside a rate that fell, its suspects are no news.
    const isWorse = decision.shortfalls.some(({ kind, arm }) => kind === "worse" && arm === candidate);
    const sentences = [
      ...(status === "passed" && index < MOST_PAIRS ? ruledOut(change, own, scope.settings) : []),
      ...(status === "passed" ? riseNotes(change.rises) : []),
      ...timingNotes(change.rises),
      ...codeFaults(change),
      ...(isWorse ? [] : leftOpen(change, own, status)),
    ];
    return sentences.map((text) => (compared.length > 1 ? `${names.arm(candidate)}: ${text}` : text));
  });
  const { unfollowed = [], edits = [], selected } = scope;
  notes.push(...unfollowed);
  if (selected && scope.leftOut.length === 0)
    notes.push(
      `Not checked: ${formatCount(selected.of - selected.tasks)} of the suite's ${plural(selected.of, "task")}, which --limit or --filter left out.`,
    );
  if (edits.length > 0) notes.push(`Both sides are judged by today's suite, in which ${edits.join("; ")}.`);
  return status === "passed" ? [...notes, ...skipsUnderStandards(scope), ...notGated(decision, scope, names)] : notes;
}

type Change = GateDecision["compared"][number];

const tasksOf = (suspects: readonly Suspect[], status: Suspect["status"]): string[] => [
  ...new Set(suspects.filter((suspect) => suspect.status === status).map(({ task }) => task)),
];

const hasDrifted = ({ fresh }: Suspect): boolean => !!fresh && fresh.before[1] >= MANY_DRAWS && fresh.before[0] === 0;

/** It was let go because the earlier arm failed too, and never because the later one passed. */
const isTooNoisy = (suspect: Suspect): boolean =>
  suspect.status === "cleared" && suspect.after[0] === 0 && suspect.fresh?.after[0] === 0 && !hasDrifted(suspect);

export function freshText({ before, after }: Counts): string {
  return `they passed ${after[0]} of ${after[1]} times after the change, and ${before[0]} of ${before[1]} before`;
}

function ruledOut(
  { pair, guarded, watched }: Change,
  suspects: readonly Suspect[],
  { metrics }: GateSettings,
): string[] {
  const measured = (names: readonly string[]): Comparison[] => names.flatMap((name) => comparisonOf(pair, name) ?? []);
  const rates = measured(metrics).length > 0 ? measured(metrics) : measured(guarded.map(ruleMetric));
  const slipped = guarded.filter((id) => comparisonOf(pair, ruleMetric(id))?.verdict === "worse");
  // A task that never passed after the change may have broken, and only been unlucky before it.
  const isExplained = (task: string, rule: string): boolean =>
    suspects.some((each) => each.task === task && each.rule === rule && !isTooNoisy(each));
  const neverPassed = pair.tasks.flatMap(([, task]) =>
    [...watched.keys()].some((rule) => shareOf(task, ruleMetric(rule)) === 0 && !isExplained(task.id, rule))
      ? task.id
      : [],
  );
  const noisy = [...new Set([...tasksOf(suspects.filter(isTooNoisy), "cleared"), ...neverPassed])];
  const cleared = suspects.filter((each) => !isTooNoisy(each));
  const fresh = freshTotals(cleared);
  const draws = `${plural(tasksOf(cleared, "cleared").length, "suspect")} did not hold up on fresh draws${fresh.after[0] < fresh.after[1] ? `: ${freshText(fresh)}` : ""}. `;
  return [
    slipped.length > 0 &&
      `Not ruled out: a fall in ${named("rule", slipped)}${slipped.includes(COMPLETE_RULE) ? " (more replies were empty, refused or cut off)" : ""}. It shows, but is short of the gate's higher bar for one rule.`,
    suspects.every(({ status }) => status === "cleared") &&
      `No task of ${formatCount(pair.tasks.length)} ${noisy.length > 0 ? "was shown to break" : "broke outright"}. ${cleared.length > 0 ? draws : ""}One that now fails only some of the time could be missed.`,
    noisy.length > 0 &&
      `Too noisy to tell: ${named("task", noisy)} never passed some rule after the change, but failed it before too. More repeats would show a break there.`,
    ...bounds(rates),
  ].filter((text) => text !== false);
}

/** One line for what is ruled out, and one for the rates on which nothing worth saying is. */
function bounds(rates: readonly Comparison[]): (string | false)[] {
  const isOpen = ({ low, picks }: Comparison): boolean => low === null || low <= -1 || isAllSplit(picks);
  const isWeak = (rate: Comparison): boolean => isOpen(rate) || (rate.low ?? -1) < -LARGEST_BOUND;
  const [weak, firm] = [rates.filter(isWeak), rates.filter((rate) => !isWeak(rate))];
  const upTo = (rate: Comparison): string =>
    `${isOpen(rate) ? "any size" : `up to ${pointsText(rate.low ?? -1)}`} in ${metricName(rate.metric)}`;
  const over = ({ low, metric }: Comparison, others = 0): string => {
    const where = others > 0 ? `any of ${others} other gated rates` : metricName(metric);
    return (low ?? 0) >= 0 ? `any drop in ${where}` : `a drop of over ${pointsText(low ?? 0)} in ${where}`;
  };
  const [first, ...rest] = firm;
  const [widest] = rest.toSorted((a, b) => (a.low ?? 0) - (b.low ?? 0));
  const level = formatConfidence(lowestConfidence(firm));
  const smaller = firm.some(({ low }) => (low ?? 0) < 0) ? " A smaller one is not." : "";
  const others = widest ? `, and ${over(widest, rest.length > 1 ? rest.length : 0)}` : "";
  return [
    first !== undefined && `Ruled out with ${level} confidence: ${over(first)}${others}.${smaller}`,
    weak.length > 0 && `Not ruled out: a drop of ${listOf(weak.map(upTo))}.`,
  ];
}

function codeFaults({ pair }: Change): string[] {
  const crashes = earlierCrashes(pair.baseline);
  const tasks = pair.baseline.tasks.flatMap(({ id, crashed }) => (crashed ? id : []));
  const errors = ([worked, all]: Passes): string => `${formatCount(all - worked)} of ${plural(all, "call")}`;
  const tools = failingTools(pair).map(
    ({ name, before, after }) => `"${name}" in ${errors(after)}${before[1] > 0 ? ` (before: ${errors(before)})` : ""}`,
  );
  return [
    crashes > 0 &&
      `Not compared: ${plural(crashes, "turn")} of ${named("task", tasks)}, on which the earlier code crashed.`,
    tools.length > 0 && `Tools gave errors, which rules count as calls like any other: ${listOf(tools)}.`,
  ].filter((text) => text !== false);
}

function leftOpen({ pair }: Change, suspects: readonly Suspect[], status: GateDecision["status"]): string[] {
  const broken = tasksOf(suspects, "broken");
  const open = tasksOf(suspects, "unconfirmed").filter((task) => !broken.includes(task));
  const rules = [...new Set(suspects.filter((each) => each.status === "unconfirmed").map(({ rule }) => rule))];
  let why =
    "That could be chance. More repeats on both sides would tell, as would a run whose earlier version can be drawn again.";
  const [passed, drawn] = freshTotals(suspects.filter((each) => each.status === "unconfirmed")).after;
  if (pair.redrawsAlone)
    why = `${drawn > 0 ? `Of ${plural(drawn, "fresh draw")}, ${formatCount(passed)} passed. ` : ""}--against would tell whether the baseline was lucky, since it runs the earlier version again.`;
  if (pair.redraw) why = status === "failed" ? "The gate had failed without drawing them again." : "";
  const count = open.length > 4 ? ` (${plural(open.length, "task")})` : "";
  const drifted = tasksOf(suspects.filter(hasDrifted), "cleared");
  const sentences = [
    drifted.length > 0 &&
      `The earlier version now fails ${named("task", drifted)} too, so the cause is not this change. The model or what it calls may have changed.`,
    status !== "failed" &&
      broken.length > 0 &&
      `${capitalise(named("task", broken))} broke, which gate.maxBroken allows.`,
    open.length > 0 &&
      `Not confirmed: ${named("task", open)}${count} went from passing to failing ${named("rule", rules)}. ${why}`.trim(),
  ];
  return sentences.filter((text) => text !== false);
}

/** A floor or a must-pass rule holds only for the replies that its rule could decide. */
function skipsUnderStandards({ settings: { floors, mustPass }, arms }: GateScope): string[] {
  const ids = new Set([...mustPass.rules, ...Object.keys(floors).flatMap((metric) => ruleOf(metric) ?? [])]);
  return [...ids].flatMap((id) => {
    const count = sum(arms.map(({ rules }) => rules.find((rule) => rule.id === id)?.skipped ?? 0));
    return count > 0 ? `Not checked: ${plural(count, "reply", "replies")} that the rule "${id}" skipped.` : [];
  });
}

function notGated({ pairs }: GateDecision, { settings, arms, leftOut }: GateScope, names: ArmPhrases): string[] {
  const gated = pairs.filter((pair) => pair.gated);
  if (gated.length === 0) {
    const checked = hasStandards(settings) ? "the suite's own standards" : "the byte budget";
    return [`Only ${checked} could be checked: with no --against or --baseline, a drop is not ruled out.`];
  }
  const alone = arms.filter((arm) => !gated.some(({ candidate }) => candidate === arm));
  const stale = [...new Set(gated.flatMap(({ staleRules = [] }) => staleRules))];
  const tasks = leftOut.map(({ task }) => task);
  const parts = [
    alone.length > 0 && listOf(alone.map(names.arm)),
    stale.length > 0 && named("rule", stale),
    tasks.length > 0 && named("task", tasks),
  ].filter(Boolean);
  return parts.length > 0 ? [`Not compared with a baseline: ${parts.join("; ")}.`] : [];
}
