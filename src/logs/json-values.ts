import { messageOf } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { type TextLine, textLines, tooLong } from "./lines.js";

/** A value, or why there is none. */
export interface JsonValue {
  line: number;
  value?: unknown;
  problem?: string;
  /** The file's last line, which stops in mid-record: `unended` if no newline follows it either. */
  torn?: "ended" | "unended";
}

/** The records of a JSON Lines file, or of a JSON file of any layout, in which a top-level list gives its items. */
export function* jsonValues(file: string): Generator<JsonValue> {
  const lines = textLines(file);
  const opening: TextLine[] = [];
  for (let next = lines.next(); !next.done; next = lines.next()) if (opening.push(next.value) === 2) break;
  function* all(): Generator<TextLine> {
    try {
      yield* opening.splice(0);
      yield* lines;
    } finally {
      lines.return(undefined);
    }
  }
  yield* spansLines(opening) ? documentValues(all(), file) : lineValues(all());
}

/** A first line that leaves a bracket open, unless the next shows that it is just a broken line among whole ones. */
function spansLines([first, second]: readonly TextLine[]): boolean {
  if (!first || !second || !isLeftOpen(first.text)) return false;
  return first.text.trimStart().startsWith("[") || !second.text.startsWith("{") || first.text.trimEnd().endsWith("[");
}

function isLeftOpen(text: string): boolean {
  let depth = 0;
  for (const [, step] of brackets(text)) depth += step;
  return depth > 0 && /^\s*[[{]\s*(["{[]|$)/.test(text);
}

/** Where each bracket outside a string is, with 1 if it opens and -1 if it closes. */
export function* brackets(text: string): Generator<[index: number, step: number]> {
  let inString = false;
  for (let index = 0; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === "{" || character === "[") yield [index, 1];
    else if (character === "}" || character === "]") yield [index, -1];
  }
}

function* lineValues(lines: Iterable<TextLine>): Generator<JsonValue> {
  // A bad line is held back until it is known whether it is the last.
  let held: { parsed: JsonValue; source: TextLine } | undefined;
  for (const source of lines) {
    if (held) yield held.parsed;
    const parsed = parse(source.text, source.line);
    held = parsed.problem ? { parsed, source } : undefined;
    if (!held) yield parsed;
  }
  if (held)
    yield isLeftOpen(held.source.text)
      ? { ...held.parsed, torn: held.source.isEnded ? "ended" : "unended" }
      : held.parsed;
}

/** Cuts out one value at a time, so that a long list takes no more memory than its largest item. */
function* documentValues(lines: Iterable<TextLine>, file: string): Generator<JsonValue> {
  let [depth, listLine] = [0, 0];
  let open: { line: number; text: string } | undefined;
  let previous = 0;
  for (const { text, line } of lines) {
    let from = 0;
    if (open) open.text += "\n".repeat(line - previous);
    previous = line;
    for (const [index, step] of brackets(text)) {
      if (!open) {
        if (!isBetweenValues(text.slice(from, index)) || (step < 0 && !listLine)) return yield strayText(line);
        const isOuterList = step < 0 || (!listLine && text[index] === "[");
        if (isOuterList) listLine = step > 0 ? line : 0;
        else open = { line, text: "" };
        from = isOuterList ? index + 1 : index;
      }
      if (!open) continue;
      depth += step;
      if (depth > 0) continue;
      yield parse(open.text + text.slice(from, index + 1), open.line);
      [open, from] = [undefined, index + 1];
    }
    if (!open && !isBetweenValues(text.slice(from))) return yield strayText(line);
    if (open) open.text += text.slice(from);
    if (open && open.text.length > LIMITS.recordedLineBytes) throw tooLong(file, open.line);
  }
  if (open || listLine)
    yield { line: open?.line ?? listLine, problem: "opens a bracket that is never closed. Is the file cut short?" };
}

const isBetweenValues = (text: string): boolean => /^[\s,]*$/.test(text);

function strayText(line: number): JsonValue {
  return { line, problem: "has text outside any conversation. Remove it, or mend the brackets before it." };
}

function parse(text: string, line: number): JsonValue {
  try {
    const value = parseAllowingNaN(text);
    return isTooDeep(value)
      ? { line, problem: `is nested more than ${LIMITS.nesting} levels deep. Flatten it.` }
      : { line, value };
  } catch (error) {
    // The message may quote the text, which may be anything at all: a key, or a binary file.
    const cause = messageOf(error).replace(/(, )?(\.{3})?"[\s\S]* is not valid JSON$|( in JSON)? at position.*/, "");
    const position = Number(/at position (\d+)/.exec(messageOf(error))?.[1] ?? 0);
    const linesIn = text.slice(0, position).split("\n").length - 1;
    return {
      line: line + linesIn,
      problem: `is not valid JSON${cause && ` (${cause.trim()})`}. Mend it or remove it.`,
    };
  }
}

/** Python writes NaN and Infinity into its JSON, and most logs come from Python. They are read as null. */
function parseAllowingNaN(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (!/NaN|Infinity/.test(text)) throw error;
    return JSON.parse(
      text.replace(/("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/g, (_, string?: string) => string ?? "null"),
    );
  }
}

function isTooDeep(value: unknown, room: number = LIMITS.nesting): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((item) => isTooDeep(item, room - 1));
}

/** Undefined where the text is not JSON, or is nested too deeply to be walked. */
export function parseEmbedded(text: string): unknown {
  try {
    const value = parseAllowingNaN(text);
    return isTooDeep(value) ? undefined : value;
  } catch {
    return undefined;
  }
}
