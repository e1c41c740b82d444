/** What a reply takes: words, tokens, money and time. They are compared as ratios, and get no verdict. */

import { MEASURES, type Measure } from "../core/metric.js";
import { sum } from "../stats/moments.js";
import { ratioInterval } from "../stats/ratio.js";
import type { Pair } from "./pairs.js";
import type { Ratio, Report, TaskTally } from "./report.js";
import { rounded } from "./rounding.js";
import type { Rise, Shortfall } from "./shortfall.js";

/** Less code than this, as a share of the words, is not worth a remark. */
const NOTABLE_CODE = 0.05;

/** Promptstat 0.1 counted no code, and has no `perReply`. */
const countsCode = ({ baseline, candidate }: Pair): boolean => Boolean(baseline.perReply && candidate.perReply);

/** Words include those of code, or a fence around a reply would hide its growth. */
export function measured(pair: Pair, task: TaskTally, measure: Measure): number | undefined {
  const value = task[measure];
  return measure === "words" && value !== undefined && countsCode(pair) ? value + (task.codeWords ?? 0) : value;
}

function caveatOn(pair: Pair, measure: Measure): Ratio["caveat"] {
  if (measure === "latency" && (pair.timedApart || pair.baseline.source !== pair.candidate.source))
    return "timed apart";
  if (measure !== "words") return undefined;
  const total = (key: "words" | "codeWords"): number =>
    sum(pair.tasks.map(([before, after]) => (before[key] ?? 0) + (after[key] ?? 0)));
  if (!countsCode(pair)) return total("codeWords") > 0 ? "prose only" : undefined;
  return total("codeWords") > NOTABLE_CODE * total("words") ? "code included" : undefined;
}

function valuesOf(pair: Pair, measure: Measure): { before: number[]; after: number[]; lacking: number } {
  const values = { before: [] as number[], after: [] as number[], lacking: 0 };
  for (const [earlier, later] of pair.tasks) {
    const [before, after] = [measured(pair, earlier, measure), measured(pair, later, measure)];
    if (before !== undefined && after !== undefined) {
      values.before.push(before);
      values.after.push(after);
    } else if (earlier.words !== undefined && later.words !== undefined) values.lacking++;
  }
  return values;
}

/** Candidate over baseline. None where the baseline's mean is zero. */
export function ratioOf(pair: Pair, measure: Measure, alpha: number): Ratio | undefined {
  const { before, after } = valuesOf(pair, measure);
  if (sum(before) === 0) return undefined;
  if (pair.unchanged) return { value: 1, low: 1, high: 1 };
  const interval = ratioInterval(before, after, alpha);
  const [low, high] = interval ? [rounded(interval.low), rounded(interval.high)] : [null, null];
  return { value: rounded(sum(after) / sum(before)), low, high, caveat: caveatOn(pair, measure) };
}

/** Each gated pair's limits. They share `alpha`, which is two-sided, so they spend at most half of it. */
export function risesOf(
  pairs: readonly Pair[],
  limits: Report["settings"]["gate"]["maxRise"] = {},
  { alpha, strict }: { alpha: number; strict: boolean },
): Map<Pair, Rise[]> {
  const measures = MEASURES.filter((measure) => limits[measure] !== undefined);
  const changed = pairs.filter(({ unchanged }) => !unchanged);
  const level = alpha / Math.max(1, measures.length * changed.length);
  // A saving is asked of the arms that changed, and not of a control beside them.
  const held = changed.length > 0 ? changed : pairs;
  return new Map(
    held.map((pair) => [
      pair,
      measures.map((measure) => judgeRise(pair, measure, limits[measure] ?? 0, level, strict)),
    ]),
  );
}

function judgeRise(pair: Pair, measure: Measure, limit: number, level: number, strict: boolean): Rise {
  const { after, lacking } = valuesOf(pair, measure);
  // Nothing before and nothing after, as with a free model, is no change.
  const ratio = ratioOf(pair, measure, level) ?? (sum(after) === 0 ? { value: 1, low: 1, high: 1 } : undefined);
  const allowed = rounded(1 + limit);
  const status = (): Rise["status"] => {
    if (after.length === 0) return "missing";
    if (!ratio || (ratio.low ?? 0) > allowed) return "over";
    if (lacking > 0 || ratio.caveat === "prose only") return "missing";
    if (ratio.value > allowed && limit < 0) return "over";
    if (strict && (ratio.high ?? Number.POSITIVE_INFINITY) > allowed) return "unproven";
    return ratio.value <= allowed ? "within" : "open";
  };
  return { measure, limit, ratio, confidence: rounded(1 - level), status: status() };
}

const KINDS = { missing: "unchecked", open: "unchecked", over: "rise", unproven: "strict" } as const;

export function riseFailures({ baseline, candidate: arm }: Pair, rises: readonly Rise[]): Shortfall[] {
  return rises.flatMap((rise) => (rise.status === "within" ? [] : { kind: KINDS[rise.status], arm, baseline, rise }));
}
