/** What the terminal and Markdown both draw. All text here is plain; each renderer escapes it in its own way. */

/** The terminal is `brief`: it leaves to the report folder whatever the finding does not rest on. */
export type Depth = "brief" | "full";

/** Emphasis only: the text must say the same without it. */
export type Tone = "good" | "bad" | "warn" | "dim" | "strong";

export interface Styled {
  text: string;
  tone?: Tone;
}

export type Cell = string | Styled;

export interface Column {
  title: string;
  /** Words, set to the left and wrapped when room is short. Other columns hold figures. */
  isText?: boolean;
  /** Where a table that is too wide is best continued below. */
  breaksBefore?: boolean;
}

export interface Row {
  /** A heading, shown above the first of the rows that share it. */
  group?: string;
  cells: Cell[];
}

/** The first column names the row. */
export interface Table {
  kind: "table";
  columns: Column[];
  rows: Row[];
}

/** A piece of a reply, with the part that broke a rule marked. */
export interface Quote {
  source: string;
  evidence: string;
  before: string;
  marked: string;
  after: string;
  /** The baseline's reply to the same question. */
  earlier?: string;
}

export interface Item extends Styled {
  kind: "item";
  quote?: Quote;
}

export interface Note {
  kind: "note";
  text: string;
}

export type Block = Table | Item | Note;

/** A section without blocks is not shown. */
export interface Section {
  title: string;
  blocks: Block[];
}

/** A column with the way to fill it. It is left out when it has nothing for any row. */
export interface Field<T> extends Column {
  cell(item: T): Cell | undefined;
}

const MOST_ROWS = 120;

export const styled = (cell: Cell): Styled => (typeof cell === "string" ? { text: cell } : cell);

export const note = (text: string): Note => ({ kind: "note", text });

export function noteIf(condition: unknown, text: string): Note[] {
  return condition ? [note(text)] : [];
}

/** The first `most` of a list, then a note of how many were left out and where they are. */
export function firstOf<T>(items: readonly T[], most: number, toBlock: (item: T) => Block, file: string): Block[] {
  const more = items.length - most;
  return [...items.slice(0, most).map(toBlock), ...noteIf(more > 0, `…and ${more} more, in ${file}.`)];
}

/** A table of the items, each group's together; or nothing if there is nothing to put beside their names. */
export function tabulate<T>(
  items: readonly T[],
  fields: readonly Field<T>[],
  groupOf: (item: T) => string | undefined = () => undefined,
): Block[] {
  const shown = together(items, groupOf).slice(0, MOST_ROWS);
  const columns = fields.filter((field) => shown.some((item) => field.cell(item) !== undefined));
  if (columns.length < 2) return [];
  const rows = shown.map((item) => ({
    group: groupOf(item),
    cells: columns.map((field): Cell => field.cell(item) ?? { text: field.isText ? "" : "–", tone: "dim" }),
  }));
  const more = items.length - shown.length;
  return [{ kind: "table", columns, rows }, ...noteIf(more > 0, `…and ${more} more rows, in report.json.`)];
}

/** The items under each key, in the order in which the keys first appear. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The same items, with those that share a key next to each other. */
export function together<T>(items: Iterable<T>, keyOf: (item: T) => string | undefined): T[] {
  return [...groupBy(items, (item) => keyOf(item) ?? "").values()].flat();
}

/** In order of first appearance. */
export function distinct<T>(values: Iterable<T>): T[] {
  return [...new Set(values)];
}
