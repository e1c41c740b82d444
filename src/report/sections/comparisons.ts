import type { Comparison, Report, Verdict } from "../../analysis/report.js";
import { formatCount, formatDollars } from "../../core/format.js";
import { type ArmNames, refKey } from "../arm-names.js";
import { type Field, groupBy, noteIf, type Section, type Styled, type Tone, tabulate } from "../document.js";
import { points, pValue, range, signed } from "../figures.js";

/** Past this many pairs, each gets only its main rows. */
const MOST_PAIRS_IN_DETAIL = 6;
const MOST_SIDE_RATES = 3;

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

export function comparisonsSection(report: Report, names: ArmNames): Section {
  const pairs = [...groupBy(report.comparisons, (each) => refKey(each.baseline) + refKey(each.candidate)).values()];
  const rowsByPair = pairs.map((pair) =>
    pairs.length > MOST_PAIRS_IN_DETAIL ? pair.filter(isMain) : worthShowing(pair),
  );
  const rows = [...groupBy(rowsByPair.flat(), (row) => refKey(row.baseline)).values()].flat();
  const firsts = new Set(rowsByPair.map((pair) => pair[0]));
  const baselines = [...new Set(rows.map((row) => names.full(row.baseline)))];
  const someGated = rows.some((row) => row.gated);
  const name = ({ baseline, candidate }: Comparison): string =>
    baseline.model === candidate.model ? names.short(candidate) : names.full(candidate);
  const label = (row: Comparison): string => (firsts.has(row) ? name(row) : "");
  const against = (row: Comparison): string => `against ${names.full(row.baseline)}`;
  return {
    title: baselines.length === 1 ? `Against ${baselines[0]}` : "Comparisons",
    blocks: [
      ...tabulate(
        rows,
        [{ title: "arm", isText: true, cell: label }, ...figureFields(someGated)],
        baselines.length > 1 ? against : undefined,
      ),
      ...noteIf(
        rows.length > 1 && rows.some((row) => !row.gated),
        `${someGated ? "* " : ""}Descriptive: not gated, and not corrected for the number of comparisons.`,
      ),
      ...noteIf(
        rows.some((row) => (row.adjustedP ?? row.p) !== row.p),
        "A gated row's p is after Holm's correction.",
      ),
    ],
  };
}

/** The main rows, the length, and whatever else moved. comparisons.csv has them all. */
function worthShowing(pair: readonly Comparison[]): Comparison[] {
  const others = pair.filter((row) => !isMain(row));
  const isSideRate = ({ metric, verdict }: Comparison): boolean =>
    metric !== "drift" && (verdict === "better" || verdict === "worse");
  const moved = ({ low, high }: Comparison): boolean => low !== null && high !== null && (low > 0 || high < 0);
  const sideRates = others.filter(isSideRate).sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
  const rules = sideRates.filter(({ metric }) => metric.startsWith("rule:"));
  return [
    ...pair.filter(isMain),
    ...(rules.length > 0 ? rules : sideRates).slice(0, MOST_SIDE_RATES),
    ...others.filter((row) => row.metric === "words" || (["cost", "drift"].includes(row.metric) && moved(row))),
  ];
}

interface Scale {
  label: string;
  unit: string;
  format(value: number): string;
}

function scaleOf(metric: string): Scale {
  if (metric === "words") return { label: "words", unit: "", format: signed };
  if (metric === "drift") return { label: "drift a turn", unit: " pts", format: points };
  if (metric !== "cost") return { label: metric, unit: " pts", format: points };
  // One reply's cost is too small to read.
  return { label: "cost of 1,000", unit: "", format: (cost) => (cost > 0 ? "+" : "") + formatDollars(cost * 1000) };
}

function figureFields(marksDescriptive: boolean): Field<Comparison>[] {
  const mark = (row: Comparison): string => (marksDescriptive && !row.gated ? " *" : "");
  return [
    { title: "metric", isText: true, cell: (row) => scaleOf(row.metric).label + mark(row) },
    { title: "change", cell: ({ metric, difference }) => scaleOf(metric).format(difference) + scaleOf(metric).unit },
    { title: "95% CI", cell: ({ metric, low, high }) => range(low, high, scaleOf(metric).format) },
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
