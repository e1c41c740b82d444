import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Report } from "../analysis/report.js";
import { parseReport } from "../analysis/report-file.js";
import { InputError } from "../core/errors.js";
import { readTextFile } from "../core/text-file.js";
import { REPORTS_ROOT } from "../store/report-folder.js";

const MOST_REPORT_BYTES = 500 * 1024 * 1024;
const DEEPEST_REPORT_FOLDER = 3;

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** Reads a report folder or a `report.json`, such as a committed baseline. */
export function readReport(path: string): Report {
  const file = isFolder(path) ? join(path, "report.json") : path;
  if (isFolder(path) && !existsSync(file)) {
    const inner = latestReport(path);
    throw new InputError(`holds no report.json. ${inner ? `Did you mean ${inner}?` : "Name a report folder."}`, {
      file: path,
    });
  }
  return parseReport(readTextFile(file, MOST_REPORT_BYTES), file);
}

/**
 * A report to compare with, less the arms that it ran only for a comparison of its own. `out` may not replace it: a
 * failing run would become its own baseline, and pass the next time.
 */
export function readForComparison(path: string, out: string | undefined): Report {
  const report = readReport(path);
  if (out !== undefined && isFolder(out) && realpathSync(folderOf(path)) === realpathSync(out)) {
    throw new InputError("holds a report that is being compared, which would be replaced. Choose another --out.", {
      file: out,
    });
  }
  return { ...report, arms: report.arms.filter(({ extra }) => !extra) };
}

/** The folder of a `report.json`. Any other file stands alone, and is given back. */
export function folderOf(path: string): string {
  return resolve(!isFolder(path) && basename(path) === "report.json" ? dirname(path) : path);
}

/** The newest report folder at or under a folder. */
export function latestReport(
  root: string = REPORTS_ROOT,
  accepts: (folder: string) => boolean = () => true,
): string | undefined {
  const dated = reportFolders(root, DEEPEST_REPORT_FOLDER).map((folder) => ({
    folder,
    time: statSync(join(folder, "report.json")).mtimeMs,
  }));
  return dated.sort((a, b) => b.time - a.time).find(({ folder }) => accepts(folder))?.folder;
}

function reportFolders(folder: string, depth: number): string[] {
  if (!isFolder(folder)) return [];
  const entries = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !name.startsWith(".") && name !== "node_modules",
  );
  const inner = entries.flatMap((entry) =>
    depth > 0 && entry.isDirectory() ? reportFolders(join(folder, entry.name), depth - 1) : [],
  );
  return entries.some(({ name }) => name === "report.json") ? [folder, ...inner] : inner;
}
