import { statSync } from "node:fs";
import { join } from "node:path";
import { displayPath, InputError } from "../core/errors.js";
import { type Recorded, readRecorded } from "../logs/read.js";
import { buildReport } from "../report/build.js";
import { ReportFolder } from "../store/report-folder.js";
import { publish } from "./publish.js";
import { readForComparison, readReport } from "./read-report.js";
import { Recorder } from "./recorder.js";
import { exitCodeOf, type Result } from "./result.js";
import { readShardFile, type ShardFile } from "./shard-file.js";

export interface MergeOptions {
  out?: string;
  /** A report folder or file to gate against, in place of any that the shards were run with. */
  baseline?: string;
  strict?: boolean;
}

interface Part extends ShardFile {
  folder: string;
}

/** Joins the report folders of a run's shards into the report that one machine would have written. */
export async function mergeShards(folders: readonly string[], options: MergeOptions = {}): Promise<Result> {
  const parts = folders.map((folder): Part => ({ ...readShardFile(folder), folder }));
  const { frame, tasks, probes } = requireWholeRun(parts);
  const complete = parts.every(({ folder }) => readReport(folder).complete);
  const baselineReport =
    options.baseline === undefined ? frame.baselineReport : readForComparison(options.baseline, options.out);
  const folder = new ReportFolder(frame.suite, options.out);
  try {
    const recorder = new Recorder(folder, { probes, mustPassTasks: frame.settings.gate.mustPass.tasks });
    let index = 0;
    for await (const { transcript, hashes, file, line } of inTaskOrder(parts, tasks)) {
      if (!hashes) throw new InputError("was not written by `run`. Run this shard again.", { file, line });
      recorder.add(index++, transcript, hashes);
    }
    const strict = options.strict || frame.strict;
    const { report, details } = buildReport({ ...frame, baselineReport, strict, tally: recorder.tally, complete });
    publish(folder, report, details, recorder.evidence, baselineReport);
    return { report, details, directory: folder.path, stops: [], exitCode: exitCodeOf(report) };
  } finally {
    folder.close();
  }
}

function requireWholeRun(parts: readonly Part[]): Part {
  const [first] = parts;
  if (!first) throw new InputError("Name the report folder of each shard.");
  const { count } = first.shard;
  const problems = parts
    .filter(({ run, shard }) => run !== first.run || shard.count !== count)
    .map(
      ({ folder }) =>
        `${displayPath(folder)} is from another run than ${displayPath(first.folder)}: the suite, flags or server differ.`,
    );
  for (let index = 1; index <= Math.min(count, first.tasks.length); index++) {
    const found = parts.filter(({ shard }) => shard.index === index).map(({ folder }) => displayPath(folder));
    if (found.length === 0) problems.push(`Shard ${index}/${count} is missing. Run it, and name its folder too.`);
    if (found.length > 1)
      problems.push(`Shard ${index}/${count} is given twice: ${found.join(" and ")}. Name it once.`);
  }
  if (problems.length > 0) throw new InputError(problems.map((message) => ({ message })));
  return first;
}

/** Each shard's file is in the run's order already, so they are read side by side. */
async function* inTaskOrder(parts: readonly Part[], tasks: readonly string[]): AsyncGenerator<Recorded> {
  const readers = [];
  for (const { folder } of parts) {
    const file = join(folder, "transcripts.jsonl");
    if (statSync(file, { throwIfNoEntry: false })?.size === 0) continue;
    const rest = readRecorded([file], { reminderTags: [], onWarning: (message) => refuse(message) });
    readers.push({ rest, head: await rest.next() });
  }
  for (const task of tasks) {
    for (const reader of readers) {
      for (; !reader.head.done && reader.head.value.transcript.task === task; reader.head = await reader.rest.next()) {
        yield reader.head.value;
      }
    }
  }
  for (const { head } of readers)
    if (!head.done) refuse(`${displayPath(head.value.file)}:${head.value.line}  is out of order.`);
}

function refuse(message: string): never {
  throw new InputError(`${message} Run this shard again.`);
}
