import type { BudgetSection } from "../core/budget.js";
import type { Env, Usage } from "../core/model.js";
import type { Message, ToolCall, ToolSpec } from "../core/transcript.js";
import type { Delivery } from "../prompt/types.js";
import type { Bundle, Workspace } from "../workspace/types.js";

/** With the model's settings and the provider's `server`, this is all that decides a reply. */
export interface ChatRequest {
  system?: string;
  messages: readonly Message[];
  tools?: readonly ToolSpec[];
  /** A JSON Schema that the reply must fit. */
  outputSchema?: Record<string, unknown>;
  /** @internal Only for an application. */
  task?: { id: string; vars?: Readonly<Record<string, unknown>> };
  /** @internal Only for a provider that is itself a host. */
  host?: HostRequest;
}

/** @internal */
export interface HostRequest {
  deliver?: Delivery;
  frontMatter?: string;
  workspace?: Workspace;
  bundle?: Bundle;
  /** Beyond those that read, as the host's permission rules name them. */
  tools?: readonly string[];
  /** It is asked on a fork. */
  isProbe?: boolean;
  hasProbes?: boolean;
}

/** @internal One turn of a host's real conversation, captured on loopback. */
export interface HostTurn {
  /** All that it added to the request beside its own message. */
  sections: BudgetSection[];
  requestBytes: number;
  toolSchemaBytes: number;
  remarks: string[];
}

export interface Completion {
  /** Visible text, without thinking. */
  text: string;
  /** Calls for the runner to answer. */
  toolCalls?: ToolCall[];
  /** With `malformed-call`, the model wrote a tool call that can't be read, which is left in the text. */
  stop: "end" | "tools" | "length" | "refusal" | "context" | "malformed-call";
  /** Absent when the server reported none; the cost is then unknown. */
  usage?: Usage;
  /** See `AssistantMessage.native`. */
  native?: unknown;
  /** @internal The tool rounds that a host or an application ran before this text. An application may not say. */
  rounds?: Message[];
  /** @internal The call's own time, where `complete` also waited for its turn. */
  milliseconds?: number;
  /** US dollars, from a provider that knows better than the price table. */
  cost?: number;
  /** @internal How the server may have changed the experiment. They are kept with the reply, for later runs to repeat. */
  warnings?: string[];
}

export interface CallContext {
  signal: AbortSignal;
  /** The same for the same trial, turn and draw. */
  seed: number;
  /** Names the conversation within this run. */
  conversation: string;
  /** @internal Whether a later request will extend this one, so that caching its messages pays. */
  continues: boolean;
  /** @internal Whether other requests share this system prompt, so that caching it pays. */
  sharesSystem: boolean;
  /** @internal The response has begun, so its prompt-cache entry can be read. */
  onStart(): void;
  /** @internal What the server's headers say is left, for whichever limit is nearest to running out. */
  onRateLimit(state: { remainingShare: number; resetMs?: number }): void;
}

/** One way of reaching one model. Making one is cheap and needs no credentials; a fully cached run does no more. */
export interface Provider {
  /** Where requests go, without any secret. It is part of the cache key. */
  readonly server: string;
  /** The most calls that it can take at once. */
  readonly concurrency?: number;
  /** Loads code, credentials and weights, once, before the first call. */
  prepare?(signal: AbortSignal): Promise<void>;
  /** One attempt: the runner owns retries. Fails with a `ProviderError`. */
  complete(request: ChatRequest, context: CallContext): Promise<Completion>;
  close?(): Promise<void>;
}

/** @internal What only the built-in providers do, which the published types leave out. */
export interface Provider {
  /** It keeps each conversation's history itself, so a conversation can only be played from its first turn. */
  readonly ownsHistory?: boolean;
  /** One of its calls may be any number of a model's, so nothing but experience says what it can cost. */
  readonly isUnbounded?: boolean;
  /** It is the user's code, which may bill anything, and may ignore its signal. */
  readonly isUsers?: boolean;
  /** It is not the maker's own, and some others bill thinking beyond the limit on a reply. */
  readonly isUnknownServer?: boolean;
  /** What the user should hear before any call. */
  readonly warnings?: readonly string[];
  /** Has a prompt cache that one request should fill before the others start. */
  readonly cachesPrompts?: boolean;
  readonly batches?: Batches;
  /** Where settings make a request larger than it seems: the output that it allows in all, and the input that they add. */
  readonly asSent?: { outputTokens: number; addedBytes: number };
  /** Why this model can't take such a request, and the way out. Asked before anything is sent. */
  objection?(request: ChatRequest): string | undefined;
  /** What the user should hear before such a request is sent. */
  warning?(request: ChatRequest): string | undefined;
  /** What a reader of the report should know about such a request. */
  remark?(request: ChatRequest): string | undefined;
  /** The exact number of input tokens, at no cost. */
  countTokens?(request: ChatRequest): Promise<number>;
  /** From a host that is started as for this request. `failure` says why it did not reach the last message. */
  capture?(
    request: ChatRequest,
    messages: readonly string[],
    signal: AbortSignal,
  ): Promise<{ turns: HostTurn[]; failure?: string }>;
  endConversation?(conversation: string): void;
}

/** Slow work other than calls, such as a download or the wait for a batch. `done` and `total` are bytes. */
export interface ActivityEvent {
  activity: string;
  done?: number;
  total?: number;
}

export interface ProviderOptions {
  env: Env;
  /** The longest that a server may stay silent. */
  timeoutMs: number;
  onActivity(event: ActivityEvent): void;
}

export interface BatchItem {
  id: string;
  request: ChatRequest;
  continues: boolean;
  sharesSystem: boolean;
}

export interface BatchStatus {
  id: string;
  /** Milliseconds since 1970. */
  created: number;
  ended: boolean;
  total: number;
}

export interface Batches {
  /** Never retried by the provider: a second try could bill twice. */
  submit(items: readonly BatchItem[], signal: AbortSignal): Promise<BatchStatus>;
  status(id: string, signal: AbortSignal): Promise<BatchStatus>;
  /** Those created at or after a time, newest first. */
  since(time: number, signal: AbortSignal): Promise<BatchStatus[]>;
  /** An expired or cancelled item is a `transient` error, and a line that can't be read is undefined. */
  results(
    id: string,
    signal: AbortSignal,
  ): AsyncIterable<{ id: string; result: Completion | ProviderError } | undefined>;
}

/**
 * `rate-limit` and `transient` are tried again. `request` and `context` end one conversation.
 * The others stop the run; `setup` is a missing package, program or file.
 */
export type FailureKind =
  "rate-limit" | "transient" | "request" | "context" | "credentials" | "unknown-model" | "spend-limit" | "setup";

/** The message gives the cause and the way out, and never holds a secret. */
export class ProviderError extends Error {
  override readonly name = "ProviderError";
  readonly kind: FailureKind;
  readonly retryAfterMs?: number;

  constructor(kind: FailureKind, message: string, retryAfterMs?: number) {
    super(message);
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

/** @internal An application's own code failed, with no sign that a server did. */
export class AppBug extends ProviderError {}

/** The server turned the call away, or was never reached, so nothing was billed. Any other failure may have been. */
export class UnbilledError extends ProviderError {}
