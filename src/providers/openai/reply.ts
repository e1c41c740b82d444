import { tryJson } from "../../core/json.js";
import type { Usage } from "../../core/model.js";
import { withoutThinking } from "../../text/thinking.js";
import { checkReplySize, readEventsOrJson, replyMeter, type Waiting } from "../http/body.js";
import { endedEarly, ServerError } from "../http/failure.js";
import type { HttpResponse } from "../http/transport.js";
import { type ChatRequest, type Completion, ProviderError } from "../types.js";
import type { NativeFields, WireCall } from "./request.js";

interface CallPiece {
  index?: number | null;
  id?: string;
  function?: { name?: string; arguments?: string | object | null };
  extra_content?: unknown;
}

interface ReasoningDetail {
  type?: string;
  text?: string;
  summary?: string;
  signature?: string | null;
}

/** A whole message, or one piece of a streamed one. */
interface Piece {
  content?: string | { type: string; text?: string }[] | null;
  reasoning?: string | null;
  reasoning_content?: string | null;
  reasoning_details?: ReasoningDetail[] | null;
  refusal?: string | null;
  tool_calls?: CallPiece[] | null;
}

export interface TokenCounts {
  prompt_tokens?: number;
  completion_tokens?: number;
  total_tokens?: number;
  prompt_tokens_details?: { cached_tokens?: number; cache_write_tokens?: number } | null;
  completion_tokens_details?: { reasoning_tokens?: number } | null;
  prompt_cache_hit_tokens?: number;
}

interface Chunk {
  choices?: { index?: number; message?: Piece; delta?: Piece; finish_reason?: string | null; error?: unknown }[];
  usage?: TokenCounts | null;
  system_fingerprint?: string;
  error?: unknown;
}

/** Each server has its own words for these. Any other, such as `abort`, leaves half a reply. */
const STOPS: readonly [Completion["stop"], RegExp][] = [
  ["end", /^(stop|stop_sequence|end|end_turn|eos|eos_token|completed?|tool_calls?|tool_use|function_call)$/i],
  ["length", /^(length|max_tokens|max_output_tokens|repetition)$/i],
  ["context", /^(model_length|model_context_window_exceeded)$/i],
  ["refusal", /^(content_filter|refusal|safety|sensitive|recitation|prohibited_content|guardrail_intervened)/i],
];

export async function readChat({ body }: HttpResponse, waiting: Waiting): Promise<ChatReply> {
  const reply = new ChatReply();
  const whole = await readEventsOrJson<Chunk, Chunk>(body, waiting, reply);
  if (whole && !whole.choices?.[0]?.message) throw new ServerError(whole);
  if (whole) reply.add(whole);
  else if (!reply.finishReason) {
    const advice = "If this server never gives one, set config: { stream: false }.";
    throw new ProviderError("transient", `${endedEarly().message} ${advice}`);
  }
  return reply;
}

/** Puts a reply together from its pieces. */
export class ChatReply {
  finishReason?: string;
  fingerprint?: string;
  private text = "";
  private reasoning = "";
  private refusal = "";
  private readonly details: ReasoningDetail[] = [];
  private readonly metered = replyMeter();
  private usage?: TokenCounts;
  private readonly calls: WireCall[] = [];
  /** The latest call under each index, and the id that the server gave it. */
  private readonly open = new Map<CallPiece["index"], { call: WireCall; id?: string }>();

  add(chunk: Chunk): boolean {
    const choice = chunk.choices?.find(({ index }) => !index);
    if (chunk.error || choice?.error) throw new ServerError(chunk.error ? chunk : choice);
    this.usage = chunk.usage ?? this.usage;
    this.fingerprint ??= chunk.system_fingerprint;
    this.finishReason = choice?.finish_reason || this.finishReason;
    const piece = choice?.delta ?? choice?.message ?? {};
    this.text += this.metered(visibleText(piece.content));
    this.reasoning += this.metered(piece.reasoning_content ?? "");
    this.refusal += this.metered(piece.refusal ?? "");
    for (const detail of piece.reasoning_details ?? []) this.addDetail(detail);
    for (const call of piece.tool_calls ?? []) this.addCall(call);
    return chunk.choices?.some(({ delta, finish_reason }) => finish_reason || saysAnything(delta ?? {})) ?? false;
  }

  toCompletion({ tools }: ChatRequest): Completion {
    const text = withoutThinking(this.text) || this.refusal;
    checkReplySize(Buffer.byteLength(text));
    const [ended] = STOPS.find(([, words]) => words.test(this.finishReason ?? "stop")) ?? [];
    if (!ended) throw endedEarly(this.finishReason);
    const stop = this.refusal ? "refusal" : ended;
    const usage = toUsage(this.usage);
    const calls = stop === "end" ? this.calls : [];
    // Thinking is wanted back only where there are tools, but then with every reply.
    const holdsMore = this.reasoning || this.details.length > 0 || calls.some((call) => call.extra_content);
    const native: NativeFields | undefined =
      holdsMore && (tools?.length || calls.length > 0)
        ? {
            reasoning_content: this.reasoning || undefined,
            reasoning_details: this.details.length > 0 ? this.details : undefined,
            tool_calls: calls.length > 0 ? calls : undefined,
          }
        : undefined;
    if (calls.length === 0) return { text, stop, usage, native };
    const toolCalls = calls.map(({ id, function: call }) => ({
      id,
      name: call.name,
      input: parseInput(call.arguments),
    }));
    return { text, stop: "tools", usage, toolCalls, native };
  }

  /** Text and summaries come in pieces, until a signature closes them. Encrypted thinking comes whole. */
  private addDetail(detail: ReasoningDetail): void {
    this.metered(detail.text ?? detail.summary ?? JSON.stringify(detail));
    const last = this.details.at(-1);
    const field = detail.type === "reasoning.text" ? "text" : detail.type === "reasoning.summary" && "summary";
    if (!field || !last || last.type !== detail.type || last.signature) this.details.push(detail);
    else Object.assign(last, { ...detail, [field]: (last[field] ?? "") + (detail[field] ?? "") });
  }

  private addCall({ index, id, function: { name, arguments: given } = {}, extra_content }: CallPiece): void {
    const input = this.metered(given instanceof Object ? JSON.stringify(given) : (given ?? ""));
    const open = this.open.get(index ?? undefined);
    let call = open?.call ?? (name || id ? undefined : this.calls.at(-1));
    // Gemini and Ollama give parallel calls one index, and some servers repeat a call's name with each piece of it.
    const isAnother = id ? id !== open?.id : typeof index !== "number";
    if (!call || (name && call.function.name && (isAnother || (input && tryJson(call.function.arguments))))) {
      const isUsable = id && !this.calls.some((earlier) => earlier.id === id);
      call = {
        id: isUsable ? id : `call_${this.calls.length}`,
        type: "function",
        function: { name: "", arguments: "" },
      };
      this.calls.push(call);
      this.open.set(index ?? undefined, { call, id });
    }
    call.function.name ||= name ?? "";
    call.function.arguments += input;
    call.extra_content ??= extra_content;
  }
}

function saysAnything(piece: Piece): boolean {
  const { content, reasoning, reasoning_content, reasoning_details, refusal, tool_calls } = piece;
  return [content, reasoning, reasoning_content, reasoning_details, refusal, tool_calls].some((part) => part?.length);
}

function visibleText(content: Piece["content"]): string {
  return Array.isArray(content)
    ? content.map((part) => (part.type === "text" ? part.text : "")).join("")
    : (content ?? "");
}

/** Arguments that are not JSON stay text, for the tool to refuse: that is the model's mistake, not the server's. */
export function parseInput(json: string): unknown {
  const parsed = tryJson(json || "{}");
  return parsed ? parsed.value : json;
}

/** `prompt_tokens` includes the cached ones. Gemini and xAI bill thinking, but leave it out of `completion_tokens`. */
export function toUsage(counts: TokenCounts | undefined): Usage | undefined {
  const { prompt_tokens: prompt, completion_tokens: visible, total_tokens: total } = counts ?? {};
  if (!counts || typeof prompt !== "number" || typeof (visible ?? total) !== "number") return undefined;
  const thinking = counts.completion_tokens_details?.reasoning_tokens ?? 0;
  const written = visible ?? 0;
  const output = Math.max(thinking > written ? written + thinking : written, (total ?? 0) - prompt);
  const cacheRead = counts.prompt_tokens_details?.cached_tokens ?? counts.prompt_cache_hit_tokens ?? 0;
  const cacheWrite = counts.prompt_tokens_details?.cache_write_tokens ?? 0;
  return { input: Math.max(0, prompt - cacheRead - cacheWrite), output, cacheRead, cacheWrite };
}
