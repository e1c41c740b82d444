import { codeOf, messageOf } from "../../core/errors.js";
import { type JsonObject, tryJson } from "../../core/json.js";
import type { Model } from "../../core/model.js";
import { redact } from "../../core/redact.js";
import { type FailureKind, ProviderError, UnbilledError } from "../types.js";
import { readText } from "./body.js";
import { type Endpoint, UNREACHED } from "./endpoint.js";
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
  ["rate_limit_exceeded", 429],
  ["throttlingException", 429],
  ["validationException", 400],
]);

const SPEND_LIMIT =
  /spend_limit_reached|insufficient_quota|billing_hard_limit|You have reached your specified|credit balance is too low|\wPerDay/i;
const CONTEXT_LIMIT = /prompt is too long|input is too long|context[ _](length|size|window|limit)|maximum context/i;
const UNKNOWN_MODEL =
  /model_not_found|(invalid|unknown|no such|not a valid) model|model \S+ (does not exist|not found)|model identifier is invalid/i;
const BAD_KEY = /invalid_api_key|API key not valid|(incorrect|invalid) API key|anthropic-workspace-id/i;
/** One request is larger than a whole minute's allowance, so no wait will help. */
const OVER_ALLOWANCE = /Request too large for/i;
/** What a cloud's SDK says when it finds no login. */
const NO_LOGIN = /credentials|projectId|TokenProvider/i;
const FLAGGED = /content_filter|content_policy_violation|(prompt|input) was flagged/;

/** What a server said went wrong, in any of the shapes that servers use. */
export class ServerError extends Error {
  readonly status: number;
  /** The error's machine-readable names, joined by spaces. */
  readonly codes: string;
  readonly retryAfterMs?: number;
  /** It came within a response that had begun well. */
  readonly isMidway: boolean;

  /** A content filter stopped the prompt. */
  readonly isFlagged: boolean;

  constructor(body: unknown, response?: Pick<HttpResponse, "status" | "headers">) {
    const error = innerError(body);
    // OpenRouter passes on the words of the service behind it as `raw`. Google lists its details.
    const { raw, flagged_input, patterns } = Object(error.metadata);
    const details = [error.details].flat().map(Object);
    super([body, raw].flatMap((part) => (part ? [wordsOf(part)] : [])).join(": "));
    const named = STATUS_OF_TYPE.get(error.type) ?? STATUS_OF_TYPE.get(error.code);
    this.status = response?.status ?? named ?? (Number.isInteger(error.code) ? Number(error.code) : 500);
    const quotas = details.flatMap(({ violations }) => violations).map((violation) => violation?.quotaId);
    this.codes = [error.type, error.code, details[0]?.error_code, ...quotas].filter(Boolean).join(" ");
    const delay = details.find(({ retryDelay }) => retryDelay)?.retryDelay;
    this.retryAfterMs = retryAfterMs({ "retry-after": delay, ...response?.headers });
    this.isMidway = response === undefined;
    this.isFlagged = Boolean(flagged_input ?? patterns) || FLAGGED.test(`${this.codes} ${this.message}`);
  }
}

function innerError(body: unknown): JsonObject {
  const outer = Object(Array.isArray(body) ? body[0] : body);
  return outer.error instanceof Object ? outer.error : outer;
}

function wordsOf(body: unknown): string {
  const parsed = typeof body === "string" ? tryJson(body)?.value : body;
  const { message, error, detail } = innerError(parsed);
  return [message, error, detail, body].find((text) => typeof text === "string") ?? JSON.stringify(body);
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
  if (OVER_ALLOWANCE.test(said)) return "request";
  if (status === 429) return "rate-limit";
  if (status === 407) return "setup";
  if (status === 404 || (status < 500 && UNKNOWN_MODEL.test(said))) return "unknown-model";
  if (status === 401 || status === 403 || (status < 500 && BAD_KEY.test(said))) return "credentials";
  if (CONTEXT_LIMIT.test(said)) return "context";
  return status === 408 || status === 409 || status === 499 || status >= 500 ? "transient" : "request";
}

/** A gateway may give up on a reply that the model goes on to finish. Only a plain refusal to begin is free. */
function mayBeBilled({ isMidway, status }: ServerError): boolean {
  return isMidway || status === 408 || status === 499 || (status >= 500 && status !== 503 && status !== 529);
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
    // OpenRouter answers 402, with a wait, while calls in flight hold the rest of the credit.
    const status = error.status === 402 && error.retryAfterMs !== undefined ? 429 : error.status;
    const kind = failureKind(status, `${error.codes} ${error.message}`);
    const message = `${host} answered ${error.status}: ${quote(error.message)} ${wayOut(kind, error, model, endpoint)}`;
    return new (mayBeBilled(error) ? ProviderError : UnbilledError)(kind, message.trim(), error.retryAfterMs);
  }
  if (endpoint.loginAdvice && NO_LOGIN.test(`${Object(error).name} ${messageOf(error)}`)) {
    return new UnbilledError(
      "credentials",
      `${model.label} can't log in: ${quote(messageOf(error))} ${endpoint.loginAdvice}`,
    );
  }
  let cause = error;
  while (!(cause instanceof ProviderError) && cause instanceof Error && cause.cause) cause = cause.cause;
  if (cause instanceof ProviderError) return cause;
  const code = codeOf(cause) ?? "";
  if (UNREACHED.test(code)) {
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

function wayOut(kind: FailureKind, { status, message }: ServerError, model: Model, endpoint: Endpoint): string {
  if (status === 407) return "That is the proxy's answer: put its user name and password in HTTP_PROXY.";
  if (OVER_ALLOWANCE.test(message)) return "The reply's limit counts too, so a lower maxTokens may do.";
  if (message.includes("anthropic-workspace-id")) {
    return "Name the key's workspace in the model's settings, as headers: { anthropic-workspace-id: wrkspc_… }.";
  }
  switch (kind) {
    case "credentials":
      if (endpoint.loginHeader) return `Check the ${endpoint.loginHeader} header of ${model.label}.`;
      return endpoint.loginAdvice ?? `${endpoint.key ? "Check" : "Set"} ${endpoint.keyVariable}.`;
    case "unknown-model":
      return `Check the model's name, "${model.name}"${endpoint.isCustom ? `, and the base URL, ${endpoint.server}` : ""}.`;
    case "spend-limit":
      return "Raise the account's limit or add credit, then run the same command again.";
    default:
      return "";
  }
}

/** Only a reason that is known to mean so makes a reply whole: any other may have cut it short. */
export function endedEarly(reason?: string | null): ProviderError {
  const how = reason
    ? `with the reason ${quoteSafely(JSON.stringify(reason).slice(0, 60), [])}`
    : "with no reason given.";
  return new ProviderError("transient", `The server's response ended before the reply was complete, ${how}`);
}
