import { closeSync, fstatSync, openSync } from "node:fs";
import type { EntryLocation } from "./cache-segment.js";
import { readAt, writeWhole } from "./durable.js";

// The index is a hash table on disk of where each reply is. It holds nothing that the segments don't, so one that is
// missing, damaged or of another version is simply made again.
//
//   header length | JSON header | where each bucket starts | records, by bucket

const INDEX_VERSION = 1;
const BUCKETS = 2 ** 16;
const KEY_BYTES = 16;
const RECORD_BYTES = KEY_BYTES + 20;

/** How many bytes of each segment have been read. */
export type Covered = Map<string, number>;

interface Header {
  version: number;
  segments: [name: string, bytes: number][];
  count: number;
}

export class CacheIndex {
  readonly covered: Covered;
  private readonly descriptor: number;
  private readonly header: Header;
  private readonly tableStart: number;
  private readonly recordsStart: number;

  static open(file: string): CacheIndex | undefined {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(file, "r");
      return new CacheIndex(descriptor);
    } catch {
      if (descriptor !== undefined) closeSync(descriptor);
      return undefined;
    }
  }

  private constructor(descriptor: number) {
    const { size } = fstatSync(descriptor);
    this.descriptor = descriptor;
    this.tableStart = Math.min(size, 4 + readAt(descriptor, 0, 4).readUInt32LE());
    this.recordsStart = this.tableStart + 4 * (BUCKETS + 1);
    this.header = JSON.parse(readAt(descriptor, 4, this.tableStart - 4).toString());
    this.covered = new Map(this.header.segments);
    if (this.header.version !== INDEX_VERSION || size !== this.recordsStart + this.header.count * RECORD_BYTES)
      throw new Error("The index can't be used.");
  }

  /** The newest entry with this key. */
  find(key: string): EntryLocation | undefined {
    const wanted = Buffer.from(key, "hex");
    const bounds = readAt(this.descriptor, this.tableStart + 4 * wanted.readUInt16LE(), 8);
    const [from, to] = [bounds.readUInt32LE(0), Math.min(bounds.readUInt32LE(4), this.header.count)];
    if (to <= from) return undefined;
    const records = this.records(from, to);
    let newest: EntryLocation | undefined;
    for (let at = 0; at < records.length; at += RECORD_BYTES) {
      const fields = at + KEY_BYTES;
      if (wanted.compare(records, at, fields) !== 0) continue;
      const time = records.readUIntLE(fields + 14, 6);
      const [segment] = this.header.segments[records.readUInt32LE(fields)] ?? [];
      if (segment !== undefined && time >= (newest?.time ?? 0))
        newest = {
          segment,
          offset: records.readUIntLE(fields + 4, 6),
          length: records.readUInt32LE(fields + 10),
          time,
        };
    }
    return newest;
  }

  records(from = 0, to = this.header.count): Buffer {
    return readAt(this.descriptor, this.recordsStart + from * RECORD_BYTES, (to - from) * RECORD_BYTES);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** `covered` starts with the segments of `earlier`, in their order, so that its records can be copied as they are. */
export function writeIndex(
  file: string,
  earlier: CacheIndex | undefined,
  added: ReadonlyMap<string, EntryLocation>,
  covered: Covered,
): void {
  const numbers = new Map([...covered.keys()].map((name, index) => [name, index]));
  const old = earlier?.records() ?? Buffer.alloc(0);
  const unsorted = Buffer.concat([old], old.length + added.size * RECORD_BYTES);
  let end = old.length;
  for (const [key, { segment, offset, length, time }] of added) {
    end += unsorted.write(key, end, "hex");
    end = unsorted.writeUInt32LE(numbers.get(segment) ?? 0, end);
    end = unsorted.writeUIntLE(offset, end, 6);
    end = unsorted.writeUInt32LE(length, end);
    end = unsorted.writeUIntLE(time, end, 6);
  }

  const next = new Uint32Array(BUCKETS + 1);
  for (let at = 0; at < end; at += RECORD_BYTES) (next[unsorted.readUInt16LE(at) + 1] as number)++;
  const table = Buffer.alloc(4 * (BUCKETS + 1));
  for (let bucket = 1; bucket <= BUCKETS; bucket++) {
    (next[bucket] as number) += next[bucket - 1] as number;
    table.writeUInt32LE(next[bucket] as number, 4 * bucket);
  }
  const records = Buffer.allocUnsafe(end);
  for (let at = 0; at < end; at += RECORD_BYTES)
    unsorted.copy(records, RECORD_BYTES * (next[unsorted.readUInt16LE(at)] as number)++, at, at + RECORD_BYTES);

  const header: Header = { version: INDEX_VERSION, segments: [...covered], count: end / RECORD_BYTES };
  const start = Buffer.from(`....${JSON.stringify(header)}`);
  start.writeUInt32LE(start.length - 4);
  writeWhole(file, Buffer.concat([start, table, records]));
}
