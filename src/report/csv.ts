import { stringify } from "csv-stringify/sync";
import type { ArmRef, ArmReport, NoRate, Rate, Report } from "../analysis/report.js";
import { memoised } from "../core/memo.js";
import { ADHERENCE, CONFIDENCE, ruleMetric, valueMetric } from "../core/metric.js";
import type { Transcript } from "../core/transcript.js";
import { forTerminal } from "./escape.js";

type Value = string | number | null | undefined;

const ARM_COLUMNS = ["model", "variant", "reminder"];
const SCORE_COLUMNS = [...ARM_COLUMNS, "task", "repeat", "turn", "rule", "outcome", "value", "evidence"];

/** Text that a spreadsheet would run gets a leading apostrophe; numbers, negative ones too, are left alone. */
const OPTIONS = { escape_formulas: true, cast: { string: forTerminal } };

const toCsv = (rows: Value[][]): string => stringify(rows, OPTIONS);

/** With `probes`, a last column tells a probe from the turn of the same number. */
export function scoresHeader({ probes }: { probes: boolean }): string {
  return toCsv([probes ? [...SCORE_COLUMNS, "probe"] : SCORE_COLUMNS]);
}

const toCell = (value: Value): string => toCsv([[value]]).slice(0, -1);
const escapedName = memoised(toCell, 1000);
const NEEDS_NO_ESCAPE = /^\w[\w .:/-]*$/;

/** A run has a row for each rule on each reply, and setting the library up for each would cost more than scoring it. */
function cell(value: Value, escaped = toCell): string {
  if (value === undefined) return "";
  return typeof value === "number" || NEEDS_NO_ESCAPE.test(value ?? "") ? String(value) : escaped(value);
}

const nameCell = (name: string | undefined): string => cell(name, escapedName);

export function scoreRows(transcript: Transcript, { probes }: { probes: boolean }): string {
  const { model, variant, reminder, task, repeat } = transcript;
  const trial = `${nameCell(model)},${nameCell(variant)},${nameCell(reminder)},${cell(task)},${repeat}`;
  let rows = "";
  for (const { number, probe, scores } of transcript.turns) {
    const start = `${trial},${number},`;
    const end = probes ? `,${nameCell(probe)}\n` : "\n";
    for (const { rule, outcome, value, evidence } of scores)
      rows += `${start}${nameCell(rule)},${cell(outcome)},${cell(value)},${cell(evidence)}${end}`;
  }
  return rows;
}

/** Rows under an arm's names, with a last column for its report where arms come from several. */
function byArm(report: Report, columns: string[], rowsOf: (arm: ArmReport) => Value[][]): string {
  const hasSources = report.arms.some((arm) => arm.source !== undefined);
  const rows = report.arms.flatMap((arm) =>
    rowsOf(arm).map((row) => [
      ...armCells(arm),
      ...columns.map((_, index) => row[index]),
      ...(hasSources ? [arm.source] : []),
    ]),
  );
  return toCsv([[...ARM_COLUMNS, ...columns, ...(hasSources ? ["source"] : [])], ...rows]);
}

const armCells = ({ model, variant, reminder }: ArmRef): Value[] => [model, variant, reminder];

export function renderSummaryCsv(report: Report): string {
  return byArm(report, ["metric", "value", "low", "high", "tasks", "replies", "failed"], (arm) => [
    ...rateRows(arm),
    ...figureRows(arm),
  ]);
}

function rateRows(arm: ArmReport): Value[][] {
  const row = (metric: string, rate: Rate | NoRate | undefined): Value[][] =>
    rate ? [[metric, rate.rate, rate.low, rate.high, rate.tasks, rate.replies, rate.failed]] : [];
  const { drift } = arm;
  return [
    ...row(ADHERENCE, arm.adherence),
    ...Object.entries(arm.groups).flatMap(([group, rate]) => row(group, rate)),
    ...arm.rules.flatMap((rate) => row(ruleMetric(rate.id), rate)),
    ...arm.byTurn.flatMap((rate) => row(`turn:${rate.turn}`, rate)),
    ...arm.byTag.flatMap((rate) => row(`tag:${rate.tag}`, rate)),
    ...arm.byProbe.flatMap((rate) => row(`probe:${rate.probe}:${rate.turn}`, rate)),
    ...Object.entries(arm.identityByWorkspace ?? {}).flatMap(([kind, rate]) => row(`identity:${kind}`, rate)),
    ...row("state:complied", arm.savedState?.complied),
    ...(drift ? [["drift", drift.perTurn, drift.low, drift.high, drift.tasks]] : []),
  ];
}

function figureRows({
  firstRequestBytes,
  words,
  cost,
  perReply,
  rules,
  counts,
  usage,
  savedState,
}: ArmReport): Value[][] {
  return [
    ...(savedState
      ? [
          ["state:checked", savedState.checked],
          ["state:builtAsExpected", savedState.builtAsExpected],
        ]
      : []),
    ["firstRequestBytes", firstRequestBytes],
    ["words:median", words?.median],
    ["words:mean", words?.mean],
    ["words:p90", words?.p90],
    ["cost", cost],
    ["outputTokens:mean", perReply?.outputTokens],
    ["latency:median", perReply?.latency?.median],
    ["latency:p95", perReply?.latency?.p95],
    ...rules.flatMap(({ id, mean }) => (mean === undefined ? [] : [[valueMetric(id), mean]])),
    ...Object.entries(usage ?? {}).map(([kind, tokens]) => [`tokens:${kind}`, tokens]),
    ...Object.entries(counts).map(([kind, count]) => [`count:${kind}`, count]),
  ];
}

/** An arm's rows add up to its first request, so one that sends nothing has a row of 0. */
export function renderBudgetCsv(report: Report): string {
  return byArm(report, ["section", "kind", "bytes"], ({ budget, firstRequestBytes }) =>
    budget?.sections.length
      ? budget.sections.map(({ id, kind, bytes }) => [id, kind, bytes])
      : [["", "", firstRequestBytes]],
  );
}

export function renderComparisonsCsv(report: Report): string {
  const sides = ["baseline", "candidate"] as const;
  const figures = [
    "metric",
    "tasks",
    "baselineMean",
    "candidateMean",
    "difference",
    "low",
    "high",
    "p",
    "adjustedP",
    "verdict",
  ] as const;
  const header = sides.flatMap((side) => ["Source", "Model", "Variant", "Reminder"].map((part) => side + part));
  const rows = report.comparisons.map((comparison) => [
    ...sides.flatMap((side) => [comparison[side].source, ...armCells(comparison[side])]),
    ...figures.map((figure) => comparison[figure]),
    comparison.confidence ?? CONFIDENCE,
    String(comparison.gated),
    ...(["value", "low", "high"] as const).map((part) => comparison.ratio?.[part]),
  ]);
  return toCsv([[...header, ...figures, "confidence", "gated", "ratio", "ratioLow", "ratioHigh"], ...rows]);
}
