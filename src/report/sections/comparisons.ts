import type { Comparison, Report, Verdict } from "../../analysis/report.js";
import { formatCount, formatDollars } from "../../core/format.js";
import { type ArmNames, pairKey, refKey } from "../arm-names.js";
import { type Field, groupBy, noteIf, type Section, type Styled, type Tone, tabulate } from "../document.js";
import { finePoints, intervalTitle, points, pValue, range, signed } from "../figures.js";

const MOST_PAIRS_WITH_ASIDES = 6;
const MOST_PAIRS_WITH_RULES = 2;
const MOST_RULES = 3;

const TONES: Record<Verdict, Tone | undefined> = {
  better: "good",
  worse: "bad",
  equivalent: undefined,
  inconclusive: "warn",
};

export function verdictCell(verdict: Verdict, suffix = ""): Styled {
  return { text: verdict + suffix, tone: TONES[verdict] };
}

const isMain = ({ metric, gated }: Comparison): boolean => gated || metric === "adherence";

/** A row of adherence for each pair, and under it the few other metrics worth a look. comparisons.csv has them all. */
export function comparisonsSection(report: Report, names: ArmNames): Section {
  const pairs = [...groupBy(report.comparisons, pairKey).values()];
  const rowsByPair = pairs.map((pair) => [...pair.filter(isMain), ...asides(pair, pairs.length)]);
  const rows = [...groupBy(rowsByPair.flat(), (row) => refKey(row.baseline)).values()].flat();
  const firsts = new Set(rowsByPair.map((pair) => pair[0]));
  const baselines = [...new Set(rows.map((row) => names.full(row.baseline)))];
  const someGated = rows.some((row) => row.gated);
  const label = (row: Comparison): Styled => {
    const { baseline, candidate, metric, gated } = row;
    const name = baseline.model === candidate.model ? names.short(candidate) : names.full(candidate);
    const parts = [
      firsts.has(row) && name,
      metric !== "adherence" && `· ${scaleOf(metric).label}`,
      someGated && !gated && "*",
    ];
    return { text: parts.filter(Boolean).join(" "), tone: isMain(row) ? undefined : "dim" };
  };
  const fields = [{ title: "arm", isText: true, cell: label }, ...figureFields(intervalTitle(report))];
  const against = (row: Comparison): string => `against ${names.full(row.baseline)}`;
  const isCorrected = (row: Comparison): boolean =>
    (row.adjustedP ?? row.p) !== row.p || row.confidence !== report.confidence;
  return {
    title: baselines.length === 1 ? `Adherence against ${baselines[0]}` : "Adherence compared",
    blocks: [
      ...tabulate(rows, fields, baselines.length > 1 ? against : undefined),
      ...noteIf(
        rows.length > 1 && rows.some((row) => !row.gated),
        `${someGated ? "* " : ""}Descriptive: not gated, and not corrected for the number of comparisons.`,
      ),
      ...noteIf(rows.some(isCorrected), "The p and the interval of a gated row are after Holm's correction."),
    ],
  };
}

/** The more pairs there are, the less each gets. */
function asides(pair: readonly Comparison[], pairs: number): Comparison[] {
  const hasMoved = ({ low, high }: Comparison): boolean => low !== null && high !== null && (low > 0 || high < 0);
  const others = pair.filter((row) => !isMain(row));
  const moved = (...metrics: string[]): Comparison[] =>
    others.filter((row) => metrics.includes(row.metric) && hasMoved(row));
  if (pairs > MOST_PAIRS_WITH_ASIDES) return [];
  if (pairs > MOST_PAIRS_WITH_RULES) return moved("words", "drift");
  const rules = others
    .filter(({ metric, verdict }) => metric.startsWith("rule:") && (verdict === "better" || verdict === "worse"))
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
  return [...rules.slice(0, MOST_RULES), ...moved("words", "cost", "drift")];
}

interface Scale {
  label: string;
  unit: string;
  format(value: number): string;
}

function scaleOf(metric: string): Scale {
  if (metric === "words") return { label: "mean words", unit: "", format: signed };
  if (metric === "drift") return { label: "drift a turn", unit: " pts", format: finePoints };
  if (metric !== "cost") return { label: metric.replace(/^rule:/, "rule "), unit: " pts", format: points };
  // One reply's cost is too small to read.
  return {
    label: "cost of 1,000 replies",
    unit: "",
    format: (cost) => (cost > 0 ? "+" : "") + formatDollars(cost * 1000),
  };
}

function figureFields(interval: string): Field<Comparison>[] {
  return [
    { title: "change", cell: ({ metric, difference }) => scaleOf(metric).format(difference) + scaleOf(metric).unit },
    { title: interval, cell: ({ metric, low, high }) => range(low, high, scaleOf(metric).format) },
    { title: "p", cell: (row) => pValue(row.adjustedP ?? row.p) },
    { title: "tasks", cell: (row) => formatCount(row.tasks) },
    { title: "verdict", isText: true, cell: (row) => row.verdict && verdictCell(row.verdict) },
  ];
}

export function describeComparison(row: Comparison, names: ArmNames): string {
  const { label, unit, format } = scaleOf(row.metric);
  const interval = range(row.low, row.high, format) ?? "no interval";
  const figures = `${format(row.difference)}${unit} (${interval}), p ${pValue(row.adjustedP ?? row.p)}`;
  return `${label} against ${names.full(row.baseline)}: ${figures}${row.verdict ? `, ${row.verdict}` : ""}`;
}
