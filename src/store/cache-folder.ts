import { randomBytes } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError, messageOf } from "../core/errors.js";
import { formatDuration } from "../core/format.js";
import { digest } from "../core/hash.js";
import { CACHE_FORMAT_VERSION } from "./cache-segment.js";
import { readStored, writeWhole } from "./durable.js";
import { type CachePaths, ReplyCache } from "./reply-cache.js";

const RESERVE_BYTES = 1024 * 1024;

/** As long as a batch may take. An older `--fresh` run's replies are no longer fresh. */
const RESUMABLE_MS = 24 * 3600_000;

/** The cache directory: `replies/` and their housekeeping, `batches/` under way, and `fresh/` runs that are unfinished. */
export class CacheFolder {
  readonly root: string;
  /** Says that an earlier `--fresh` run is being taken up. */
  resumption?: string;
  private reserve?: string;
  private freshMarker?: string;
  /** Replies from before this time are not used; zero but under `--fresh`. */
  since = 0;

  constructor(directory = ".promptstat") {
    this.root = resolve(directory);
  }

  replies(modelId: string): ReplyCache {
    return new ReplyCache(modelId, this.pathsOf(folderName(modelId)), this.since);
  }

  pathsOf(name: string): CachePaths {
    const under = (part: string): string => join(this.root, part, name);
    return { replies: under("replies"), index: under("index"), claims: under("claims"), used: under("used") };
  }

  batchesFolder(modelId: string, server: string): string {
    return join(this.root, "batches", folderName(`${modelId} ${server}`));
  }

  /** A recent, unfinished `--fresh` run of the same plan is taken up where it stopped. Nothing is written until `claim`. */
  startFresh(planHash: string): void {
    this.freshMarker = join(this.root, "fresh", `${planHash}.json`);
    const now = Date.now();
    const { since = 0 } = readStored<{ since: number }>(this.freshMarker, CACHE_FORMAT_VERSION) ?? {};
    const age = now - since;
    this.since = age >= 0 && age < RESUMABLE_MS ? since : now;
    if (this.since === since) {
      this.resumption =
        `Resuming the unfinished --fresh run that began ${formatDuration(age / 1000)} ago, and keeping its replies. ` +
        "Once this one ends, --fresh draws them all again.";
    }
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

function folderName(id: string): string {
  return `${id
    .replace(/ .*/, "")
    .replace(/[^\w.-]+/g, "-")
    .slice(-48)}-${digest(id).slice(0, 8)}`;
}
