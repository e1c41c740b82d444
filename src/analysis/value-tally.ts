import type { Score } from "../core/rule.js";

/** Values are added up in whole units of this size, because sums of fractions depend on their order. */
const UNITS = 1e6;

/** What each rule counted, summed by task. */
export class ValueTally {
  /** Null once a rule has decided a reply without a number. */
  readonly #sums = new Map<string, Float64Array | null>();

  add({ rule, value }: Score, task: number): void {
    let sums = this.#sums.get(rule);
    if (sums === null) return;
    if (typeof value !== "number") return void this.#sums.set(rule, null);
    if (!sums || task >= sums.length) {
      const longer = new Float64Array(2 * task + 16);
      if (sums) longer.set(sums);
      sums = longer;
      this.#sums.set(rule, sums);
    }
    sums[task] = (sums[task] ?? 0) + Math.round(value * UNITS);
  }

  has(rule: string): boolean {
    return Boolean(this.#sums.get(rule));
  }

  sumOf(rule: string, task: number): number {
    return (this.#sums.get(rule)?.[task] ?? 0) / UNITS;
  }
}
