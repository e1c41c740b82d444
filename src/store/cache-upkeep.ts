import { closeSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { tryJson } from "../core/json.js";
import type { CacheFolder } from "./cache-folder.js";
import { listFolder, scanSegment, segmentHeader } from "./cache-segment.js";
import { USE_KEY_LENGTH, usedSince } from "./cache-use.js";
import { liveSegments, removeDeadClaims } from "./claims.js";
import { readAt, writeAll } from "./durable.js";
import { type CachePaths, newOwnerName, ReplyCache } from "./reply-cache.js";

export interface ModelCache {
  model: string;
  replies: number;
  bytes: number;
}

interface Entry {
  key: string;
  offset: number;
  length: number;
  time: number;
}

export function measureModels(folder: CacheFolder): ModelCache[] {
  return modelsIn(folder).map(({ model, paths, segments }) => {
    const found = { model, replies: 0, bytes: 0 };
    for (const segment of segments) {
      const file = join(paths.replies, segment);
      scanSegment(file, 0, () => found.replies++);
      found.bytes += sizeOf(file);
    }
    return found;
  });
}

/** Removes the replies that were neither drawn nor used at or after `cutoff`, and says how many went. */
export function pruneModels(folder: CacheFolder, cutoff: number): Omit<ModelCache, "model"> {
  const removed = { replies: 0, bytes: 0 };
  for (const { model, paths, segments } of modelsIn(folder)) {
    const before = removed.replies;
    const isLive = liveSegments(paths.claims);
    const used = usedSince(paths.used, cutoff);
    const entries = new Map(segments.map((segment) => [segment, entriesOf(join(paths.replies, segment))]));
    const newest = new Map<string, number>();
    for (const { list } of entries.values())
      for (const { key, time } of list) newest.set(key, Math.max(time, newest.get(key) ?? 0));
    const isKept = ({ key, time }: Entry): boolean =>
      time >= cutoff || (time === newest.get(key) && used.keys.has(key.slice(0, USE_KEY_LENGTH)));

    for (const [segment, { list, size }] of entries) {
      const file = join(paths.replies, segment);
      const kept = list.filter(isKept);
      if (kept.length === list.length || isLive(segment) || sizeOf(file) !== size) continue;
      // The copy is in place before the original goes, so that a run which is reading finds one or the other.
      const keptBytes = kept.length > 0 ? copyEntries(file, kept, model, paths) : 0;
      rmSync(file, { force: true });
      removed.replies += list.length - kept.length;
      removed.bytes += size - keptBytes;
    }
    for (const file of used.staleFiles) rmSync(file, { force: true });
    removeDeadClaims(paths.claims);
    if (removed.replies > before) reindex(model, paths);
  }
  return removed;
}

function modelsIn(folder: CacheFolder): { model: string; paths: CachePaths; segments: string[] }[] {
  return listFolder(join(folder.root, "replies")).flatMap((name) => {
    const paths = folder.pathsOf(name);
    const segments = listFolder(paths.replies, ".jsonl").sort();
    const last = segments.at(-1);
    if (last === undefined) return [];
    // A cache from 0.1 has only its folder's name, in which the id's colon became a dash.
    return { model: modelOf(join(paths.replies, last)) ?? name.replace(/-[0-9a-f]{8}$/, ""), paths, segments };
  });
}

function modelOf(segment: string): string | undefined {
  const start = withOpen(segment, (descriptor) => readAt(descriptor, 0, 4096).toString()) ?? "";
  const { model } = Object(tryJson(start.slice(0, start.indexOf("\n")))?.value);
  return typeof model === "string" ? model : undefined;
}

function entriesOf(file: string): { list: Entry[]; size: number } {
  const [list, size] = [[] as Entry[], sizeOf(file)];
  scanSegment(file, 0, (key, offset, length, time) => list.push({ key, offset, length, time }));
  return { list, size };
}

function copyEntries(file: string, entries: readonly Entry[], model: string, paths: CachePaths): number {
  const copy = join(paths.replies, `${newOwnerName()}.jsonl`);
  const draft = `${copy}.tmp`;
  try {
    withOpen(file, (source) => {
      const target = openSync(draft, "wx");
      try {
        writeAll(target, segmentHeader(model));
        for (const { offset, length } of entries) writeAll(target, readAt(source, offset, length + 1));
      } finally {
        closeSync(target);
      }
      renameSync(draft, copy);
    });
  } finally {
    rmSync(draft, { force: true });
  }
  return sizeOf(copy);
}

function reindex(model: string, paths: CachePaths): void {
  rmSync(paths.index, { force: true });
  const cache = new ReplyCache(model, paths);
  cache.updateIndex();
  cache.close();
}

/** Undefined where another pruning has just removed the file. */
function withOpen<T>(file: string, use: (descriptor: number) => T): T | undefined {
  if (sizeOf(file) === 0) return undefined;
  const descriptor = openSync(file, "r");
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function sizeOf(file: string): number {
  return statSync(file, { throwIfNoEntry: false })?.size ?? 0;
}
