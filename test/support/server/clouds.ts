import { crc32 } from "node:zlib";
import { answer, events } from "./anthropic.js";
import { Refusal, refuseIf, sendJson, sendReply } from "./http.js";
import type { State } from "./state.js";
import type { Exchange, Json, Route } from "./types.js";

/** Claude on Bedrock and Vertex, which take the model in the path and the version in the body. */
export function cloudRoutes(state: State): Route[] {
  async function ask(exchange: Exchange, model: string) {
    const { anthropic_version, anthropic_beta, ...rest } = exchange.body;
    refuseIf(!anthropic_version, "anthropic_version: Field required");
    refuseIf("model" in rest, "model: Extra inputs are not permitted");
    const headers = {
      "anthropic-beta": anthropic_beta?.join(),
      ...exchange.headers,
      "anthropic-version": anthropic_version,
    };
    return answer(state, { url: exchange.url, headers, body: { ...rest, model } });
  }
  async function bedrock(exchange: Exchange) {
    const { url, headers, response } = exchange;
    const isSigned = headers.authorization?.startsWith(`AWS4-HMAC-SHA256 Credential=${state.key}/`);
    if (!isSigned && headers.authorization !== `Bearer ${state.key}`)
      return sendJson(response, { message: "The security token included in the request is invalid." }, 403);
    const [, model] = /anthropic\.(claude-.+?)(-v\d:\d)?\//.exec(decodeURIComponent(url)) ?? [];
    if (!model) return sendJson(response, { message: "The provided model identifier is invalid." }, 400);
    if (exchange.body.output_config?.format)
      return sendJson(response, { message: "output_config.format: Extra inputs are not permitted" }, 400);
    const { reply, message } = await ask(exchange, model);
    if (reply.status) return sendJson(response, { message: reply.message }, reply.status);
    const frames = events(message).map((text) =>
      frameOf({ bytes: Buffer.from(text.split("\ndata: ")[1]).toString("base64") }),
    );
    response.writeHead(200, { "content-type": "application/vnd.amazon.eventstream" }).end(Buffer.concat(frames));
  }
  async function vertex(exchange: Exchange) {
    state.checkKey(exchange);
    const [, model] = /models\/(.+):/.exec(decodeURIComponent(exchange.url));
    const { reply, message } = await ask(exchange, model.replace("@", "-"));
    if (reply.status) throw new Refusal(reply.status, reply.message);
    return sendReply(exchange.response, reply, message && events(message));
  }
  return [
    [/^POST \/model\/[^/]+\/invoke-with-response-stream$/, bedrock],
    [/^POST \/v1\/projects\/[^/]+\/locations\/[^/]+\/publishers\/anthropic\/models\/[^/]+:streamRawPredict$/, vertex],
  ];
}

/** One message of AWS's binary event stream: two lengths, headers and a payload, with a checksum after the first and last. */
function frameOf(payload: Json) {
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const checked = (...parts: Buffer[]) => Buffer.concat([...parts, word(crc32(Buffer.concat(parts)))]);
  const named = { ":event-type": "chunk", ":message-type": "event", ":content-type": "application/json" };
  const headers = Buffer.from(
    Object.entries(named).flatMap(([name, value]) => [
      name.length,
      ...Buffer.from(name),
      7,
      0,
      value.length,
      ...Buffer.from(value),
    ]),
  );
  const body = Buffer.from(JSON.stringify(payload));
  return checked(checked(word(16 + headers.length + body.length), word(headers.length)), headers, body);
}
