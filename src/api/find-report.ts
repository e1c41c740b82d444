import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { REPORTS_ROOT } from "../store/report-folder.js";

const DEEPEST_REPORT_FOLDER = 3;

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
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
  const dated = reportFolders(root).map((folder) => ({
    folder,
    time: statSync(join(folder, "report.json")).mtimeMs,
  }));
  return dated.sort((a, b) => b.time - a.time).find(({ folder }) => accepts(folder))?.folder;
}

export function reportFolders(folder: string, depth = DEEPEST_REPORT_FOLDER): string[] {
  if (!isFolder(folder)) return [];
  const entries = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !name.startsWith(".") && name !== "node_modules",
  );
  const inner = entries.flatMap((entry) =>
    depth > 0 && entry.isDirectory() ? reportFolders(join(folder, entry.name), depth - 1) : [],
  );
  return entries.some(({ name }) => name === "report.json") ? [folder, ...inner] : inner;
}
