import { extname } from "node:path";
import { InputError } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { LIMITS } from "../core/limits.js";
import { readTextFile } from "../core/text-file.js";
import { parseJson } from "./json-document.js";
import { looseName } from "./near-names.js";
import { type Diagnostics, Source, sourceOf } from "./source.js";
import { readTable } from "./table.js";
import { parseYaml } from "./yaml-document.js";

const TABLE_COLUMNS = ["id", "prompt", "tags"];
const TABLES = [".csv", ".tsv"];
const YAML_FILES = [".yaml", ".yml"];
const JSON_FILES = [".jsonl", ".ndjson", ".json"];
const SPREADSHEETS = [".xlsx", ".xls", ".ods", ".numbers"];
const FILE_ENDINGS = [...TABLES, ...JSON_FILES, ...YAML_FILES, ...SPREADSHEETS, ".txt", ".md"];

/** Whether text could be meant as a task file, even one of a kind that can't be read. */
export function looksLikePath(text: string): boolean {
  return /^[\w./\\~-]*$/.test(text) || FILE_ENDINGS.some((ending) => text.toLowerCase().endsWith(ending));
}

/** What becomes of a table's other columns, which are the tasks' `vars`. */
export interface VarColumns {
  areRead: boolean;
  /** These stand where a cell is empty. */
  defaults: Readonly<Record<string, unknown>>;
}

/** Each task of a file, in the form that a suite would write it inline. */
export function readTaskFile(file: string, diagnostics: Diagnostics, vars: VarColumns): Source[] {
  const extension = extname(file).toLowerCase();
  if (TABLES.includes(extension)) return tasksOfTable(file, diagnostics, vars);
  if (extension === ".txt") return tasksOfText(file, diagnostics);
  if (SPREADSHEETS.includes(extension))
    throw new InputError("is a spreadsheet. Save it as CSV, and name that file.", { file });
  if (![...JSON_FILES, ...YAML_FILES].includes(extension)) {
    throw new InputError(
      "is not a task file (.csv, .tsv, .txt, .jsonl, .json or .yaml). For a task, write `prompt:` first.",
      { file },
    );
  }
  const text = readTextFile(file, LIMITS.tableBytes);
  const isJson = JSON_FILES.includes(extension);
  if (isJson && isJsonLines(text, extension)) return tasksOfLines(text, file, diagnostics).map(inSuiteForm);
  const root = sourceOf(isJson ? parseJson(text, file) : parseYaml(text, file), diagnostics);
  const holdsTasksKey = isObject(root.value) && Object.keys(root.value).join() === "tasks";
  return (holdsTasksKey ? root.at("tasks") : root).items().map(inSuiteForm);
}

/** One prompt on each line. Paragraphs could be tasks as well as their lines could, so they are refused. */
function tasksOfText(file: string, diagnostics: Diagnostics): Source[] {
  const text = readTextFile(file, LIMITS.tableBytes);
  if (/^\s*(\{\s*"|\[\s*["{])/.test(text))
    throw new InputError("holds JSON. End its name with .jsonl or .json.", { file });
  const lines = text
    .split("\n")
    .flatMap((prompt, index) => (prompt.trim() ? { prompt: prompt.trim(), line: index + 1 } : []));
  if (/^"?(id|tags|prompt)"?\s*([,;\t|].*\b(id|tags|prompt)\b|$)/i.test(lines[0]?.prompt ?? ""))
    throw new InputError("is a table. End its name with .csv or .tsv.", { file });
  const joined = lines.find(({ line }, index) => lines[index - 1]?.line === line - 1);
  if (joined && lines.some(({ line }, index) => index > 0 && lines[index - 1]?.line !== line - 1))
    throw new InputError(
      "has paragraphs, so a line may be only part of a task. Remove the blank lines, or write longer tasks in .yaml or .csv.",
      { file, line: joined.line },
    );
  return lines.map(
    ({ prompt, line }) => new Source({ file, data: { prompt }, place: () => ({ file, line }) }, diagnostics),
  );
}

/** Each kind of JSON is often saved under the other's name, so the layout comes first. */
function isJsonLines(text: string, extension: string): boolean {
  if (/^\s*\[/.test(text)) return false;
  return extension !== ".json" || /^\s*\{.*\}[ \t]*\n\s*\{/.test(text);
}

function tasksOfLines(text: string, file: string, diagnostics: Diagnostics): Source[] {
  if (/^\s*\{[ \t]*\n/.test(text))
    throw new InputError("spreads a task over several lines. Put each on one line, as `jq -c .` does.", {
      file,
      line: 1,
    });
  return text.split("\n").flatMap((line, index) => {
    if (line.trim() === "") return [];
    try {
      // Files that were joined end to end keep their byte-order marks.
      return [new Source(parseJson(line.replace(/^\uFEFF/, ""), file, index + 1), diagnostics)];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      diagnostics.problems.push(...error.problems);
      return [];
    }
  });
}

/** A bare string is a prompt, and IFEval's and MT-Bench's files work as they are. */
function inSuiteForm(source: Source): Source {
  const { value } = source;
  if (typeof value === "string" || typeof value === "number") return source.with({ prompt: value });
  if (!isObject(value)) return source;
  if (Array.isArray(value.instruction_id_list)) {
    const instructions: unknown[] = value.instruction_id_list;
    const rules = instructions.map((instruction, index) => {
      const earlier = instructions.slice(0, index).filter((other) => other === instruction).length;
      const id = earlier > 0 ? `${instruction}-${earlier + 1}` : instruction;
      return { id, check: "ifeval", instruction, args: source.at("kwargs", index).value ?? {} };
    });
    return source.with({ id: value.key, prompt: value.prompt, rules });
  }
  return "question_id" in value
    ? source.with({ id: value.question_id, tags: value.category, turns: value.turns })
    : source;
}

function tasksOfTable(file: string, diagnostics: Diagnostics, { areRead, defaults }: VarColumns): Source[] {
  const { columns, headings, rows } = readTable(file, "prompt", TABLE_COLUMNS);
  const sourceAt = (line: number | undefined, data: unknown): Source =>
    new Source({ file, data, place: () => ({ file, line }) }, diagnostics);
  const others = columns.filter((name) => !TABLE_COLUMNS.includes(name));
  if (others.length > 0 && !areRead) {
    const reason = "They are vars, and the suite has no template, variant's function or application to read them.";
    sourceAt(undefined, null).warn(`only id, prompt and tags are read, not ${others.join(", ")}. ${reason}`);
  }
  const twice = others.find((name, index) => others.indexOf(name) < index);
  if (twice && areRead) sourceAt(1, null).problem(`two columns are called "${twice}". Rename one.`);

  const tasks = new Map<
    string | number,
    { line: number; id?: string; turns: object[]; vars?: Record<string, string> }
  >();
  let above: string | undefined;
  for (const { line, cells } of rows) {
    const id = cells.get("id")?.trim().normalize() || undefined;
    if (id && above && id !== above && looseName(id) === looseName(above))
      sourceAt(line, null).warn(
        `"${id}" is not "${above}" above it, so it is another task. For one conversation, spell them alike.`,
      );
    above = id;
    const user = cells.get("prompt") ?? "";
    if (user.trim() === "") {
      sourceAt(line, null).problem("this row has no prompt. Fill it in, or delete the row.");
      continue;
    }
    const task = tasks.get(id ?? line) ?? { line, id, turns: [] };
    task.turns.push({ user, tags: splitTags(cells.get("tags") ?? "") });
    for (const column of others) {
      const [name, value] = [headings.get(column) ?? column, cells.get(column)?.trim() ?? ""];
      const earlier = task.vars && Object.hasOwn(task.vars, name) ? task.vars[name] : "";
      if (earlier && value && value !== earlier && areRead)
        sourceAt(line, null).problem(
          `"${name}" differs from an earlier row of this task. A task has one value for it.`,
        );
      if (!earlier && (value || !Object.hasOwn(defaults, name))) task.vars = { ...task.vars, [name]: value };
    }
    tasks.set(id ?? line, task);
  }
  return [...tasks.values()].map(({ line, ...task }) => sourceAt(line, task));
}

function splitTags(cell: string): string[] {
  return cell.split(/[\s,;|]+/).filter(Boolean);
}
