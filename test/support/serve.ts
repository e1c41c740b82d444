import { onTestFinished } from "vitest";
import { type ServerOptions, startServer } from "./server.js";

/** A loopback server that closes when the test ends. It takes `startServer`'s options, or just the `reply` function. */
export async function serve(options: ServerOptions | ServerOptions["reply"] = {}) {
  const server = await startServer(typeof options === "function" ? { reply: options } : options);
  onTestFinished(() => server.close());
  return server;
}
