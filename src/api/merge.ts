import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../analysis/report.js";
import { displayPath, InputError } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import type { ScoredTrial } from "../core/transcript.js";
import { using } from "../run/session.js";
import { canRedrawAlone } from "./apply-baseline.js";
import { checkOptions } from "./options.js";
import { readBaseline, readReport } from "./read-report.js";
import { Recorder } from "./recorder.js";
import type { ReportSetup } from "./report-setup.js";
import type { Result } from "./result.js";
import { readShardFile, type ShardFile } from "./shard-file.js";
import { readTranscripts } from "./transcripts.js";

export interface MergeOptions {
  /** The report folder. By default, a new one under `reports/<suite>/`. */
  out?: string;
  /** A report folder or file to gate against, in place of any that the shards were run with. */
  baseline?: string;
  strict?: boolean;
}

interface Part extends ShardFile {
  folder: string;
  report: Report;
}

/** Joins the report folders of a run's shards into the report that one machine would have written. */
export async function mergeShards(folders: readonly string[], options: MergeOptions = {}): Promise<Result> {
  checkOptions(options, ["out", "baseline", "strict"]);
  const parts = folders.map((folder): Part => ({ ...readShardFile(folder), folder, report: readReport(folder) }));
  const first = requireWholeRun(parts);
  const setup = mergedSetup(first.frame, parts, options);
  const { suite: name, settings } = setup;
  const kept = { name, commit: first.report.commit, probes: first.probes, mustPassTasks: settings.gate.mustPass.tasks };
  return using(new Recorder(kept, { out: options.out }), async (recorder) => {
    await recorder.record(inTaskOrder(parts, first.tasks));
    const fresh = parts.map(({ folder }) => join(folder, "confirmations.jsonl")).filter((file) => existsSync(file));
    if (fresh.length > 0)
      recorder.folder?.writePieces(
        "confirmations.jsonl",
        fresh.map((file) => readFileSync(file, "utf8")),
      );
    const isWhole = parts.every(({ report }) => report.complete);
    return recorder.finish(recorder.analyse(setup, isWhole), {}, setup.baselineReport);
  });
}

function mergedSetup(first: ReportSetup, parts: readonly Part[], options: MergeOptions): ReportSetup {
  const setup = {
    ...first,
    baselineReport: readBaseline(options) ?? first.baselineReport,
    strict: options.strict || parts.some(({ frame }) => frame.strict),
    confirmations: parts.flatMap(({ confirmations }) => confirmations ?? []),
    warnings: parts.flatMap(({ frame }) => frame.warnings),
  };
  const { baselineReport } = setup;
  if (!baselineReport || fingerprint(baselineReport) === fingerprint(first.baselineReport ?? null)) return setup;
  if (first.arms.some(({ reuse }) => reuse))
    throw new InputError("The shards took figures from another baseline. Run them again with this --baseline.");
  // What the shards ran and drew again for their own baseline says nothing of another.
  const confirmations = first.baselineReport ? [] : setup.confirmations;
  return { ...setup, reruns: [], confirmations, redrawsAlone: canRedrawAlone(baselineReport), isUndrawn: true };
}

/** A baseline decides which arms are run, so a shard that had none may hold other arms than one that had. */
function runOf({ run, shard, frame: { baselineReport, arms } }: Part): string {
  return fingerprint([run, shard.count, !baselineReport, arms.map(({ id, reuse }) => [id, !reuse])]);
}

function requireWholeRun(parts: readonly Part[]): Part {
  const [first] = parts;
  if (!first) throw new InputError("Name the report folder of each shard.");
  const { count } = first.shard;
  const problems = parts
    .filter((part) => runOf(part) !== runOf(first))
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
  for (const { folder, report } of parts) {
    const rest = readTranscripts(folder, refuse);
    const drawn = report.arms.flatMap(({ unchanged, tasks }) => (unchanged ? [] : tasks));
    const awaited = new Set(drawn.flatMap(({ id, adherence: [, scored] }) => (scored > 0 ? id : [])));
    readers.push({ folder, awaited, rest, head: await rest.next() });
  }
  for (const task of tasks) {
    for (const reader of readers) {
      for (; !reader.head.done && reader.head.value.transcript.task === task; reader.head = await reader.rest.next()) {
        const { transcript, hashes, file, line } = reader.head.value;
        if (!hashes) throw new InputError("was not written by `run`. Run this shard again.", { file, line });
        reader.awaited.delete(task);
        yield { index: index++, transcript, hashes };
      }
    }
  }
  for (const { folder, head, awaited } of readers) {
    if (!head.done) refuse(`${displayPath(head.value.file)}:${head.value.line}  is out of order.`);
    for (const task of awaited) refuse(`${displayPath(join(folder, "transcripts.jsonl"))} lacks the task "${task}".`);
  }
}

function refuse(message: string): never {
  throw new InputError(`${message} Run this shard again.`);
}
