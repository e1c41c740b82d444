import { randomBytes } from "node:crypto";
import { closeSync, existsSync, mkdirSync, openSync, readdirSync, readSync } from "node:fs";
import { join } from "node:path";
import type { Completion } from "../providers/types.js";
import { type EntryLocation, entryLine, SEGMENT_HEADER, scanSegment } from "./cache-segment.js";
import { writeAll } from "./durable.js";

/** A reply, with what it took to get it. */
export interface PaidReply {
  completion: Completion;
  cost: number | null;
  saved: number;
  /** Absent for a reply from a batch. */
  milliseconds?: number;
  /** When it arrived, in milliseconds since 1970. */
  time: number;
}

const MOST_OPEN_FILES = 32;
const SCAN_BYTES = 1024 * 1024;

/**
 * One model's replies. Only their locations are held in memory. Each process appends to a file of its own, so
 * several can share the folder without a lock; of two replies with one key, the newer counts.
 */
export class ReplyCache {
  private readonly folder: string;
  private readonly index = new Map<string, EntryLocation>();
  private readonly readers = new Map<string, number>();
  private writer?: { file: string; descriptor: number; size: number };

  /** Replies from before `since` are ignored. */
  constructor(folder: string, since = 0) {
    this.folder = folder;
    const segments = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".jsonl")) : [];
    const buffer = Buffer.allocUnsafe(segments.length > 0 ? SCAN_BYTES : 0);
    for (const name of segments.sort()) {
      scanSegment(join(folder, name), buffer, (key, location) => {
        if (location.time >= (this.index.get(key)?.time ?? since)) this.index.set(key, location);
      });
    }
  }

  get(key: string): PaidReply | undefined {
    const location = this.index.get(key);
    if (!location) return undefined;
    const bytes = Buffer.allocUnsafe(location.length);
    try {
      const size = readSync(this.reader(location.file), bytes, 0, location.length, location.offset);
      const reply = JSON.parse(bytes.toString("utf8", 0, size)) as PaidReply;
      return typeof reply.completion.text === "string" ? reply : undefined;
    } catch {
      // Damaged or deleted since it was indexed.
      return undefined;
    }
  }

  /** Hands the reply to the operating system before returning, so that killing the process can't lose it. */
  put(key: string, { time, ...entry }: PaidReply): void {
    const line = entryLine(key, time, entry);
    try {
      const writer = this.writer ?? this.startSegment();
      writeAll(writer.descriptor, line);
      this.index.set(key, { file: writer.file, offset: writer.size, length: line.length - 1, time });
      writer.size += line.length;
    } catch (error) {
      // The segment may now end in half a line, which would spoil the next one.
      this.endSegment();
      throw error;
    }
  }

  close(): void {
    this.endSegment();
    this.closeReaders();
  }

  private startSegment(): NonNullable<ReplyCache["writer"]> {
    mkdirSync(this.folder, { recursive: true });
    const file = join(this.folder, `${Date.now()}-${randomBytes(4).toString("hex")}.jsonl`);
    this.writer = { file, descriptor: openSync(file, "ax"), size: SEGMENT_HEADER.length };
    writeAll(this.writer.descriptor, Buffer.from(SEGMENT_HEADER));
    return this.writer;
  }

  private endSegment(): void {
    if (this.writer) closeSync(this.writer.descriptor);
    this.writer = undefined;
  }

  private reader(file: string): number {
    let descriptor = this.readers.get(file);
    if (descriptor === undefined) {
      if (this.readers.size >= MOST_OPEN_FILES) this.closeReaders();
      descriptor = openSync(file, "r");
      this.readers.set(file, descriptor);
    }
    return descriptor;
  }

  private closeReaders(): void {
    for (const descriptor of this.readers.values()) closeSync(descriptor);
    this.readers.clear();
  }
}
