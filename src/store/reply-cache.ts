import { randomBytes } from "node:crypto";
import { closeSync, mkdirSync, openSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Completion } from "../providers/types.js";
import { CacheIndex, type Covered, writeIndex } from "./cache-index.js";
import {
  type EntryLocation,
  entryLine,
  listFolder,
  SegmentReader,
  scanSegment,
  segmentHeader,
} from "./cache-segment.js";
import { UseLog } from "./cache-use.js";
import { Claims, liveSegments } from "./claims.js";
import { bestEffort, folderWatch, writeAll } from "./durable.js";

/** A reply, with what it took to get it. */
export interface PaidReply {
  completion: Completion;
  cost: number | null;
  saved: number;
  /** Absent for a reply from a batch. */
  milliseconds?: number;
  /** When it arrived, in milliseconds since 1970. */
  time: number;
  /** Absent from what promptstat 0.1 stored. */
  release?: 2;
}

/** Where one model's part of the cache is. */
export interface CachePaths {
  replies: string;
  index: string;
  claims: string;
  used: string;
}

/** With more than this outside the index, reading it at every start would cost more than indexing it. */
const MOST_UNINDEXED = { entries: 4096, bytes: 16 * 1024 * 1024 };

export function newOwnerName(): string {
  return `${Date.now()}-${randomBytes(4).toString("hex")}`;
}

/**
 * One model's replies. Each process appends to a segment of its own, so several can share the folder without a lock; of
 * two replies with one key, the newer counts. Memory holds only the locations of those that the index lacks.
 */
export class ReplyCache {
  readonly claims: Claims;
  readonly uses: UseLog;
  private readonly model: string;
  private readonly paths: CachePaths;
  private readonly since: number;
  private readonly owner = newOwnerName();
  private readonly hasNewFiles: () => boolean;
  private readonly unindexed = new Map<string, EntryLocation>();
  private readonly reader: SegmentReader;
  /** Segments that other processes may still append to. */
  private readonly growing = new Set<string>();
  private index?: CacheIndex;
  private covered: Covered = new Map();
  private writer?: { segment: string; descriptor: number };
  private segmentsWritten = 0;

  /** Replies from before `since` are ignored. */
  constructor(model: string, paths: CachePaths, since = 0) {
    this.model = model;
    this.paths = paths;
    this.since = since;
    this.reader = new SegmentReader(paths.replies);
    this.claims = new Claims(paths.claims, this.owner);
    this.uses = new UseLog(paths.used, this.owner);
    this.hasNewFiles = folderWatch(paths.replies);
    this.load(CacheIndex.open(paths.index));
  }

  get(key: string): PaidReply | undefined {
    let line = this.read(key);
    // Pruning has moved it, or the index is of other files.
    if (line === null) line = this.load(undefined).read(key);
    const reply = line ? bestEffort(() => JSON.parse(line) as PaidReply) : undefined;
    return typeof reply?.completion?.text === "string" ? reply : undefined;
  }

  /** Takes in what other processes have stored since the last look. */
  refresh(): void {
    if (this.hasNewFiles()) {
      for (const segment of listFolder(this.paths.replies, ".jsonl"))
        if (!this.covered.has(segment)) this.growing.add(segment);
    }
    for (const segment of this.growing) this.scan(segment);
  }

  /** Hands the reply to the operating system before returning, so that killing the process can't lose it. */
  put(key: string, { time, ...entry }: PaidReply): void {
    const line = entryLine(key, time, entry);
    try {
      const { segment, descriptor } = this.writer ?? this.startSegment();
      const offset = this.covered.get(segment) ?? 0;
      writeAll(descriptor, line);
      this.unindexed.set(key, { segment, offset, length: line.length - 1, time });
      this.covered.set(segment, offset + line.length);
    } catch (error) {
      // The segment may now end in half a line, which would spoil the next one.
      this.endSegment();
      throw error;
    }
  }

  /** Worth doing after a run, and never needed. */
  updateIndex(): void {
    let bytes = 0;
    for (const [segment, size] of this.covered) bytes += size - (this.index?.covered.get(segment) ?? 0);
    if (this.unindexed.size > MOST_UNINDEXED.entries || bytes > MOST_UNINDEXED.bytes)
      bestEffort(() => writeIndex(this.paths.index, this.index, this.unindexed, this.covered));
  }

  close(): void {
    this.endSegment();
    this.reader.close();
    this.index?.close();
    this.index = undefined;
    this.uses.close();
    this.claims.close();
  }

  private load(index: CacheIndex | undefined): this {
    // Before the segments are read, so that none can grow unseen.
    const isLive = liveSegments(this.paths.claims);
    const segments = listFolder(this.paths.replies, ".jsonl").sort();
    const sizes = new Map(segments.map((segment) => [segment, this.sizeOf(segment)]));
    const isSound = index && [...index.covered].every(([segment, bytes]) => (sizes.get(segment) ?? -1) >= bytes);
    if (!isSound) index?.close();
    this.index?.close();
    this.index = isSound ? index : undefined;
    this.covered = new Map(this.index?.covered);
    this.unindexed.clear();
    for (const [segment, size] of sizes) {
      this.scan(segment, size);
      if (isLive(segment) && !segment.startsWith(this.owner)) this.growing.add(segment);
    }
    return this;
  }

  private sizeOf(segment: string): number {
    return statSync(join(this.paths.replies, segment), { throwIfNoEntry: false })?.size ?? 0;
  }

  private scan(segment: string, size = this.sizeOf(segment)): void {
    const start = this.covered.get(segment) ?? 0;
    if (size <= start) return;
    const end = scanSegment(join(this.paths.replies, segment), start, (key, offset, length, time) => {
      if (time >= (this.unindexed.get(key)?.time ?? 0)) this.unindexed.set(key, { segment, offset, length, time });
    });
    this.covered.set(segment, end);
  }

  /** Null where the entry is no longer where it was. */
  private read(key: string): string | undefined | null {
    const [recent, indexed] = [this.unindexed.get(key), this.index?.find(key)];
    const location = indexed && indexed.time > (recent?.time ?? -1) ? indexed : recent;
    if (!location || location.time < this.since) return undefined;
    const line = bestEffort(() => this.reader.read(location));
    return line?.startsWith(`{"key":"${key}"`) ? line : null;
  }

  private startSegment(): NonNullable<ReplyCache["writer"]> {
    this.claims.enter();
    mkdirSync(this.paths.replies, { recursive: true });
    const segment = `${this.owner}-${++this.segmentsWritten}.jsonl`;
    const header = segmentHeader(this.model);
    this.writer = { segment, descriptor: openSync(join(this.paths.replies, segment), "ax") };
    writeAll(this.writer.descriptor, header);
    this.covered.set(segment, header.length);
    return this.writer;
  }

  private endSegment(): void {
    if (this.writer) closeSync(this.writer.descriptor);
    this.writer = undefined;
  }
}
