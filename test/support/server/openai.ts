import { errorBody, halves, Refusal, refuseIf, sendError, sendReply, textOf } from "./http.js";
import { SERVICES, type Service, tokensIn } from "./services.js";
import { countTokens, outputTokens, type State } from "./state.js";
import type { Exchange, Json, Reply, Route, SeenRequest, Tokens } from "./types.js";

const STOPS = { end: "stop", refusal: "content_filter", context: "length", tools: "tool_calls" };

const event = (data: Json) => `data: ${JSON.stringify(data)}\n\n`;
const FAILED = event(errorBody({ status: 500, message: "The server had an error." }, true));

export function openAiRoutes(state: State): Route[] {
  const service = SERVICES[state.options.service ?? "openai"];
  async function complete(exchange: Exchange) {
    const { body, response } = exchange;
    // As on a server of one's own, the key may be left out.
    state.checkKey(exchange, { optional: true });
    checkRequest(body, state.options.openAiModels);
    service.check?.(body);
    const request = describe(exchange);
    const reply = await state.ask(request);
    if (reply.status) return sendError(response, reply, true);
    const input = tokensIn(service.kept?.(body.messages) ?? body.messages);
    const usage = { input, output: outputTokens(reply) * (body.n ?? 1), cacheRead: 0, cacheWrite: 0, ...reply.usage };
    if (reply.fault !== "silent") state.charge(request, usage, 0);
    const completion = completionOf(body, reply, usage, service);
    return sendReply(response, reply, body.stream ? events(completion, body, service) : completion, FAILED);
  }
  return [[/^POST \/v1\/chat\/completions$/, complete]];
}

function checkRequest(body: Json, models?: string[]) {
  if (!body.model || (models && !models.includes(body.model)))
    throw new Refusal(404, `The model \`${body.model}\` does not exist.`, "model_not_found");
  refuseIf(!body.messages?.length, "'messages' must hold at least one message.");
  refuseIf(body.stream_options && !body.stream, "'stream_options' is only allowed when 'stream' is true.");
  refuseIf(
    "max_tokens" in body && /^(gpt-5|o\d)/.test(body.model),
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  );
  let unanswered = new Set();
  for (const { role, content, tool_calls, tool_call_id } of body.messages) {
    refuseIf(!/^(system|developer|user|assistant|tool)$/.test(role), `Invalid role: '${role}'.`);
    refuseIf(content == null && !tool_calls, "Invalid value for 'content': expected a string, got null.");
    const isInOrder = role === "tool" ? unanswered.delete(tool_call_id) : unanswered.size === 0;
    refuseIf(!isInOrder, "Each of 'tool_calls' must be followed by one message with the role 'tool'.");
    if (tool_calls) unanswered = new Set(tool_calls.map(({ id }) => id));
  }
}

function describe({ body, headers, url }: Exchange): SeenRequest {
  const messages = body.messages.map(({ role, content }) => ({ role, text: textOf(content) }));
  const system = messages[0].role === "system" ? messages.shift().text : undefined;
  const lastUser = messages.findLast(({ role }) => role === "user")?.text ?? "";
  const tools = body.tools?.map((tool) => tool.function.name) ?? [];
  return { api: "openai", model: body.model, system, messages, lastUser, tools, body, headers, url };
}

function completionOf(body: Json, reply: Reply, usage: Tokens, service: Service) {
  const tool_calls = reply.toolCalls?.map(({ id, name, input = {} }, index) => ({
    id: id ?? `call_${body.messages.length}_${index}`,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  const stop = reply.stop ?? (tool_calls?.length ? "tools" : "end");
  const thinking = service.thinking ? service.thinking(reply) : { reasoning_content: reply.thinking };
  const message = { role: "assistant", content: reply.text ?? null, ...thinking, tool_calls };
  const prompt_tokens = usage.input + usage.cacheRead + usage.cacheWrite;
  const counts = {
    prompt_tokens,
    completion_tokens: usage.output - (service.hidesThinking ? countTokens(reply.thinking) : 0),
    total_tokens: prompt_tokens + usage.output,
    prompt_tokens_details: { cached_tokens: usage.cacheRead },
  };
  return {
    id: "chatcmpl-test",
    object: "chat.completion",
    created: Math.floor(Date.now() / 1000),
    model: body.model,
    system_fingerprint: service.fingerprint,
    choices: [{ index: 0, message, finish_reason: reply.stop === null ? null : (STOPS[stop] ?? stop) }],
    usage: reply.usage === null ? undefined : counts,
  };
}

function events({ choices: [{ message, finish_reason }], usage, ...rest }: Json, body: Json, service: Service) {
  const chunk = (fields: object) => event({ ...rest, object: "chat.completion.chunk", ...fields });
  const deltas = [
    { role: "assistant", content: "" },
    ...halves(message.reasoning_content ?? "").map((reasoning_content) => ({ reasoning_content })),
    ...halves(message.reasoning ?? "").map((reasoning) => ({ reasoning })),
    ...(message.reasoning_details ?? [])
      .flatMap(({ text, signature, ...kind }) => [
        ...halves(text).map((text) => ({ ...kind, text })),
        { ...kind, signature },
      ])
      .map((detail) => ({ reasoning_details: [detail] })),
    ...halves(message.content ?? "").map((content) => ({ content })),
    ...(message.tool_calls ?? []).flatMap((call, index) =>
      service.sharesIndex
        ? [{ tool_calls: [{ ...call, index: 0 }] }]
        : [
            { tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: "" } }] },
            ...halves(call.function.arguments).map((json) => ({
              tool_calls: [{ index, function: { arguments: json } }],
            })),
          ],
    ),
  ];
  const closing = chunk({ choices: [{ index: 0, delta: {}, finish_reason }] });
  const counts = body.stream_options?.include_usage && usage ? chunk({ choices: [], usage }) : "";
  return [
    ...deltas.map((delta) => chunk({ choices: [{ index: 0, delta, finish_reason: null }] })),
    `${closing}${counts}data: [DONE]\n\n`,
  ];
}
