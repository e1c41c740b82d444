import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { describeProblem, InputError } from "../core/errors.js";
import { formatBytes } from "../core/format.js";
import { LIMITS } from "../core/limits.js";
import { CODE, maskCode } from "../text/document.js";
import { isInside } from "../workspace/folder.js";

const MOST_HOPS = 4;
const LONGEST_PATH = 1024;
/** After white space or an opening mark, so never the middle of an email address. A space in a path is escaped. */
const MENTION = new RegExp(String.raw`(?<=^|[\s(\["'*])@((?:\\ |[^\s${CODE}])+)`, "g");
const NOT_TEXT = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|mp[34]|woff2?)$/i;

export interface ImportSource {
  /** A file's text, without front matter. */
  body(path: string): string;
  /** With links resolved. Undefined where there is no file. */
  realFile(path: string): string | undefined;
  /** Imports must lie within this folder, links resolved. Undefined allows any file. */
  root: string | undefined;
}

interface Expansion extends ImportSource {
  file: string;
  warnings: Set<string>;
  bytesRead: number;
}

/** A prompt file's text with each `@path` outside code replaced by that file's. One that is refused stays as text. */
export function expandImports(file: string, source: ImportSource): { text: string; warnings: string[] } {
  const expansion: Expansion = { ...source, file, warnings: new Set(), bytesRead: 0 };
  const text = expand(expansion, file, [source.realFile(file) ?? file]);
  return { text, warnings: [...expansion.warnings] };
}

/** `chain` holds the real paths from the first file to this one. */
function expand(expansion: Expansion, file: string, chain: readonly string[]): string {
  const text = expansion.body(file);
  expansion.bytesRead += Buffer.byteLength(text);
  if (expansion.bytesRead > LIMITS.promptBytes) {
    const limit = formatBytes(LIMITS.promptBytes);
    throw new InputError(`is over the limit of ${limit} with its imports. Import less.`, { file: expansion.file });
  }
  let expanded = "";
  let copied = 0;
  for (const mention of text.includes("@") ? maskCode(text).matchAll(MENTION) : []) {
    const target = findTarget(expansion, dirname(file), mention[1] ?? "");
    if (!target) continue;
    const refusal = refusalOf(expansion, target.real, chain);
    if (refusal) {
      expansion.warnings.add(
        describeProblem({ place: { file }, message: `@${target.written} is not imported: ${refusal}` }),
      );
      continue;
    }
    expanded += text.slice(copied, mention.index) + expand(expansion, target.path, [...chain, target.real]);
    copied = mention.index + 1 + target.written.length;
  }
  return expanded + text.slice(copied);
}

/** Punctuation after a path belongs to the sentence, unless a file really has that name. */
function findTarget(
  source: ImportSource,
  folder: string,
  word: string,
): { written: string; path: string; real: string } | undefined {
  if (word.length > LONGEST_PATH) return undefined;
  for (const written of new Set([word, word.replace(/[.,;:!?)\]"'*。，]+$/, "")])) {
    const name = written.replaceAll("\\ ", " ");
    const path = name.startsWith("~/") ? join(homedir(), name.slice(2)) : resolve(folder, name);
    const real = source.realFile(path);
    if (real !== undefined) return { written, path, real };
  }
  return undefined;
}

function refusalOf({ root }: ImportSource, real: string, chain: readonly string[]): string | undefined {
  if (root !== undefined && !isInside(root, real))
    return "it is outside the project. Set allowOutsideImports: true on the variant to allow that.";
  if (chain.includes(real)) return "it is already being imported, so this would make a cycle.";
  if (chain.length > MOST_HOPS)
    return `imports go ${MOST_HOPS} hops deep at most. Import it from a file nearer the top.`;
  return NOT_TEXT.test(real) ? "it is not a text file." : undefined;
}

/** The first of these that holds the file: the named root, its git repository, the working directory, its own folder. */
export function projectOf(file: string, named: string | undefined): string {
  if (named !== undefined && isInside(named, file)) return named;
  for (let folder = dirname(file); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, ".git"))) return folder;
  }
  const cwd = process.cwd();
  return cwd !== dirname(cwd) && isInside(cwd, file) ? cwd : dirname(file);
}
