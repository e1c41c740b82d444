import { existsSync } from "node:fs";
import { InputError } from "../core/errors.js";
import { CacheFolder } from "../store/cache-folder.js";
import { type ModelCache, measureModels, pruneModels } from "../store/cache-upkeep.js";
import { checkOptions } from "./options.js";

export interface CacheOptions {
  /** Default `.promptstat`. */
  cacheDir?: string;
  /** First remove the replies that have not been drawn or used for this long, such as `30d`. */
  prune?: string;
}

export interface CacheResult {
  directory: string;
  /** The largest first. */
  models: ModelCache[];
  removed?: { replies: number; bytes: number };
}

const SECONDS_IN: Readonly<Record<string, number>> = { second: 1, minute: 60, hour: 3600, day: 86_400, week: 604_800 };

/** The size of the reply cache, by model. Pruning is safe while other runs use the cache. */
export function inspectCache(options: CacheOptions = {}): CacheResult {
  checkOptions(options, ["cacheDir", "prune"]);
  const { cacheDir, prune } = options;
  const folder = new CacheFolder(cacheDir);
  if (cacheDir !== undefined && !existsSync(folder.root))
    throw new InputError("does not exist. Check --cache-dir.", { file: folder.root });
  const removed = prune === undefined ? undefined : pruneModels(folder, Date.now() - millisecondsOf(prune));
  return { directory: folder.root, models: measureModels(folder).sort((a, b) => b.bytes - a.bytes), removed };
}

function millisecondsOf(age: string): number {
  const [, count, unit = "?"] = /^(\d+(?:\.\d+)?) ?([a-z]+?)s?$/.exec(age.trim()) ?? [];
  const name = Object.keys(SECONDS_IN).find((known) => known.startsWith(unit));
  if (name) return Number(count) * (SECONDS_IN[name] as number) * 1000;
  throw new InputError(`--prune: "${age}" is not an age. Give a number and s, m (minutes), h, d or w, such as 30d.`);
}
