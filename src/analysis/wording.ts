import { formatConfidence } from "../core/confidence.js";
import { capitalise, formatCount, formatPercent } from "../core/format.js";
import { ADHERENCE, ruleOf } from "./metrics.js";
import type { ArmRef, Comparison } from "./report.js";

const MOST_LISTED = 3;

export interface Names {
  /** By variant and reminder, and by model and report too where those differ among the arms. */
  arm(arm: ArmRef): string;
  /** Only what tells the two apart, and what both share that other arms don't, as in "On haiku, ". */
  pair(pair: { baseline: ArmRef; candidate: ArmRef }): { opening: string; baseline: string; candidate: string };
}

export function nameArms(arms: readonly ArmRef[]): Names {
  const varies = (part: (arm: ArmRef) => unknown): boolean => new Set(arms.map(part)).size > 1;
  const setup = ({ variant, reminder }: ArmRef): string =>
    reminder === "none" ? `"${variant}"` : `"${variant} + ${reminder}"`;
  const [models, setups] = [varies((arm) => arm.model), varies(setup)];
  // A report's name adds nothing where no other report has the model.
  const inSource = (name: string, { model, source }: ArmRef): string =>
    source === undefined || arms.every((arm) => arm.model !== model || arm.source === source)
      ? name
      : `${name} in ${source}`;

  const arm: Names["arm"] = (ref) => {
    const name = models ? (setups ? `${setup(ref)} on ${ref.model}` : ref.model) : setup(ref);
    return inSource(name, ref);
  };
  const pair: Names["pair"] = ({ baseline, candidate }) => {
    const sameModel = baseline.model === candidate.model;
    const sameSetup = setup(baseline) === setup(candidate);
    const name = (ref: ArmRef): string =>
      sameModel ? setup(ref) : sameSetup ? ref.model : `${setup(ref)} on ${ref.model}`;
    const shared = [
      sameModel && models && `on ${candidate.model}`,
      !sameModel && sameSetup && setups && `with ${setup(candidate)}`,
    ];
    const context = shared.find(Boolean);
    const opening = context ? `${capitalise(context)}, ` : "";
    if (baseline.source === candidate.source) return { opening, baseline: name(baseline), candidate: name(candidate) };
    const isTwin = sameModel && sameSetup;
    if (candidate.source === undefined) {
      return {
        opening,
        baseline: isTwin ? "the baseline" : `the baseline's ${name(baseline)}`,
        candidate: name(candidate),
      };
    }
    return {
      opening,
      baseline: isTwin ? `in ${baseline.source}` : inSource(name(baseline), baseline),
      candidate: inSource(name(candidate), candidate),
    };
  };
  return { arm, pair };
}

/** Whole from 10 up; below that, as many decimals as it takes not to show a real change as 0. */
export function figure(value: number): string {
  const size = Math.abs(value);
  if (size >= 10) return formatCount(size);
  return String(Number(size < 0.05 ? size.toPrecision(1) : size.toFixed(1)));
}

function signed(value: number): string {
  if (value === 0) return "0";
  return (value < 0 ? "-" : "+") + figure(value);
}

export function amount(value: number, unit: string): string {
  const number = figure(value);
  return `${number} ${unit}${number === "1" ? "" : "s"}`;
}

/** The size of a difference between rates. */
export function points(difference: number): string {
  return amount(difference * 100, "point");
}

/** With a decimal where rounding would claim all, none, or a tie with `other`. */
export function percent(rate: number, other?: number): string {
  const misleads = [0, 1, other].some(
    (near) => near !== undefined && near !== rate && formatPercent(near) === formatPercent(rate),
  );
  if (!misleads || Number.isInteger(rate)) return formatPercent(rate);
  return `${Math.min(99.9, Math.max(0.1, Number((rate * 100).toFixed(1))))}%`;
}

/** As in `95% interval +3 to +19`. */
export function intervalText(
  { low, high, confidence }: Pick<Comparison, "low" | "high" | "confidence">,
  scale = 100,
): string {
  if (low === null || high === null) return "no interval";
  return `${formatConfidence(confidence)} interval ${signed(low * scale)} to ${signed(high * scale)}`;
}

/** As in `82% against 71%; 95% interval +3 to +19`. */
export function rateFigures(comparison: Comparison): string {
  const { baselineMean, candidateMean } = comparison;
  return `${percent(candidateMean, baselineMean)} against ${percent(baselineMean, candidateMean)}; ${intervalText(comparison)}`;
}

export function metricName(metric: string): string {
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
