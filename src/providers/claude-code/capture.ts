import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text as readAll } from "node:stream/consumers";
import { tryJson } from "../../core/json.js";
import type { Env, Model } from "../../core/model.js";
import { betweenComments } from "../../prompt/host.js";
import { ProviderError } from "../types.js";
import type { Arrangement } from "./arrangement.js";
import { anonymous } from "./environment.js";
import type { HookRun } from "./hooks.js";
import { planLaunch } from "./launch.js";
import type { Program } from "./program.js";
import { Session } from "./session.js";

const CAPTURE_TIMEOUT_MS = 120_000;
/** Also what a hook that asks a model expects to hear. */
export const STAND_IN_REPLY = '{"ok":true}';

export interface CaptureJob {
  program: Program;
  model: Model;
  arrangement: Arrangement;
  messages: readonly string[];
  env: Env;
  signal: AbortSignal;
}

export interface CapturedRequest {
  bytes: number;
  toolBytes: number;
  /** The system prompt and the messages, with paths in the trial's folder made relative. */
  text: string;
}

export interface CapturedTurn {
  message: string;
  first: CapturedRequest;
  last: CapturedRequest;
  hooks: readonly HookRun[];
}

export interface Capture {
  arrangement: Arrangement;
  turns: [CapturedTurn, ...CapturedTurn[]];
  /** Why it ended before the last message. */
  failure?: string;
}

type Content = string | { text?: string }[];

interface RequestBody {
  model?: string;
  system?: Content;
  messages?: { content: Content }[];
  tools?: unknown[];
  output_config?: { format?: unknown };
}

/**
 * The requests that the host would send, at no cost: it runs with a made-up key and an empty home, against a server on
 * loopback. It fails if the first turn does, or if the variant is not in the first request.
 */
export async function captureTurns(job: CaptureJob): Promise<Capture> {
  const bodies: string[] = [];
  const server = createServer(async (request, response) => {
    const body = await readAll(request).catch(() => "");
    const parsed = tryJson(body)?.value as RequestBody | undefined;
    if (!parsed || !/^\/v1\/messages(\?|$)/.test(request.url ?? "")) return void response.writeHead(404).end();
    // One that asks for JSON is a hook's.
    if (!parsed.output_config?.format) bodies.push(body);
    answer(response, parsed.model);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    const capture = await runHost(job, (server.address() as AddressInfo).port, bodies);
    checkDelivery(job.arrangement, capture.turns[0].first.text);
    return capture;
  } finally {
    server.closeAllConnections();
    server.close();
  }
}

async function runHost(job: CaptureJob, port: number, bodies: string[]): Promise<Capture> {
  const { program, model, arrangement, messages, env, signal } = job;
  const access = anonymous(env, { ANTHROPIC_API_KEY: "made-up-key", ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}` });
  const session = new Session(planLaunch(program, model, arrangement, access), CAPTURE_TIMEOUT_MS);
  const turns: CapturedTurn[] = [];
  let failure: string | undefined;
  try {
    for (const message of messages) {
      await session.ask(message, { signal, onStart() {} });
      const sent = bodies.splice(0);
      const [first, last] = [sent[0], sent.at(-1)].map(
        (body) => body && readRequest(body, session.launch.folder.project),
      );
      if (!first || !last)
        throw new ProviderError("setup", "It answered without calling the server that it was given.");
      turns.push({ message, first, last, hooks: session.hooks });
    }
  } catch (error) {
    if (!(error instanceof ProviderError)) throw error;
    failure = error.message;
  } finally {
    await session.end();
  }
  const [first, ...rest] = turns;
  if (!first) throw new ProviderError("setup", `${failure} This was a trial run on loopback, at no cost.`);
  return { arrangement, turns: [first, ...rest], failure };
}

function answer(response: ServerResponse, model: string | undefined): void {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id: `msg_${crypto.randomUUID()}`, type: "message", role: "assistant", model, content: [], usage };
  const events = [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: STAND_IN_REPLY } },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage },
    { type: "message_stop" },
  ];
  response.writeHead(200, { "content-type": "text/event-stream" });
  response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
}

function readRequest(body: string, project: string): CapturedRequest {
  const { system, messages = [], tools = [] }: RequestBody = JSON.parse(body);
  const blocks = [system, ...messages.map(({ content }) => content)].flat();
  const text = blocks.map((block) => (typeof block === "string" ? block : (block?.text ?? ""))).join("");
  return {
    bytes: Buffer.byteLength(body),
    toolBytes: tools.length > 0 ? Buffer.byteLength(JSON.stringify(tools)) : 0,
    // The figures must not depend on where a machine keeps its temporary files.
    text: text.replaceAll(project, "."),
  };
}

/** The host says that a style is in use even when it sent none, so only the request is proof. */
function checkDelivery({ prompt, deliver, bundle }: Arrangement, request: string): void {
  const isSent = (text: string): boolean => withoutSpace(request).includes(withoutSpace(text));
  // The host fills in a plugin's variables.
  if (bundle?.style && !bundle.style.text.split(/\$\{[^}]*\}/).every(isSent)) {
    throw new ProviderError(
      "setup",
      `The style "${bundle.style.name}" was not delivered: Claude Code left it out of its request. Check its front matter, and that no other style has force-for-plugin.`,
    );
  }
  // The host takes comments out of memory files.
  if (!prompt || (deliver === "claude-md" ? betweenComments(prompt) : [prompt]).every(isSent)) return;
  const opening = JSON.stringify(prompt.slice(0, 40));
  const wayOut = deliver === "output-style" ? "Check the name in its front matter, or choose" : "Choose";
  throw new ProviderError(
    "setup",
    `The variant that starts ${opening} was not delivered: with deliver: ${deliver}, Claude Code left it out of its request. ${wayOut} another way to deliver it.`,
  );
}

function withoutSpace(text: string): string {
  return text.replace(/\s+/g, "");
}
