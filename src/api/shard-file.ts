import { join } from "node:path";
import { InputError } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import type { Shard } from "../plan/trials.js";
import { readStored } from "../store/durable.js";
import { type Experiment, planIdentity } from "./experiment.js";
import type { Frame } from "./frame.js";
import { recorderSettings } from "./recorder.js";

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
  frame: Frame;
}

export function describeShard(experiment: Experiment, frame: Frame, shard: Shard): string {
  const { suite, arms } = experiment;
  const rulesAndTasks = arms
    .slice(0, 1)
    .flatMap((arm) => suite.tasks.map((task) => ({ ...experiment.hashesOf(arm, task), requestHash: undefined })));
  const file: ShardFile = {
    formatVersion: SHARD_FORMAT_VERSION,
    shard,
    run: fingerprint([planIdentity(experiment, suite.tasks), rulesAndTasks, arms.map(({ id }) => id), frame.settings]),
    tasks: suite.tasks.map(({ id }) => id),
    probes: recorderSettings(suite).probes,
    frame,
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
export function shardFrame(frame: Frame): Frame {
  const defersGate =
    frame.baselineReport !== undefined ||
    frame.pairs?.some(({ gated }) => gated) ||
    Object.keys(frame.settings.gate.floors).length > 0;
  return {
    ...frame,
    baselineReport: undefined,
    pairs: frame.pairs?.filter(({ gated }) => !gated),
    strict: false,
    warnings: [
      ...frame.warnings,
      ...(defersGate
        ? ["A shard is held to no baseline or floor. `promptstat merge` checks them over all the shards."]
        : []),
    ],
  };
}
