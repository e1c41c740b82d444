import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { remembered } from "../core/memo.js";
import { CACHE_FORMAT_VERSION, listFolder } from "./cache-segment.js";
import { folderWatch, readStored, writeWhole } from "./durable.js";

export interface BatchRecord {
  /** Ends each item's id, which tells this batch from any other with the same requests. */
  nonce: string;
  created: number;
  size: number;
  /** The cache keys of its requests. A record from 0.1 lacks them, and so may hold any. */
  keys?: string[];
  /** Absent until the server has answered; a crash may have come between. */
  id?: string;
}

/** The batches that were submitted, or were about to be, and whose replies are not yet in the cache. */
export class BatchJournal {
  private readonly folder: string;
  private readonly hasChanged: () => boolean;
  private byKey = new Map<string | undefined, BatchRecord[]>();

  constructor(folder: string) {
    this.folder = folder;
    this.hasChanged = folderWatch(folder);
  }

  list(): BatchRecord[] {
    const files = listFolder(this.folder, ".json").map((name) => join(this.folder, name));
    return files.flatMap((file) => readStored<BatchRecord>(file, CACHE_FORMAT_VERSION) ?? []);
  }

  /** The batches in which this request may already be paid for. */
  holding(key: string): BatchRecord[] {
    if (this.hasChanged()) {
      this.byKey = new Map();
      for (const record of this.list())
        for (const held of record.keys ?? [undefined]) remembered(this.byKey, held, () => []).push(record);
    }
    return [...(this.byKey.get(key) ?? []), ...(this.byKey.get(undefined) ?? [])];
  }

  begin(keys: string[]): BatchRecord {
    const record = { nonce: randomBytes(6).toString("hex"), created: Date.now(), size: keys.length, keys };
    this.save(record);
    return record;
  }

  save(record: BatchRecord): void {
    writeWhole(this.fileOf(record), JSON.stringify({ formatVersion: CACHE_FORMAT_VERSION, ...record }));
  }

  end(record: BatchRecord): void {
    rmSync(this.fileOf(record), { force: true });
  }

  fileOf({ nonce }: BatchRecord): string {
    return join(this.folder, `${nonce}.json`);
  }
}
