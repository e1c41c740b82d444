import { Anthropic, type ClientOptions, CredentialsError } from "@anthropic-ai/sdk";
import { messageOf } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { readText, wellFormed } from "../http/body.js";
import { checkCredentials, type Endpoint, missingKey } from "../http/endpoint.js";
import { accepted, quoteSafely } from "../http/failure.js";
import { fromFetch, type HttpResponse, send, type Transport } from "../http/transport.js";
import { ProviderError } from "../types.js";

/** The transport ends a call that falls silent; the SDK's limit on a whole call is only a last resort. */
const LONGEST_CALL_MS = 3_600_000;
const MESSAGES = "/v1/messages";

export interface Connection {
  client: Anthropic;
  /** Those that the model's own headers ask for. */
  betas?: string;
  /** The unread response. `messages.create` would print a warning on every call to a deprecated model. */
  postMessage(body: object, headers: Record<string, string> | undefined, signal: AbortSignal): Promise<HttpResponse>;
}

/** `cloudClient` makes the client of another of Anthropic's SDKs. */
export async function connect(
  model: Model,
  endpoint: Endpoint,
  transport: Transport,
  cloudClient?: (options: ClientOptions, endpoint: Endpoint) => Promise<Anthropic>,
): Promise<Connection> {
  checkCredentials(model, endpoint);
  const options: ClientOptions = {
    baseURL: endpoint.baseUrl,
    defaultQuery: endpoint.query,
    defaultHeaders: endpoint.headers,
    maxRetries: 0,
    timeout: LONGEST_CALL_MS,
    logLevel: "off",
    fetch: fetchWith(transport),
    middleware: [
      (request, next) =>
        next(typeof request.body === "string" ? { ...request, body: wellFormed(request.body) } : request),
    ],
  };
  const client = await (cloudClient ?? ownClient)(options, endpoint);
  const connection: Connection = {
    client,
    betas: endpoint.headers["anthropic-beta"],
    postMessage: (body, headers, signal) =>
      client.post(MESSAGES, { body, headers, signal }).asResponse().then(fromFetch),
  };
  if (cloudClient) return connection;
  // With no key, the SDK looks for a profile. Building a request is how to learn whether it found one.
  const { url, req } = await client.buildRequest({ method: "post", path: MESSAGES, body: {} }).catch((error) => {
    throw unusableProfile(error, model, endpoint);
  });
  if (!endpoint.key) return connection;
  // A key never expires, so the request that the SDK built serves every call, at far less cost.
  const fixed = Object.fromEntries(req.headers);
  connection.postMessage = (content, headers, signal) => {
    const body = wellFormed(JSON.stringify(content));
    return send({ ...transport, url, method: "POST", headers: { ...fixed, ...headers }, body, signal }).then(accepted);
  };
  return connection;
}

/** `send` in the form of `fetch`, so that the SDK's requests take the same path as all others. */
function fetchWith(transport: Transport): typeof fetch {
  return async (url, init = {}) => {
    const { status, headers, body } = await send({
      ...transport,
      url: String(url),
      method: init.method ?? "GET",
      headers: Object.fromEntries(new Headers(init.headers)),
      body: init.body ? String(init.body) : undefined,
      signal: init.signal ?? undefined,
    });
    // Node's `Response` takes any async iterable. Errors are read here, where their size is limited.
    const content = status < 300 && status !== 204 ? (body as unknown as BodyInit) : (await readText(body)) || null;
    return new Response(content, { status, headers: headers as Record<string, string> });
  };
}

function ownClient(options: ClientOptions, { key, isCustom, loginHeader, headers }: Endpoint): Anthropic {
  return new Anthropic({
    ...options,
    apiKey: key ?? null,
    authToken: null,
    // Left unset, a profile may name the server.
    baseURL: isCustom || key ? options.baseURL : null,
    // A server with a login of its own is not sent a profile's token.
    defaultHeaders: loginHeader && !key ? { authorization: null, ...headers } : headers,
  });
}

function unusableProfile(error: unknown, model: Model, endpoint: Endpoint): ProviderError {
  if (error instanceof CredentialsError && /^Could not resolve/.test(error.message)) return missingKey(model, endpoint);
  const reason = quoteSafely(messageOf(error), endpoint.secrets);
  return new ProviderError(
    "credentials",
    `The Anthropic profile can't be used: ${reason} Set ${endpoint.keyVariable}.`,
  );
}
