import type { GateSettings } from "../core/gate.js";
import { ADHERENCE, ALPHA, measureOf } from "../core/metric.js";
import { differenceInterval } from "../stats/difference.js";
import { type Corrected, holm } from "../stats/holm.js";
import { type Interval, mean, moments } from "../stats/moments.js";
import { type Design, detectableChange, replyFactorNeeded, tasksNeeded } from "../stats/power.js";
import { ratioOf } from "./measures.js";
import { rateOf } from "./metrics.js";
import { type Pair, refOf } from "./pairs.js";
import { isMostlySplit } from "./pick-tally.js";
import type { Comparison, Verdict } from "./report.js";
import { rounded, roundedP } from "./rounding.js";
import { type Sample, samplesOf } from "./samples.js";

/** Past this, more tasks are the better advice. */
const MOST_REPEATS_ADVISED = 50;
const ROUNDING_ERROR = 0.001;
const SMALLEST_CHANGE_SOUGHT = 0.01;

export interface ComparedPair extends Pair {
  comparisons: Comparison[];
}

/** The one place where a verdict is decided. */
function verdictOf({ low, high }: Interval, margin: number, { picks }: Sample): Verdict {
  if (low >= -margin && high <= margin) return picks && isMostlySplit(picks) ? "inconclusive" : "equivalent";
  if (high < 0) return "worse";
  return low > 0 ? "better" : "inconclusive";
}

/** Every metric of every pair. The gated comparisons share `alpha` between them, and so do the cuts of an ablation. */
export function comparePairs(pairs: readonly Pair[], gate: GateSettings, alpha: number): ComparedPair[] {
  const sampled = pairs.map((pair) => ({ pair, samples: samplesOf(pair) }));
  const isGated = (pair: Pair, { metric }: Sample): boolean =>
    pair.gated && !pair.unchanged && gate.metrics.includes(metric);
  const isCut = (pair: Pair, { metric }: Sample): boolean => pair.purpose === "cut" && metric === ADHERENCE;
  const correct = (isMember: typeof isGated): Map<Sample, Corrected> =>
    holm(
      sampled.flatMap(({ pair, samples }) => samples.filter((sample) => isMember(pair, sample))),
      alpha,
    );
  const corrections = new Map([...correct(isGated), ...correct(isCut)]);

  return sampled.map(({ pair, samples }) => ({
    ...pair,
    comparisons: samples.map((sample) => {
      const corrected = corrections.get(sample);
      return {
        ...compareSample(pair, sample, gate.margin, corrected?.alpha ?? alpha),
        gated: isGated(pair, sample),
        adjustedP: corrected && roundedP(corrected.adjustedP),
      };
    }),
  }));
}

export function compareSample(pair: Pair, sample: Sample, margin: number, alpha: number): Comparison {
  const tasks = sample.differences.length;
  const difference = rounded(mean(sample.differences));
  const interval = pair.unchanged ? { low: 0, high: 0 } : intervalOf(sample, alpha);
  const verdict = sample.replies && interval ? verdictOf(interval, margin, sample) : undefined;
  const design = pair.unchanged ? undefined : designOf(sample, alpha);
  const detectable = design && detectableChange(design);
  const measure = measureOf(sample.metric);
  return {
    baseline: refOf(pair.baseline),
    candidate: refOf(pair.candidate),
    metric: sample.metric,
    tasks,
    baselineMean: rounded(sample.baselineTotal / tasks),
    candidateMean: rounded(sample.candidateTotal / tasks),
    meansDiffer: whyMeansDiffer(pair, sample),
    difference,
    low: interval?.low ?? null,
    high: interval?.high ?? null,
    p: roundedP(sample.p),
    verdict,
    gated: false,
    picks: sample.picks,
    ratio: measure && ratioOf(pair, measure, alpha),
    confidence: alpha < ALPHA ? rounded(1 - alpha) : undefined,
    detectable: detectable && rounded(detectable),
    needed:
      design && verdict === "inconclusive"
        ? neededFor(pair, design, changeToSeek(difference, margin, detectable))
        : undefined,
  };
}

function whyMeansDiffer({ baseline, candidate }: Pair, sample: Sample): Comparison["meansDiffer"] {
  const tasks = sample.differences.length;
  const [before, after] = [rateOf(baseline, sample.metric), rateOf(candidate, sample.metric)];
  if (!before || !after) return undefined;
  if (Math.max(before.tasks, after.tasks) > tasks) return "shared-tasks";
  const gaps = [before.rate - sample.baselineTotal / tasks, after.rate - sample.candidateTotal / tasks];
  return gaps.some((gap) => Math.abs(gap) > ROUNDING_ERROR) ? "cut-off-turns" : undefined;
}

function intervalOf(sample: Sample, alpha: number): Interval | undefined {
  if (sample.differences.length < 2) return sample.bound ? { low: -sample.bound, high: sample.bound } : undefined;
  const { low, high } = differenceInterval(sample, alpha);
  return { low: rounded(low), high: rounded(high) };
}

function designOf({ differences, replies }: Sample, alpha: number): Design | undefined {
  if (!replies) return undefined;
  const tasks = differences.length;
  return {
    tasks,
    variance: moments(differences).squares / Math.max(1, tasks - 1),
    replyVariance: replies.variance / tasks,
    repliesPerTask: tasks / replies.inverse,
    alpha,
  };
}

/** The difference that was seen, in case it is real, or the margin if that is larger; and less than is already in reach. */
function changeToSeek(difference: number, margin: number, detectable: number | undefined): number {
  const wanted = Math.max(Math.abs(difference), margin);
  const change = detectable !== undefined && detectable <= wanted ? detectable / 2 : wanted;
  return Math.max(SMALLEST_CHANGE_SOUGHT, Math.round(change * 100) / 100);
}

function neededFor({ candidate }: Pair, design: Design, toSee: number): Comparison["needed"] {
  // Without repeats, a task that differs can't be told from a reply that does, so nothing says that repeats would help.
  const repeatsNow = Math.round(candidate.counts.trials / candidate.tasks.length);
  const factor = repeatsNow > 1 ? replyFactorNeeded(design, toSee) : undefined;
  const repeats = factor && Math.max(repeatsNow + 1, Math.ceil(repeatsNow * factor));
  return {
    toSee,
    tasks: tasksNeeded(design, toSee),
    repeats: repeats && repeats <= MOST_REPEATS_ADVISED ? repeats : null,
  };
}

export function comparisonOf(pair: ComparedPair, metric: string): Comparison | undefined {
  return pair.comparisons.find((comparison) => comparison.metric === metric);
}
