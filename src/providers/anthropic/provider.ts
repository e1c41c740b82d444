import type { Anthropic, ClientOptions } from "@anthropic-ai/sdk";
import type { Model } from "../../core/model.js";
import { surrogateRemark } from "../http/body.js";
import { type Endpoint, findEndpoint, type Vendor } from "../http/endpoint.js";
import { explainFailure } from "../http/failure.js";
import { reportRateLimit } from "../http/rate-limit.js";
import { withSchemaInPrompt } from "../plain-messages.js";
import {
  type CallContext,
  type ChatRequest,
  type Completion,
  type Provider,
  type ProviderOptions,
  UnbilledError,
} from "../types.js";
import { createBatches, type Explain } from "./batches.js";
import type { Connection } from "./client.js";
import { anthropicObjection } from "./models.js";
import { readReply, toCompletion } from "./reply.js";
import { betaHeaders, messageParams, promptParams } from "./request.js";

export const ANTHROPIC: Vendor = {
  baseUrl: "https://api.anthropic.com",
  baseUrlVariable: "ANTHROPIC_BASE_URL",
  keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
};

/** Bedrock refuses a schema for some models, and so do gateways. */
const NO_SCHEMAS = /output_config(\.format)?: Extra inputs|structured.outputs|not support output.format/i;

/** Another company's service for Claude, reached through Anthropic's SDK for it. */
export interface Cloud extends Vendor {
  client(options: ClientOptions, endpoint: Endpoint): Promise<Anthropic>;
}

export function createAnthropicProvider(
  model: Model,
  { env, timeoutMs: idleMs }: ProviderOptions,
  cloud?: Cloud,
): Provider {
  const endpoint = findEndpoint(model, env, cloud ?? ANTHROPIC);
  let connecting: Promise<Connection> | undefined;
  // A run that is wholly cached loads no HTTP client.
  const connection = (): Promise<Connection> =>
    (connecting ??= import("./client.js").then(({ connect }) =>
      connect(model, endpoint, { env, idleMs }, cloud?.client),
    ));
  const explain: Explain = (error, signal) => explainFailure(error, model, endpoint, signal);
  let takesSchemas = true;

  // Streamed, so that a long reply is never mistaken for silence, and others can read the prompt cache early.
  async function complete(asked: ChatRequest, context: CallContext): Promise<Completion> {
    const { postMessage, betas } = await connection();
    const request = takesSchemas ? asked : withSchemaInPrompt(asked);
    const body = { ...messageParams(model, request, context), stream: true };
    try {
      const response = await postMessage(body, betaHeaders([request], betas), context.signal);
      reportRateLimit(response.headers, context);
      return toCompletion(await readReply(response, { idleMs, onStart: () => context.onStart() }));
    } catch (error) {
      const failure = explain(error, context.signal);
      const isAboutSchema = failure instanceof UnbilledError && NO_SCHEMAS.test(failure.message);
      if (!request.outputSchema || !isAboutSchema) throw failure;
      takesSchemas = false;
      return complete(asked, context);
    }
  }

  return {
    server: endpoint.server,
    cachesPrompts: true,
    objection: (request) => anthropicObjection(model, request),
    remark: surrogateRemark,
    async prepare() {
      await connection();
    },
    complete,
    async countTokens(request) {
      const { client, betas } = await connection();
      try {
        const headers = betaHeaders([request], betas);
        return (await client.messages.countTokens(promptParams(model, request), { headers })).input_tokens;
      } catch (error) {
        throw explain(error);
      }
    },
    batches: cloud ? undefined : createBatches(model, connection, explain),
  };
}
