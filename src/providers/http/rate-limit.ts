import type { CallContext } from "../types.js";
import type { HttpResponse } from "./transport.js";

type ResponseHeaders = HttpResponse["headers"];

const UNIT_MS: Readonly<Record<string, number>> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** The headers of each bucket, as Anthropic and as OpenAI name them. */
const BUCKETS = [
  ...["requests", "tokens", "input-tokens", "output-tokens"].map((kind) => `anthropic-ratelimit-${kind}-*`),
  ...["requests", "tokens"].map((kind) => `x-ratelimit-*-${kind}`),
].map((pattern) => ({
  limit: pattern.replace("*", "limit"),
  remaining: pattern.replace("*", "remaining"),
  reset: pattern.replace("*", "reset"),
}));

/** Tells the runner of the bucket that is nearest to empty. */
export function reportRateLimit(headers: ResponseHeaders, context: CallContext): void {
  let nearest: { remainingShare: number; reset: string } | undefined;
  for (const { limit, remaining, reset } of BUCKETS) {
    const remainingShare = Number(headers[remaining]) / Number(headers[limit]);
    const isKnown = Number(headers[limit]) > 0 && remainingShare >= 0;
    if (isKnown && remainingShare < (nearest?.remainingShare ?? Number.POSITIVE_INFINITY)) {
      nearest = { remainingShare, reset };
    }
  }
  if (nearest) context.onRateLimit({ remainingShare: nearest.remainingShare, resetMs: waitMs(headers[nearest.reset]) });
}

export function retryAfterMs(headers: ResponseHeaders): number | undefined {
  const exact = Number.parseFloat(String(headers["retry-after-ms"]));
  return exact >= 0 ? exact : waitMs(headers["retry-after"]);
}

/** From seconds, a duration such as `1m30s`, or a date. */
function waitMs(header: ResponseHeaders[string]): number | undefined {
  if (typeof header !== "string") return undefined;
  if (/^-?[\d.]+$/.test(header)) return Number(header) >= 0 ? Number(header) * 1000 : undefined;
  if (/^([\d.]+(ms|s|m|h))+$/.test(header)) {
    const parts = [...header.matchAll(/([\d.]+)(ms|s|m|h)/g)];
    return parts.reduce((sum, [, amount, unit = ""]) => sum + Number(amount) * (UNIT_MS[unit] ?? 0), 0);
  }
  const date = Date.parse(header);
  return Number.isNaN(date) ? undefined : Math.max(0, date - Date.now());
}
