import { realpathSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { LIMITS } from "../core/limits.js";
import { memoised } from "../core/memo.js";
import { readTextFile } from "../core/text-file.js";
import { modelIn, splitFrontMatter } from "./front-matter.js";
import { expandImports, projectOf } from "./prompt-imports.js";

/** The files whose own hosts follow imports. */
const IMPORTING_NAMES = ["CLAUDE.md", "CLAUDE.local.md", "GEMINI.md"];

/** Where prompt files are read from: the disk, or a git ref. */
export interface PromptFiles {
  read(path: string): string;
  isFile(path: string): boolean;
  realPath(path: string): string;
}

export interface PromptFileOptions {
  /** Whether `@path` brings in that file. By default, only in `CLAUDE.md` and `GEMINI.md`. */
  imports?: boolean;
  /** Allows imports from outside the project. */
  allowOutside?: boolean;
  /** By default, the file's git repository, else the working directory, else the file's own folder. */
  projectRoot?: string;
  /** @internal By default, the disk. */
  files?: PromptFiles;
}

export interface PromptFile {
  text: string;
  /** With its delimiters. */
  frontMatter?: string;
  /** The model that the front matter names. */
  model?: string;
  warnings: string[];
}

export const DISK: PromptFiles = {
  read: (path) => readTextFile(path, LIMITS.promptBytes),
  realPath: (path) => realpathSync(path),
  isFile(path) {
    try {
      return statSync(path, { throwIfNoEntry: false })?.isFile() === true;
    } catch {
      // Any `@word` is tried as a path, and it may not even be a valid one.
      return false;
    }
  },
};

/** A prompt as its host would read it: no byte-order mark or front matter, LF line ends, trimmed, imports in place. */
export function loadPromptFile(file: string, options: PromptFileOptions = {}): PromptFile {
  const { files = DISK, imports = IMPORTING_NAMES.includes(basename(file)), allowOutside, projectRoot } = options;
  const path = resolve(file);
  const read = memoised((name: string) => {
    const saved = files
      .read(name)
      .replace(/^\uFEFF/, "")
      .replaceAll("\r\n", "\n");
    const { frontMatter, body } = splitFrontMatter(saved);
    return { frontMatter, body: body.trim() };
  });
  const { frontMatter, body } = read(path);
  const heading = frontMatter === undefined ? {} : { frontMatter, model: modelIn(frontMatter) };
  if (!imports) return { text: body, ...heading, warnings: [] };

  const { text, warnings } = expandImports(path, {
    body: (name) => read(name).body,
    realFile: memoised((name: string) => (files.isFile(name) ? files.realPath(name) : undefined)),
    root: allowOutside ? undefined : files.realPath(projectOf(path, projectRoot && resolve(projectRoot))),
  });
  return { text: text.trim(), ...heading, warnings };
}
