import type { NoRate, Rate, Report } from "../analysis/report.js";
import { formatPercent } from "../core/format.js";
import { formatConfidence } from "../core/metric.js";
import { lowestConfidence } from "../wording/figures.js";

/** Never rounds to all or none, which would hide the one reply that differs. */
export function percent(rate: number): string {
  if (rate > 0 && rate < 0.005) return "<1%";
  if (rate < 1 && rate >= 0.995) return ">99%";
  return formatPercent(rate);
}

export function percentOf(rate: { rate: number | null } | undefined): string | undefined {
  return rate === undefined || rate.rate === null ? undefined : percent(rate.rate);
}

type Estimate = Pick<Rate, "rate" | "low" | "high"> | Pick<NoRate, "rate" | "low" | "high">;

export function interval({ rate, low, high }: Estimate): string | undefined {
  return rate === null ? undefined : `${Math.round(low * 100)}–${Math.round(high * 100)}`;
}

export function rateWithInterval(rate: Estimate | undefined): string | undefined {
  return rate === undefined || rate.rate === null ? undefined : `${percent(rate.rate)} (${interval(rate)})`;
}

export function signed(value: number, decimals = 1): string {
  const size = Math.abs(value).toFixed(decimals);
  return Number(size) === 0 ? size : `${value < 0 ? "-" : "+"}${size}`;
}

/** A difference of rates, in percentage points. */
export const points = (difference: number): string => signed(difference * 100);

/** A slope over many turns is a small fraction of a point. */
export const finePoints = (difference: number): string =>
  signed(difference * 100, Math.abs(difference) < 0.001 ? 2 : 1);

/** Planned looks widen every interval of a report. */
export function intervalTitle({ confidence }: Pick<Report, "confidence">): string {
  return `${formatConfidence(confidence)} CI`;
}

/** Of a column whose gated rows may each have a level of their own. */
export function intervalsTitle(rows: readonly Pick<Report, "confidence">[]): string {
  const highest = rows.reduce((most, { confidence = 0 }) => Math.max(most, confidence), lowestConfidence(rows));
  const [from, to] = [lowestConfidence(rows), highest].map(formatConfidence);
  return `${from === to ? "" : `${from?.slice(0, -1)}–`}${to} CI`;
}

export function range(low: number | null, high: number | null, format: (end: number) => string): string | undefined {
  return low === null || high === null ? undefined : `${format(low)} to ${format(high)}`;
}

export function pValue(p: number): string {
  return p < 0.001 ? "<0.001" : p.toFixed(p < 0.1 ? 3 : 2);
}
