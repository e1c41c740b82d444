import type { IncomingMessage, ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import type { Json, Reply } from "./types.js";

const ERROR_TYPES = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export class Refusal extends Error {
  status: number;
  code?: string;

  constructor(status: number, message: string, code?: string) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

export function refuseIf(condition: unknown, message: string) {
  if (condition) throw new Refusal(400, message);
}

export function readBody(request: IncomingMessage): Promise<Json> {
  return new Promise((resolve, reject) => {
    let text = "";
    request.setEncoding("utf8").on("error", reject);
    request.on("data", (chunk) => (text += chunk));
    request.on("end", () => {
      try {
        if (/(?<!\\)\\ud[89ab]\w\w(?!\\ud[c-f])/.test(text)) throw new Error("A lone surrogate");
        resolve(text ? JSON.parse(text) : {});
      } catch {
        reject(new Refusal(400, "The request body is not valid JSON."));
      }
    });
  });
}

export function sendJson(response: ServerResponse, body: unknown, status = 200, headers = {}) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}

export function errorBody({ status = 500, message, code, error: more }: Reply, isOpenAi = false) {
  const type = ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
  const error = { type, message: message ?? `The test server was told to answer ${status}.` };
  if (isOpenAi) return { error: { ...error, param: null, code: code ?? null, ...more } };
  return { type: "error", error: { ...error, details: code && { error_code: code } } };
}

export function sendError(response: ServerResponse, reply: Reply, isOpenAi = false) {
  sendJson(response, errorBody(reply, isOpenAi), reply.status, reply.headers);
}

/** Sends a JSON document or a stream's events, with the reply's pauses and fault. */
export async function sendReply(
  response: ServerResponse,
  reply: Reply,
  content: object | string[],
  errorEvent = "",
  ping = ": keep-alive\n\n",
) {
  const { fault, pauseMs } = reply;
  if (fault === "silent") return;
  const isStream = Array.isArray(content);
  response.writeHead(200, { "content-type": isStream ? "text/event-stream" : "application/json", ...reply.headers });
  const whole = isStream ? content : [JSON.stringify(content)];
  if (!fault && !pauseMs) return void response.end(whole.join(""));
  const half = isStream ? whole.slice(0, whole.length / 2) : [whole[0].slice(0, whole[0].length / 2)];
  for (const piece of fault ? half : whole) {
    await new Promise((resolve) => response.write(piece, resolve));
    if (pauseMs) await sleep(pauseMs);
  }
  if (fault === "pings") {
    const timer = setInterval(() => response.write(isStream ? ping : "\n"), 50);
    response.on("close", () => clearInterval(timer));
  } else if (fault === "cut") response.destroy();
  else if (fault !== "stall") response.end(fault === "stream-error" && isStream ? errorEvent : undefined);
}

/** In two pieces, so that a client must join them. */
export function halves(text: string) {
  return [text.slice(0, text.length / 2), text.slice(text.length / 2)].filter(Boolean);
}

export function textOf(content: Json): string {
  if (!Array.isArray(content)) return content ?? "";
  return content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n\n");
}
