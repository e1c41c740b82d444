import { halves, Refusal, refuseIf, sendError, sendReply } from "./http.js";
import { countTokens, outputTokens, type State } from "./state.js";
import type { Exchange, Json, Reply, Route, SeenRequest, Tokens } from "./types.js";

const FIELDS =
  /^(model|instructions|input|max_output_tokens|temperature|top_p|reasoning|tools|tool_choice|text|store|include|stream)$/;
const REASONS = { length: "max_output_tokens", refusal: "content_filter" };

const event = (data: Json) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
const FAILED = event({
  type: "response.failed",
  response: { status: "failed", error: { code: "server_error", message: "The server had an error." } },
});

/** OpenAI's Responses API. */
export function responsesRoutes(state: State): Route[] {
  async function respond(exchange: Exchange) {
    const { body, response } = exchange;
    state.checkKey(exchange, { optional: true });
    checkRequest(body);
    const request = describe(exchange);
    const reply = await state.ask(request);
    if (reply.status) return sendError(response, reply, true);
    const input = request.messages.reduce((sum, { text }) => sum + countTokens(text), countTokens(request.system));
    const usage = { input, output: outputTokens(reply), cacheRead: 0, cacheWrite: 0, ...reply.usage };
    if (reply.fault !== "silent") state.charge(request, usage, 0);
    const whole = responseOf(body, reply, usage);
    return sendReply(response, reply, body.stream ? events(whole) : whole, FAILED, event({ type: "keepalive" }));
  }
  return [[/^POST \/v1\/responses$/, respond]];
}

function checkRequest(body: Json) {
  for (const field of Object.keys(body)) refuseIf(!FIELDS.test(field), `Unknown parameter: '${field}'.`);
  for (const tool of body.tools ?? []) refuseIf(!tool.name, "Missing required parameter: 'tools[0].name'.");
  refuseIf(
    body.text?.format?.type === "json_schema" && !body.text.format.name,
    "Missing required parameter: 'text.format.name'.",
  );
  const ids = (type: string) => body.input.flatMap((item) => (item.type === type ? [item.call_id] : [])).join();
  refuseIf(ids("function_call") !== ids("function_call_output"), "No tool output found for function call.");
  for (const [index, { type, id, encrypted_content }] of body.input.entries()) {
    if (type !== "reasoning") continue;
    if (!encrypted_content)
      throw new Refusal(404, `Item with id '${id}' not found. Items are not persisted when \`store\` is set to false.`);
    refuseIf(
      !body.input[index + 1]?.id,
      `Item '${id}' of type 'reasoning' was provided without its required following item.`,
    );
  }
}

function describe({ body, headers, url }: Exchange): SeenRequest {
  const messages = body.input.flatMap(({ role, content, output }) => {
    if (output !== undefined) return [{ role: "tool", text: output }];
    return role
      ? [{ role, text: Array.isArray(content) ? content.map(({ text = "" }) => text).join("") : content }]
      : [];
  });
  const lastUser = messages.findLast(({ role }) => role === "user")?.text ?? "";
  const tools = body.tools?.map(({ name }) => name) ?? [];
  return {
    api: "responses",
    model: body.model,
    system: body.instructions,
    messages,
    lastUser,
    tools,
    body,
    headers,
    url,
  };
}

function responseOf(body: Json, { text, thinking, toolCalls = [], stop = "end" }: Reply, usage: Tokens) {
  const at = body.input.length;
  const encrypted_content = body.include?.includes("reasoning.encrypted_content") ? `sealed ${thinking}` : null;
  const output = [
    thinking && { type: "reasoning", id: `rs_${at}`, summary: [], encrypted_content },
    text && { type: "message", id: `msg_${at}`, role: "assistant", content: [{ type: "output_text", text }] },
    ...toolCalls.map(({ id, name, input = {} }, index) => ({
      type: "function_call",
      id: `fc_${at}_${index}`,
      call_id: id ?? `call_${at}_${index}`,
      name,
      arguments: JSON.stringify(input),
    })),
  ].filter(Boolean);
  const input_tokens = usage.input + usage.cacheRead;
  return {
    object: "response",
    status: stop === "end" ? "completed" : "incomplete",
    incomplete_details: stop === "end" ? null : { reason: REASONS[stop] ?? stop },
    error: null,
    output,
    usage: {
      input_tokens,
      input_tokens_details: { cached_tokens: usage.cacheRead },
      output_tokens: usage.output,
      total_tokens: input_tokens + usage.output,
    },
  };
}

function events(response: Json) {
  return [
    {
      type: "response.created",
      response: { ...response, status: "in_progress", incomplete_details: null, output: [], usage: null },
    },
    ...response.output.flatMap((item) => [
      { type: "response.output_item.added", item: { type: item.type, id: item.id } },
      ...halves(item.content?.[0].text ?? "").map((delta) => ({ type: "response.output_text.delta", delta })),
      { type: "response.output_item.done", item },
    ]),
    { type: `response.${response.status}`, response },
  ].map(event);
}
