import { InputError, RunStopped } from "../core/errors.js";
import { formatDuration } from "../core/format.js";
import { ProviderError } from "../providers/types.js";
import type { Halt } from "./halt.js";

export const MOST_ATTEMPTS = 5;
const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 20_000;
/** A server that asks for a longer wait is left for a later run. */
const LONGEST_WAIT_MS = 120_000;

/** Doubles each time, with jitter so that calls which failed together don't return together. */
export function backoffMs(failures: number): number {
  return Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2);
}

export function isRetryable(error: unknown): error is ProviderError {
  return error instanceof ProviderError && (error.kind === "transient" || error.kind === "rate-limit");
}

/** When to come back, if the server asks for too long a wait. */
export function comeBackAdvice({ retryAfterMs = 0 }: ProviderError): string | undefined {
  if (retryAfterMs <= LONGEST_WAIT_MS) return undefined;
  const when = new Date(Date.now() + Math.min(retryAfterMs, 1e12)).toISOString().slice(0, 16).replace("T", " ");
  return `the server asks for a wait of ${formatDuration(retryAfterMs / 1000)}. Run this again after ${when} UTC.`;
}

/** What to throw for a failure that won't be tried again. One that every other call would meet too ends the run. */
export function escalate(error: unknown, halt: Halt): unknown {
  if (error instanceof RunStopped) return error;
  if (halt.signal.aborted) return new RunStopped(halt.reason?.message);
  if (error instanceof InputError) return halt.stop({ kind: "refused", message: error.message });
  if (!(error instanceof ProviderError)) return error;
  if (error.kind === "spend-limit") return halt.stop({ kind: "incomplete", message: error.message });
  const isUsersToMend = error.kind === "credentials" || error.kind === "unknown-model" || error.kind === "setup";
  return isUsersToMend ? halt.stop({ kind: "refused", message: error.message }) : error;
}

/** For a request that is free to repeat, about something that exists: so even a 404 may be a gateway's passing fault. */
export async function withRetries<T>(attempt: () => Promise<T>, halt: Halt): Promise<T> {
  for (let failures = 1; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof ProviderError) || error.kind === "credentials") throw escalate(error, halt);
      if (failures >= MOST_ATTEMPTS || comeBackAdvice(error)) throw error;
      await halt.sleep(error.retryAfterMs ?? backoffMs(failures));
    }
  }
}
