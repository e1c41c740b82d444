import { CsvError, type Options, parse } from "csv-parse/sync";
import { InputError, type Problem } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { readTextFile } from "../core/text-file.js";

export interface Table {
  /** In lower case, without the unnamed ones. */
  columns: string[];
  /** Each column's name with its capitals. */
  headings: ReadonlyMap<string, string>;
  rows: { line: number; cells: Map<string, string> }[];
}

interface Header {
  index: number;
  names: string[];
  options: { delimiter: string; ltrim: boolean };
}

interface Row {
  line: number;
  record: string[];
  raw: string;
}

const DELIMITERS = [",", ";", "\t", "|"];
/** Text files hold no NUL, so it splits nothing: in a table of one column, a comma is text. */
const NO_DELIMITER = "\0";
const MOST_TITLE_LINES = 30;
const QUOTING = "Put the whole cell in double quotes, and write each quote within it twice.";

/** Reads CSV or TSV as people and spreadsheets save it. `known` are the columns that will be read. */
export function readTable(file: string, required: string, known: readonly string[] = [required]): Table {
  const lines = readTextFile(file, LIMITS.tableBytes).split("\n");
  const header = findHeader(lines, required, known);
  if (!header) {
    throw new InputError(`has no "${required}" column. Name the columns in the first row.`, { file, line: 1 });
  }
  const { index, names, options } = header;
  const problems: Problem[] = [];
  const columns = names.filter(Boolean);
  const twice = known.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (twice)
    problems.push({ place: { file, line: index + 1 }, message: `two columns are called "${twice}". Rename one.` });

  const rows: Table["rows"] = [];
  for (const row of parseRows(lines.slice(index + 1).join("\n"), options, file, index + 2)) {
    const { line, record } = row;
    if (record.every(isBlank) || isHeaderAgain(record, names)) continue;
    const message = faultOf(row, header, required);
    if (message) problems.push({ place: { file, line }, message });
    rows.push({ line, cells: new Map(names.map((name, position) => [name, record[position] ?? ""])) });
  }
  if (problems.length > 0) throw new InputError(problems);
  const written = (lines[index] ?? "").split(String(options.delimiter)).map(headingOf);
  return { columns, headings: new Map(written.map((heading) => [heading.toLowerCase(), heading])), rows };
}

const isBlank = (cell: string): boolean => cell.trim() === "";

function headingOf(cell: string): string {
  return cell
    .trim()
    .replace(/^"(.*)"$/, "$1")
    .trim();
}

const nameOf = (cell: string): string => headingOf(cell).toLowerCase();

/** As in files that were joined end to end. */
function isHeaderAgain(record: readonly string[], names: readonly string[]): boolean {
  return names.length > 1 && names.every((name, position) => nameOf(record[position] ?? "") === name);
}

/** The first line that names the most known columns, since a title or a task may hold the word "prompt" too. */
function findHeader(lines: readonly string[], required: string, known: readonly string[]): Header | undefined {
  let best: (Header & { named: number }) | undefined;
  for (const [index, line] of lines.slice(0, MOST_TITLE_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const names = line.split(delimiter).map(nameOf);
      const named = known.filter((name) => names.includes(name)).length;
      if (!names.includes(required) || named <= (best?.named ?? 0)) continue;
      // `id, prompt` was typed by hand, and its rows have the same spaces.
      const ltrim = delimiter !== "\t" && line.includes(`${delimiter} `);
      best = { index, names, named, options: { delimiter: names.length > 1 ? delimiter : NO_DELIMITER, ltrim } };
    }
  }
  return best;
}

/** Each of these would otherwise send a model part of a task, or two tasks as one. */
function faultOf({ record, raw }: Row, { names, options }: Header, textColumn: string): string | undefined {
  const quoteIt = `Put double quotes around text that holds ${JSON.stringify(options.delimiter)}.`;
  if (record.some((cell) => cell.includes("\n")) && !isWellQuoted(raw, options))
    return `a quote opens in this row and runs on into the next. ${QUOTING}`;
  if (!record.slice(names.length).every(isBlank))
    return `has ${record.length} cells under ${names.length} columns. ${quoteIt}`;
  const position = names.indexOf(textColumn);
  const [text = "", next = ""] = record.slice(position);
  const isCut = /^[,;]$/.test(options.delimiter) && /^ \S/.test(next) && raw.includes(text + options.delimiter + next);
  // Text that follows a space itself is in a row where every cell does.
  if (isCut && !text.startsWith(" "))
    return `the ${textColumn} ends before ${JSON.stringify(next.trim().slice(0, 40))}. ${quoteIt} If that is meant, remove the space.`;
  return undefined;
}

function isWellQuoted(raw: string, options: Options): boolean {
  try {
    parse(raw, { ...options, record_delimiter: "\n", relax_column_count: true, rtrim: true });
    return true;
  } catch {
    return false;
  }
}

function parseRows(text: string, options: Options, file: string, firstLine: number): Row[] {
  const rows: Row[] = [];
  let line = firstLine;
  try {
    parse(text, {
      ...options,
      raw: true,
      record_delimiter: "\n",
      relax_quotes: true,
      relax_column_count: true,
      on_record(parsed, { lines }) {
        rows.push({ line, ...(parsed as unknown as Omit<Row, "line">) });
        line = firstLine + lines;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause =
      error.code === "CSV_QUOTE_NOT_CLOSED" ? "a quote opens in this row and never closes" : "a quote is out of place";
    throw new InputError(`${cause}. ${QUOTING}`, { file, line });
  }
  return rows;
}
