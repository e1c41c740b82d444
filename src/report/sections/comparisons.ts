import { hasMoved } from "../../analysis/metrics.js";
import type { Comparison, Report, Verdict } from "../../analysis/report.js";
import { formatCount } from "../../core/format.js";
import { ADHERENCE, isMain, ruleOf } from "../../core/metric.js";
import { armKey } from "../../core/transcript.js";
import { type ArmLabels, nameField, pairKey, refKey } from "../arm-labels.js";
import {
  type Depth,
  type Field,
  groupBy,
  noteIf,
  type Section,
  type Styled,
  type Tone,
  tabulate,
} from "../document.js";
import { finePoints, intervalsTitle, points, pValue, range } from "../figures.js";

const MOST_PAIRS_WITH_ASIDES: Record<Depth, number> = { brief: 2, full: 6 };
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

/** A row of adherence for each pair, and under it the few other metrics worth a look. comparisons.csv has them all. */
export function comparisonsSection(report: Report, names: ArmLabels, depth: Depth): Section {
  const pairs = pairsToShow(report, depth);
  const rowsByPair = pairs.map((pair) => [...pair.filter(isMain), ...asides(pair, pairs.length, depth)]);
  const baselineName = ({ baseline, candidate }: Comparison): string =>
    (armKey(baseline) === armKey(candidate) && baseline.source) || names.full(baseline);
  const rows = rowsByPair.flat();
  const firsts = new Set(rowsByPair.map((pair) => pair[0]));
  const baselines = [...new Set(rows.map(baselineName))];
  const someGated = rows.some((row) => row.gated);
  const label = (row: Comparison): Styled => {
    const { baseline, candidate, metric, gated } = row;
    const isNamedAbove = baseline.model === candidate.model && baselineName(row) !== baseline.source;
    const name = isNamedAbove ? names.short(candidate) : names.full(candidate);
    const parts = [
      firsts.has(row) && name,
      metric !== ADHERENCE && `· ${scaleOf(metric).label}`,
      someGated && !gated && isMain(row) && "*",
    ];
    return { text: parts.filter(Boolean).join(" "), tone: isMain(row) ? undefined : "dim" };
  };
  const isLetBy = (row: Comparison): boolean => Boolean(report.gate?.passed) && !isMain(row) && row.verdict === "worse";
  const fields = [nameField(label), ...figureFields(rows, isLetBy)];
  const against = (row: Comparison): string => `against ${baselineName(row)}`;
  const isCorrected = (row: Comparison): boolean =>
    (row.adjustedP ?? row.p) !== row.p || row.confidence !== report.confidence;
  return {
    title: baselines.length === 1 ? `Adherence against ${baselines[0]}` : "Adherence compared",
    blocks: [
      ...tabulate(rows, fields, baselines.length > 1 ? against : undefined),
      ...noteIf(
        pairs.length > 1 && rows.some((row) => isMain(row) && !row.gated),
        `${someGated ? "* " : ""}Descriptive: not gated, and not corrected for the number of comparisons.`,
      ),
      ...noteIf(rows.some(isCorrected), "A gated row's p and interval allow for the number of gated rows."),
      ...noteIf(rows.some(isLetBy), "† By itself. The gate sets a higher bar for one rule, or does not gate this one."),
    ],
  };
}

/** Never the same replies against themselves, nor a pair twice. In brief, a run that checks a change shows only that. */
export function pairsToShow({ arms, comparisons }: Report, depth: Depth): Comparison[][] {
  const twins = new Set(arms.filter(({ sameAs }) => sameAs).map(refKey));
  const isUnchanged = ({ metric, low, high }: Comparison): boolean => metric === ADHERENCE && low === 0 && high === 0;
  const isEcho = ({ candidate, gated }: Comparison): boolean => twins.has(refKey(candidate)) && !gated;
  const pairs = [
    ...groupBy(
      comparisons.filter(({ picks }) => !picks),
      pairKey,
    ).values(),
  ].filter((pair) => !pair.some(isUnchanged) && !pair.every(isEcho));
  const earlier = new Set(arms.filter(({ extra }) => extra).map(refKey));
  const isChange = ({ baseline }: Comparison): boolean =>
    baseline.source !== undefined || earlier.has(refKey(baseline));
  return depth === "brief" && comparisons.some(isChange) ? pairs.filter((pair) => pair.some(isChange)) : pairs;
}

/** The more pairs there are, the less each gets. */
function asides(pair: readonly Comparison[], pairs: number, depth: Depth): Comparison[] {
  const others = pair.filter((row) => !isMain(row));
  const moved = (...metrics: string[]): Comparison[] =>
    others.filter((row) => metrics.includes(row.metric) && hasMoved(row));
  if (pairs > MOST_PAIRS_WITH_ASIDES[depth]) return [];
  if (pairs > MOST_PAIRS_WITH_RULES) return moved("drift");
  const rules = others
    .filter(({ metric, verdict }) => ruleOf(metric) !== undefined && (verdict === "better" || verdict === "worse"))
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
  return [...rules.slice(0, MOST_RULES), ...moved("drift")];
}

interface Scale {
  label: string;
  format(value: number): string;
}

function scaleOf(metric: string): Scale {
  if (metric === "drift") return { label: "drift a turn", format: finePoints };
  const rule = ruleOf(metric);
  return { label: rule === undefined ? metric : `rule ${rule}`, format: points };
}

function figureFields(rows: readonly Comparison[], isLetBy: (row: Comparison) => boolean): Field<Comparison>[] {
  return [
    { title: "change", cell: ({ metric, difference }) => `${scaleOf(metric).format(difference)} pts` },
    {
      title: intervalsTitle(rows),
      cell: ({ metric, low, high }) => range(low, high, scaleOf(metric).format),
    },
    { title: "p", cell: (row) => pValue(row.adjustedP ?? row.p) },
    { title: "tasks", cell: (row) => formatCount(row.tasks) },
    {
      title: "verdict",
      isText: true,
      cell: (row) => row.verdict && verdictCell(row.verdict, isLetBy(row) ? " †" : ""),
    },
  ];
}

export function describeComparison(row: Comparison, names: ArmLabels): string {
  const { label, format } = scaleOf(row.metric);
  const interval = range(row.low, row.high, format) ?? "no interval";
  const figures = `${format(row.difference)} pts (${interval}), p ${pValue(row.adjustedP ?? row.p)}`;
  return `${label} against ${names.full(row.baseline)}: ${figures}${row.verdict ? `, ${row.verdict}` : ""}`;
}
