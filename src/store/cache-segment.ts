import { closeSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import { codeOf, refuseNewer } from "../core/errors.js";
import { remembered } from "../core/memo.js";
import { readAt } from "./durable.js";

// A segment is a JSON Lines file that one process appends to: a header, then an entry a line. Each entry starts with
// its key and time, so that a segment is indexed without parsing its replies.

export const CACHE_FORMAT_VERSION = 1;

const ENTRY_START = /^\{"key":"([0-9a-f]{32})","time":(\d+),/;
const HEAD_BYTES = 80;
const NEWLINE = 0x0a;
const MOST_OPEN_FILES = 32;
/** Bytes read on each side of an entry. A rerun asks for replies in about the order in which they were stored. */
const NEARBY = { before: 16 * 1024, after: 48 * 1024 };
let scanned: Buffer | undefined;

export interface EntryLocation {
  segment: string;
  offset: number;
  length: number;
  time: number;
}

export function segmentHeader(model: string): Buffer {
  return Buffer.from(`${JSON.stringify({ formatVersion: CACHE_FORMAT_VERSION, model })}\n`);
}

export function entryLine(key: string, time: number, entry: object): Buffer {
  return Buffer.from(`${JSON.stringify({ key, time, ...entry })}\n`);
}

export function listFolder(folder: string, ending = ""): string[] {
  try {
    return readdirSync(folder).filter((name) => name.endsWith(ending));
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return [];
    throw error;
  }
}

/**
 * Reads from the start of a line, and gives the end of the last whole one. A line that a crash tore or that is not ours
 * is passed over; its reply is simply drawn again.
 */
export function scanSegment(
  file: string,
  start: number,
  found: (key: string, offset: number, length: number, time: number) => void,
): number {
  let descriptor: number;
  try {
    descriptor = openSync(file, "r");
  } catch (error) {
    // Pruned since it was listed.
    if (codeOf(error) === "ENOENT") return start;
    throw error;
  }
  scanned ??= Buffer.allocUnsafe(1024 * 1024);
  try {
    let [position, lineStart, head] = [start, start, ""];
    for (;;) {
      const size = readSync(descriptor, scanned, 0, scanned.length, position);
      if (size === 0) return lineStart;
      const chunk = scanned.subarray(0, size);
      for (let from = 0; from < size; ) {
        const end = chunk.indexOf(NEWLINE, from);
        head += chunk.toString("latin1", from, Math.min(end < 0 ? size : end, from + HEAD_BYTES - head.length));
        if (end < 0) break;
        if (lineStart === 0)
          refuseNewer(Number(/^\{"formatVersion": ?(\d+)/.exec(head)?.[1] ?? 0), CACHE_FORMAT_VERSION, { file });
        const entry = ENTRY_START.exec(head);
        if (entry) found(entry[1] as string, lineStart, position + end - lineStart, Number(entry[2]));
        [from, lineStart, head] = [end + 1, position + end + 1, ""];
      }
      position += size;
    }
  } finally {
    closeSync(descriptor);
  }
}

export class SegmentReader {
  private readonly folder: string;
  private readonly descriptors = new Map<string, number>();
  private latest?: { segment: string; offset: number; bytes: Buffer };

  constructor(folder: string) {
    this.folder = folder;
  }

  read({ segment, offset, length }: EntryLocation): string {
    let part = this.latest;
    if (part?.segment !== segment || offset < part.offset || offset + length > part.offset + part.bytes.length) {
      const from = Math.max(0, offset - NEARBY.before);
      const bytes = readAt(this.descriptorOf(segment), from, offset - from + length + NEARBY.after);
      part = { segment, offset: from, bytes };
      this.latest = part;
    }
    return part.bytes.toString("utf8", offset - part.offset, offset - part.offset + length);
  }

  close(): void {
    for (const descriptor of this.descriptors.values()) closeSync(descriptor);
    this.descriptors.clear();
  }

  private descriptorOf(segment: string): number {
    if (this.descriptors.size >= MOST_OPEN_FILES && !this.descriptors.has(segment)) this.close();
    return remembered(this.descriptors, segment, () => openSync(join(this.folder, segment), "r"));
  }
}
