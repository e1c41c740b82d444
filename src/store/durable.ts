import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, refuseNewer } from "../core/errors.js";

/** A reader sees the old file or the new one, never part of one. */
export function writeWhole(file: string, content: string): void {
  const draft = `${file}.${process.pid}.tmp`;
  mkdirSync(dirname(file), { recursive: true });
  try {
    writeFileSync(draft, content);
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** One write may take only part of the bytes, as the disk fills. */
export function writeAll(descriptor: number, bytes: Buffer): void {
  for (let written = 0; written < bytes.length; ) written += writeSync(descriptor, bytes, written);
}

/** A small JSON file of ours; undefined when it is absent or torn. */
export function readStored<T>(file: string, knownVersion: number): T | undefined {
  let stored: { formatVersion?: number } | null;
  try {
    stored = JSON.parse(readFileSync(file, "utf8"));
  } catch (error) {
    if (error instanceof SyntaxError || codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
  refuseNewer(stored?.formatVersion, knownVersion, { file });
  return stored?.formatVersion === undefined ? undefined : (stored as T);
}
