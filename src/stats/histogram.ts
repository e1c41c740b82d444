/** Counts of whole numbers: exact quantiles, in memory that grows only with the number of different values. */
export class Histogram {
  readonly #counts = new Map<number, number>();
  size = 0;
  total = 0;

  add(value: number): void {
    this.#counts.set(value, (this.#counts.get(value) ?? 0) + 1);
    this.size++;
    this.total += value;
  }

  /** In rising order of value. */
  entries(): [value: number, count: number][] {
    return [...this.#counts].sort(([a], [b]) => a - b);
  }

  /** Interpolated between neighbours, as NumPy and R do by default. */
  quantile(share: number): number {
    const position = share * (this.size - 1);
    const below = this.#valueAt(Math.floor(position));
    return below + (this.#valueAt(Math.ceil(position)) - below) * (position % 1);
  }

  #valueAt(rank: number): number {
    let passed = 0;
    for (const [value, count] of this.entries()) {
      passed += count;
      if (passed > rank) return value;
    }
    return Number.NaN;
  }
}
