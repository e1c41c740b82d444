/** An imagined population of tasks and the replies to them. Nothing here comes from a model. */

import betaQuantile from "@stdlib/stats-base-dists-beta-quantile";
import { memoised } from "../../src/core/memo.js";

export type Random = () => number;

export interface Size {
  tasks: number;
  repeats: number;
  turns: number;
}

/** Replies to one task are correlated by 1 / (1 + this), which is 0.4. */
const CONCENTRATION = 1.5;
/** The chance that a turn just does as the one before it did, on top of the task's own correlation. */
const HABIT = 0.5;

const POPULATION = 1000;

const population = memoised((rate: number) =>
  Float64Array.from({ length: POPULATION }, (_, index) =>
    betaQuantile((index + 0.5) / POPULATION, rate * CONCENTRATION, (1 - rate) * CONCENTRATION),
  ),
);

/** A task's chance of a pass: beta-distributed around `rate`. */
export function drawChance(random: Random, rate: number): number {
  return population(rate)[Math.floor(random() * POPULATION)];
}

/** A turn passes when its luck is under its chance. A habit keeps the luck, so each turn keeps its own chance. */
export function nextLuck(random: Random, turn: number, luck: number): number {
  return turn > 0 && random() < HABIT ? luck : random();
}

/** The ways in which an edit takes a population from `rate` to `rate - drop`: each gives a task's new chance. */
export const CHANGES = {
  /** Every task suffers in proportion. */
  even: (_random: Random, chance: number, rate: number, drop: number) => chance * (1 - drop / rate),
  /** A few tasks break outright, and the rest are untouched. */
  broken: (random: Random, chance: number, rate: number, drop: number) => (random() < drop / rate ? 0 : chance),
  /** Other tasks become the hard ones. */
  reshuffled: (random: Random, _chance: number, rate: number, drop: number) => drawChance(random, rate - drop),
};

export type Change = keyof typeof CHANGES;
