import { mkdirSync, readFileSync, readSync, renameSync, rmSync, statSync, writeFileSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, refuseNewer } from "../core/errors.js";

/** A reader sees the old file or the new one, never part of one. */
export function writeWhole(file: string, content: string | Buffer): void {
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

/** Shorter where the file ends first. */
export function readAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  const size = readSync(descriptor, bytes, 0, length, position);
  return size === length ? bytes : bytes.subarray(0, size);
}

/** For housekeeping, which a full or read-only disk must not turn into a failed run. */
export function bestEffort<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** The coarsest clock that a disk keeps times by. */
const CLOCK_TICK_MS = 2000;

/** Gives a function that tells, at the cost of one `stat`, whether files may have come or gone since it last did. */
export function folderWatch(folder: string): () => boolean {
  let settled: number | undefined;
  return () => {
    const changed = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (changed === settled) return false;
    // Within one tick, a second change would leave the time as it is.
    settled = Date.now() - changed > (changed % 1000 === 0 ? CLOCK_TICK_MS : 20) ? changed : undefined;
    return true;
  };
}

export function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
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
