import { tryJson } from "../../core/json.js";
import type { Usage } from "../../core/model.js";
import { withoutThinking } from "../../text/thinking.js";
import { checkReplySize, readEventsOrJson, replyMeter } from "../http/body.js";
import { endedEarly, ServerError } from "../http/failure.js";
import type { HttpResponse } from "../http/transport.js";
import type { Completion } from "../types.js";
import type { NativeCalls, WireCall } from "./request.js";

interface CallPiece {
  index?: number;
  id?: string;
  function?: { name?: string; arguments?: string | object };
  extra_content?: unknown;
}

/** A whole message, or one piece of a streamed one. */
interface Piece {
  content?: string | { type: string; text?: string }[] | null;
  reasoning_content?: string | null;
  refusal?: string | null;
  tool_calls?: CallPiece[] | null;
}

interface TokenCounts {
  prompt_tokens?: number;
  completion_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  prompt_cache_hit_tokens?: number;
}

interface Chunk {
  choices?: { index?: number; message?: Piece; delta?: Piece; finish_reason?: string | null }[];
  usage?: TokenCounts | null;
  error?: unknown;
}

const STOPS: ReadonlyMap<string | undefined, Completion["stop"]> = new Map([
  ["length", "length"],
  ["model_length", "context"],
  ["content_filter", "refusal"],
]);

export async function readCompletion({ body }: HttpResponse, onStart: () => void): Promise<Completion> {
  const reply = new ReplyStream();
  const whole = await readEventsOrJson<Chunk, Chunk>(body, {
    onStart,
    onEvent: (chunk) => reply.add(chunk),
    onDone() {
      reply.finishReason ??= "stop";
    },
  });
  if (whole && !whole.choices?.[0]?.message) throw new ServerError(whole);
  if (whole) reply.add(whole);
  else if (!reply.finishReason) throw endedEarly();
  return reply.toCompletion();
}

class ReplyStream {
  finishReason?: string;
  private text = "";
  private reasoning = "";
  private refusal = "";
  private readonly metered = replyMeter();
  private usage?: TokenCounts;
  private readonly calls = new Map<number, WireCall>();

  add(chunk: Chunk): void {
    if (chunk.error) throw new ServerError(chunk);
    this.usage = chunk.usage ?? this.usage;
    const choice = chunk.choices?.find(({ index }) => !index);
    if (choice?.finish_reason === "error") throw endedEarly();
    this.finishReason = choice?.finish_reason || this.finishReason;
    const piece = choice?.delta ?? choice?.message ?? {};
    this.text += this.metered(visibleText(piece.content));
    this.reasoning += this.metered(piece.reasoning_content ?? "");
    this.refusal += this.metered(piece.refusal ?? "");
    for (const call of piece.tool_calls ?? []) this.addCall(call);
  }

  toCompletion(): Completion {
    const text = withoutThinking(this.text) || this.refusal;
    checkReplySize(Buffer.byteLength(text));
    const stop = this.refusal ? "refusal" : (STOPS.get(this.finishReason) ?? "end");
    const usage = toUsage(this.usage);
    const calls = [...this.calls.values()];
    if (stop !== "end" || calls.length === 0) return { text, stop, usage };
    const toolCalls = calls.map(({ id, function: call }) => ({
      id,
      name: call.name,
      input: parseInput(call.arguments),
    }));
    const native: NativeCalls = { reasoning_content: this.reasoning || undefined, tool_calls: calls };
    const holdsMore = this.reasoning || calls.some((call) => call.extra_content);
    return { text, stop: "tools", usage, toolCalls, native: holdsMore ? native : undefined };
  }

  private addCall({ index, id, function: { name, arguments: input = "" } = {}, extra_content }: CallPiece): void {
    // Without an index, a name starts a new call.
    const place = index ?? this.calls.size - (name ? 0 : 1);
    const call = this.calls.get(place) ?? {
      id: id || `call_${place}`,
      type: "function",
      function: { name: "", arguments: "" },
    };
    call.function.name ||= name ?? "";
    call.function.arguments += this.metered(input instanceof Object ? JSON.stringify(input) : (input ?? ""));
    call.extra_content ??= extra_content;
    this.calls.set(place, call);
  }
}

function visibleText(content: Piece["content"]): string {
  return Array.isArray(content)
    ? content.map((part) => (part.type === "text" ? part.text : "")).join("")
    : (content ?? "");
}

/** Arguments that are not JSON stay text, for the tool to refuse: that is the model's mistake, not the server's. */
function parseInput(json: string): unknown {
  const parsed = tryJson(json || "{}");
  return parsed ? parsed.value : json;
}

/** `prompt_tokens` includes the cached ones. */
function toUsage(counts: TokenCounts | undefined): Usage | undefined {
  if (typeof counts?.prompt_tokens !== "number") return undefined;
  const cacheRead = counts.prompt_tokens_details?.cached_tokens ?? counts.prompt_cache_hit_tokens ?? 0;
  const cacheWrite = counts.prompt_tokens_details?.cache_write_tokens ?? 0;
  const input = Math.max(0, counts.prompt_tokens - cacheRead - cacheWrite);
  return { input, output: counts.completion_tokens ?? 0, cacheRead, cacheWrite };
}
