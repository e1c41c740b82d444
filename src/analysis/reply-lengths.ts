import type { Histogram } from "../stats/histogram.js";
import type { ArmReport } from "./report.js";
import { rounded } from "./rounding.js";

type Words = NonNullable<ArmReport["words"]>;

const MOST_BINS = 20;

export function summariseWords(words: Histogram): Words | null {
  if (words.size === 0) return null;
  const quantile = (share: number): number => rounded(words.quantile(share));
  return {
    mean: rounded(words.total / words.size),
    median: quantile(0.5),
    p10: quantile(0.1),
    p25: quantile(0.25),
    p75: quantile(0.75),
    p90: quantile(0.9),
    max: quantile(1),
    bins: binsOf(words),
  };
}

/** Equal bins of a round width, without the empty ones. */
function binsOf(words: Histogram): Words["bins"] {
  const width = roundWidth((words.quantile(1) + 1) / MOST_BINS);
  const bins: Words["bins"] = [];
  for (const [value, replies] of words.entries()) {
    const from = Math.floor(value / width) * width;
    const last = bins.at(-1);
    if (last?.from === from) last.replies += replies;
    else bins.push({ from, to: from + width, replies });
  }
  return bins;
}

/** The first of 1, 2, 5, 10, 20, … that is at least `least`. */
function roundWidth(least: number): number {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
