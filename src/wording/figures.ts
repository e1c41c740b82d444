import type { Comparison, Gate } from "../analysis/report.js";
import { formatCount, formatPercent, plural } from "../core/format.js";
import { ADHERENCE, ALPHA, formatConfidence, preferenceOf, ruleOf } from "../core/metric.js";

const MOST_LISTED = 3;

/** Whole from 10 up; below that, as many decimals as it takes not to show a real change as 0. */
export function figure(value: number): string {
  const size = Math.abs(value);
  if (size >= 10) return formatCount(size);
  return String(Number(size < 0.05 ? size.toPrecision(1) : size.toFixed(1)));
}

function signedText(value: number): string {
  if (value === 0) return "0";
  return (value < 0 ? "-" : "+") + figure(value);
}

export function amount(value: number, unit: string): string {
  const number = figure(value);
  return `${number} ${unit}${number === "1" ? "" : "s"}`;
}

/** The size of a difference between rates. */
export function pointsText(difference: number): string {
  return amount(difference * 100, "point");
}

/** With a decimal where rounding would claim all, none, or a tie with `other`. */
export function percentText(rate: number, other?: number): string {
  const misleads = [0, 1, other].some(
    (near) => near !== undefined && near !== rate && formatPercent(near) === formatPercent(rate),
  );
  if (!misleads || Number.isInteger(rate)) return formatPercent(rate);
  return `${Math.min(99.9, Math.max(0.1, Number((rate * 100).toFixed(1))))}%`;
}

/** The level that all of these intervals reach. */
export function lowestConfidence(rows: readonly Pick<Comparison, "confidence">[]): number {
  return rows.reduce((lowest, { confidence = 1 - ALPHA }) => Math.min(lowest, confidence), 1);
}

/** As in `95% interval +3 to +19`. */
export function intervalText(
  { low, high, confidence }: Pick<Comparison, "low" | "high" | "confidence">,
  scale = 100,
): string {
  if (low === null || high === null) return "no interval";
  return `${formatConfidence(confidence)} interval ${signedText(low * scale)} to ${signedText(high * scale)}`;
}

/** As in `82% against 71%` and `95% interval +3 to +19`. */
export function rateFigures(comparison: Comparison): string[] {
  const { baselineMean: from, candidateMean: to, picks } = comparison;
  if (picks) {
    const [wins, losses, splits, ties] = [picks.wins, picks.losses, picks.splits, picks.ties].map(formatCount);
    const counts = `won ${wins}, lost ${losses}, split ${splits}${picks.ties > 0 ? `, tied ${ties}` : ""}`;
    return [counts, intervalText(comparison)];
  }
  return [
    `${percentText(to, from)} against ${percentText(from, to)}${scopeOfMeans(comparison)}`,
    intervalText(comparison),
  ];
}

/** What follows a comparison's two rates where they are not the ones in the tables. */
export function scopeOfMeans({ meansDiffer, tasks }: Pick<Comparison, "meansDiffer" | "tasks">): string {
  if (meansDiffer === "shared-tasks") return ` on the ${plural(tasks, "task")} that both have`;
  return meansDiffer ? ", with turns that were cut off counted as failures" : "";
}

/** As in `5 points, run about 300 tasks`. */
export function whatItTakes({ toSee, tasks, repeats }: NonNullable<Comparison["needed"]>): string {
  const unit = 10 ** Math.max(0, String(tasks).length - 2);
  const roughly = formatCount(Math.ceil(tasks / unit) * unit);
  return `${pointsText(toSee)}, run about ${roughly} tasks${repeats === null ? "" : `, or ${repeats} repeats of these`}`;
}

export function metricName(metric: string): string {
  const preference = preferenceOf(metric);
  if (preference !== undefined) return `the preference "${preference}"`;
  const rule = ruleOf(metric);
  if (rule !== undefined) return `the rule "${rule}"`;
  return metric === ADHERENCE ? metric : `the ${metric} rules`;
}

/** As in `a, b, c and 4 more`. */
export function listOf(items: readonly string[]): string {
  const shown =
    items.length > MOST_LISTED + 1
      ? [...items.slice(0, MOST_LISTED), `${formatCount(items.length - MOST_LISTED)} more`]
      : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(", ")} and ${shown.at(-1)}` : shown.join("");
}

export function quotedList(ids: readonly string[]): string {
  return listOf(ids.map((id) => `"${id}"`));
}

/** As in `the tasks "a" and "b"`. */
export function named(kind: string, ids: readonly string[]): string {
  return `the ${kind}${ids.length > 1 ? "s" : ""} ${quotedList(ids)}`;
}

/** The same in every format. */
export function gateTitle({ status, suspects }: Gate, name = "Gate"): string {
  const open = new Set(suspects.filter((suspect) => suspect.status === "unconfirmed").map(({ task }) => task)).size;
  return `${name} ${status}${status === "passed" && open > 0 ? `, with ${plural(open, "suspect")} unconfirmed` : ""}`;
}
