export interface Interval {
  low: number;
  high: number;
}

export function sum(values: readonly number[] | Float64Array): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** The mean, and sums of powers of the distances from it. */
export function moments(values: readonly number[]): Record<"centre" | "squares" | "cubes" | "absoluteCubes", number> {
  const centre = mean(values);
  let squares = 0;
  let cubes = 0;
  let absoluteCubes = 0;
  for (const value of values) {
    const distance = value - centre;
    const square = distance * distance;
    squares += square;
    cubes += square * distance;
    absoluteCubes += square * Math.abs(distance);
  }
  return { centre, squares, cubes, absoluteCubes };
}
