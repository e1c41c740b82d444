/**
 * Six significant digits. Figures are rounded as they are made, not as they are written, so that a verdict is decided
 * on the interval that the reader sees, and a report read back is the report that was in memory.
 */
export function rounded(value: number): number {
  if (Math.abs(value) < 1e-13) return 0;
  if (Number.isInteger(value)) return value;
  const scale = 10 ** Math.max(0, 5 - Math.floor(Math.log10(Math.abs(value))));
  return Math.round(value * scale) / scale;
}

/** A p may be far smaller than the floating-point error that `rounded` takes for zero. */
export function roundedP(p: number): number {
  return Number(p.toPrecision(6));
}
