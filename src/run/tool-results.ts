import { withinTime } from "../core/concurrency.js";
import { remembered } from "../core/memo.js";
import { ProviderError } from "../providers/types.js";
import type { CacheFolder } from "../store/cache-folder.js";
import type { ReplyCache } from "../store/reply-cache.js";
import type { Halt } from "./halt.js";
import type { ToolRunner } from "./own-tools.js";

interface Parts {
  folder: CacheFolder;
  cache(): ReplyCache;
  halt: Halt;
  timeoutMs: number;
  warn(warning: string): void;
}

/**
 * Runs the user's tool functions, and keeps their results beside the replies. A result with a time or a new id in it
 * would otherwise make every later request miss the cache, and a second run would repeat the tool's effects.
 */
export class ToolResults implements ToolRunner {
  readonly warn: (warning: string) => void;
  private readonly parts: Parts;
  private readonly running = new Map<string, Promise<string>>();

  constructor(parts: Parts) {
    this.parts = parts;
    this.warn = parts.warn;
  }

  /** For a pass that only looks: no function is run, and `missing` stands in for a result that is not kept. */
  cachedOr(missing: () => string): ToolRunner {
    return { result: async (key) => this.cached(key) ?? missing(), warn: () => {} };
  }

  private cached(key: string): string | undefined {
    return this.parts.cache().get(key)?.completion.text;
  }

  async result(key: string, run: (signal: AbortSignal) => Promise<string>): Promise<string> {
    const cached = this.cached(key);
    if (cached === undefined)
      return remembered(this.running, key, () => this.runAndKeep(key, run).finally(() => this.running.delete(key)));
    this.parts.cache().uses.note(key);
    return cached;
  }

  private async runAndKeep(key: string, run: (signal: AbortSignal) => Promise<string>): Promise<string> {
    const { folder, cache, halt, timeoutMs } = this.parts;
    halt.throwIfStopped();
    folder.claim();
    const text = (await withinTime(timeoutMs, halt.signal, run))?.value;
    if (text === undefined) {
      halt.throwIfStopped();
      const late = `gave no result within ${timeoutMs / 1000} seconds. Raise --timeout if it needs longer.`;
      throw new ProviderError("request", late);
    }
    const time = Math.max(Date.now(), folder.since);
    try {
      cache().put(key, { completion: { text, stop: "end" }, cost: 0, saved: 0, time });
    } catch {
      // The reply that comes next can't be kept either, and that stops the run with the reason.
    }
    return text;
  }
}
