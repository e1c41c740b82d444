import { judgedOf } from "../../analysis/pick-tally.js";
import type { Comparison, Picks, Report } from "../../analysis/report.js";
import { formatCount } from "../../core/format.js";
import { preferenceMetric } from "../../core/metric.js";
import { PICKS_NOTE } from "../../wording/preferences.js";
import { type ArmLabels, tabulatePairs } from "../arm-labels.js";
import { type Depth, type Field, noteIf, type Section } from "../document.js";
import { intervalsTitle, percent, points, range } from "../figures.js";
import { verdictCell } from "./comparisons.js";

export type Judged = Comparison & { picks: Picks };

/** An unchanged arm has no other reply to be judged against. */
export function judgedOn(id: string, comparisons: readonly Comparison[]): Judged[] {
  return comparisons.filter(
    (row): row is Judged => row.metric === preferenceMetric(id) && (row.low !== 0 || row.high !== 0),
  );
}

/** A table for each preference. */
export function preferenceSections(report: Report, names: ArmLabels, depth: Depth): Section[] {
  const fieldsOf = (rows: readonly Judged[]): Field<Judged>[] => [
    { title: "won", cell: ({ picks }) => formatCount(picks.wins) },
    { title: "lost", cell: ({ picks }) => formatCount(picks.losses) },
    {
      title: "split",
      cell: ({ picks }) => splitText(picks),
    },
    { title: "tied", cell: ({ picks }) => (picks.ties > 0 ? formatCount(picks.ties) : undefined) },
    { title: "shorter won", cell: ({ picks }) => shorterWon(picks) },
    { title: "lead", breaksBefore: true, cell: ({ difference }) => `${points(difference)} pts` },
    { title: intervalsTitle(rows), cell: ({ low, high }) => range(low, high, points) },
    {
      title: "verdict",
      isText: true,
      cell: (row) => row.verdict && verdictCell(row.verdict, row.gated ? ", gated" : ""),
    },
  ];
  return (report.preferences ?? []).map(({ id, ask }, index) => {
    const rows = judgedOn(id, report.comparisons);
    const { table, only } = tabulatePairs(rows, names, fieldsOf(rows));
    return {
      title: `Preference ${id}${only ? `, ${only}` : ""}: ${ask}`,
      blocks: [
        ...table,
        ...noteIf(
          rows.some((row) => row.confidence !== report.confidence),
          "A gated row's interval allows for the number of gated rows.",
        ),
        ...noteIf(rows.length > 0 && index === 0 && depth === "full", PICKS_NOTE),
      ],
    };
  });
}

export function splitText(picks: Picks): string {
  return `${formatCount(picks.splits)} (${percent(picks.splits / judgedOf(picks))})`;
}

export function shorterWon({ shorterWon, longerWon }: Picks): string | undefined {
  return shorterWon + longerWon > 0
    ? `${formatCount(shorterWon)} of ${formatCount(shorterWon + longerWon)}`
    : undefined;
}
