import type { IncomingHttpHeaders, ServerResponse } from "node:http";

// biome-ignore lint/suspicious/noExplicitAny: a request's body is whatever the client sent
export type Json = any;

export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** A call, in the same form on every API. */
export interface SeenRequest {
  api: "anthropic" | "openai" | "responses";
  model: string;
  system?: string;
  /** Without the system prompt. Each tool result is a message with the role `tool`. */
  messages: { role: string; text: string }[];
  lastUser: string;
  /** The names of the tools offered. */
  tools: string[];
  body: Json;
  headers: IncomingHttpHeaders;
  url: string;
  /** The id of the batch that it came in. */
  batch?: string;
  /** What it was billed for, once answered. */
  usage?: Tokens;
}

export interface Reply {
  text?: string;
  thinking?: string;
  toolCalls?: { name: string; input?: unknown; id?: string }[];
  /** `end`, `length`, `refusal`, `context`, or any value of the API's own. Null gives none. */
  stop?: string | null;
  /** The category of a refusal by a classifier, such as `cyber`. */
  refusedAs?: string;
  /** In place of the counted tokens. Null reports none. */
  usage?: Partial<Tokens> | null;
  /** Before the response begins. */
  delayMs?: number;
  /** Between a stream's events. */
  pauseMs?: number;
  headers?: Record<string, string>;
  /** An HTTP error, with `message` and `code`. In a batch, an errored item. */
  status?: number;
  message?: string;
  code?: string;
  /** More fields of the error, such as `metadata` or `details`. */
  error?: object;
  /**
   * `silent` never answers. Half way through the response, `stall` falls silent, `cut` drops the connection, `early`
   * ends it cleanly, `stream-error` sends an error event and `pings` only keeps it open. `expire` is for a batch item.
   */
  fault?: "silent" | "stall" | "cut" | "early" | "stream-error" | "pings" | "expire";
}

export type ServiceName = "openai" | "gemini" | "deepseek" | "openrouter" | "vllm" | "ollama";

export interface ServerOptions {
  /** Whose ways the chat completions route has. By default, OpenAI's. */
  service?: ServiceName;
  /** The key spans workspaces, so each request must name this one. */
  workspace?: string;
  /** `index` counts calls from 0. The default reply is "OK." */
  reply?(request: SeenRequest, index: number): string | Reply | undefined | Promise<string | Reply | undefined>;
  /** Before every response. */
  delayMs?: number;
  /** False keeps `requests` empty, for a benchmark. */
  record?: boolean;
  /** The key that it accepts. Null accepts any, or none. */
  key?: string | null;
  /** The names that the OpenAI route knows; by default, any. */
  openAiModels?: string[];
  /** How long a batch stays in progress. */
  batchMs?: number;
  /** Runs once a batch exists and before its id is returned. A fault or a status loses that response. */
  onBatch?(batch: Batch): Reply | undefined | Promise<Reply | undefined>;
}

export interface Batch {
  id: string;
  created: number;
  /** Each item's `custom_id`. */
  items: string[];
  /** Set when it has ended. */
  results?: Json[];
}

export interface Exchange {
  url: string;
  headers: IncomingHttpHeaders;
  body: Json;
  response: ServerResponse;
}

/** The pattern is for the method and path, such as `POST /v1/messages`. */
export type Route = [RegExp, (exchange: Exchange) => void | Promise<void>];
