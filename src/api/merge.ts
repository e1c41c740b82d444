import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { displayPath, InputError } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import type { ScoredTrial } from "../core/transcript.js";
import { readRecorded } from "../logs/read.js";
import { using } from "../run/session.js";
import { readForComparison, readReport } from "./read-report.js";
import { Recorder } from "./recorder.js";
import type { Result } from "./result.js";
import { readShardFile, type ShardFile } from "./shard-file.js";
import type { OutputOptions } from "./types.js";

export interface MergeOptions extends OutputOptions {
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
  const { frame: setup, tasks, probes } = requireWholeRun(parts);
  const reports = parts.map(({ folder }) => readReport(folder)).map(({ complete, commit }) => ({ complete, commit }));
  const isWhole = reports.every(({ complete }) => complete);
  const baselineReport =
    options.baseline === undefined ? setup.baselineReport : readForComparison(options.baseline, options.out);
  const settings = {
    name: setup.suite,
    commit: reports[0]?.commit,
    probes,
    mustPassTasks: setup.settings.gate.mustPass.tasks,
  };
  return using(new Recorder(settings, options), async (recorder) => {
    await recorder.record(inTaskOrder(parts, tasks));
    // What the shards ran and drew again for their own baseline says nothing of another.
    const isOwn =
      options.baseline === undefined || fingerprint(baselineReport) === fingerprint(setup.baselineReport ?? null);
    const confirmations = parts.flatMap((part) => part.confirmations ?? []);
    const redrawn = isOwn
      ? { confirmations }
      : { reruns: [], redrawsAlone: false, confirmations: setup.baselineReport ? [] : confirmations };
    const analysis = recorder.analyse(
      { ...setup, ...redrawn, baselineReport, strict: options.strict || setup.strict },
      isWhole,
    );
    const fresh = parts.map(({ folder }) => join(folder, "confirmations.jsonl")).filter((file) => existsSync(file));
    if (fresh.length > 0)
      recorder.folder?.writePieces(
        "confirmations.jsonl",
        fresh.map((file) => readFileSync(file, "utf8")),
      );
    return recorder.finish(analysis, {}, baselineReport);
  });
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
async function* inTaskOrder(parts: readonly Part[], tasks: readonly string[]): AsyncGenerator<ScoredTrial> {
  let index = 0;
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
        const { transcript, hashes, file, line } = reader.head.value;
        if (!hashes) throw new InputError("was not written by `run`. Run this shard again.", { file, line });
        yield { index: index++, transcript, hashes };
      }
    }
  }
  for (const { head } of readers)
    if (!head.done) refuse(`${displayPath(head.value.file)}:${head.value.line}  is out of order.`);
}

function refuse(message: string): never {
  throw new InputError(`${message} Run this shard again.`);
}
