import { CsvError, type Options, parse } from "csv-parse/sync";
import { InputError, type Problem } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { readTextFile } from "../core/text-file.js";

export interface Table {
  /** In lower case, without the unnamed ones. */
  columns: string[];
  rows: { line: number; cells: Map<string, string> }[];
}

const DELIMITERS = [",", ";", "\t"];
/** Text files hold no NUL, so it splits nothing: in a table of one column, a comma is text. */
const NO_DELIMITER = "\0";
const MOST_TITLE_LINES = 30;

/** Reads CSV or TSV as people and spreadsheets save it. The header is the first row that names `keyColumn`. */
export function readTable(file: string, keyColumn: string): Table {
  const lines = readTextFile(file, LIMITS.tableBytes).split("\n");
  const header = findHeader(lines, keyColumn);
  if (!header) {
    throw new InputError(`has no "${keyColumn}" column. Name the columns in the first row.`, { file, line: 1 });
  }
  const { index, names, options } = header;
  const problems: Problem[] = [];
  const columns = names.filter(Boolean);
  const twice = columns.find((name, position) => columns.indexOf(name) !== position);
  if (twice)
    problems.push({ place: { file, line: index + 1 }, message: `two columns are called "${twice}". Rename one.` });

  const rows: Table["rows"] = [];
  for (const { line, record } of parseRecords(lines.slice(index + 1).join("\n"), options, file, index + 2)) {
    if (record.every((cell) => cell.trim() === "")) continue;
    if (record.slice(names.length).some((cell) => cell.trim() !== "")) {
      const message = `has ${record.length} cells under ${names.length} columns. Put double quotes around text that holds ${JSON.stringify(options.delimiter)}.`;
      problems.push({ place: { file, line }, message });
    }
    rows.push({ line, cells: new Map(names.map((name, position) => [name, record[position] ?? ""])) });
  }
  if (problems.length > 0) throw new InputError(problems);
  return { columns, rows };
}

interface Header {
  index: number;
  names: string[];
  options: Options;
}

function findHeader(lines: readonly string[], keyColumn: string): Header | undefined {
  const found: Header[] = [];
  for (const [index, line] of lines.slice(0, MOST_TITLE_LINES).entries()) {
    for (const delimiter of DELIMITERS) {
      const names = line.split(delimiter).map((cell) =>
        cell
          .trim()
          .replace(/^"(.*)"$/, "$1")
          .trim()
          .toLowerCase(),
      );
      if (!names.includes(keyColumn)) continue;
      // `id, prompt` was typed by hand, and its rows have the same spaces.
      const ltrim = delimiter !== "\t" && line.includes(`${delimiter} `);
      found.push({ index, names, options: { delimiter: names.length > 1 ? delimiter : NO_DELIMITER, ltrim } });
    }
  }
  // A title that happens to be the column's name gives way to a wider header below it.
  return found.find(({ names }) => names.filter(Boolean).length > 1) ?? found[0];
}

function parseRecords(
  text: string,
  options: Options,
  file: string,
  firstLine: number,
): { line: number; record: string[] }[] {
  const records: { line: number; record: string[] }[] = [];
  let line = firstLine;
  try {
    parse(text, {
      ...options,
      record_delimiter: "\n",
      relax_quotes: true,
      relax_column_count: true,
      on_record(record: string[], { lines }) {
        records.push({ line, record });
        line = firstLine + lines;
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const cause =
      error.code === "CSV_QUOTE_NOT_CLOSED" ? "a quote opens in this row and never closes" : "a quote is out of place";
    throw new InputError(`${cause}. Put the whole cell in double quotes, and write each quote within it twice.`, {
      file,
      line,
    });
  }
  return records;
}
