import { codeOf, messageOf } from "../../core/errors.js";
import { tryJson } from "../../core/json.js";
import type { Model } from "../../core/model.js";
import { redact } from "../../core/redact.js";
import { type FailureKind, ProviderError, UnbilledError } from "../types.js";
import { readText } from "./body.js";
import type { Endpoint } from "./endpoint.js";
import { retryAfterMs } from "./rate-limit.js";
import type { HttpResponse } from "./transport.js";

const LONGEST_QUOTE = 400;

/** An error inside a stream or a batch has a type but no status. */
const STATUS_OF_TYPE: ReadonlyMap<unknown, number> = new Map([
  ["invalid_request_error", 400],
  ["authentication_error", 401],
  ["billing_error", 402],
  ["permission_error", 403],
  ["not_found_error", 404],
  ["request_too_large", 413],
  ["rate_limit_error", 429],
  ["overloaded_error", 529],
]);

const SPEND_LIMIT =
  /spend_limit_reached|insufficient_quota|billing_hard_limit|You have reached your specified|credit balance is too low/i;
const CONTEXT_LIMIT = /prompt is too long|input is too long|context[ _](length|size|window|limit)|maximum context/i;
const UNKNOWN_MODEL =
  /model_not_found|(invalid|unknown|no such|not a valid) model|model \S+ (does not exist|not found)/i;
const BAD_KEY = /invalid_api_key|API key not valid|(incorrect|invalid) API key/i;

/** What a server said went wrong, in any of the shapes that servers use. */
export class ServerError extends Error {
  readonly status: number;
  /** The error's machine-readable names, joined by spaces. */
  readonly codes: string;
  readonly retryAfterMs?: number;
  /** It came within a response that had begun well. */
  readonly isMidway: boolean;

  constructor(body: unknown, response?: Pick<HttpResponse, "status" | "headers">) {
    const outer = Object(Array.isArray(body) ? body[0] : body);
    const error = outer.error instanceof Object ? outer.error : outer;
    const said = [error.message, outer.error, outer.detail, body].find((text) => typeof text === "string");
    super(said ?? JSON.stringify(body) ?? "");
    this.status =
      response?.status ?? STATUS_OF_TYPE.get(error.type) ?? (Number.isInteger(error.code) ? error.code : 500);
    this.codes = [error.type, error.code, error.details?.error_code].filter(Boolean).join(" ");
    this.retryAfterMs = response && retryAfterMs(response.headers);
    this.isMidway = response === undefined;
  }
}

/** Passes a good response on, and throws any other as a `ServerError`. */
export async function accepted(response: HttpResponse): Promise<HttpResponse> {
  if (response.status < 300) return response;
  const text = await readText(response.body).catch(() => "");
  throw new ServerError(tryJson(text)?.value ?? text, response);
}

/** Told by its shape, so that the SDK need not be loaded. */
function fromSdk(thrown: unknown): unknown {
  const { status, headers, error, message } = Object(thrown);
  if (typeof status !== "number" || !(headers instanceof Headers)) return thrown;
  return new ServerError(error ?? message.replace(/^\d+ /, ""), { status, headers: Object.fromEntries(headers) });
}

export function failureKind(status: number, said: string): FailureKind {
  if (status === 402 || SPEND_LIMIT.test(said)) return "spend-limit";
  if (status === 429) return "rate-limit";
  if (status === 404 || (status < 500 && UNKNOWN_MODEL.test(said))) return "unknown-model";
  if (status === 401 || status === 403 || (status < 500 && BAD_KEY.test(said))) return "credentials";
  if (CONTEXT_LIMIT.test(said)) return "context";
  return status === 408 || status === 409 || status === 499 || status >= 500 ? "transient" : "request";
}

/**
 * Whatever was thrown during a call, as a failure that the runner can act on and the user can be shown.
 * A call that was cancelled throws as its signal does.
 */
export function explainFailure(thrown: unknown, model: Model, endpoint: Endpoint, signal?: AbortSignal): ProviderError {
  signal?.throwIfAborted();
  const error = fromSdk(thrown);
  const quote = (text: string): string => quoteSafely(text, endpoint.secrets);
  const host = new URL(endpoint.baseUrl).host;
  if (error instanceof ServerError) {
    const kind = failureKind(error.status, `${error.codes} ${error.message}`);
    const message = `${host} answered ${error.status}: ${quote(error.message)} ${wayOut(kind, model, endpoint)}`;
    return new (error.isMidway ? ProviderError : UnbilledError)(kind, message.trim(), error.retryAfterMs);
  }
  let cause = error;
  while (!(cause instanceof ProviderError) && cause instanceof Error && cause.cause) cause = cause.cause;
  if (cause instanceof ProviderError) return cause;
  const code = codeOf(cause) ?? "";
  if (/^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E\w+UNREACH)$/.test(code)) {
    return new UnbilledError("transient", `Could not reach ${host} (${code}). Check the address, and that it is up.`);
  }
  if (code === "ECONNRESET") return new ProviderError("transient", `${host} dropped the connection.`);
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)) {
    const advice = "If it has its own authority, set NODE_EXTRA_CA_CERTS.";
    return new ProviderError("setup", `The certificate of ${host} was refused (${code}). ${advice}`);
  }
  return new ProviderError("transient", `The call to ${host} failed: ${quote(messageOf(cause))}`);
}

/** Another program's words as one short sentence. Secrets go first, so that the cut can't leave half of one. */
export function quoteSafely(text: string, secrets: readonly string[]): string {
  const line = redact(text, secrets).replace(/\s+/g, " ").trim() || "no reason given";
  if (line.length > LONGEST_QUOTE) return `${line.slice(0, LONGEST_QUOTE)}…`;
  return /[.!?]$/.test(line) ? line : `${line}.`;
}

function wayOut(kind: FailureKind, model: Model, endpoint: Endpoint): string {
  switch (kind) {
    case "credentials":
      return `${endpoint.key ? "Check" : "Set"} ${endpoint.keyVariable}.`;
    case "unknown-model":
      return `Check the model's name, "${model.name}"${endpoint.isCustom ? `, and the base URL, ${endpoint.server}` : ""}.`;
    case "spend-limit":
      return "Raise the account's limit or add credit, then run the same command again.";
    default:
      return "";
  }
}

export function endedEarly(): ProviderError {
  return new ProviderError("transient", "The server's response ended before the reply was complete.");
}
