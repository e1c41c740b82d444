export interface Interval {
  low: number;
  high: number;
}

export function sum(values: readonly number[]): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** The mean, and the sums of squared and of cubed distances from it. */
export function moments(values: readonly number[]): { centre: number; squares: number; cubes: number } {
  const centre = mean(values);
  let squares = 0;
  let cubes = 0;
  for (const value of values) {
    const distance = value - centre;
    squares += distance * distance;
    cubes += distance * distance * distance;
  }
  return { centre, squares, cubes };
}
