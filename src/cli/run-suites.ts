import { join } from "node:path";
import type { Result } from "../api/result.js";
import { prepareRun } from "../api/run.js";
import type { PreparedRun, RunOptions } from "../api/types.js";
import { EXIT, InputError, type Problem } from "../core/errors.js";
import { safeName } from "../store/report-folder.js";
import { openSuite } from "../suite/load.js";
import type { Suite } from "../suite/types.js";
import { interruptSignal } from "./interrupt.js";
import { print, printJson, warn } from "./output.js";
import { announce, describeEstimate, printReport, reportFile } from "./present.js";
import { ProgressLine } from "./progress.js";

interface Flags extends RunOptions {
  dryRun?: boolean;
  json?: boolean;
}

const GRAVEST_FIRST = [EXIT.interrupted, EXIT.gateFailed, EXIT.incomplete];

/** Every suite is checked before any is run. With several, `--json` prints a list, and `--out` holds a folder for each. */
export async function runSuites(files: readonly string[], flags: Flags): Promise<void> {
  const suites = await loadAll(files);
  const isSeveral = suites.length > 1;
  if (isSeveral) refuseForSeveral(suites, flags);
  const progress = new ProgressLine();
  const shared = {
    ...flags,
    onProgress: progress.onProgress,
    onActivity: progress.onActivity,
    signal: flags.dryRun ? undefined : interruptSignal(),
  };
  const runs: PreparedRun[] = [];
  try {
    for (const suite of suites) {
      runs.push(
        await prepareRun(suite, {
          ...shared,
          out: isSeveral && flags.out ? join(flags.out, safeName(suite.name)) : flags.out,
        }),
      );
    }
    warn(new Set(runs.flatMap(({ warnings }) => warnings)));
    await (flags.dryRun ? estimateAll(runs, flags) : executeAll(runs, flags, progress));
  } finally {
    progress.clear();
    await Promise.all(runs.map((run) => run.close()));
  }
}

async function loadAll(files: readonly string[]): Promise<Suite[]> {
  const problems: Problem[] = [];
  const suites: Suite[] = [];
  for (const file of files) {
    try {
      suites.push(await openSuite(file));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return suites;
}

function refuseForSeveral(suites: readonly Suite[], { baseline, maxCost, out }: Flags): void {
  if (baseline !== undefined) throw new InputError("A baseline belongs to one suite. Run each suite with its own.");
  if (maxCost !== undefined) throw new InputError("--max-cost caps one suite. Run each suite with its own cap.");
  if (out !== undefined && new Set(suites.map(({ name }) => safeName(name))).size < suites.length) {
    throw new InputError("Two suites have one name, so their reports would share a folder. Give each a `name`.");
  }
}

async function estimateAll(runs: readonly PreparedRun[], { json }: Flags): Promise<void> {
  const estimates = [];
  for (const run of runs) estimates.push(await run.estimate());
  if (json) printJson(runs.length > 1 ? estimates : estimates[0]);
  else print(estimates.map(describeEstimate).join("\n\n"));
}

async function executeAll(runs: readonly PreparedRun[], { json }: Flags, progress: ProgressLine): Promise<void> {
  const results: Result[] = [];
  for (const run of runs) {
    const result = await run.execute();
    results.push(result);
    progress.clear();
    announce(result, run.warnings);
    if (!json) printReport(result);
    if (result.exitCode === EXIT.interrupted) break;
  }
  const reports = json ? results.map((result) => reportFile(result, "report.json")).join(",") : "";
  if (json) print(runs.length > 1 ? `[${reports}]` : reports);
  process.exitCode = GRAVEST_FIRST.find((code) => results.some(({ exitCode }) => exitCode === code)) ?? EXIT.ok;
}
