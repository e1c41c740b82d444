import { setMaxListeners } from "node:events";
import type { ClientRequest, RequestOptions } from "node:http";
import { pipeline, Readable } from "node:stream";
import { urlToHttpOptions } from "node:url";
import { memoised } from "../../core/memo.js";
import type { Env } from "../../core/model.js";
import { ProviderError } from "../types.js";

/** What stays the same from one request to the next. */
export interface Transport {
  /** Where proxies are named. */
  env: Env;
  /** The longest that the server may stay silent, before or during its response. */
  idleMs: number;
  /** For a download: a redirect to another server is followed, without the credentials. */
  leavesServer?: boolean;
}

export interface HttpRequest extends Transport {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
}

export interface HttpResponse {
  status: number;
  /** By lower-case name. */
  headers: Readonly<Record<string, string | string[] | undefined>>;
  body: Readable;
}

const MOST_REDIRECTS = 5;
const addressOf = memoised((url: string) => urlToHttpOptions(new URL(url)), 64);

/**
 * Resolves when the headers arrive. It uses Node's own keep-alive client, since `fetch` and its web streams cost
 * several times as much for each call.
 */
export async function send(request: HttpRequest, hops = 0): Promise<HttpResponse> {
  request.signal?.throwIfAborted();
  const response = await (fetchHasProxy() ? sendByFetch(request) : sendDirectly(request));
  const { location } = response.headers;
  if (response.status < 300 || response.status >= 400 || typeof location !== "string") return response;
  response.body.destroy();
  return send(redirected(request, location, hops), hops + 1);
}

/** Neither the key nor the prompt may reach a server that the user did not name. */
function redirected(request: HttpRequest, location: string, hops: number): HttpRequest {
  const { origin } = new URL(request.url);
  const target = new URL(location, request.url);
  const { authorization: _, ...anonymous } = request.headers;
  if (hops < MOST_REDIRECTS && target.origin === origin) return { ...request, url: target.href };
  if (hops < MOST_REDIRECTS && request.leavesServer) return { ...request, url: target.href, headers: anonymous };
  const where = hops < MOST_REDIRECTS ? `to ${target.origin}, where nothing was sent` : "in a loop";
  throw new ProviderError("setup", `${origin} redirects ${where}. Give the server's final address as the base URL.`);
}

/** A dispatcher that the program has set through undici is known only to `fetch`. */
function fetchHasProxy(): boolean {
  const dispatcher: unknown = Reflect.get(globalThis, Symbol.for("undici.globalDispatcher.1"));
  return dispatcher instanceof Object && /Proxy|Mock/.test(dispatcher.constructor.name);
}

/** Loaded at the first call, which a run from the cache never makes. */
const clientFor = memoised((isSecure: boolean) => (isSecure ? import("node:https") : import("node:http")));

async function start({ url, method, headers, idleMs, env, signal }: HttpRequest): Promise<ClientRequest> {
  const { protocol, hostname, port, path } = addressOf(url);
  const sent = { "accept-encoding": "gzip", ...headers };
  const options: RequestOptions = { protocol, hostname, port, path, method, headers: sent, timeout: idleMs };
  const isSecure = protocol === "https:";
  const variable = (isSecure ? ["https_proxy", "HTTPS_PROXY"] : ["http_proxy", "HTTP_PROXY"]).find((name) =>
    env[name]?.trim(),
  );
  const proxied =
    variable &&
    (await import("./proxy.js")).requestByProxy(new URL(url), { ...options, cancel: signal }, variable, env);
  return proxied || (await clientFor(isSecure)).request(options);
}

async function sendDirectly(request: HttpRequest): Promise<HttpResponse> {
  const { url, body, signal, idleMs } = request;
  const outgoing = await start(request);
  const response = await new Promise<HttpResponse>((resolve, reject) => {
    let received: Readable | undefined;
    const fail = (error: Error): void => {
      (received ?? outgoing).destroy(error);
      // A request that has no socket yet would report this only when it got one.
      reject(error);
    };
    outgoing.on("timeout", () => fail(silence(url, idleMs)));
    outgoing.on("error", reject);
    outgoing.on(
      "close",
      whenAborted(signal, () => fail(new Error("The call was cancelled."))),
    );
    outgoing.on("response", (incoming) => {
      received = incoming;
      resolve({ status: incoming.statusCode ?? 0, headers: incoming.headers, body: incoming });
    });
    outgoing.end(body);
  });
  if (response.headers["content-encoding"] !== "gzip") return response;
  const { createGunzip } = await import("node:zlib");
  // The reader hears of a failure from the last stream.
  return { ...response, body: pipeline(response.body, createGunzip(), () => {}) };
}

async function sendByFetch({ url, method, headers, body, signal, idleMs }: HttpRequest): Promise<HttpResponse> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(silence(url, idleMs)), idleMs);
  const stopListening = whenAborted(signal, () => controller.abort());
  const finish = (): void => {
    clearTimeout(timer);
    stopListening();
  };
  try {
    const response = fromFetch(
      await fetch(url, { method, headers, body, signal: controller.signal, redirect: "manual" }),
    );
    response.body
      .on("close", finish)
      .pause()
      .on("data", () => timer.refresh());
    return response;
  } catch (error) {
    finish();
    throw error;
  }
}

export function fromFetch({ status, headers, body }: Response): HttpResponse {
  return { status, headers: Object.fromEntries(headers), body: Readable.from(body ?? [], { objectMode: false }) };
}

/** Returns the function that stops listening. */
function whenAborted(signal: AbortSignal | undefined, listener: () => void): () => void {
  // Every call in flight listens to the run's one signal.
  if (signal) setMaxListeners(0, signal);
  if (signal?.aborted) listener();
  signal?.addEventListener("abort", listener);
  return () => signal?.removeEventListener("abort", listener);
}

function silence(url: string, idleMs: number): ProviderError {
  return new ProviderError("transient", `${new URL(url).host} sent nothing for ${idleMs / 1000} s.`);
}
