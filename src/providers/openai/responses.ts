import type { Model } from "../../core/model.js";
import { dataUrl } from "../../core/picture.js";
import type { Message } from "../../core/transcript.js";
import { withoutThinking } from "../../text/thinking.js";
import { checkReplySize, readEventsOrJson, replyMeter, type Waiting } from "../http/body.js";
import { endedEarly, ServerError } from "../http/failure.js";
import type { HttpResponse } from "../http/transport.js";
import type { ChatRequest, Completion } from "../types.js";
import type { Dialect } from "./dialects.js";
import { parseInput, type TokenCounts, toUsage } from "./reply.js";
import { commonParts, type NativeFields, wireCalls } from "./request.js";

export function responsesBody(model: Model, request: ChatRequest, dialect: Dialect): Record<string, unknown> {
  const { system, messages, limit, streams, config } = commonParts(model, request, dialect);
  const { tools, outputSchema: schema } = request;
  // A config may have been written for Chat Completions, which has these at its top level.
  const { reasoning_effort: effort = model.effort, verbosity, reasoning, text, ...rest } = config;
  const formats = {
    json_schema: { type: "json_schema", name: "reply", strict: true, schema },
    json_object: { type: "json_object" },
    text: undefined,
  };
  const format = schema && formats[dialect.replyFormat];
  return {
    model: model.name,
    instructions: system,
    input: messages.flatMap(inputItems),
    max_output_tokens: limit,
    temperature: model.temperature,
    reasoning: effort || reasoning ? { effort, ...Object(reasoning) } : undefined,
    // Here tools are strict unless they say otherwise, which would make every argument required.
    tools: tools?.length
      ? tools.map(({ name, description, input }) => ({
          type: "function",
          name,
          description,
          parameters: input,
          strict: false,
        }))
      : undefined,
    text: format || verbosity || text ? { format, verbosity, ...Object(text) } : undefined,
    // Nothing is left on the server, so its thinking must come back to be sent again.
    store: false,
    include: dialect.encryptsReasoning ? ["reasoning.encrypted_content"] : undefined,
    stream: streams,
    ...rest,
  };
}

function inputItems(message: Message): object[] {
  const { role, content } = message;
  if (role === "tool") return [{ type: "function_call_output", call_id: message.toolCallId, output: content }];
  if (role === "user" && message.images) {
    const images = message.images.map((picture) => ({
      type: "input_image",
      image_url: dataUrl(picture),
      detail: "auto",
    }));
    return [{ role, content: [...images, { type: "input_text", text: content }] }];
  }
  if (role !== "assistant") return [{ role, content }];
  const calls = (wireCalls(message) ?? []).map((call) => ({
    type: "function_call",
    call_id: call.id,
    ...call.function,
  }));
  return (message.native as NativeFields | undefined)?.output ?? [...(content ? [{ role, content }] : []), ...calls];
}

type Item =
  | { type: "message"; phase?: string | null; content?: { text?: string; refusal?: string }[] }
  | { type: "function_call"; call_id: string; name: string; arguments: string }
  | { type: "reasoning"; encrypted_content?: string | null };

interface WireResponse {
  status?: string;
  incomplete_details?: { reason?: string } | null;
  output?: Item[];
  error?: unknown;
  usage?: {
    input_tokens?: number;
    output_tokens?: number;
    total_tokens?: number;
    input_tokens_details?: TokenCounts["prompt_tokens_details"];
  } | null;
}

interface StreamEvent {
  type?: string;
  delta?: unknown;
  item?: Item;
  response?: WireResponse;
  error?: unknown;
}

const STOPS: ReadonlyMap<string, Completion["stop"]> = new Map([
  ["completed", "end"],
  ["max_output_tokens", "length"],
  ["max_tokens", "length"],
  ["content_filter", "refusal"],
]);

export async function readResponse({ body }: HttpResponse, waiting: Waiting): Promise<Completion> {
  const metered = replyMeter();
  const items: Item[] = [];
  let latest: WireResponse | undefined;
  const whole = await readEventsOrJson<StreamEvent, WireResponse>(body, waiting, {
    add(event) {
      if (event.type === "error" || event.error) throw new ServerError(event);
      if (typeof event.delta === "string") metered(event.delta);
      if (event.type === "response.output_item.done" && event.item) items.push(event.item);
      latest = event.response ?? latest;
      return /^response\.(?!in_progress|queued)/.test(event.type ?? "");
    },
  });
  const response = whole ?? latest;
  if (response?.error || (whole && !whole.output)) throw new ServerError(response);
  const reason = response?.incomplete_details?.reason ?? response?.status ?? (whole && "completed");
  const stop = STOPS.get(reason ?? "");
  if (!response || !stop) throw endedEarly(reason === "in_progress" ? undefined : reason);
  // Some gateways leave the output out of the last event.
  return toCompletion(response.output?.length ? response.output : items, stop, response.usage);
}

function toCompletion(output: Item[], stop: Completion["stop"], counts: WireResponse["usage"]): Completion {
  const messages = output.flatMap((item) => (item.type === "message" ? [item.content ?? []] : []));
  const texts = messages.map((parts) => parts.map(({ text, refusal }) => text ?? refusal ?? "").join(""));
  const text = withoutThinking(texts.filter(Boolean).join("\n\n"));
  checkReplySize(Buffer.byteLength(text));
  const usage = toUsage({
    prompt_tokens: counts?.input_tokens,
    completion_tokens: counts?.output_tokens,
    total_tokens: counts?.total_tokens,
    prompt_tokens_details: counts?.input_tokens_details,
  });
  if (messages.flat().some(({ refusal }) => refusal)) return { text, stop: "refusal", usage };
  if (stop !== "end") return { text, stop, usage };
  const toolCalls = output.flatMap((item) =>
    item.type === "function_call" ? [{ id: item.call_id, name: item.name, input: parseInput(item.arguments) }] : [],
  );
  const holdsMore = output.some((item) => item.type === "reasoning" || (item.type === "message" && item.phase));
  // Thinking that was neither stored nor returned can't be referred to.
  const canGoBack = output.every((item) => item.type !== "reasoning" || item.encrypted_content);
  const native: NativeFields | undefined = holdsMore && canGoBack ? { output } : undefined;
  return toolCalls.length > 0 ? { text, stop: "tools", usage, toolCalls, native } : { text, stop, usage, native };
}
