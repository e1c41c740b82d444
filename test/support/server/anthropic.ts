import { checkMessageRequest } from "./anthropic-rules.js";
import { dollarsFor } from "./claude-models.js";
import { errorBody, halves, refuseIf, sendError, sendJson, sendReply, textOf } from "./http.js";
import { blocksOf, consultCache, type Prompt, signatureOf } from "./prompt.js";
import { outputTokens, type State } from "./state.js";
import type { Exchange, Json, Reply, Route, SeenRequest } from "./types.js";

const STOPS = { end: "end_turn", length: "max_tokens", context: "model_context_window_exceeded", tools: "tool_use" };

const event = (data: Json) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
const OVERLOADED = event(errorBody({ status: 529, message: "Overloaded" }));

export function anthropicRoutes(state: State): Route[] {
  async function messages(exchange: Exchange) {
    state.checkKey(exchange);
    const { reply, message } = await answer(state, exchange);
    if (reply.status) return sendError(exchange.response, reply);
    return sendReply(
      exchange.response,
      reply,
      message && exchange.body.stream ? events(message) : message,
      OVERLOADED,
      event({ type: "ping" }),
    );
  }
  function count(exchange: Exchange) {
    state.checkKey(exchange);
    refuseIf("max_tokens" in exchange.body, "max_tokens: Extra inputs are not permitted");
    sendJson(exchange.response, { input_tokens: checkMessageRequest(exchange.body, exchange.headers).tokens });
  }
  return [
    [/^POST \/v1\/messages$/, messages],
    [/^POST \/v1\/messages\/count_tokens$/, count],
  ];
}

/** Checks, answers and bills one call. There is no message when the reply is a failure that bills nothing. */
export async function answer(state: State, call: Omit<Exchange, "response">, batch?: string) {
  const prompt = checkMessageRequest(call.body, call.headers);
  refuseIf(!(call.body.max_tokens >= 1), "max_tokens: Field required");
  const cache = consultCache(state.promptCache, prompt);
  const request = describe(call, batch);
  const reply = await state.ask(request);
  if (reply.status || reply.fault === "silent" || reply.fault === "expire") return { reply };
  cache.publish();
  const usage = { ...cache.usage, output: outputTokens(reply), ...reply.usage };
  state.charge(request, usage, dollarsFor(request.model, usage, batch !== undefined));
  const stop = reply.stop ?? (reply.toolCalls?.length ? "tools" : "end");
  const counts = {
    input_tokens: usage.input,
    cache_creation_input_tokens: usage.cacheWrite,
    cache_read_input_tokens: usage.cacheRead,
    output_tokens: usage.output,
  };
  const message = {
    id: `msg_${state.bill.calls}`,
    type: "message",
    role: "assistant",
    model: request.model,
    content: contentOf(reply, prompt),
    stop_reason: reply.stop === null ? null : (STOPS[stop] ?? stop),
    stop_sequence: null,
    stop_details: reply.refusedAs && { type: "refusal", category: reply.refusedAs },
    usage: reply.usage === null ? undefined : counts,
  };
  return { reply, message };
}

function describe({ body, headers, url }: Omit<Exchange, "response">, batch?: string): SeenRequest {
  const messages = body.messages.flatMap(({ role, content }) => {
    const results = blocksOf(content).filter(({ type }) => type === "tool_result");
    const text = textOf(content);
    const tools = results.map((result) => ({ role: "tool", text: textOf(result.content) }));
    return results.length > 0 && !text ? tools : [...tools, { role, text }];
  });
  const lastUser = messages.findLast(({ role }) => role === "user")?.text ?? "";
  const system = body.system === undefined ? undefined : textOf(body.system);
  const tools = body.tools?.map(({ name }) => name) ?? [];
  return { api: "anthropic", model: body.model, system, messages, lastUser, tools, body, headers, url, batch };
}

function contentOf({ text, thinking, toolCalls = [] }: Reply, { blocks, digestOf }: Prompt) {
  const content: Json[] = [];
  if (thinking !== undefined)
    content.push({ type: "thinking", thinking, signature: signatureOf(digestOf(blocks.length), thinking) });
  if (text) content.push({ type: "text", text });
  for (const [index, { id, name, input = {} }] of toolCalls.entries())
    content.push({ type: "tool_use", id: id ?? `toolu_${blocks.length}_${index}`, name, input });
  return content;
}

export function events({ content, stop_reason, stop_details, usage, ...rest }: Json) {
  const opening = { ...rest, content: [], stop_reason: null, usage: usage && { ...usage, output_tokens: 1 } };
  const closing = {
    delta: { stop_reason, stop_details, stop_sequence: null },
    usage: usage && { output_tokens: usage.output_tokens },
  };
  return [
    { type: "message_start", message: opening },
    ...content.flatMap(blockEvents),
    { type: "message_delta", ...closing },
    { type: "message_stop" },
  ].map(event);
}

function blockEvents(block: Json, index: number) {
  const [empty, deltas] = splitBlock(block);
  return [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
  ];
}

function splitBlock({ type, text, thinking, signature, input }: Json): [object, object[]] {
  if (type === "text") return [{ text: "" }, halves(text).map((text) => ({ type: "text_delta", text }))];
  if (type === "tool_use")
    return [
      { input: {} },
      halves(JSON.stringify(input)).map((json) => ({ type: "input_json_delta", partial_json: json })),
    ];
  const deltas = halves(thinking).map((thinking) => ({ type: "thinking_delta", thinking }));
  return [{ thinking: "", signature: "" }, [...deltas, { type: "signature_delta", signature }]];
}
