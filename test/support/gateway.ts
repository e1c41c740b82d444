import { serveRaw } from "./models.js";

const PAGE = "<html><body><h1>Something went wrong</h1><hr>gateway</body></html>";

/**
 * A company's gateway in front of `server`. `decide(line)` gets such as `GET /v1/messages/batches/x`, and may return
 * `{ before }` or `{ after }`, the status of an error page sent before or after passing the request on, or `{ edit }`.
 */
export async function serveGateway(server, decide) {
  const url = await serveRaw(async (request, response) => {
    const { before, after, edit = (text) => text } = decide(`${request.method} ${request.url.split("?")[0]}`) ?? {};
    const page = (status) =>
      response.writeHead(status, { "content-type": "text/html", "retry-after-ms": "5" }).end(PAGE);
    try {
      const body = Buffer.concat(await request.toArray());
      if (before) return page(before);
      const { host, connection, ...headers } = request.headers;
      const passed = await fetch(server.url + request.url, {
        method: request.method,
        headers,
        body: body.length ? body : undefined,
      });
      const text = await passed.text();
      if (after) return page(after);
      return response.writeHead(passed.status, { "content-type": passed.headers.get("content-type") }).end(edit(text));
    } catch {
      return response.destroy();
    }
  });
  return { ...server.env, ANTHROPIC_BASE_URL: url };
}
