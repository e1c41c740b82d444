import { judgedOf } from "../../analysis/pick-tally.js";
import type { Comparison, Picks, Report } from "../../analysis/report.js";
import { formatCount } from "../../core/format.js";
import { preferenceMetric } from "../../core/metric.js";
import { PICKS_NOTE } from "../../wording/preferences.js";
import type { ArmLabels } from "../arm-labels.js";
import { type Depth, distinct, type Field, groupBy, noteIf, type Section, tabulate } from "../document.js";
import { intervalTitle, percent, points, range } from "../figures.js";
import { verdictCell } from "./comparisons.js";

type Judged = Comparison & { picks: Picks };

/** A table for each preference. */
export function preferenceSections(report: Report, names: ArmLabels, depth: Depth): Section[] {
  const against = ({ baseline }: Judged): string => `against ${names.full(baseline)}`;
  const fields: Field<Judged>[] = [
    { title: "arm", isText: true, cell: ({ candidate }) => names.full(candidate) },
    { title: "won", cell: ({ picks }) => formatCount(picks.wins) },
    { title: "lost", cell: ({ picks }) => formatCount(picks.losses) },
    {
      title: "split",
      cell: ({ picks }) => `${formatCount(picks.splits)} (${percent(picks.splits / judgedOf(picks))})`,
    },
    { title: "tied", cell: ({ picks }) => (picks.ties > 0 ? formatCount(picks.ties) : undefined) },
    { title: "shorter won", cell: ({ picks }) => shorterWon(picks) },
    { title: "lead", breaksBefore: true, cell: ({ difference }) => `${points(difference)} pts` },
    { title: intervalTitle(report), cell: ({ low, high }) => range(low, high, points) },
    {
      title: "verdict",
      isText: true,
      cell: (row) => row.verdict && verdictCell(row.verdict, row.gated ? ", gated" : ""),
    },
  ];
  return (report.preferences ?? []).map(({ id, ask }, index) => {
    const own = report.comparisons.filter((row): row is Judged => row.metric === preferenceMetric(id));
    // An unchanged arm has no other reply to be judged against.
    const rows = [
      ...groupBy(
        own.filter(({ low, high }) => low !== 0 || high !== 0),
        against,
      ).values(),
    ].flat();
    const [only, another] = distinct(rows.map(against));
    return {
      title: `Preference ${id}${another === undefined ? `, ${only}` : ""}: ${ask}`,
      blocks: [
        ...tabulate(rows, fields, another === undefined ? undefined : against),
        ...noteIf(
          rows.some((row) => row.confidence !== report.confidence),
          "A gated row's interval allows for the number of gated rows.",
        ),
        ...noteIf(rows.length > 0 && index === 0 && depth === "full", PICKS_NOTE),
      ],
    };
  });
}

function shorterWon({ shorterWon, longerWon }: Picks): string | undefined {
  return shorterWon + longerWon > 0
    ? `${formatCount(shorterWon)} of ${formatCount(shorterWon + longerWon)}`
    : undefined;
}
