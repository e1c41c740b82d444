import { setMaxListeners } from "node:events";
import { request as requestHttp } from "node:http";
import { pipeline, Readable } from "node:stream";
import { urlToHttpOptions } from "node:url";
import { memoised } from "../../core/memo.js";
import { ProviderError } from "../types.js";

export interface HttpRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal?: AbortSignal;
  /** The longest that the server may stay silent, before or during its response. */
  idleMs: number;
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
export async function send(request: HttpRequest): Promise<HttpResponse> {
  let { url } = request;
  for (let hops = 0; ; hops++) {
    request.signal?.throwIfAborted();
    const response = await (fetchHasProxy() ? sendByFetch(url, request) : sendDirectly(url, request));
    const { location } = response.headers;
    if (response.status < 300 || response.status >= 400 || typeof location !== "string") return response;
    response.body.destroy();
    url = redirectTarget(url, location, hops);
  }
}

/** Neither the key nor the prompt may reach a server that the user did not name. */
function redirectTarget(from: string, location: string, hops: number): string {
  const { origin } = new URL(from);
  const target = new URL(location, from);
  if (target.origin === origin && hops < MOST_REDIRECTS) return target.href;
  const where = target.origin === origin ? "in a loop" : `to ${target.origin}, where nothing was sent`;
  throw new ProviderError("setup", `${origin} redirects ${where}. Give the server's final address as the base URL.`);
}

/** Node's client obeys `NODE_USE_ENV_PROXY` as `fetch` does, but knows nothing of a dispatcher set through undici. */
function fetchHasProxy(): boolean {
  const dispatcher: unknown = Reflect.get(globalThis, Symbol.for("undici.globalDispatcher.1"));
  return dispatcher instanceof Object && /Proxy|Mock/.test(dispatcher.constructor.name);
}

async function sendDirectly(
  url: string,
  { method, headers, body, signal, idleMs }: HttpRequest,
): Promise<HttpResponse> {
  const start = url.startsWith("https:") ? (await import("node:https")).request : requestHttp;
  const response = await new Promise<HttpResponse>((resolve, reject) => {
    let received: Readable | undefined;
    const { protocol, hostname, port, path } = addressOf(url);
    const sent = { "accept-encoding": "gzip", ...headers };
    const outgoing = start({ protocol, hostname, port, path, method, headers: sent, timeout: idleMs });
    const fail = (error: Error): void => void (received ?? outgoing).destroy(error);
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

async function sendByFetch(url: string, { method, headers, body, signal, idleMs }: HttpRequest): Promise<HttpResponse> {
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
  signal?.addEventListener("abort", listener);
  return () => signal?.removeEventListener("abort", listener);
}

function silence(url: string, idleMs: number): ProviderError {
  return new ProviderError("transient", `${new URL(url).host} sent nothing for ${idleMs / 1000} s.`);
}
