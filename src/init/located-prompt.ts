import { resolve } from "node:path";
import { InputError, type Place } from "../core/errors.js";
import { formatCount } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import { splitFrontMatter } from "../suite/front-matter.js";
import { DISK, loadPromptFile } from "../suite/prompt-file.js";

export interface LocatedPrompt {
  /** What a model is sent. */
  text: string;
  /** Where each line of it was written, which for an import is another file. */
  places: Place[];
  warnings: string[];
}

/** `unsaved` is the text of a file that is yet to be written. */
export function readPrompt(file: string, unsaved?: string): LocatedPrompt {
  const saved = new Map<string, string>();
  const read = (path: string): string => {
    saved.set(path, unsaved ?? DISK.read(path));
    return saved.get(path) ?? "";
  };
  const { text, warnings } = loadPromptFile(file, { files: { ...DISK, read } });
  if (text === "") throw new InputError("holds no prompt. Write one in it, or name another file.", { file });
  if (text.length > LIMITS.draftedCharacters) {
    const message = `is over ${formatCount(LIMITS.draftedCharacters)} characters, too long to draft rules from. Name a part of it, then point the suite at the whole.`;
    throw new InputError(message, { file });
  }
  const written = placesByLine(saved);
  let last: Place = { file: resolve(file), line: 1 };
  // A line that an import was spliced into is in no file whole, and takes the place of the line before.
  const places = text.split("\n").map((line) => (last = written.get(line.trim())?.pop() ?? last));
  return { text, places, warnings };
}

/** Each list has the earliest place last. */
function placesByLine(files: ReadonlyMap<string, string>): Map<string, Place[]> {
  const places = new Map<string, Place[]>();
  for (const [file, text] of [...files].reverse()) {
    const lines = text.split("\n");
    const bodyStart = lines.length - splitFrontMatter(text).body.split("\n").length;
    for (let index = lines.length - 1; index >= bodyStart; index--) {
      const key = lines[index]?.trim() ?? "";
      if (!places.has(key)) places.set(key, []);
      places.get(key)?.push({ file, line: index + 1 });
    }
  }
  return places;
}
