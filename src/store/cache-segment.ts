import { closeSync, openSync, readSync } from "node:fs";
import { refuseNewer } from "../core/errors.js";

// A segment is a JSON Lines file that one process appends to: a header, then an entry a line. Each entry starts with
// its key and time, so that a segment is indexed without parsing its replies.

export const CACHE_FORMAT_VERSION = 1;
export const SEGMENT_HEADER = `{"formatVersion":${CACHE_FORMAT_VERSION}}\n`;

const ENTRY_START = /^\{"key":"([0-9a-f]{32})","time":(\d+),/;
const HEAD_BYTES = 80;
const NEWLINE = 0x0a;

export interface EntryLocation {
  file: string;
  offset: number;
  length: number;
  time: number;
}

export function entryLine(key: string, time: number, entry: object): Buffer {
  return Buffer.from(`${JSON.stringify({ key, time, ...entry })}\n`);
}

/** A line that a crash tore or that is not ours is passed over; its reply is simply drawn again. */
export function scanSegment(file: string, buffer: Buffer, found: (key: string, location: EntryLocation) => void): void {
  const descriptor = openSync(file, "r");
  try {
    let [position, lineStart, head] = [0, 0, ""];
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      const chunk = buffer.subarray(0, size);
      for (let from = 0; from < size; ) {
        const end = chunk.indexOf(NEWLINE, from);
        head += chunk.toString("latin1", from, Math.min(end < 0 ? size : end, from + HEAD_BYTES - head.length));
        if (end < 0) break;
        if (lineStart === 0)
          refuseNewer(Number(/^\{"formatVersion": ?(\d+)/.exec(head)?.[1] ?? 0), CACHE_FORMAT_VERSION, { file });
        const [, key, time] = ENTRY_START.exec(head) ?? [];
        if (key) found(key, { file, offset: lineStart, length: position + end - lineStart, time: Number(time) });
        [from, lineStart, head] = [end + 1, position + end + 1, ""];
      }
      position += size;
    }
  } finally {
    closeSync(descriptor);
  }
}
