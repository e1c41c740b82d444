/** Tests for which the draws of one task are the sample. The verdicts take the tasks as theirs. */

import { memoised } from "../core/memo.js";
import { normalTails } from "./distributions.js";
import { sum } from "./moments.js";

/** Passed and all draws of one task, under the earlier arm and the later. */
export interface Counts {
  before: readonly [number, number];
  after: readonly [number, number];
}

/** Additions allowed for one exact count. */
const WORK = 2_000_000;

/**
 * The one-sided p of the exact stratified test: if the arms are alike, a task's failures are as likely to have fallen on
 * any of its draws. With one task it is Fisher's exact test. A further failure of the later arm never raises it.
 */
export function stratifiedP(tasks: readonly Counts[]): number {
  let [excess, mean, variance] = [0, 0, 0];
  const strata: number[][] = [];
  for (const { before, after } of tasks) {
    const [passes, draws] = [before[0] + after[0], before[1] + after[1]];
    const fewest = Math.max(0, passes - before[1]);
    const chances = splits(`${passes} ${before[1]} ${after[1]}`);
    if (chances.length < 2) continue;
    strata.push(chances);
    excess += after[0] - fewest;
    mean += (passes * after[1]) / draws - fewest;
    variance += (passes * (draws - passes) * before[1] * after[1]) / (draws * draws * (draws - 1));
  }
  if (strata.reduce((total, { length }) => total + length, 0) * excess > WORK) {
    const z = (excess + 0.5 - mean) / Math.sqrt(variance);
    return z < 0 ? normalTails(z) / 2 : 1 - normalTails(z) / 2;
  }
  const totals = new Float64Array(excess + 1);
  totals[0] = 1;
  for (const chances of strata) {
    for (let total = excess; total >= 0; total--) {
      let chance = 0;
      for (let own = 0; own <= total && own < chances.length; own++)
        chance += (chances[own] ?? 0) * (totals[total - own] ?? 0);
      totals[total] = chance;
    }
  }
  return Math.min(1, sum(totals));
}

/** The hypergeometric chance of each number of passes that the later arm could have had, from the fewest up. */
const splits = memoised((key: string): number[] => {
  const [passes = 0, before = 0, after = 0] = key.split(" ").map(Number);
  const logs = [0];
  for (let own = Math.max(0, passes - before); own < Math.min(passes, after); own++) {
    const ratio = ((after - own) * (passes - own)) / ((own + 1) * (before - passes + own + 1));
    logs.push((logs.at(-1) ?? 0) + Math.log(ratio));
  }
  const top = logs.reduce((most, log) => Math.max(most, log));
  const weights = logs.map((log) => Math.exp(log - top));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}, 10_000);

/** A beta prior, as draws imagined beforehand: a broken task nearly always passed, and now nearly always fails. */
const [EXPECTED, UNEXPECTED] = [4, 0.5];

/**
 * How many times likelier the draws are if the task broke than under the best account in which it did not. If it did
 * not, the chance that this ever reaches 1 / α is at most α, however often it is looked at (Wasserman, Ramdas and
 * Balakrishnan 2020).
 */
export function evidenceOfBreak({ before, after }: Counts): number {
  if (before[0] * after[1] <= after[0] * before[1]) return 0;
  const [passes, draws] = [before[0] + after[0], before[1] + after[1]];
  const ifAlike = passes * Math.log(passes / draws) + (draws - passes) * Math.log(1 - passes / draws);
  return Math.exp(logChance(before[0], before[1]) + logChance(after[1] - after[0], after[1]) - ifAlike);
}

function logChance(expected: number, draws: number): number {
  let log = 0;
  for (let draw = 0; draw < draws; draw++)
    log += Math.log(
      (draw < expected ? EXPECTED + draw : UNEXPECTED + draw - expected) / (EXPECTED + UNEXPECTED + draw),
    );
  return log;
}
