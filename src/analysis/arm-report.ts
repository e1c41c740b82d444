import type { Budget } from "../core/budget.js";
import { compareText } from "../core/format.js";
import { remembered } from "../core/memo.js";
import { ruleMetric, ruleOf } from "../core/metric.js";
import { GROUPS } from "../core/rule.js";
import type { ArmId } from "../core/transcript.js";
import { mean, sum } from "../stats/moments.js";
import { estimateRate } from "../stats/rate.js";
import { type ArmTally, type TaskTotals, UNITS_PER_DOLLAR } from "./arm-tally.js";
import type { ByDepth } from "./depth-tally.js";
import { estimateDrift, taskSlopes } from "./drift.js";
import { summariseWords } from "./reply-lengths.js";
import type { ArmReport, Course, NoRate, Passes, Rate, RuleInfo, TaskTally } from "./report.js";
import { rounded } from "./rounding.js";
import type { Series, Visit } from "./series.js";

const NO_RATE: NoRate = { rate: null, low: null, high: null, tasks: 0, replies: 0, failed: 0 };
const MOST_COURSE_RATES = 1000;

export interface ArmInput extends Pick<ArmReport, "modelId" | "file"> {
  /** @internal */
  setup?: ArmReport["setup"];
  id: ArmId;
  budget?: Budget;
  /** The baseline report's arm, where this one would send the same requests and so was not run. */
  reuse?: ArmReport;
}

type Measure = (series: Series, visit?: Visit) => Rate;

/** `isBaseline`, `sameAs`, `extra` and `unbeaten` depend on the other arms, and are left unset. */
export function reportArm(arm: ArmInput, tally: ArmTally, ruleInfo: readonly RuleInfo[], alpha: number): ArmReport {
  const { model, variant, reminder } = arm.id;
  const { firstRequestBytes, ...budget } = arm.budget ?? { firstRequestBytes: null };
  const heading = {
    model,
    variant,
    reminder,
    modelId: arm.modelId,
    file: arm.file,
    setup: arm.setup,
    isBaseline: false,
    unchanged: arm.reuse ? true : undefined,
    sameAs: undefined,
    extra: undefined,
    firstRequestBytes,
    budget: "sections" in budget ? budget : undefined,
    unbeaten: false,
  };
  // The heading comes first for the order of its keys, and last for its values.
  if (arm.reuse) return { ...heading, ...arm.reuse, ...heading, source: undefined };
  return { ...heading, ...figuresOf(tally, ruleInfo, alpha) };
}

type Figures = Omit<ArmReport, keyof ArmId | "isBaseline" | "firstRequestBytes" | "unbeaten">;

function figuresOf(tally: ArmTally, ruleInfo: readonly RuleInfo[], alpha: number): Figures {
  const totals = [...tally.tasks.values()].sort((a, b) => compareText(a.id, b.id));
  const places = new Uint32Array(totals.length);
  for (const [place, { index }] of totals.entries()) places[index] = place;
  const measure: Measure = (series, visit) => measureSeries(series, places, alpha, visit);

  const slopes = taskSlopes(tally.depths, places);
  const tasks = totals.map((total, place) => taskTally(total, slopes?.byTask.get(place)));
  const hasReplies = tally.words.size > 0;
  const isPriced = hasReplies && totals.every(({ cost }) => cost !== null);
  const cost = isPriced ? sum(totals.map((task) => task.cost ?? 0)) / UNITS_PER_DOLLAR : null;
  const rates = mainRates(tally, tasks, ruleInfo, measure);
  for (const [place, task] of tasks.entries()) task.conversations = conversationsOf(task, totals[place]?.long);
  const counting = new Set(ruleInfo.filter(({ counts }) => counts).map(({ id }) => id));
  for (const rule of rates.rules)
    if (counting.has(rule.id) && tally.values.has(rule.id)) rule.mean = meanValue(rule.id, tally, totals, tasks);
  const skippedRules = [...tally.skips.keys()].filter((id) => !tally.rules.has(id)).sort(compareText);
  return {
    ...rates,
    skippedRules: skippedRules.length > 0 ? skippedRules : undefined,
    ...breakdowns(tally, measure),
    courses: slopes && coursesOf(tally, rates.rules, places, measure, alpha),
    drift: slopes && estimateDrift(slopes, alpha),
    words: summariseWords(tally.words),
    perReply: hasReplies ? perReply(tally, cost) : undefined,
    ...tally.sameReply.find(),
    counts: { ...tally.counts },
    toolCalls: tally.toolCalls.size > 0 ? Object.fromEntries(sorted(tally.toolCalls)) : undefined,
    usage: hasReplies ? tally.usage : null,
    cost: isPriced ? tally.paid / UNITS_PER_DOLLAR : null,
    saved: tally.saved / UNITS_PER_DOLLAR,
    drawn: tally.drawn,
    tasks,
  };
}

/** The rates that can be compared, each task's part of which is also written into `tasks`. */
function mainRates(
  tally: ArmTally,
  tasks: readonly TaskTally[],
  ruleInfo: readonly RuleInfo[],
  measure: Measure,
): Pick<ArmReport, "adherence" | "groups" | "rules"> {
  // Most tasks have the same few counts, and sharing them halves a large report's memory.
  const shared = new Map<number, Passes>();
  const passes = (passed: number, scored: number): Passes =>
    remembered(shared, (scored * (scored + 1)) / 2 + passed, () => [passed, scored]);
  const measureAs = (metric: string, series: Series): Rate =>
    measure(series, (place, passed, scored) => {
      const task = tasks[place];
      if (task) task.rates[metric] = passes(passed, scored);
    });

  const adherence = measure(tally.adherence, (place, passed, scored) => {
    const task = tasks[place];
    if (task) task.adherence = passes(passed, scored);
  });
  const groups: ArmReport["groups"] = {};
  for (const group of GROUPS) {
    const series = tally.groups.get(group);
    if (series) groups[group] = measureAs(group, series);
  }
  const ruleOrder = new Map(ruleInfo.map(({ id }, index) => [id, index]));
  const position = (id: string): number => ruleOrder.get(id) ?? ruleOrder.size;
  const rules = [...tally.rules]
    .sort(([a], [b]) => position(a) - position(b) || compareText(a, b))
    .map(([id, series]) => ({ id, ...measureAs(ruleMetric(id), series), skipped: tally.skips.get(id) }));
  return { adherence: orNoRate(adherence), groups, rules };
}

function breakdowns(
  tally: ArmTally,
  measure: Measure,
): Pick<ArmReport, "byTurn" | "probesByTurn" | "byTag" | "byProbe" | "identityByWorkspace" | "savedState"> {
  const { checked, builtAsExpected, complied } = tally.savedState;
  const workspaces = sorted(tally.identityByWorkspace).map(([kind, series]) => [kind, measure(series)]);
  return {
    byTurn: ratesByDepth(tally.depths.turns, measure),
    probesByTurn: tally.depths.allProbes.size > 0 ? ratesByDepth(tally.depths.allProbes, measure) : undefined,
    byTag: sorted(tally.tags).map(([tag, series]) => ({ tag, ...measure(series) })),
    byProbe: sorted(tally.depths.probes).flatMap(([probe, byDepth]) =>
      sorted(byDepth).map(([turn, series]) => ({ probe, turn, ...measure(series) })),
    ),
    identityByWorkspace: workspaces.length > 0 ? Object.fromEntries(workspaces) : undefined,
    savedState: checked > 0 ? { checked, builtAsExpected, complied: orNoRate(measure(complied)) } : undefined,
  };
}

function ratesByDepth(byDepth: ByDepth, measure: Measure): Course["byTurn"] {
  return sorted(byDepth).map(([turn, series]) => ({ turn, ...measure(series) }));
}

/** Of the most broken rules, where all of them over very long conversations would swell the report. */
function coursesOf(
  { depths, depthsByRule }: ArmTally,
  rules: ArmReport["rules"],
  places: Uint32Array,
  measure: Measure,
  alpha: number,
): ArmReport["courses"] {
  const most = Math.ceil(MOST_COURSE_RATES / (depths.turns.size + depths.allProbes.size));
  return rules
    .toSorted((a, b) => b.failed - a.failed)
    .slice(0, most)
    .flatMap(({ id }) => {
      const own = depthsByRule.get(id);
      const slopes = own && taskSlopes(own, places);
      if (!own || !slopes) return [];
      const [byTurn, probesByTurn] = [ratesByDepth(own.turns, measure), ratesByDepth(own.allProbes, measure)];
      return { rule: id, byTurn, probesByTurn, drift: estimateDrift(slopes, alpha) };
    });
}

function measureSeries(series: Series, places: Uint32Array, alpha: number, visit?: Visit): Rate {
  const shares: number[] = [];
  let replies = 0;
  let failed = 0;
  series.forEachTask(places, (place, passed, scored) => {
    shares.push(passed / scored);
    replies += scored;
    failed += scored - passed;
    visit?.(place, passed, scored);
  });
  const { rate, low, high } = estimateRate(shares, replies, alpha);
  return { rate: rounded(rate), low: rounded(low), high: rounded(high), tasks: shares.length, replies, failed };
}

function orNoRate(rate: Rate): Rate | NoRate {
  return rate.tasks > 0 ? rate : NO_RATE;
}

const NOTHING_SCORED: Passes = [0, 0];

function taskTally(totals: TaskTotals, drift: TaskTally["drift"]): TaskTally {
  const { id, trials, unfinished, unsure, replies, cost, timed, taskHash, rulesHash, requestHash } = totals;
  const each = (total: number | null): number | undefined =>
    replies > 0 && total !== null ? rounded(total / replies) : undefined;
  return {
    id,
    adherence: NOTHING_SCORED,
    rates: {},
    trials,
    conversations: undefined,
    unfinished: unfinished && Object.fromEntries(sorted(unfinished)),
    unsure: unsure && Object.fromEntries(sorted(unsure)),
    unanswered: totals.unanswered,
    crashed: totals.crashed,
    words: each(totals.words),
    codeWords: each(totals.codeWords || null),
    outputTokens: each(totals.outputTokens),
    cost: replies > 0 && cost !== null ? rounded(cost / replies / UNITS_PER_DOLLAR) : undefined,
    latency: timed > 0 ? rounded(totals.milliseconds / timed) : undefined,
    values: undefined,
    drift,
    taskHash,
    rulesHash,
    requestHash,
  };
}

/** Any reply that is in no long conversation is a conversation by itself. */
function conversationsOf({ rates }: TaskTally, long: TaskTotals["long"]): TaskTally["conversations"] {
  if (!long) return undefined;
  const counts = Object.entries(rates).flatMap(([metric, [passed, scored]]) => {
    const rule = ruleOf(metric);
    if (rule === undefined) return [];
    const [all, most, count, passedInLong, scoredInLong] = long.get(rule) ?? [0, 0, 0, 0, 0];
    const alone = passed - passedInLong;
    return [[metric, [all + alone, most + alone, count + scored - scoredInLong]] as const];
  });
  return Object.fromEntries(counts);
}

/** Over tasks, as a rate is. Each task's own mean is written into `tasks`. */
function meanValue(id: string, tally: ArmTally, totals: readonly TaskTotals[], tasks: readonly TaskTally[]): number {
  const metric = ruleMetric(id);
  const means = tasks.flatMap((task, place) => {
    const scored = task.rates[metric]?.[1];
    if (!scored) return [];
    const value = rounded(tally.values.sumOf(id, totals[place]?.index ?? 0) / scored);
    if (value !== 0) task.values = { ...task.values, [id]: value };
    return value;
  });
  return rounded(mean(means));
}

function perReply({ words, usage, milliseconds }: ArmTally, cost: number | null): ArmReport["perReply"] {
  const quantile = (share: number): number => rounded(milliseconds.quantile(share));
  return {
    outputTokens: usage ? rounded(usage.output / words.size) : undefined,
    cost: cost === null ? undefined : rounded(cost / words.size),
    latency: milliseconds.size > 0 ? { median: quantile(0.5), p95: quantile(0.95) } : undefined,
  };
}

function sorted<Key extends string | number, Value>(map: ReadonlyMap<Key, Value>): [Key, Value][] {
  return [...map].sort(([a], [b]) => (a < b ? -1 : 1));
}
