import type { Model } from "../../core/model.js";
import { dataUrl } from "../../core/picture.js";
import type { AssistantMessage, Message } from "../../core/transcript.js";
import { withSchemaInPrompt } from "../plain-messages.js";
import type { ChatRequest } from "../types.js";
import type { Dialect } from "./dialects.js";

export interface WireCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
  /** Gemini's signed thinking. */
  extra_content?: unknown;
}

/** What a server needs back with a reply of its own. */
export interface NativeFields {
  reasoning_content?: string;
  /** OpenRouter's signed or encrypted thinking. */
  reasoning_details?: object[];
  tool_calls?: WireCall[];
  /** The items of a reply from the Responses API. */
  output?: object[];
}

const LIMIT_FIELDS = ["max_tokens", "max_completion_tokens", "max_output_tokens"];
/** Some servers' own names for the limit. They are sent as they are, and may win over ours. */
const OTHER_LIMIT_FIELDS = ["n_predict", "num_predict", "max_new_tokens"];

/** A limit that is null or negative asks for none. */
function limitsIn(config: Model["config"], fields: readonly string[]): number[] {
  const given = fields.map((field) => config?.[field]).filter((value) => value !== undefined);
  return given.map((value) => (Number(value) > 0 ? Number(value) : Number.POSITIVE_INFINITY));
}

/** The longest reply that is asked for. */
export function replyLimit({ config, maxTokens }: Model): number {
  const given = limitsIn(config, LIMIT_FIELDS);
  return given.length > 0 ? Math.max(...given) : maxTokens;
}

/** The most output that one request can be billed for. */
export function mostOutputTokens(model: Model): number {
  const replies = Math.max(Number(model.config?.n) || 1, Number(model.config?.best_of) || 1);
  return replies * Math.max(replyLimit(model), ...limitsIn(model.config, OTHER_LIMIT_FIELDS));
}

/** What both APIs are sent, before it is put in the form of either. */
interface CommonParts {
  system?: string;
  messages: Message[];
  limit?: number;
  streams: boolean;
  /** Without the limit. */
  config: Record<string, unknown>;
}

export function commonParts(model: Model, request: ChatRequest, dialect: Dialect): CommonParts {
  const limit = Math.min(replyLimit(model), dialect.mostTokens);
  const config = Object.entries(model.config ?? {}).filter(([field]) => !LIMIT_FIELDS.includes(field));
  const { system, messages } = dialect.replyFormat === "json_schema" ? request : withSchemaInPrompt(request);
  // These APIs can't clear a message, so one whose turn is over is left out. A tool result ends the turn too.
  const lastInput = messages.findLastIndex(({ role }) => role === "user" || role === "tool");
  return {
    system: system || undefined,
    messages: messages.filter((message, index) => message.role !== "system" || !message.clear || index > lastInput),
    limit: Number.isFinite(limit) && !dialect.omitsLimit ? limit : undefined,
    streams: dialect.streams && model.config?.stream !== false,
    config: Object.fromEntries(config),
  };
}

export function chatBody(model: Model, request: ChatRequest, dialect: Dialect): Record<string, unknown> {
  const { system, messages, limit, streams, config } = commonParts(model, request, dialect);
  const { tools, outputSchema: schema } = request;
  const wire = messages.map((message) => wireMessage(message, dialect));
  const formats = {
    json_schema: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
    json_object: { type: "json_object" },
    text: undefined,
  };
  return {
    model: model.name,
    messages: system ? [{ role: "system", content: system }, ...wire] : wire,
    // A server that ignores the newer field must still be given the older.
    ...(model.config?.max_completion_tokens !== undefined && { max_completion_tokens: limit }),
    [dialect.limitField]: limit,
    temperature: model.temperature,
    reasoning_effort: model.effort,
    tools: tools?.length
      ? tools.map(({ name, description, input }) => ({
          type: "function",
          function: { name, description, parameters: input },
        }))
      : undefined,
    response_format: schema && formats[dialect.replyFormat],
    ...(streams && { stream: true, stream_options: { include_usage: true } }),
    ...config,
  };
}

function wireMessage(message: Message, dialect: Dialect): object {
  if (message.role === "tool") return { role: "tool", tool_call_id: message.toolCallId, content: message.content };
  if (message.role === "user" && message.images) {
    const images = message.images.map((picture) => ({ type: "image_url", image_url: { url: dataUrl(picture) } }));
    return { role: "user", content: [...images, { type: "text", text: message.content }] };
  }
  if (message.role !== "assistant") return { role: message.role, content: message.content };
  const {
    reasoning_content,
    reasoning_details,
    tool_calls = wireCalls(message),
  } = (message.native ?? {}) as NativeFields;
  return {
    role: "assistant",
    content: tool_calls ? message.content || null : message.content,
    reasoning_content: reasoning_content ?? (dialect.needsReasoning ? "" : undefined),
    reasoning_details,
    tool_calls,
  };
}

export function wireCalls({ toolCalls }: AssistantMessage): WireCall[] | undefined {
  if (!toolCalls?.length) return undefined;
  return toolCalls.map(({ id, name, input }) => ({
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input instanceof Object ? input : {}) },
  }));
}
