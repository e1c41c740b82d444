import { isUntested } from "../../analysis/metrics.js";
import type { Report, SectionEffect } from "../../analysis/report.js";
import { formatCount, formatDollars, shortList } from "../../core/format.js";
import { type Depth, type Field, noteIf, type Section, tabulate } from "../document.js";
import { points, range } from "../figures.js";
import { verdictCell } from "./comparisons.js";

const FIELDS: Field<SectionEffect>[] = [
  { title: "without", isText: true, cell: (section) => section.id },
  { title: "bytes", cell: (section) => formatCount(section.bytes) },
  { title: "change", cell: ({ difference }) => (difference === null ? undefined : `${points(difference)} pts`) },
  { title: "interval", cell: ({ low, high }) => range(low, high, points) },
  {
    title: "verdict",
    isText: true,
    cell: (section) => verdictCell(section.verdict, isUntested(section) ? ", untested" : ""),
  },
  {
    title: "per 1,000 requests",
    breaksBefore: true,
    cell: ({ costPerThousand }) => (costPerThousand ? formatDollars(costPerThousand) : undefined),
  },
  { title: "holds up", isText: true, cell: ({ holdsUp }) => shortList(holdsUp, 4) || undefined },
];

export function ablationSection({ sections = [] }: Report, depth: Depth): Section {
  const severalModels = new Set(sections.map((section) => section.model)).size > 1;
  const severalCuts = new Set(sections.map((section) => section.id)).size > 1;
  return {
    title: severalCuts ? "Adherence without each section" : "Adherence after the cut",
    blocks: [
      ...tabulate(sections, FIELDS, (section) => (severalModels ? section.model : undefined)),
      ...noteIf(sections.length > 1, "The intervals and the verdicts allow for the number of sections."),
      ...noteIf(
        depth === "full" && sections.some(isUntested),
        "Untested: no rule names the section, so its effect may be one that no rule measures.",
      ),
    ],
  };
}
