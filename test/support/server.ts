/**
 * A loopback stand-in for the Anthropic API (messages, token counts, batches) for Claude on the clouds, and for
 * OpenAI's two APIs, as OpenAI or as another `service`.
 * It refuses what the real services refuse, and bills by their documented rules, at four bytes to a token.
 *
 *   const server = await startServer({ reply: ({ lastUser }) => `You said: ${lastUser}` });
 *   await makeProject(files, server.env).cli("run", "suite.yaml", "--model", "claude-haiku-5-5");  // or openai:any-name
 *   server.requests[0].system;  server.requests[0].messages;  server.bill.dollars;
 *   await server.close();
 *
 * In a test, `serve()` from ./serve.js does the same and closes the server for you.
 *
 * `reply(request, index)` may be async. It returns text, or a `Reply` (see ./server/types.ts), such as:
 *
 *   { thinking: "Hmm.", text: "Done." }          { toolCalls: [{ name: "read_file", input: { path: "a" } }] }
 *   { text: "Half a", stop: "length" }           { text: "Slow.", delayMs: 200, usage: { input: 10, output: 2 } }
 *   { status: 429, headers: { "retry-after": "1" } }       { fault: "cut" }       { fault: "expire" }
 *
 * `requests` holds the calls that reached the model, batch items included, and `refused` those that did not.
 */
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { anthropicRoutes } from "./server/anthropic.js";
import { batchRoutes } from "./server/batches.js";
import { cloudRoutes } from "./server/clouds.js";
import { Refusal, readBody, sendError } from "./server/http.js";
import { openAiRoutes } from "./server/openai.js";
import { responsesRoutes } from "./server/responses.js";
import { createState } from "./server/state.js";
import type { ServerOptions } from "./server/types.js";

export type { Reply, SeenRequest, ServerOptions } from "./server/types.js";

export async function startServer(options: ServerOptions = {}) {
  const state = createState(options);
  const routes = [
    ...anthropicRoutes(state),
    ...batchRoutes(state),
    ...cloudRoutes(state),
    ...openAiRoutes(state),
    ...responsesRoutes(state),
  ];
  const server = createServer({ keepAliveTimeout: 60_000 }, async (request, response) => {
    const { method, url = "", headers } = request;
    const line = `${method} ${url.split("?")[0]}`;
    try {
      const route = routes.find(([pattern]) => pattern.test(line));
      if (!route) throw new Refusal(404, `No route for ${line}`);
      await route[1]({ url, headers, body: await readBody(request), response });
    } catch (error) {
      // A mistake in a test's own `reply` should be seen, not retried.
      const refusal = error instanceof Refusal ? error : new Refusal(400, `The test server failed: ${error}`);
      state.refused.push({ url, status: refusal.status, message: refusal.message });
      sendError(response, refusal, /\/(completions|responses)$/.test(line));
    }
  });
  await new Promise<void>((resolve) => server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }, resolve));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    url,
    env: {
      ANTHROPIC_API_KEY: state.key,
      ANTHROPIC_BASE_URL: url,
      OPENAI_API_KEY: state.key,
      OPENAI_BASE_URL: `${url}/v1`,
    },
    requests: state.requests,
    refused: state.refused,
    batches: state.batches,
    bill: state.bill,
    load: state.load,
    close() {
      server.closeAllConnections();
      return new Promise<void>((resolve) => server.close(() => resolve()));
    },
  };
}
