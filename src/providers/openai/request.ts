import type { Model } from "../../core/model.js";
import type { AssistantMessage, Message } from "../../core/transcript.js";
import type { ChatRequest } from "../types.js";

export interface WireCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
  /** Gemini's signed thinking. */
  extra_content?: unknown;
}

/** What some servers need back with their own tool calls. */
export interface NativeCalls {
  reasoning_content?: string;
  tool_calls: WireCall[];
}

/** The ways in which compatible servers differ. */
export interface Dialect {
  limitField: "max_tokens" | "max_completion_tokens";
  streams: boolean;
}

export function chatBody(model: Model, request: ChatRequest, dialect: Dialect): Record<string, unknown> {
  const { tools, outputSchema: schema } = request;
  const streams = dialect.streams && model.config?.stream !== false;
  return {
    model: model.name,
    messages: wireMessages(request),
    [dialect.limitField]: model.maxTokens,
    temperature: model.temperature,
    reasoning_effort: model.effort,
    tools: tools?.length
      ? tools.map(({ name, description, input }) => ({
          type: "function",
          function: { name, description, parameters: input },
        }))
      : undefined,
    response_format: schema && { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
    ...(streams && { stream: true, stream_options: { include_usage: true } }),
    ...model.config,
  };
}

/** The dialect that a server's complaint asks for, if it asks for one. */
export function dialectAskedFor(complaint: string, dialect: Dialect): Dialect | undefined {
  if (dialect.limitField === "max_tokens" && /\buse\W+max_completion_tokens/i.test(complaint)) {
    return { ...dialect, limitField: "max_completion_tokens" };
  }
  if (dialect.streams && /\bstream(ing|_options)?\b/i.test(complaint)) return { ...dialect, streams: false };
  return undefined;
}

function wireMessages({ system, messages }: ChatRequest): object[] {
  // This API can't clear a message, so one whose turn is over is left out. A tool result ends the turn too.
  const lastInput = messages.findLastIndex(({ role }) => role === "user" || role === "tool");
  const shown = messages.filter((message, index) => message.role !== "system" || !message.clear || index > lastInput);
  const wire = shown.map(wireMessage);
  return system ? [{ role: "system", content: system }, ...wire] : wire;
}

function wireMessage(message: Message): object {
  if (message.role === "tool") return { role: "tool", tool_call_id: message.toolCallId, content: message.content };
  if (message.role === "assistant" && message.toolCalls?.length) {
    return { role: "assistant", content: message.content || null, ...callFields(message) };
  }
  return { role: message.role, content: message.content };
}

function callFields({ toolCalls = [], native }: AssistantMessage): NativeCalls {
  if (native) return native as NativeCalls;
  return {
    tool_calls: toolCalls.map(({ id, name, input }) => ({
      id,
      type: "function",
      function: { name, arguments: JSON.stringify(input instanceof Object ? input : {}) },
    })),
  };
}
