import { readText } from "./body.js";
import { send, type Transport } from "./transport.js";

/** `send` in the form of `fetch`, for code that wants a `Response`. */
export function fetchWith(transport: Transport): typeof fetch {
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
