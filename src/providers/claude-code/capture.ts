import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readAll } from "node:stream/consumers";
import { messageOf } from "../../core/errors.js";
import type { Env, Model } from "../../core/model.js";
import { ProviderError } from "../types.js";
import type { Arrangement } from "./arrangement.js";
import { anonymousEnv, planLaunch, programOf } from "./launch.js";
import { Session } from "./session.js";

const CAPTURE_TIMEOUT_MS = 60_000;

export interface CaptureJob {
  model: Model;
  arrangement: Arrangement;
  message: string;
  env: Env;
  signal?: AbortSignal;
}

/**
 * The body of the first request that the host would send, at no cost: it runs with a made-up key and an empty home,
 * against a server on loopback that never answers. It fails if the prompt is not in that request.
 */
export async function captureFirstRequest(job: CaptureJob): Promise<string> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const received = new Promise<string>((resolve, reject) => {
    server.on("request", (request, response) => {
      if (/^\/v1\/messages(\?|$)/.test(request.url ?? "")) readAll(request).then(resolve, reject);
      else response.writeHead(404).end();
    });
  });
  try {
    const body = await runHost(job, (server.address() as AddressInfo).port, received);
    checkDelivery(job.arrangement, body);
    return body;
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

async function runHost(
  { model, arrangement, message, env, signal }: CaptureJob,
  port: number,
  received: Promise<string>,
): Promise<string> {
  const launch = planLaunch(programOf(env), model, arrangement, (folder) => ({
    ...anonymousEnv(env, folder),
    ANTHROPIC_API_KEY: "made-up-key",
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}`,
  }));
  const session = new Session(launch, CAPTURE_TIMEOUT_MS);
  const gaveUp = session
    .ask(message, { signal: signal ?? new AbortController().signal, onStart() {} })
    .then(() => "It answered without calling the server that it was given.", messageOf);
  try {
    return await Promise.race([
      received,
      gaveUp.then((reason): never => {
        signal?.throwIfAborted();
        throw new ProviderError("setup", `Claude Code's request could not be captured. ${reason}`);
      }),
    ]);
  } finally {
    await session.end();
  }
}

/** The host says that a style is in use even when it sent none, so only the request is proof. */
function checkDelivery({ prompt, deliver }: Arrangement, body: string): void {
  if (!prompt) return;
  const { system, messages } = JSON.parse(body);
  const sent = withoutSpace(
    [system, ...messages.map(({ content }: { content: unknown }) => content)].flat().map(textOf).join(""),
  );
  // The host takes comments out of memory files.
  const parts = deliver === "claude-md" ? prompt.split(/<!--[\s\S]*?-->/) : [prompt];
  if (parts.every((part) => sent.includes(withoutSpace(part)))) return;
  const opening = JSON.stringify(prompt.slice(0, 40));
  const wayOut = deliver === "output-style" ? "Check the name in its front matter, or choose" : "Choose";
  throw new ProviderError(
    "setup",
    `The variant that starts ${opening} was not delivered: with deliver: ${deliver}, Claude Code left it out of its request. ${wayOut} another way to deliver it.`,
  );
}

function textOf(block: string | { text?: string } | undefined): string {
  return typeof block === "string" ? block : (block?.text ?? "");
}

function withoutSpace(text: string): string {
  return text.replace(/\s+/g, "");
}
