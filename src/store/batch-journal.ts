import { randomBytes } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { listJsonFiles } from "./cache-folder.js";
import { CACHE_FORMAT_VERSION } from "./cache-segment.js";
import { readStored, writeWhole } from "./durable.js";

export interface BatchRecord {
  /** Ends each item's id, which tells this batch from any other with the same requests. */
  nonce: string;
  created: number;
  size: number;
  /** Absent until the server has answered; a crash may have come between. */
  id?: string;
}

/** The batches that were submitted, or were about to be, and whose replies are not yet in the cache. */
export class BatchJournal {
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  list(): BatchRecord[] {
    return listJsonFiles(this.folder).flatMap((file) => readStored<BatchRecord>(file, CACHE_FORMAT_VERSION) ?? []);
  }

  begin(size: number): BatchRecord {
    const record = { nonce: randomBytes(6).toString("hex"), created: Date.now(), size };
    this.save(record);
    return record;
  }

  save(record: BatchRecord): void {
    writeWhole(this.fileOf(record), JSON.stringify({ formatVersion: CACHE_FORMAT_VERSION, ...record }));
  }

  end(record: BatchRecord): void {
    rmSync(this.fileOf(record), { force: true });
  }

  private fileOf({ nonce }: BatchRecord): string {
    return join(this.folder, `${nonce}.json`);
  }
}
