import { unescape as decode } from "node:querystring";
import { InputError } from "../../core/errors.js";
import { digest } from "../../core/hash.js";
import type { Env, Model } from "../../core/model.js";
import { namesSecret, redact, secretsIn } from "../../core/redact.js";
import { ProviderError } from "../types.js";

/** Where a provider's server and key are found when the suite names neither. */
export interface Vendor {
  baseUrl: string;
  baseUrlVariable: string;
  keyVariables: readonly [string, ...string[]];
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
  /** An `Authorization` header made from the URL's user name and password, for use when there is no key. */
  basicAuth?: string;
  secrets: readonly string[];
}

export function findEndpoint(model: Model, env: Env, vendor: Vendor): Endpoint {
  const written = model.baseUrl ?? (env[vendor.baseUrlVariable]?.trim() || vendor.baseUrl);
  const url = URL.canParse(written) ? new URL(written) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    const source = model.baseUrl ? `The baseUrl of ${model.label}` : vendor.baseUrlVariable;
    throw new InputError(`${source} is not a web address. Write it in full, like ${vendor.baseUrl}`);
  }
  const variables = model.apiKeyEnv ? ([model.apiKeyEnv] as const) : vendor.keyVariables;
  const keyVariable = variables.find((name) => env[name]?.trim()) ?? variables[0];
  const key = env[keyVariable]?.trim() || undefined;
  const login = [decode(url.username), decode(url.password)];
  const basic = url.username || url.password ? Buffer.from(login.join(":")).toString("base64") : undefined;
  const secrets = [key ?? "", basic ?? "", ...login, ...url.searchParams.values(), ...secretsIn(env)];
  const baseUrl = url.origin + url.pathname.replace(/\/+$/, "");
  return {
    baseUrl,
    query: Object.fromEntries(url.searchParams),
    server: url.origin + redact(baseUrl.slice(url.origin.length), key ? [key] : []) + querySuffix(url),
    isCustom: url.origin !== new URL(vendor.baseUrl).origin,
    key,
    keyVariable,
    basicAuth: basic && `Basic ${basic}`,
    secrets,
  };
}

/** A query may choose the deployment, so it must reach the cache key; a changed key in it must not. */
function querySuffix(url: URL): string {
  const settings = [...url.searchParams].filter(([name]) => !namesSecret(name));
  return settings.length === 0 ? "" : `?${digest(JSON.stringify(settings)).slice(0, 8)}`;
}

export function missingKey(model: Model, { keyVariable }: Endpoint): ProviderError {
  return new ProviderError(
    "credentials",
    `${model.label} needs an API key. Set ${keyVariable}, or use --model local, which needs none.`,
  );
}

export function checkKeyCharacters({ key, keyVariable }: Endpoint): void {
  if (key && /[^\x20-\x7e]/.test(key)) {
    throw new ProviderError("credentials", `${keyVariable} holds a character that no key has. Copy the key again.`);
  }
}
