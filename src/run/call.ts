import { createHash, type Hash } from "node:crypto";
import { digest, fingerprint } from "../core/hash.js";
import { memoised } from "../core/memo.js";
import type { Model } from "../core/model.js";
import type { Message } from "../core/transcript.js";
import { canonicalMessage, requestIdentity } from "../plan/request.js";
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
  /** Absent for a model that is under test. */
  role?: "judge" | "simulator";
}

/** Fails with a `ProviderError` once retries are spent, or with `RunStopped`. */
export type Ask = (call: Call) => Promise<PaidReply>;

/** All about a model that can change its replies. Its label, family and key can't. */
export function modelIdentity({ id, maxTokens, effort, temperature, config }: Model, server: string): string {
  return JSON.stringify([id, server, maxTokens, effort, temperature, config && fingerprint(config)]);
}

/** Stored caches depend on this form: a new field must leave the keys of requests that lack it as they are. */
export function cacheKey(identity: string, { draw, request, conversation }: Call): string {
  if (request.messages.length < LONG_CONVERSATION)
    return digest(JSON.stringify([identity, draw, ...requestIdentity(request)]));
  const [system, , ...rest] = requestIdentity({ ...request, messages: [] });
  const start = `${JSON.stringify([identity, draw, system]).slice(0, -1)},[`;
  const hash = runningHashOf(conversation).after(start, request.messages);
  return hash
    .update(`],${JSON.stringify(rest).slice(1)}`)
    .digest("hex")
    .slice(0, 32);
}

const LONG_CONVERSATION = 16;
const runningHashOf = memoised((_conversation: string) => new RunningHash(), 256);

/** Gives the same key without reading the earlier turns again, so that a conversation's time grows with its length. */
class RunningHash {
  private start = "";
  private readonly messages: Message[] = [];
  private hash = createHash("sha256");

  after(start: string, messages: readonly Message[]): Hash {
    if (start !== this.start || this.messages.some((message, index) => message !== messages[index])) {
      [this.start, this.messages.length] = [start, 0];
      this.hash = createHash("sha256").update(start);
    }
    // The last may be a probe, which the next request won't hold.
    const kept = Math.max(this.messages.length, messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const text = (from: number, to?: number): string =>
      messages
        .slice(from, to)
        .map((message, at) => (from + at > 0 ? "," : "") + JSON.stringify(canonicalMessage(message)))
        .join("");
    this.hash.update(text(this.messages.length, kept));
    for (let index = this.messages.length; index < kept; index++) this.messages.push(messages[index] as Message);
    return this.hash.copy().update(text(kept));
  }
}

/** A check's question is a call like any other. */
export function judgeThrough(ask: Ask): AskJudge {
  return async (model, { system, user, schema, attempt, vote = 1 }) => {
    const { completion, release } = await ask({
      model,
      request: { system, messages: [{ role: "user", content: user }], outputSchema: schema },
      draw: vote > 1 ? `judge ${attempt} vote ${vote}` : `judge ${attempt}`,
      turn: 1,
      conversation: `judge ${crypto.randomUUID()}`,
      continues: false,
      sharesSystem: true,
      role: "judge",
    });
    return { text: completion.text, complete: completion.stop === "end", isFromFirstRelease: release === undefined };
  };
}
