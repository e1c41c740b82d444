import { detailsOf } from "../analysis/details.js";
import { createTally, type Tally } from "../analysis/tally.js";
import { InputError } from "../core/errors.js";
import { compareLoaded } from "../report/build-comparison.js";
import { Evidence } from "../report/html/evidence.js";
import { ReportFolder } from "../store/report-folder.js";
import { folderOf } from "./find-report.js";
import { checkOptions } from "./options.js";
import { publish } from "./publish.js";
import { readForComparison } from "./read-report.js";
import { exitCodeOf, type Result } from "./result.js";
import { readTranscripts } from "./transcripts.js";

export interface CompareOptions {
  /** The report folder. By default, a new one under `reports/compare/`. */
  out?: string;
  /** Fail unless a drop of more than the margin is ruled out. */
  strict?: boolean;
  /** In place of the last report's own, such as 0.05 for five points. */
  margin?: number;
}

/** Compares report folders or files with the first, and writes a report folder. */
export async function compareReports(paths: readonly string[], options: CompareOptions = {}): Promise<Result> {
  checkOptions(options, ["out", "strict", "margin"]);
  const { out, strict = false, margin } = options;
  if (margin !== undefined && !(margin >= 0 && margin <= 1))
    throw new InputError("The margin is a share from 0 to 1, such as 0.05.");
  const sources = nameSources(paths);
  const { report, headline } = compareLoaded(
    paths.map((path, index) => ({ source: sources[index] ?? path, report: readForComparison(path, out) })),
    { strict, margin },
  );
  const folder = new ReportFolder("compare", out);
  try {
    const evidence = new Evidence();
    const tallies = new Map<string | undefined, Tally>();
    for (const [index, source] of sources.entries()) {
      const tally = createTally(report.settings.gate.mustPass.tasks);
      tallies.set(source, tally);
      for await (const { transcript, hashes } of readTranscripts(folderOf(paths[index] ?? source))) {
        if (hashes) tally.add(transcript, hashes);
        evidence.add(transcript, source);
      }
    }
    const details = { ...detailsOf(report, (arm) => tallies.get(arm.source)?.of(arm)), headline };
    publish(folder, report, details, evidence);
    const exitCode = exitCodeOf({ ...report, complete: true });
    return { report, details, directory: folder.path, stops: [], exitCode };
  } finally {
    folder.close();
  }
}

/** The shortest ends of the paths that tell them apart. */
function nameSources(paths: readonly string[]): string[] {
  const parts = paths.map((path) =>
    folderOf(path)
      .replace(/\.json$/, "")
      .split(/[/\\]/),
  );
  for (let length = 1; parts.some((part) => part.length >= length); length++) {
    const names = parts.map((part) => part.slice(-length).join("/"));
    if (new Set(names).size === names.length) return names;
  }
  return parts.map((part, index) => `${part.at(-1)} (${index + 1})`);
}
