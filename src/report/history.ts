import type { ArmHistory, HistoryPoint } from "../analysis/history.js";
import { formatCount, formatDollars, keepStart } from "../core/format.js";
import { setupName } from "../core/transcript.js";
import { type Field, note, tabulate } from "./document.js";
import { interval, percentOf } from "./figures.js";
import { drawBlocks, drawSection, joinParts, usable } from "./terminal-blocks.js";
import type { TerminalOptions } from "./terminal-text.js";

export const HISTORY_KEY =
  "A + marks uncommitted changes. The intervals are of each run alone: to test a change, use run --against.";

const MOST_SHOWN = 30;

export function historyTitle(arm: ArmHistory): string {
  return `${setupName(arm)} · ${arm.model}`;
}

export function commitLabel({ commit }: HistoryPoint): string {
  return commit ? `${commit.id.slice(0, 7)}${commit.modified ? "+" : ""}` : "none";
}

export const HISTORY_FIELDS: Field<HistoryPoint>[] = [
  { title: "commit", isText: true, cell: commitLabel },
  { title: "date", cell: ({ date }) => date },
  { title: "adherence", cell: ({ adherence }) => percentOf(adherence) },
  { title: "95% interval", cell: ({ adherence }) => interval(adherence) },
  { title: "bytes", cell: ({ bytes }) => (bytes === null ? undefined : formatCount(bytes)) },
  { title: "per 1,000 replies", cell: ({ cost }) => (cost === null ? undefined : formatDollars(cost)) },
  {
    title: "note",
    isText: true,
    cell: ({ source, partial, measuresOtherwise, commit }) =>
      [
        source === "baseline" && "baseline",
        partial && "partial run",
        measuresOtherwise && "other tasks or rules",
        commit?.subject && `"${keepStart(commit.subject, 40)}"`,
      ]
        .filter(Boolean)
        .join("; ") || undefined,
  },
];

export function renderHistory(arms: readonly ArmHistory[], requested: TerminalOptions): string {
  const options = usable(requested);
  return joinParts([
    ...arms.map((arm) => {
      const earlier = arm.points.length - MOST_SHOWN;
      const table = tabulate(arm.points.slice(-MOST_SHOWN), HISTORY_FIELDS);
      const blocks = earlier > 0 ? [note(`The chart has ${earlier} earlier points.`), ...table] : table;
      return drawSection({ title: historyTitle(arm), blocks }, options);
    }),
    drawBlocks([note(HISTORY_KEY)], options),
  ]);
}
