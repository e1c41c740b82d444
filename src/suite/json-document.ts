import { LineCounter } from "yaml";
import { InputError, messageOf } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { type Document, type Path, type PlaceAt, placeIn, tooDeep } from "./document.js";

const NUMBER_AFTER_KEY = /(?:"(?:[^"\\]|\\.)*"\s*:\s*)?(-?\d[\d.eE+-]*)/y;

/** `firstLine` is where the text starts in its file, for one line of JSON Lines. */
export function parseJson(text: string, file: string, firstLine = 1): Document {
  let lines: LineCounter | undefined;
  const placeAt: PlaceAt = (offset) => {
    lines ??= countLines(text);
    const place = placeIn(file, lines, offset);
    return { ...place, line: place.line + firstLine - 1 };
  };
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    const cause = messageOf(error).replace(/( in JSON)? at position.*|, (\.\.\.)?".*/s, "");
    const advice = adviceOn(cause);
    throw new InputError(`is not valid JSON (${cause}). ${advice}`, placeAt(faultOffset(text, messageOf(error))));
  }
  walkJson(text, placeAt);

  let offsets: Map<string, number> | undefined;
  const offsetOf = (path: Path): number => {
    if (!offsets) {
      const found = new Map<string, number>();
      walkJson(text, placeAt, (at, offset) => found.set(at.join("\0"), offset));
      offsets = found;
    }
    return offsets.get(path.join("\0")) ?? (path.length > 0 ? offsetOf(path.slice(0, -1)) : 0);
  };
  return {
    file,
    data,
    place: (path) => placeAt(offsetOf(path)),
    written(path) {
      NUMBER_AFTER_KEY.lastIndex = offsetOf(path);
      return NUMBER_AFTER_KEY.exec(text)?.[1];
    },
  };
}

function countLines(text: string): LineCounter {
  const lines = new LineCounter();
  lines.addNewLine(0);
  for (const { index } of text.matchAll(/\n/g)) lines.addNewLine(index + 1);
  return lines;
}

function adviceOn(cause: string): string {
  if (/control character|escape/i.test(cause)) return "Within text, write a line break as \\n and a backslash as \\\\.";
  if (/end of JSON|Unterminated/.test(cause)) return "Is it cut short?";
  return "JSON needs double quotes and a comma between items, and takes no comments or trailing commas.";
}

/** Node leaves the position out of some messages. The fault is then where a prefix stops being merely unfinished. */
function faultOffset(text: string, message: string): number {
  const stated = /at position (\d+)/.exec(message)?.[1];
  if (stated !== undefined) return Number(stated);
  let [low, high] = [0, text.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (hasUnexpectedToken(text.slice(0, middle + 1))) high = middle;
    else low = middle + 1;
  }
  return low;
}

function hasUnexpectedToken(text: string): boolean {
  try {
    JSON.parse(text);
    return false;
  } catch (error) {
    return messageOf(error).startsWith("Unexpected token");
  }
}

/** Visits each key and list item of valid JSON. Refuses what `JSON.parse` lets by: a repeated key, and deep nesting. */
function walkJson(text: string, placeAt: PlaceAt, visit?: (path: Path, offset: number) => void): void {
  const path: (string | number)[] = [];
  const keysSeen: (Set<string> | undefined)[] = [];
  let startsEntry = false;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char <= " ") continue;
    const end = char === '"' ? endOfString(text, at) : at;
    const keys = keysSeen.at(-1);
    if (char === "}" || char === "]") {
      path.pop();
      keysSeen.pop();
    } else if (startsEntry) {
      const key = keys ? unquoted(text.slice(at, end + 1)) : Number(path.at(-1)) + 1;
      if (keys?.has(String(key))) throw new InputError(`"${key}" is given twice. Keep one.`, placeAt(at));
      keys?.add(String(key));
      path[path.length - 1] = key;
      visit?.(path, at);
    }
    if (char === "{" || char === "[") {
      keysSeen.push(char === "{" ? new Set() : undefined);
      if (path.push(-1) > LIMITS.nesting) throw tooDeep(placeAt(at));
    }
    startsEntry = char === "{" || char === "[" || char === ",";
    at = end;
  }
}

function unquoted(json: string): string {
  return json.includes("\\") ? JSON.parse(json) : json.slice(1, -1);
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); ; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return end;
  }
}
