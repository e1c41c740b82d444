import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../analysis/report.js";
import { parseReport } from "../analysis/report-file.js";
import { InputError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { readTextFile } from "../core/text-file.js";
import { folderOf, isFolder, latestReport } from "./find-report.js";

/** Reads a report folder or a `report.json`, such as a committed baseline. */
export function readReport(path: string): Report {
  const file = isFolder(path) ? join(path, "report.json") : path;
  if (isFolder(path) && !existsSync(file)) {
    const inner = latestReport(path);
    throw new InputError(`holds no report.json. ${inner ? `Did you mean ${inner}?` : "Name a report folder."}`, {
      file: path,
    });
  }
  return parseReport(readTextFile(file, LIMITS.reportBytes), file);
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

export function readBaseline({ baseline, out }: { baseline?: string; out?: string }): Report | undefined {
  return baseline === undefined ? undefined : readForComparison(baseline, out);
}
