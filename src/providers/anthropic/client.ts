import type Anthropic from "@anthropic-ai/sdk";
import { messageOf } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { readText } from "../http/body.js";
import { checkKeyCharacters, type Endpoint, missingKey } from "../http/endpoint.js";
import { explainFailure, quoteSafely, ServerError } from "../http/failure.js";
import { type HttpResponse, send } from "../http/transport.js";
import { ProviderError } from "../types.js";

/** The transport ends a call that falls silent; the SDK's limit on a whole call is only a last resort. */
const LONGEST_CALL_MS = 3_600_000;

export interface Connection {
  client: Anthropic;
  /** Makes a call through `client`, with these options. It fails with a `ProviderError`, or as the signal did. */
  call<Result>(
    signal: AbortSignal | undefined,
    ask: (options: Anthropic.RequestOptions) => Promise<Result>,
  ): Promise<Result>;
  /** The unread response to a call. */
  sourceOf(call: { asResponse(): Promise<Response> }): Promise<HttpResponse>;
}

/** Has no web stream, which is the dearest part of a `Response`: the body is read from `source`. */
class DirectResponse extends Response {
  readonly source: HttpResponse;

  constructor(source: HttpResponse) {
    const type = source.headers["content-type"];
    super(null, { status: source.status, headers: typeof type === "string" ? { "content-type": type } : {} });
    this.source = source;
  }

  override text(): Promise<string> {
    return readText(this.source.body);
  }

  override async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }
}

export async function connect(model: Model, endpoint: Endpoint, idleMs: number): Promise<Connection> {
  checkKeyCharacters(endpoint);
  if (model.apiKeyEnv && !endpoint.key) throw missingKey(model, endpoint);
  const sdk = await import("@anthropic-ai/sdk");
  const client = new sdk.Anthropic({
    apiKey: endpoint.key ?? null,
    authToken: null,
    // Left unset, a profile may name the server.
    baseURL: endpoint.isCustom || endpoint.key ? endpoint.baseUrl : null,
    defaultQuery: endpoint.query,
    defaultHeaders: endpoint.basicAuth && !endpoint.key ? { authorization: endpoint.basicAuth } : undefined,
    maxRetries: 0,
    timeout: LONGEST_CALL_MS,
    logLevel: "off",
    fetch: (url, init) => directFetch(String(url), init, idleMs),
  });
  // With no key, the SDK looks for a profile. Building a request is how to learn whether it found one.
  await client.buildRequest({ method: "post", path: "/v1/messages" }).catch((error: unknown) => {
    if (error instanceof sdk.CredentialsError && /^Could not resolve/.test(error.message))
      throw missingKey(model, endpoint);
    const reason = quoteSafely(messageOf(error), endpoint.secrets);
    throw new ProviderError(
      "credentials",
      `The Anthropic profile can't be used: ${reason} Set ${endpoint.keyVariable}.`,
    );
  });
  return {
    client,
    sourceOf: async (call) => ((await call.asResponse()) as DirectResponse).source,
    async call(signal, ask) {
      try {
        return await ask({ fetchOptions: { cancel: signal } as Anthropic.RequestOptions["fetchOptions"] });
      } catch (error) {
        signal?.throwIfAborted();
        const refused = error instanceof sdk.APIError && error.status !== undefined;
        const response = refused && { status: error.status, headers: Object.fromEntries(error.headers) };
        const cause = response ? new ServerError(error.error ?? error.message.replace(/^\d+ /, ""), response) : error;
        throw explainFailure(cause, model, endpoint);
      }
    },
  };
}

/** The caller's signal comes as `cancel`: given as `signal`, the SDK would hold a listener on it until collection. */
async function directFetch(
  url: string,
  init: (RequestInit & { cancel?: AbortSignal }) | undefined,
  idleMs: number,
): Promise<Response> {
  const source = await send({
    url,
    method: init?.method ?? "GET",
    headers: Object.fromEntries(init?.headers instanceof Headers ? init.headers : new Headers(init?.headers)),
    body: init?.body ? String(init.body) : undefined,
    signal: init?.cancel ?? init?.signal ?? undefined,
    idleMs,
  });
  const response = new DirectResponse(source);
  if (!response.ok)
    for (const [name, value] of Object.entries(source.headers)) response.headers.set(name, String(value));
  return response;
}
