import type { NoRate, Rate, Report } from "../analysis/report.js";
import { formatPercent } from "../core/format.js";

/** Never rounds to all or none, which would hide the one reply that differs. */
export function percent(rate: number): string {
  if (rate > 0 && rate < 0.005) return "<1%";
  if (rate < 1 && rate >= 0.995) return ">99%";
  return formatPercent(rate);
}

export function percentOf(rate: { rate: number | null } | undefined): string | undefined {
  return rate === undefined || rate.rate === null ? undefined : percent(rate.rate);
}

export function interval({ rate, low, high }: Rate | NoRate): string | undefined {
  return rate === null ? undefined : `${Math.round(low * 100)}–${Math.round(high * 100)}`;
}

export function rateWithInterval(rate: Rate | NoRate | undefined): string | undefined {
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
export function intervalTitle({ confidence = 0.95 }: Pick<Report, "confidence">): string {
  return `${Number((confidence * 100).toFixed(2))}% CI`;
}

export function range(low: number | null, high: number | null, format: (end: number) => string): string | undefined {
  return low === null || high === null ? undefined : `${format(low)} to ${format(high)}`;
}

export function pValue(p: number): string {
  return p < 0.001 ? "<0.001" : p.toFixed(p < 0.1 ? 3 : 2);
}

/** At most `most` UTF-16 units and an ellipsis, without splitting a character. */
export function keepStart(text: string, most: number): string {
  return text.length <= most + 1 ? text : `${text.slice(0, most).replace(/\p{Cs}$/u, "")}…`;
}

export function keepEnd(text: string, most: number): string {
  return text.length <= most + 1 ? text : `…${text.slice(-most).replace(/^\p{Cs}/u, "")}`;
}

export function shortList(names: readonly string[], most: number): string {
  const more = names.length - most;
  return names.slice(0, most).join(", ") + (more > 0 ? ` and ${more} more` : "");
}
