import type Anthropic from "@anthropic-ai/sdk";
import type { Usage } from "../../core/model.js";
import { checkReplySize, readEventsOrJson, replyMeter, type Waiting } from "../http/body.js";
import { endedEarly, ServerError } from "../http/failure.js";
import type { HttpResponse } from "../http/transport.js";
import type { Completion } from "../types.js";

type TokenCounts = Partial<Anthropic.MessageDeltaUsage>;
type StreamEvent = Anthropic.RawMessageStreamEvent | { type: "error" };

interface WireReply {
  content: Anthropic.ContentBlock[];
  stop_reason: string | null;
  usage?: TokenCounts;
}

const STOPS: ReadonlyMap<string | null, Completion["stop"]> = new Map([
  ["end_turn", "end"],
  ["stop_sequence", "end"],
  ["tool_use", "end"],
  ["max_tokens", "length"],
  ["pause_turn", "length"],
  ["schema_enforcement_failed", "length"],
  ["refusal", "refusal"],
  ["model_context_window_exceeded", "context"],
]);

/** A message that came whole may give no reason. */
export function stopOf(reason: string | null): Completion["stop"] {
  const stop = reason ? STOPS.get(reason) : "end";
  if (!stop) throw endedEarly(reason);
  return stop;
}

export async function readReply({ body }: HttpResponse, waiting: Waiting): Promise<WireReply> {
  const stream = new ReplyStream();
  const whole = await readEventsOrJson<StreamEvent, WireReply>(body, waiting, stream);
  if (whole && !Array.isArray(whole.content)) throw new ServerError(whole);
  return whole ?? stream.finish();
}

/** Puts a message together from its events. */
class ReplyStream {
  private readonly reply: WireReply = { content: [], stop_reason: null };
  private readonly toolInputs = new Map<Anthropic.ToolUseBlock, string>();
  private readonly metered = replyMeter();
  private stopped = false;

  add(event: StreamEvent): boolean {
    const { reply } = this;
    if (event.type === "content_block_delta") this.extend(reply.content.at(-1), event.delta);
    else if (event.type === "content_block_start") reply.content.push(event.content_block);
    else if (event.type === "message_start") reply.usage = event.message.usage;
    else if (event.type === "message_stop") this.stopped = true;
    else if (event.type === "error") throw new ServerError(event);
    else if (event.type === "message_delta") {
      reply.stop_reason = event.delta.stop_reason;
      const counted = Object.entries(event.usage ?? {}).filter(([, count]) => count !== null);
      reply.usage = { ...reply.usage, ...Object.fromEntries(counted) };
    } else return event.type === "content_block_stop";
    return true;
  }

  finish(): WireReply {
    if (!this.stopped || !this.reply.stop_reason) throw endedEarly();
    if (stopOf(this.reply.stop_reason) === "end") {
      for (const [block, json] of this.toolInputs) block.input = JSON.parse(json || "{}");
    }
    return this.reply;
  }

  private extend(block: Anthropic.ContentBlock | undefined, delta: Anthropic.RawContentBlockDelta): void {
    if (delta.type === "text_delta" && block?.type === "text") block.text += this.metered(delta.text);
    else if (delta.type === "thinking_delta" && block?.type === "thinking")
      block.thinking += this.metered(delta.thinking);
    else if (delta.type === "signature_delta" && block?.type === "thinking") block.signature = delta.signature;
    else if (delta.type === "input_json_delta" && block?.type === "tool_use") {
      this.toolInputs.set(block, (this.toolInputs.get(block) ?? "") + this.metered(delta.partial_json));
    }
  }
}

export function toCompletion(reply: WireReply): Completion {
  const stop = stopOf(reply.stop_reason);
  // A call in a reply that was cut short may be half written, and is never answered.
  const blocks = reply.content.filter(({ type }) => type !== "tool_use" || stop === "end");
  const text = blocks.map((block) => (block.type === "text" ? block.text : "")).join("");
  checkReplySize(Buffer.byteLength(text));
  const completion: Completion = { text, stop, usage: toUsage(reply.usage) };
  const calls = blocks.filter((block) => block.type === "tool_use");
  if (calls.length > 0) {
    completion.stop = "tools";
    completion.toolCalls = calls.map(({ id, name, input }) => ({ id, name, input }));
  }
  if (blocks.some(({ type }) => type !== "text" && type !== "tool_use")) {
    // The API sometimes writes a blank text block, and refuses to take one back.
    completion.native = blocks.filter((block) => block.type !== "text" || /\S/.test(block.text));
  }
  return completion;
}

export function toUsage(counts: TokenCounts | undefined): Usage | undefined {
  if (typeof counts?.input_tokens !== "number") return undefined;
  return {
    input: counts.input_tokens,
    output: counts.output_tokens ?? 0,
    cacheRead: counts.cache_read_input_tokens ?? 0,
    cacheWrite: counts.cache_creation_input_tokens ?? 0,
  };
}
