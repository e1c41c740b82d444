import { remembered } from "../core/memo.js";
import { ADHERENCE, MEASURES, preferenceMetric, preferenceOf, ruleMetric, valueMetric } from "../core/metric.js";
import { GROUPS } from "../core/rule.js";
import { signFlipP } from "../stats/sign-flip.js";
import { measured } from "./measures.js";
import { completeReplies, passesOf } from "./metrics.js";
import type { Pair } from "./pairs.js";
import { judgedOf, NO_PICKS } from "./pick-tally.js";
import type { ArmReport, Passes, Picks, TaskTally } from "./report.js";

/** One metric of one pair, over the tasks on which both arms have it. */
export interface Sample {
  metric: string;
  differences: number[];
  p: number;
  baselineTotal: number;
  candidateTotal: number;
  /** The largest size that one task's difference can have. */
  bound?: number;
  /** Rates only, summed over tasks: 1 / replies, and the variance that comes of drawing so few. */
  replies?: { inverse: number; variance: number };
  picks?: Picks;
}

/** In the order of a report: adherence, groups, rules, measures, counts, drift and preferences. */
export function samplesOf(pair: Pair): Sample[] {
  const samples = new Map<string, Sample>();
  const sample = (metric: string): Sample => remembered(samples, metric, () => emptySample(metric));
  const comparesDrift = pair.baseline.drift?.basis === pair.candidate.drift?.basis;
  const counted = ({ rules }: ArmReport): string[] => rules.flatMap(({ id, mean }) => (mean === undefined ? [] : id));
  const counting = counted(pair.candidate)
    .filter((id) => counted(pair.baseline).includes(id))
    .map((id) => ({ id, rate: ruleMetric(id), values: sample(valueMetric(id)) }));

  for (const [before, after] of pair.tasks) {
    addRate(sample(ADHERENCE), before, after);
    for (const metric in after.rates) addRate(sample(metric), before, after);
    for (const measure of MEASURES)
      addValue(sample(measure), measured(pair, before, measure), measured(pair, after, measure));
    for (const { id, rate, values } of counting) addValue(values, countOf(before, id, rate), countOf(after, id, rate));
    if (comparesDrift && before.drift && after.drift) {
      const drift = sample("drift");
      addValue(drift, before.drift[0], after.drift[0]);
      drift.bound = Math.max(drift.bound ?? 0, before.drift[1] + after.drift[1]);
    }
  }
  const order = [
    ADHERENCE,
    ...GROUPS,
    ...pair.candidate.rules.map(({ id }) => ruleMetric(id)),
    ...MEASURES,
    ...counting.map(({ values }) => values.metric),
    "drift",
  ];
  const preferences = Array.from(pair.picks?.keys() ?? [], (id) => pickSample(pair, id));
  return [...order.map((metric) => samples.get(metric)), ...preferences].flatMap((each) => tested(each) ?? []);
}

/** One rate alone, which is several times quicker. */
export function rateSample(pair: Pair, metric: string): Sample | undefined {
  const preference = preferenceOf(metric);
  if (preference !== undefined) return tested(pickSample(pair, preference));
  const sample = emptySample(metric);
  for (const [before, after] of pair.tasks) addRate(sample, before, after);
  return tested(sample);
}

/** A pair of replies counts 1 for a win, -1 for a loss, and otherwise 0. */
function pickSample(pair: Pair, id: string): Sample {
  const [replies, total] = [{ inverse: 0, variance: 0 }, { ...NO_PICKS }];
  const sample = { ...emptySample(preferenceMetric(id)), bound: 1, replies, picks: total };
  for (const [, task] of pair.tasks) {
    const picks = pair.picks?.get(id)?.get(task.id) ?? NO_PICKS;
    for (const key of Object.keys(total) as (keyof Picks)[]) total[key] += picks[key];
    const judged = judgedOf(picks);
    if (judged === 0) continue;
    const [won, lost] = [picks.wins / judged, picks.losses / judged];
    addValue(sample, lost, won);
    replies.inverse += 1 / judged;
    if (judged > 1) replies.variance += (won + lost - (won - lost) ** 2) / (judged - 1);
  }
  return sample;
}

function countOf(task: TaskTally, id: string, rate: string): number | undefined {
  if (!passesOf(task, rate)) return undefined;
  return task.values && Object.hasOwn(task.values, id) ? task.values[id] : 0;
}

function emptySample(metric: string): Sample {
  return { metric, differences: [], p: 1, baselineTotal: 0, candidateTotal: 0, bound: undefined, replies: undefined };
}

function tested(sample: Sample | undefined): Sample | undefined {
  return sample?.differences.length ? { ...sample, p: signFlipP(sample.differences) } : undefined;
}

function addValue(sample: Sample, before: number | undefined, after: number | undefined): void {
  if (before === undefined || after === undefined) return;
  sample.differences.push(after - before);
  sample.baselineTotal += before;
  sample.candidateTotal += after;
}

function addRate(sample: Sample, earlier: TaskTally, later: TaskTally): void {
  let [before, after] = [passesOf(earlier, sample.metric), passesOf(later, sample.metric)];
  if (!before?.[1] || !after?.[1]) return;
  if (earlier.conversations || later.conversations)
    [before, after] = [withTurnsCutOff(earlier, before, later, after), withTurnsCutOff(later, after, earlier, before)];
  addValue(sample, before[0] / before[1], after[0] / after[1]);
  sample.bound = 1;
  sample.replies ??= { inverse: 0, variance: 0 };
  sample.replies.inverse += 1 / after[1];
  sample.replies.variance += drawVariance(before) + drawVariance(after);
}

/** An arm whose own failure ended a conversation early is never ahead for the turns that it was spared. */
function withTurnsCutOff(task: TaskTally, own: Passes, rival: TaskTally, other: Passes): Passes {
  const [complete, replies] = completeReplies(task);
  const scale = (task.trials ?? 1) / (rival.trials ?? 1);
  const wasCutOff = complete < replies && replies < completeReplies(rival)[1] * scale;
  const isAhead = own[0] / own[1] > other[0] / other[1];
  return wasCutOff && isAhead ? [own[0], Math.max(own[1], Math.round(other[1] * scale))] : own;
}

function drawVariance(passes: Passes): number {
  const scored = passes[1];
  const share = passes[0] / scored;
  return scored > 1 ? (share * (1 - share)) / (scored - 1) : 0;
}
