import type Anthropic from "@anthropic-ai/sdk";
import type { Model } from "../../core/model.js";
import type { AssistantMessage, Message, Picture } from "../../core/transcript.js";
import type { CallContext, ChatRequest } from "../types.js";

type Block = Anthropic.ContentBlockParam;

interface WireMessage {
  role: "user" | "assistant" | "system";
  content: string | Block[];
  clear_at?: "next_user_message";
}

type CacheHints = Pick<CallContext, "continues" | "sharesSystem">;

const CACHE_MARK = { type: "ephemeral" } as const;
const CLEAR_AT_BETA = "mid-conversation-system-clear-at-2026-08-21";

/** `given` are the betas that the model's own headers ask for. */
export function betaHeaders(requests: readonly ChatRequest[], given?: string): Record<string, string> | undefined {
  const clears = (message: Message): boolean => message.role === "system" && message.clear === true;
  if (!requests.some(({ messages }) => messages.some(clears))) return undefined;
  return { "anthropic-beta": given ? `${given},${CLEAR_AT_BETA}` : CLEAR_AT_BETA };
}

/** All that counts as input. Without hints, nothing is marked for the prompt cache. */
export function promptParams(
  model: Model,
  request: ChatRequest,
  hints?: CacheHints,
): Anthropic.MessageCountTokensParams {
  const messages = wireMessages(request.messages);
  const marked = hints !== undefined && markConversation(messages, hints.continues);
  const text = request.system && /\S/.test(request.system) ? request.system : undefined;
  const format = request.outputSchema && ({ type: "json_schema", schema: request.outputSchema } as const);
  return {
    model: model.name,
    system: text && (marked || hints?.sharesSystem) ? [{ type: "text", text, cache_control: CACHE_MARK }] : text,
    messages: messages as Anthropic.MessageParam[],
    tools: request.tools?.length
      ? request.tools.map(({ name, description, input }) => ({
          name,
          description,
          input_schema: { type: "object", ...input },
        }))
      : undefined,
    output_config: model.effort || format ? { effort: model.effort, format } : undefined,
  };
}

export function messageParams(
  model: Model,
  request: ChatRequest,
  hints: CacheHints,
): Anthropic.MessageCreateParamsNonStreaming {
  // Only another maker's model behind this API gets this far with a temperature.
  const sampling = { temperature: model.temperature };
  return { ...promptParams(model, request, hints), max_tokens: model.maxTokens, ...sampling };
}

/** Neighbours of one role are joined, as the API asks of tool results and of system messages. */
function wireMessages(messages: readonly Message[]): WireMessage[] {
  const wire: WireMessage[] = [];
  for (const next of messages.map(wireMessage)) {
    const last = wire.at(-1);
    if (last?.role === next.role && last.clear_at === next.clear_at)
      last.content = [...blocksOf(last), ...blocksOf(next)];
    else wire.push(next);
  }
  return wire;
}

function wireMessage(message: Message): WireMessage {
  switch (message.role) {
    case "user":
      return {
        role: "user",
        content: message.images ? withPictures(message.content, message.images) : message.content,
      };
    case "system":
      return { role: "system", content: message.content, clear_at: message.clear ? "next_user_message" : undefined };
    case "assistant":
      return { role: "assistant", content: assistantContent(message) };
    case "tool": {
      const { toolCallId, content, isError } = message;
      const result = { tool_use_id: toolCallId, content: content || undefined, is_error: isError };
      return { role: "user", content: [{ type: "tool_result", ...result }] };
    }
  }
}

/** Pictures go first, as the API's guide advises. */
function withPictures(text: string, pictures: readonly Picture[]): Block[] {
  const images = pictures.map(({ mediaType, data }) => ({
    type: "image",
    source: { type: "base64", media_type: mediaType, data },
  }));
  return [...(images as Block[]), { type: "text", text }];
}

function assistantContent({ content, toolCalls, native }: AssistantMessage): string | Block[] {
  if (Array.isArray(native)) return native;
  if (!toolCalls?.length) return content;
  const calls = toolCalls.map(({ id, name, input }): Block => ({ type: "tool_use", id, name, input }));
  return /\S/.test(content) ? [{ type: "text", text: content }, ...calls] : calls;
}

function blocksOf({ content }: WireMessage): Block[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/**
 * Marks where the previous request ended, to read what it cached, and the end of this one only if a later request
 * will read it, since a write costs more than plain input. Returns whether it marked anything.
 */
function markConversation(messages: WireMessage[], continues: boolean): boolean {
  const previousEnd = messages.findLastIndex(({ role }) => role === "assistant");
  const ends = continues ? [previousEnd, messages.length] : [previousEnd];
  let marked = false;
  for (const end of ends) {
    const message = messages.findLast(({ clear_at }, index) => index < end && !clear_at);
    if (!message) continue;
    message.content = blocksOf(message).map((block, index, all) =>
      index === all.length - 1 ? { ...block, cache_control: CACHE_MARK } : block,
    );
    marked = true;
  }
  return marked;
}
