import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../core/errors.js";
import { digest } from "../core/hash.js";
import { CACHE_FORMAT_VERSION } from "./cache-segment.js";
import { readStored, writeWhole } from "./durable.js";
import { ReplyCache } from "./reply-cache.js";

const RESERVE_BYTES = 1024 * 1024;

/** The cache directory: `replies/`, `batches/` that are under way, and `fresh/` runs that are unfinished. */
export class CacheFolder {
  private readonly root: string;
  private reserve?: string;
  private freshMarker?: string;
  /** Replies from before this time are not used; zero but under `--fresh`. */
  since = 0;

  constructor(directory = ".promptstat") {
    this.root = resolve(directory);
  }

  replies(modelId: string): ReplyCache {
    return new ReplyCache(join(this.root, "replies", folderName(modelId)), this.since);
  }

  batchesFolder(modelId: string, server: string): string {
    return join(this.root, "batches", folderName(`${modelId} ${server}`));
  }

  /** An unfinished `--fresh` run of the same plan is taken up where it stopped. Nothing is written until `claim`. */
  startFresh(planHash: string): void {
    this.freshMarker = join(this.root, "fresh", `${planHash}.json`);
    this.since = readStored<{ since: number }>(this.freshMarker, CACHE_FORMAT_VERSION)?.since ?? Date.now();
  }

  finishFresh(): void {
    if (this.freshMarker) rmSync(this.freshMarker, { force: true });
  }

  /** Before the first call: proves that replies can be kept, and sets room aside for those in flight if the disk fills. */
  claim(): void {
    if (this.reserve) return;
    try {
      // Only a folder that we made is ours to hide from git.
      if (mkdirSync(this.root, { recursive: true })) writeFileSync(join(this.root, ".gitignore"), "*\n");
      if (this.freshMarker)
        writeWhole(this.freshMarker, JSON.stringify({ formatVersion: CACHE_FORMAT_VERSION, since: this.since }));
      this.reserve = join(this.root, "reserve");
      writeFileSync(this.reserve, randomBytes(RESERVE_BYTES));
    } catch (error) {
      this.releaseReserve();
      throw new InputError(`can't hold the reply cache (${messageOf(error)}). Free some space, or use --cache-dir.`, {
        file: this.root,
      });
    }
  }

  releaseReserve(): void {
    if (this.reserve) rmSync(this.reserve, { force: true });
  }
}

export function listJsonFiles(folder: string): string[] {
  return existsSync(folder)
    ? readdirSync(folder).flatMap((name) => (name.endsWith(".json") ? [join(folder, name)] : []))
    : [];
}

function folderName(id: string): string {
  return `${id
    .replace(/ .*/, "")
    .replace(/[^\w.-]+/g, "-")
    .slice(-48)}-${digest(id).slice(0, 8)}`;
}
