import { join } from "node:path";
import type { Confirmation } from "../analysis/confirm.js";
import { InputError } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import type { Plan } from "../plan/plan.js";
import type { Shard } from "../plan/trials.js";
import { readStored } from "../store/durable.js";
import { recorderSettings } from "./recorder.js";
import type { ReportSetup } from "./report-setup.js";

const SHARD_FORMAT_VERSION = 1;

/** `shard.json`: what `merge` needs beside the shard's transcripts. */
export interface ShardFile {
  formatVersion: number;
  shard: Shard;
  /** The same for every shard of one run. */
  run: string;
  /** The ids of the whole run's tasks, in order. */
  tasks: string[];
  probes: boolean;
  frame: ReportSetup;
  /** A shard draws its own suspects again, since `merge` makes no call. */
  confirmations?: Confirmation[];
}

export function describeShard(plan: Plan, setup: ReportSetup, shard: Shard, confirmations: Confirmation[]): string {
  const { suite, arms } = plan;
  const rulesAndTasks = arms
    .slice(0, 1)
    .flatMap((arm) => suite.tasks.map((task) => ({ ...plan.hashesOf(arm, task), requestHash: undefined })));
  const file: ShardFile = {
    formatVersion: SHARD_FORMAT_VERSION,
    shard,
    run: fingerprint([
      plan.identity(),
      rulesAndTasks,
      arms.map(({ id }) => id),
      setup.settings,
      ...(setup.preferences ?? []),
    ]),
    tasks: suite.tasks.map(({ id }) => id),
    probes: recorderSettings(suite).probes,
    frame: setup,
    confirmations,
  };
  return `${JSON.stringify(file)}\n`;
}

export function readShardFile(folder: string): ShardFile {
  const stored = readStored<ShardFile>(join(folder, "shard.json"), SHARD_FORMAT_VERSION);
  if (!stored?.frame)
    throw new InputError("is not the report folder of a shard. Name the folders that `run --shard I/N` wrote.", {
      file: folder,
    });
  return stored;
}

/** A shard gates no comparison: each doing so on its own few tasks would multiply the false alarms. `merge` does. */
export function shardSetup(setup: ReportSetup): ReportSetup {
  const defersGate =
    setup.baselineReport !== undefined ||
    setup.pairs?.some(({ gated }) => gated) ||
    Object.keys(setup.settings.gate.floors).length > 0;
  return {
    ...setup,
    baselineReport: undefined,
    pairs: setup.pairs?.filter(({ gated }) => !gated),
    strict: false,
    warnings: [
      ...setup.warnings,
      ...(defersGate
        ? ["A shard is held to no baseline or floor. `promptstat merge` checks those that the shards were given."]
        : []),
    ],
  };
}
