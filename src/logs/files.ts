import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Problem } from "../core/errors.js";
import { unreadable } from "../core/text-file.js";

export interface LogFile {
  path: string;
  /** The user named it. Otherwise it was found in a folder, and may be some other JSON file. */
  isNamed: boolean;
}

const LOG_NAME = /\.(eval|(jsonl|ndjson|json)(\.(gz|zst))?)$/i;
const SESSION_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** Each file once, in the order named, and by name within a folder. */
export function findLogs(paths: readonly string[]): { files: LogFile[]; problems: Problem[] } {
  const files: LogFile[] = [];
  const problems: Problem[] = [];
  const seen = new Set<string>();
  const visit = (path: string, isNamed: boolean): void => {
    try {
      const stats = statSync(path, { throwIfNoEntry: isNamed });
      if (!stats || !(isNamed || stats.isDirectory() || (stats.isFile() && LOG_NAME.test(path)))) return;
      // A pipe has no real path.
      const identity = stats.isFile() || stats.isDirectory() ? realpathSync(path) : path;
      if (seen.has(identity)) return;
      seen.add(identity);
      if (!stats.isDirectory()) files.push({ path, isNamed });
      else if (isReportFolder(path)) visit(join(path, "transcripts.jsonl"), true);
      else for (const name of readdirSync(path).sort()) if (!isTucked(path, name)) visit(join(path, name), false);
    } catch (error) {
      problems.push(...unreadable(path, error).problems);
    }
  };
  for (const path of paths) visit(path, true);
  return { files, problems };
}

/** An interrupted run leaves no report.json, but a folder of logs has no scores. */
function isReportFolder(path: string): boolean {
  const has = (name: string): boolean => existsSync(join(path, name));
  return has("transcripts.jsonl") && (has("report.json") || has("scores.csv"));
}

/** Beside a session's log, Claude Code keeps a folder of its subagents' logs and its long tool results. */
function isTucked(folder: string, name: string): boolean {
  if (SESSION_ID.test(name)) return existsSync(join(folder, `${name}.jsonl`));
  return name.startsWith(".") || name === "node_modules";
}

/** The cause and the way out, for a file whose name shows that it holds no JSON. */
export function whyNotJson(path: string): string | undefined {
  if (/\.(gz|zst|zip|bz2|xz)$/i.test(path)) return "is compressed. Unpack it first.";
  return /\.(csv|tsv|xlsx?|parquet)$/i.test(path) ? "is a table. Export it as JSON or JSON Lines." : undefined;
}
