import { digest, fingerprint } from "../core/hash.js";
import type { Model } from "../core/model.js";
import { requestIdentity } from "../plan/request.js";
import type { ChatRequest } from "../providers/types.js";
import type { AskJudge } from "../score/load-checks.js";
import type { PaidReply } from "../store/reply-cache.js";

export interface Call {
  model: Model;
  request: ChatRequest;
  /** Which draw of this request it is: the task and the repeat. Arms that send the same request share it. */
  draw: string;
  turn: number;
  conversation: string;
  continues: boolean;
  sharesSystem: boolean;
  /** Sent even if it is cached, and shared with no other arm. */
  redraw?: boolean;
  isJudge?: boolean;
}

/** Fails with a `ProviderError` once retries are spent, or with `RunStopped`. */
export type Ask = (call: Call) => Promise<PaidReply>;

/** All about a model that can change its replies. Its label, family and key can't. */
export function modelIdentity({ id, maxTokens, effort, temperature, config }: Model, server: string): string {
  return JSON.stringify([id, server, maxTokens, effort, temperature, config && fingerprint(config)]);
}

/** Stored caches depend on this form: a new field must leave the keys of requests that lack it as they are. */
export function cacheKey(identity: string, { draw, request }: Call): string {
  return digest(JSON.stringify([identity, draw, ...requestIdentity(request)]));
}

/** A check's question is a call like any other. */
export function judgeThrough(ask: Ask): AskJudge {
  return async (model, { system, user, schema, attempt }) => {
    const { completion } = await ask({
      model,
      request: { system, messages: [{ role: "user", content: user }], outputSchema: schema },
      draw: `judge ${attempt}`,
      turn: 1,
      conversation: `judge ${crypto.randomUUID()}`,
      continues: false,
      sharesSystem: true,
      isJudge: true,
    });
    return { text: completion.text, complete: completion.stop === "end" };
  };
}
