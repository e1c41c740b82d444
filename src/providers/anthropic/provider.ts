import type { Model } from "../../core/model.js";
import { findEndpoint, type Vendor } from "../http/endpoint.js";
import { explainFailure } from "../http/failure.js";
import { reportRateLimit } from "../http/rate-limit.js";
import type { Provider, ProviderOptions } from "../types.js";
import { createBatches } from "./batches.js";
import type { Connection } from "./client.js";
import { anthropicObjection } from "./models.js";
import { readReply, toCompletion } from "./reply.js";
import { betaHeaders, messageParams, promptParams } from "./request.js";

export const ANTHROPIC: Vendor = {
  baseUrl: "https://api.anthropic.com",
  baseUrlVariable: "ANTHROPIC_BASE_URL",
  keyVariables: ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"],
};

export function createAnthropicProvider(model: Model, { env, timeoutMs }: ProviderOptions): Provider {
  const endpoint = findEndpoint(model, env, ANTHROPIC);
  let connecting: Promise<Connection> | undefined;
  // A run that is wholly cached loads no HTTP client.
  const connection = (): Promise<Connection> =>
    (connecting ??= import("./client.js").then(({ connect }) => connect(model, endpoint, timeoutMs)));
  return {
    server: endpoint.server,
    cachesPrompts: true,
    objection: (request) => anthropicObjection(model, request),
    async prepare() {
      await connection();
    },
    // Streamed, so that a long reply is never mistaken for silence, and others can read the prompt cache early.
    async complete(request, context) {
      const { client, call, sourceOf } = await connection();
      const body = { ...messageParams(model, request, context), stream: true };
      return call(context.signal, async (options) => {
        // `messages.create` would print a warning on every call to a deprecated model.
        const response = await sourceOf(
          client.post("/v1/messages", { ...options, body, headers: betaHeaders([request]) }),
        );
        reportRateLimit(response.headers, context);
        return toCompletion(await readReply(response, () => context.onStart()));
      });
    },
    async countTokens(request) {
      const { client, call } = await connection();
      const count = await call(undefined, (options) =>
        client.messages.countTokens(promptParams(model, request), { ...options, headers: betaHeaders([request]) }),
      );
      return count.input_tokens;
    },
    batches: createBatches(model, connection, (error) => explainFailure(error, model, endpoint)),
  };
}
