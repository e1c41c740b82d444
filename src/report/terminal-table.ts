import { type Cell, type Column, styled, type Table } from "./document.js";
import { onOneLine } from "./escape.js";
import { paragraph, type TerminalOptions, widthOf, wrap } from "./terminal-text.js";

const GAP = 2;
/** Text is wrapped no narrower than this before a table is continued below. */
const NARROWEST_TEXT = 22;
const NARROWEST_TITLE = 16;

interface Sized extends Column {
  index: number;
  /** Its widest cell, and the least that it can be wrapped to. */
  natural: number;
  least: number;
}

/** Nothing is cut off: text wraps, and columns that still don't fit go on in a second table under the first. */
export function drawTable(table: Table, options: TerminalOptions): string[] {
  const indent = table.rows.some((row) => row.group !== undefined) ? GAP : 0;
  const room = options.width - indent;
  const columns = table.columns.map((column, index) => measure(column, index, table));
  return splitToFit(columns, room).flatMap((panel, number) => {
    const widths = shareOut(panel, room);
    const draw = (cells: readonly Cell[]): string[] =>
      drawRow(cells, panel, widths, options).map((line) => " ".repeat(indent) + line);
    const body = table.rows.flatMap(({ group, cells }, index) => [
      ...(group !== undefined && group !== table.rows[index - 1]?.group ? paragraph([{ text: group }], options) : []),
      ...draw(cells),
    ]);
    const titles = draw(table.columns.map(({ title }) => ({ text: title, tone: "dim" })));
    return [...(number > 0 ? [""] : []), ...titles, ...body];
  });
}

function measure(column: Column, index: number, table: Table): Sized {
  const title = widthOf(onOneLine(column.title));
  const cells = Math.max(1, ...table.rows.map((row) => widthOf(onOneLine(styled(row.cells[index] ?? "").text))));
  const least = Math.max(column.isText ? Math.min(cells, NARROWEST_TEXT) : cells, Math.min(title, NARROWEST_TITLE));
  return { ...column, index, natural: Math.max(title, cells), least };
}

const span = (widths: readonly number[]): number => widths.reduce((sum, width) => sum + width + GAP, -GAP);

/** Each panel starts with the column of names. */
function splitToFit(columns: readonly Sized[], room: number): Sized[][] {
  const fitting =
    columns.findLastIndex((_, end) => span(columns.slice(0, end + 1).map(({ least }) => least)) <= room) + 1;
  const [names] = columns;
  if (!names || fitting === columns.length || columns.length <= 2) return [[...columns]];
  const preferred = columns.findLastIndex((column, index) => column.breaksBefore && index > 1 && index <= fitting);
  const end = preferred > 0 ? preferred : Math.max(fitting, 2);
  return [columns.slice(0, end), ...splitToFit([names, ...columns.slice(end)], room)];
}

/** Gives the spare room to the columns that would wrap, from the left. */
function shareOut(panel: readonly Sized[], room: number): number[] {
  let spare = Math.max(0, room - span(panel.map(({ least }) => least)));
  return panel.map(({ least, natural }) => {
    const extra = Math.min(spare, natural - least);
    spare -= extra;
    return least + extra;
  });
}

function drawRow(
  cells: readonly Cell[],
  panel: readonly Sized[],
  widths: readonly number[],
  { colour }: TerminalOptions,
): string[] {
  const wrapped = panel.map(({ index, isText }, position) => {
    const width = widths[position] ?? 0;
    return { isText, width, lines: wrap([styled(cells[index] ?? "")], { colour, width }) };
  });
  return Array.from({ length: Math.max(...wrapped.map(({ lines }) => lines.length)) }, (_, number) =>
    wrapped
      .map(({ isText, width, lines }) => {
        const line = lines[number] ?? { text: "", width: 0 };
        const padding = " ".repeat(Math.max(0, width - line.width));
        return isText ? line.text + padding : padding + line.text;
      })
      .join(" ".repeat(GAP))
      .trimEnd(),
  );
}
