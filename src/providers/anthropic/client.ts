import { Anthropic, CredentialsError } from "@anthropic-ai/sdk";
import { messageOf } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { checkKeyCharacters, type Endpoint, missingKey } from "../http/endpoint.js";
import { accepted, quoteSafely } from "../http/failure.js";
import { fetchWith } from "../http/fetch.js";
import { fromFetch, type HttpResponse, send } from "../http/transport.js";
import { ProviderError } from "../types.js";

/** The transport ends a call that falls silent; the SDK's limit on a whole call is only a last resort. */
const LONGEST_CALL_MS = 3_600_000;
const MESSAGES = "/v1/messages";

export interface Connection {
  client: Anthropic;
  /** The unread response. `messages.create` would print a warning on every call to a deprecated model. */
  postMessage(body: object, headers: Record<string, string> | undefined, signal: AbortSignal): Promise<HttpResponse>;
}

export async function connect(model: Model, endpoint: Endpoint, idleMs: number): Promise<Connection> {
  checkKeyCharacters(endpoint);
  if (model.apiKeyEnv && !endpoint.key) throw missingKey(model, endpoint);
  const client = new Anthropic({
    apiKey: endpoint.key ?? null,
    authToken: null,
    // Left unset, a profile may name the server.
    baseURL: endpoint.isCustom || endpoint.key ? endpoint.baseUrl : null,
    defaultQuery: endpoint.query,
    defaultHeaders: endpoint.basicAuth && !endpoint.key ? { authorization: endpoint.basicAuth } : undefined,
    maxRetries: 0,
    timeout: LONGEST_CALL_MS,
    logLevel: "off",
    fetch: fetchWith({ idleMs }),
  });
  // With no key, the SDK looks for a profile. Building a request is how to learn whether it found one.
  const { url, req } = await client.buildRequest({ method: "post", path: MESSAGES, body: {} }).catch((error) => {
    if (error instanceof CredentialsError && /^Could not resolve/.test(error.message))
      throw missingKey(model, endpoint);
    const reason = quoteSafely(messageOf(error), endpoint.secrets);
    throw new ProviderError(
      "credentials",
      `The Anthropic profile can't be used: ${reason} Set ${endpoint.keyVariable}.`,
    );
  });
  const fixed = Object.fromEntries(req.headers);
  return {
    client,
    // A key never changes, so the request that the SDK built serves every call, at far less cost. A token expires.
    postMessage: endpoint.key
      ? (body, headers, signal) =>
          send({
            url,
            method: "POST",
            headers: { ...fixed, ...headers },
            body: JSON.stringify(body),
            signal,
            idleMs,
          }).then(accepted)
      : (body, headers, signal) => client.post(MESSAGES, { body, headers, signal }).asResponse().then(fromFetch),
  };
}
