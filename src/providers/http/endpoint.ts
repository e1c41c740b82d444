import { unescape as decode } from "node:querystring";
import { InputError } from "../../core/errors.js";
import { digest } from "../../core/hash.js";
import type { Env, Model } from "../../core/model.js";
import { namesSecret, redact, secretsIn } from "../../core/redact.js";
import { ProviderError } from "../types.js";

/** The codes of a connection that was never made. */
export const UNREACHED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E\w+UNREACH)$/;

/** Where a provider's server and key are found when the suite names neither. */
export interface Vendor {
  baseUrl: string;
  baseUrlVariable: string;
  keyVariables: readonly [string, ...string[]];
  /** For a cloud, which has other ways to log in than a key. */
  loginAdvice?: string;
}

export interface Endpoint {
  /** Without user name, password, query or final slash. */
  baseUrl: string;
  query: Record<string, string>;
  /** Tells servers apart, and is safe to store. */
  server: string;
  isCustom: boolean;
  key?: string;
  /** The variable that holds the key, or should. */
  keyVariable: string;
  /** The model's own, by lower-case name. With no key, they include the URL's user name and password. */
  headers: Record<string, string>;
  /** The one among them that takes the place of a key. */
  loginHeader?: string;
  loginAdvice?: string;
  secrets: readonly string[];
}

const NOT_FOR_HEADERS = /[^\x20-\x7e]/;
const LOGIN_HEADERS = ["authorization", "api-key", "x-api-key"];

export function findEndpoint(model: Model, env: Env, vendor: Vendor): Endpoint {
  const written = model.baseUrl ?? (env[vendor.baseUrlVariable]?.trim() || vendor.baseUrl);
  const url = webAddress(written);
  if (!url) {
    const source = model.baseUrl ? `The baseUrl of ${model.label}` : vendor.baseUrlVariable;
    throw new InputError(`${source} is not a web address. Write it in full, like ${vendor.baseUrl}`);
  }
  const variables = model.apiKeyEnv ? ([model.apiKeyEnv] as const) : vendor.keyVariables;
  const keyVariable = variables.find((name) => env[name]?.trim()) ?? variables[0];
  const headers = headersOf(model, env);
  const loginHeader = LOGIN_HEADERS.find((name) => name in headers);
  // A server with a login of its own is not sent the maker's key as well.
  const key = loginHeader && !model.apiKeyEnv ? undefined : env[keyVariable]?.trim() || undefined;
  const login = [decode(url.username), decode(url.password)];
  const basic = url.username || url.password ? Buffer.from(login.join(":")).toString("base64") : undefined;
  const secrets = [key ?? "", basic ?? "", ...login, ...url.searchParams.values(), ...secretsIn(env)];
  for (const [name, given] of Object.entries(model.headers ?? {})) {
    const value = headers[name.toLowerCase()] ?? "";
    if (typeof given !== "string" || namesSecret(name)) secrets.push(value, value.replace(/^\w+ /, ""));
  }
  const baseUrl = url.origin + url.pathname.replace(/\/+$/, "");
  return {
    baseUrl,
    query: Object.fromEntries(url.searchParams),
    server: url.origin + redact(baseUrl.slice(url.origin.length), key ? [key] : []) + routeSuffix(url, model),
    isCustom: url.origin !== new URL(vendor.baseUrl).origin,
    key,
    keyVariable,
    headers: basic && !key ? { authorization: `Basic ${basic}`, ...headers } : headers,
    loginHeader,
    loginAdvice: vendor.loginAdvice,
    secrets,
  };
}

export function webAddress(text: string): URL | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

export function headersOf({ headers = {} }: Model, env: Env): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, given]) => [
      name.toLowerCase(),
      (typeof given === "string" ? given : (env[given.env] ?? "")).trim(),
    ]),
  );
}

/**
 * A query or a header may choose the deployment, so it must reach the cache key; a changed key in it must not. A header
 * from the environment counts by its variable's name.
 */
function routeSuffix(url: URL, { headers = {} }: Model): string {
  const routing = Object.entries(headers)
    .map(([name, given]) => [name.toLowerCase(), given] as const)
    .filter(([name, given]) => !LOGIN_HEADERS.includes(name) && (typeof given !== "string" || !namesSecret(name)));
  const settings = [
    ...[...url.searchParams].filter(([name]) => !namesSecret(name)),
    ...routing.sort(([a], [b]) => (a < b ? -1 : 1)),
  ];
  return settings.length === 0 ? "" : `?${digest(JSON.stringify(settings)).slice(0, 8)}`;
}

export function missingKey(model: Model, { keyVariable }: Endpoint): ProviderError {
  return new ProviderError(
    "credentials",
    `${model.label} needs an API key. Set ${keyVariable}, or use --model local, which needs none.`,
  );
}

/** Before the first call, and no sooner: a run that is wholly cached needs no secrets. */
export function checkCredentials(model: Model, endpoint: Endpoint): void {
  const { key, keyVariable, headers } = endpoint;
  const refuse = (message: string): never => {
    throw new ProviderError("credentials", message);
  };
  if (model.apiKeyEnv && !key) throw missingKey(model, endpoint);
  if (key && NOT_FOR_HEADERS.test(key)) refuse(`${keyVariable} holds a character that no key has. Copy the key again.`);
  for (const [name, given] of Object.entries(model.headers ?? {})) {
    const value = headers[name.toLowerCase()] ?? "";
    const variable = typeof given === "string" ? undefined : given.env;
    if (variable && !value) refuse(`${model.label} takes its ${name} header from ${variable}, which is not set.`);
    if (NOT_FOR_HEADERS.test(value)) {
      refuse(
        `${variable ?? `The ${name} header of ${model.label}`} holds a character that no header can. Use plain ASCII, on one line.`,
      );
    }
  }
}
