/** What has changed since a git ref that users' code may depend on, though no trace of the code shows it. */

import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, parse, relative, sep } from "node:path";
import type { Model } from "../core/model.js";
import { isCodeFile } from "../core/modules/compile.js";
import { traceModule } from "../core/modules/imports.js";
import { isInside } from "../workspace/folder.js";
import { type FilesAtRef, realParents } from "./git-files.js";

const MANIFESTS = [
  "package.json",
  "package-lock.json",
  "npm-shrinkwrap.json",
  "pnpm-lock.yaml",
  "yarn.lock",
  "bun.lock",
];
const HOUSEKEEPING =
  /^(?:readme|changelog|licen[cs]e|contributing|codeowners|\.git(?:ignore|attributes)|\.editorconfig)(?:\.|$)/i;
const ENV_FILE = /(?:^|\.)env(?:$|\.)/;
const IMPORTED = /\b(?:from|import|require)\s*\(?\s*["'][^"']*["']/g;
const PATH_LIKE = /["'`]((?:[\w./@-]|\$\{[^}\n]*\})+)["'`]/g;

export interface Code {
  /** Those that it is known to import or read. */
  files: string[];
  /** As name@version. */
  packages: string[];
  text: string;
}

/** A suite's own file names much that a function in it never reads, so there only `inline`'s text counts. */
export function codeOf(entries: readonly string[], inline?: { value: unknown; suiteFile: string }): Code {
  const traces = entries.map((file) => ({ file, ...traceModule(file) }));
  const own = traces.filter(({ file }) => !inline || file !== realParents(inline.suiteFile));
  return {
    files: traces.flatMap(({ files }) => files.map(realParents)),
    packages: [...new Set(traces.flatMap(({ packages }) => packages))],
    text: [
      typeof inline?.value === "function" ? inline.value : "",
      ...own.flatMap(({ sources }) => [...sources.values()]),
    ].join("\n"),
  };
}

export function codeOfApp({ name, app }: Model, suiteFile: string): Code {
  return app?.inline ? codeOf(app.inline.print.files, { value: app.inline.value, suiteFile }) : codeOf([name]);
}

/** The changed files that a package, or code that can't be traced, could read for it. */
export function withinReach(code: Code, isUntraced: boolean, changed: readonly string[]): string[] {
  const isData = (file: string): boolean => code.packages.length > 0 && !isCodeFile(file);
  return changed.filter((file) => !code.files.includes(file) && (isUntraced || isData(file)));
}

/** A file about the project, which its code is not likely to read without naming it. */
export function isHousekeeping(file: string, root: string): boolean {
  return (
    HOUSEKEEPING.test(basename(file)) || MANIFESTS.includes(basename(file)) || isInside(join(root, ".github"), file)
  );
}

/** Those that some string in it points to, as `render("tone")` and `configure("prompts")` do to prompts/tone.md. */
export function namedBy({ text }: Code, files: readonly string[], root: string): string[] {
  const paths = Array.from(text.replace(IMPORTED, "").matchAll(PATH_LIKE), ([, path = ""]) => path);
  const names = new Set(paths.flatMap((path) => path.split(/\$\{[^}]*\}/)).map((part) => basename(part)));
  return files.filter((file) => [parse(file).name, ...relative(root, file).split(sep)].some((name) => names.has(name)));
}

export function changedEnvFiles({ text }: Code, { changed }: FilesAtRef): string[] {
  const loads = (name: string): boolean =>
    name === ".env" ? /\b(?:dotenv|loadEnvFile)\b/.test(text) : ENV_FILE.test(name) && text.includes(name);
  return changed.filter((file) => !isCodeFile(file) && loads(basename(file)));
}

/**
 * By the manifests and lock files above the code: the packages for which they now ask for another version, and those
 * whose installed version they did not name at the ref.
 */
export function packageChanges(code: Code, files: FilesAtRef): { upgraded: string[]; unpinned: string[] } {
  if (code.packages.length === 0) return { upgraded: [], unpinned: [] };
  const folders = new Set(code.files.map(dirname));
  for (const folder of folders) if (dirname(folder) !== folder) folders.add(dirname(folder));
  const manifests = [...folders]
    .filter((folder) => isInside(files.root, folder))
    .flatMap((folder) => MANIFESTS.map((name) => join(folder, name)).filter(existsSync))
    .map((file) => {
      const text = readFileSync(file, "utf8");
      return [files.changed.includes(file) && files.isFile(file) ? files.read(file) : text, text];
    });
  const [upgraded, unpinned]: [string[], string[]] = [[], []];
  for (const each of code.packages) {
    const at = each.lastIndexOf("@");
    const [name, installed] = [each.slice(0, at), each.slice(at + 1)];
    const listed = manifests.map((texts) => texts.map((text) => versionsIn(text, name)) as [string[], string[]]);
    // A lock file also lists the copies that other packages use.
    const hasMoved = ([was, is]: [string[], string[]]): boolean =>
      was.length > 0 && String(was) !== String(is) && !(was.includes(installed) && is.includes(installed));
    if (listed.some(hasMoved)) upgraded.push(name);
    else if (!listed.some(([was]) => was.includes(installed))) unpinned.push(name);
  }
  return { upgraded, unpinned };
}

function versionsIn(text: string, name: string): string[] {
  const quoted = name.replaceAll(".", "\\.");
  const forms = [
    // package.json, and the two forms of npm's lock file
    String.raw`"(?:[^"\n]*node_modules/)?${quoted}":\s*(?:\{\s*"version":\s*)?"([^"]+)"`,
    // Yarn
    String.raw`^"?${quoted}@.*:\r?\n\s+version:? "?([^"\s]+)`,
    // pnpm and Bun
    String.raw`(?:^ +['"]?/?|\[")${quoted}[@/](\d[^'"(:_\s]*)`,
  ];
  const found = forms.flatMap((form) =>
    Array.from(text.matchAll(new RegExp(form, "gm")), ([, version = ""]) => version),
  );
  return [...new Set(found)].sort();
}
