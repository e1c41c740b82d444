import { remembered } from "../core/memo.js";

/** Called for each task, by its place among the arm's sorted tasks. */
export type Visit = (place: number, passed: number, scored: number) => void;

/** The passes and failures of one rate, by task. Packed, since an arm may have a dozen of these over 100,000 tasks. */
export class Series {
  /** Task, passed and scored, for each run of outcomes from one task. */
  #runs = new Uint32Array(15);
  #end = 0;

  add(task: number, passed: boolean): void {
    if (this.#end === 0 || this.#at(this.#end - 3) !== task) this.#startRun(task);
    this.#runs[this.#end - 2] = this.#at(this.#end - 2) + Number(passed);
    this.#runs[this.#end - 1] = this.#at(this.#end - 1) + 1;
  }

  /** In order of place, so that sums of fractions come out the same whatever order the trials finished in. */
  forEachTask(places: Uint32Array, visit: Visit): void {
    const count = this.#end / 3;
    // Place and run in one number, which a typed array sorts several times faster than a comparator would.
    const order = new Float64Array(count);
    for (let run = 0; run < count; run++) order[run] = (places[this.#at(run * 3)] ?? 0) * count + run;
    order.sort();

    let passed = 0;
    let scored = 0;
    for (let index = 0; index < count; index++) {
      const key = order[index] ?? 0;
      const place = Math.floor(key / count);
      const start = (key - place * count) * 3;
      passed += this.#at(start + 1);
      scored += this.#at(start + 2);
      if (index + 1 < count && (order[index + 1] ?? 0) < (place + 1) * count) continue;
      visit(place, passed, scored);
      passed = 0;
      scored = 0;
    }
  }

  #startRun(task: number): void {
    if (this.#end === this.#runs.length) {
      const longer = new Uint32Array(this.#end * 2);
      longer.set(this.#runs);
      this.#runs = longer;
    }
    this.#runs[this.#end] = task;
    this.#end += 3;
  }

  #at(index: number): number {
    return this.#runs[index] ?? 0;
  }
}

export function seriesFor<Key>(all: Map<Key, Series>, key: Key): Series {
  return all.get(key) ?? remembered(all, key, () => new Series());
}
