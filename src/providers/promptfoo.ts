import { existsSync, readFileSync } from "node:fs";
import { messageOf } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import type { Env, Model, Usage } from "../core/model.js";
import {
  importPromptfoo,
  type Promptfoo,
  type PromptfooProvider,
  type PromptfooResponse,
} from "../core/promptfoo-package.js";
import { namesSecret, secretsIn } from "../core/redact.js";
import { withoutThinking } from "../text/thinking.js";
import { checkReplySize } from "./http/body.js";
import { failureKind, quoteSafely } from "./http/failure.js";
import { retryAfterMs } from "./http/rate-limit.js";
import { plainMessages } from "./plain-messages.js";
import {
  type ChatRequest,
  type Completion,
  type FailureKind,
  type Provider,
  ProviderError,
  type ProviderOptions,
} from "./types.js";

interface Loaded {
  promptfoo: Promptfoo;
  provider: PromptfooProvider;
}

/** promptfoo's providers for these drop a later system message, or move it to the start. */
const ONE_SYSTEM_MESSAGE = /^(anthropic|bedrock|vertex|google|palm):/;

export function createPromptfooProvider(model: Model, options: ProviderOptions): Provider {
  const secrets = [...secretsIn(options.env), ...secretsInConfig(model.config)];
  let loading: Promise<Loaded> | undefined;
  const load = (): Promise<Loaded> => (loading ??= loadProvider(model, secrets));

  return {
    server: `promptfoo:${fingerprint(destinationOf(model, options.env))}`,
    objection: (request) => objection(model, request),
    remark: () =>
      model.temperature === undefined && model.config?.temperature === undefined
        ? `${model.label} sets no temperature, and many of promptfoo's providers then use 0, which makes repeats alike.`
        : undefined,

    async prepare(): Promise<void> {
      await load();
    },

    async complete(request, { signal }): Promise<Completion> {
      const { promptfoo, provider } = await load();
      // Its chat providers read a JSON list of messages. The prompt is past the point where templates are filled in.
      const prompt = JSON.stringify(plainMessages(request));
      const context = { prompt: { raw: prompt, label: "promptstat" }, vars: {}, bustCache: true };
      const response = await withinTime(options.timeoutMs, signal, (abortSignal) =>
        promptfoo.cache.withCacheEnabled(false, async () => provider.callApi(prompt, context, { abortSignal })),
      );
      signal.throwIfAborted();
      if (response?.error && !response.isRefusal) throw failureOf(model, response, secrets);
      if (!response || !("output" in response || response.isRefusal))
        throw new ProviderError("request", `${model.label} returned neither an output nor an error.`);
      return toCompletion(response);
    },

    async close(): Promise<void> {
      await (await loading?.catch(() => undefined))?.provider.cleanup?.();
    },
  };
}

async function loadProvider(model: Model, secrets: readonly string[]): Promise<Loaded> {
  const promptfoo = await importPromptfoo(`The model ${model.label}`).catch((error) => {
    throw new ProviderError("setup", messageOf(error));
  });
  const settings = {
    max_tokens: model.maxTokens,
    temperature: model.temperature,
    apiBaseUrl: model.baseUrl,
    apiKeyEnvar: model.apiKeyEnv,
  };
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  const config = { ...Object.fromEntries(given), ...model.config };
  try {
    const provider = await promptfoo.loadApiProvider(model.name, { basePath: process.cwd(), options: { config } });
    // Thinking is not scored, and our runner retries. Set only now, as some providers send on all that they are built with.
    if (provider.config) {
      provider.config.showThinking ??= false;
      provider.config.maxRetries ??= 0;
    }
    return { promptfoo, provider };
  } catch (error) {
    throw new ProviderError(
      "unknown-model",
      `promptfoo can't load ${model.label}: ${quoteSafely(messageOf(error), secrets)}`,
    );
  }
}

/** What decides who answers, beside the model's own settings: the provider's script, or its address variables. */
function destinationOf({ name }: Model, env: Env): unknown {
  const script = /^file:\/\/(.+?)(?::[\w$.]+)?$/s.exec(name)?.[1];
  if (script) return existsSync(script) ? readFileSync(script, "utf8") : "";
  const vendor = `${name.split(":")[0]?.toUpperCase()}_`;
  return Object.fromEntries(
    Object.entries(env).filter(([key]) => key.startsWith(vendor) && /_(URL|HOST|ENDPOINT)$/.test(key)),
  );
}

function objection(model: Model, { tools, messages }: ChatRequest): string | undefined {
  if (tools?.length) return "A promptfoo provider is given no tools. Give the task `expose: inline`.";
  if (ONE_SYSTEM_MESSAGE.test(model.name) && messages.some(({ role }) => role === "system"))
    return "This promptfoo provider loses a system message within a conversation. Give the reminder `place: after`.";
  return undefined;
}

/** Not every provider heeds its signal, so the wait ends without it. A throw becomes the response's error. */
async function withinTime(
  timeoutMs: number,
  signal: AbortSignal,
  call: (signal: AbortSignal) => Promise<PromptfooResponse | undefined>,
): Promise<PromptfooResponse | undefined> {
  signal.throwIfAborted();
  const attempt = new AbortController();
  const stop = (): void => attempt.abort();
  const timer = setTimeout(stop, timeoutMs);
  signal.addEventListener("abort", stop);
  try {
    return await new Promise((resolve) => {
      attempt.signal.addEventListener("abort", () => resolve({ error: `timed out after ${timeoutMs / 1000} s` }));
      call(attempt.signal).then(resolve, (error) => resolve({ error: messageOf(error) }));
    });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
  }
}

function toCompletion({ output, finishReason, isRefusal, cost, tokenUsage }: PromptfooResponse): Completion {
  const text =
    typeof output === "string" ? output : output === undefined || output === null ? "" : JSON.stringify(output);
  checkReplySize(Buffer.byteLength(text));
  const isCut = finishReason === "length" || finishReason === "max_tokens";
  return {
    text: withoutThinking(text),
    stop: isRefusal || finishReason === "content_filter" ? "refusal" : isCut ? "length" : "end",
    usage: toUsage(tokenUsage),
    // Several of its providers give 0 for a price that they don't know.
    cost: cost || undefined,
  };
}

function toUsage(tokens: PromptfooResponse["tokenUsage"]): Usage | undefined {
  if (tokens?.prompt === undefined || tokens.completion === undefined) return undefined;
  const { cacheReadInputTokens: cacheRead = 0, cacheCreationInputTokens: cacheWrite = 0 } =
    tokens.completionDetails ?? {};
  return {
    input: Math.max(0, tokens.prompt - cacheRead - cacheWrite),
    output: tokens.completion,
    cacheRead,
    cacheWrite,
  };
}

function failureOf(model: Model, { error, metadata }: PromptfooResponse, secrets: readonly string[]): ProviderError {
  const said = typeof error === "string" ? error : JSON.stringify(error);
  const wait = retryAfterMs(metadata?.http?.headers ?? {});
  return new ProviderError(kindOf(said, metadata?.http?.status), `${model.label}: ${quoteSafely(said, secrets)}`, wait);
}

/** Most of promptfoo's providers give only a sentence. */
function kindOf(said: string, knownStatus: number | undefined): FailureKind {
  const status = knownStatus ?? Number(/(?:error|status|HTTP|limited):? ([45]\d\d)\b/i.exec(said)?.[1]);
  if (status >= 400) return failureKind(status, said);
  if (/API key (is )?(not set|missing|required)|missing .*API key/i.test(said)) return "credentials";
  if (/rate.?limit/i.test(said)) return "rate-limit";
  return /timed? ?out|fetch failed|connection error|socket|ECONN|EAI_AGAIN/i.test(said) ? "transient" : "request";
}

function secretsInConfig(config: unknown): string[] {
  if (typeof config !== "object" || config === null) return [];
  return Object.entries(config).flatMap(([key, value]) =>
    typeof value === "string" && namesSecret(key) ? [value.replace(/^Bearer /i, "")] : secretsInConfig(value),
  );
}
