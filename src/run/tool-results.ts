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
    const { folder, cache, halt } = this.parts;
    halt.throwIfStopped();
    folder.claim();
    const text = await this.inTime(run);
    const time = Math.max(Date.now(), folder.since);
    try {
      cache().put(key, { completion: { text, stop: "end" }, cost: 0, saved: 0, time });
    } catch {
      // The reply that comes next can't be kept either, and that stops the run with the reason.
    }
    return text;
  }

  /** The function may ignore its signal, so it is not waited for. */
  private async inTime(run: (signal: AbortSignal) => Promise<string>): Promise<string> {
    const { halt, timeoutMs } = this.parts;
    const call = new AbortController();
    const stop = (): void => call.abort();
    const timer = setTimeout(stop, Math.min(timeoutMs, 2 ** 31 - 1));
    halt.signal.addEventListener("abort", stop);
    try {
      const stopped = new Promise<undefined>((resolve) =>
        call.signal.addEventListener("abort", () => resolve(undefined)),
      );
      const text = await Promise.race([stopped, run(call.signal)]);
      if (text !== undefined) return text;
      halt.throwIfStopped();
      throw new ProviderError(
        "request",
        `gave no result within ${timeoutMs / 1000} seconds. Raise --timeout if it needs longer.`,
      );
    } finally {
      clearTimeout(timer);
      halt.signal.removeEventListener("abort", stop);
    }
  }
}
