import type { Report, SectionEffect } from "../../analysis/report.js";
import { formatCount, formatDollars } from "../../core/format.js";
import { type Field, noteIf, type Section, tabulate } from "../document.js";
import { points, range, shortList } from "../figures.js";
import { verdictCell } from "./comparisons.js";

const FIELDS: Field<SectionEffect>[] = [
  { title: "without", isText: true, cell: (section) => section.id },
  { title: "bytes", cell: (section) => formatCount(section.bytes) },
  { title: "change", cell: ({ difference }) => (difference === null ? undefined : `${points(difference)} pts`) },
  { title: "interval", cell: ({ low, high }) => range(low, high, points) },
  {
    title: "verdict",
    isText: true,
    cell: ({ verdict, untested }) => verdictCell(verdict, untested ? ", untested" : ""),
  },
  {
    title: "cost of 1,000",
    breaksBefore: true,
    cell: ({ costPerThousand }) => (costPerThousand ? formatDollars(costPerThousand) : undefined),
  },
  { title: "holds up", isText: true, cell: ({ holdsUp }) => shortList(holdsUp, 4) || undefined },
];

export function ablationSection({ sections = [] }: Report): Section {
  const severalModels = new Set(sections.map((section) => section.model)).size > 1;
  return {
    title: "Adherence without each section",
    blocks: [
      ...tabulate(sections, FIELDS, (section) => (severalModels ? section.model : undefined)),
      ...noteIf(sections.length > 1, "The intervals and the verdicts allow for the number of sections."),
      ...noteIf(
        sections.some((section) => section.untested),
        "Untested: no rule names the section, so its effect may be one that no rule measures.",
      ),
    ],
  };
}
