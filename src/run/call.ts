import { digest, fingerprint } from "../core/hash.js";
import { memoised } from "../core/memo.js";
import type { Model } from "../core/model.js";
import type { Message } from "../core/transcript.js";
import type { ChatRequest } from "../providers/types.js";
import type { Draw } from "../store/reply-cache.js";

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
export type Ask = (call: Call) => Promise<Draw>;

/** All about a model that can change its replies. Its label, family and key can't. */
export function modelIdentity({ id, maxTokens, effort, temperature, config }: Model, server: string): string {
  return JSON.stringify([id, server, maxTokens, effort, temperature, config && fingerprint(config)]);
}

/** Stored caches depend on this form: a new field must leave the keys of requests that lack it as they are. */
export function cacheKey(identity: string, { draw, request }: Call): string {
  return digest(JSON.stringify([identity, draw, ...requestIdentity(request)]));
}

/** Thousands of calls share a few system prompts. */
const promptDigest = memoised(digest, 64);

/** All of a request that can change its reply. */
export function requestIdentity(request: ChatRequest): unknown[] {
  return [request.system && promptDigest(request.system), ...afterSystem(request)];
}

export function requestBytes(request: ChatRequest): number {
  return Buffer.byteLength(JSON.stringify([request.system, ...afterSystem(request)]));
}

function afterSystem({ messages, tools, outputSchema, host }: ChatRequest): unknown[] {
  return [
    messages.map(canonicalMessage),
    tools,
    outputSchema,
    host && [host.deliver, host.frontMatter, host.workspace?.digest],
  ];
}

function canonicalMessage(message: Message): unknown[] {
  const { role, content } = message;
  switch (message.role) {
    case "assistant":
      return [role, content, message.toolCalls?.map(({ id, name, input }) => [id, name, input]), message.native];
    case "tool":
      return [role, content, message.toolCallId, message.isError ?? false];
    default:
      return message.role === "system" && message.clear ? [role, content, "clear"] : [role, content];
  }
}
