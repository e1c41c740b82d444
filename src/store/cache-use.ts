import { appendFileSync, mkdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "./cache-segment.js";
import { bestEffort } from "./durable.js";

// Each run notes the cached replies that it used, so that pruning can spare them. A line is a time, then keys.

const ENDING = ".used";
const FLUSH_MS = 1000;
/** Enough of a key to tell it from the others; a collision only spares a reply. */
export const USE_KEY_LENGTH = 12;

export class UseLog {
  private readonly folder: string;
  private readonly file: string;
  private unwritten = "";
  private signature = 0;
  private timer?: NodeJS.Timeout;
  private hasNoted = false;

  constructor(folder: string, owner: string) {
    this.folder = folder;
    this.file = join(folder, owner + ENDING);
  }

  note(key: string): void {
    const short = key.slice(0, USE_KEY_LENGTH);
    this.unwritten += ` ${short}`;
    this.signature = (this.signature + Number.parseInt(short, 16)) % 2 ** 52;
    this.hasNoted = true;
    this.timer ??= setTimeout(() => this.flush(), FLUSH_MS).unref();
  }

  /** Named at last by what it holds, so that running one suite again and again leaves one file. */
  close(): void {
    this.flush();
    if (this.hasNoted) bestEffort(() => renameSync(this.file, join(this.folder, this.signature.toString(16) + ENDING)));
  }

  private flush(): void {
    clearTimeout(this.timer);
    if (this.unwritten) {
      bestEffort(() => {
        mkdirSync(this.folder, { recursive: true });
        appendFileSync(this.file, `${Date.now()}${this.unwritten}\n`);
      });
    }
    [this.unwritten, this.timer] = ["", undefined];
  }
}

/** The starts of the keys that were used at or after a time, and the files that tell of no such use. */
export function usedSince(folder: string, time: number): { keys: Set<string>; staleFiles: string[] } {
  const keys = new Set<string>();
  const staleFiles: string[] = [];
  for (const name of listFolder(folder, ENDING)) {
    const file = join(folder, name);
    const lines = bestEffort(() => readFileSync(file, "latin1").split("\n")) ?? [];
    const recent = lines.filter((line) => Number.parseInt(line, 10) >= time);
    for (const line of recent) for (const key of line.split(" ").slice(1)) keys.add(key);
    if (recent.length === 0) staleFiles.push(file);
  }
  return { keys, staleFiles };
}
