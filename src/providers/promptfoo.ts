import { withinTime } from "../core/concurrency.js";
import { displayPath, messageOf } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import type { Env, Model, Usage } from "../core/model.js";
import { isCodeFile } from "../core/modules/compile.js";
import { scriptPrint, traceModule } from "../core/modules/imports.js";
import {
  importPromptfoo,
  type Promptfoo,
  type PromptfooProvider,
  type PromptfooResponse,
  scriptsIn,
} from "../core/promptfoo-package.js";
import { namesSecret, secretsIn } from "../core/redact.js";
import { withoutThinking } from "../text/thinking.js";
import { checkReplySize } from "./http/body.js";
import { failureKind, quoteSafely } from "./http/failure.js";
import { retryAfterMs } from "./http/rate-limit.js";
import { shownMessages } from "./plain-messages.js";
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
  const scripts = scriptsIn(model.name);
  let loading: Promise<Loaded> | undefined;
  const load = (): Promise<Loaded> => (loading ??= loadProvider(model, secrets));

  return {
    server: `promptfoo:${fingerprint(destinationOf(model, scripts, options.env))}`,
    warnings: scripts.flatMap((script) => unfollowedWarning(script, model)),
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
      const prompt = JSON.stringify(shownMessages(request).map(({ role, content }) => ({ role, content })));
      const context = { prompt: { raw: prompt, label: "promptstat" }, vars: {}, bustCache: true };
      const answer = await withinTime(options.timeoutMs, signal, (abortSignal) =>
        promptfoo.cache
          .withCacheEnabled(false, async () => provider.callApi(prompt, context, { abortSignal }))
          .catch((error): PromptfooResponse => ({ error: messageOf(error) })),
      );
      signal.throwIfAborted();
      const response = answer ? answer.value : { error: `timed out after ${options.timeoutMs / 1000} s` };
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

function unfollowedWarning(script: string, { label }: Model): string | [] {
  const isFollowed = isCodeFile(script) ? traceModule(script).untraced.length === 0 : /\.(ya?ml|json)$/i.test(script);
  if (isFollowed) return [];
  return `Not all that ${displayPath(script)} imports or reads can be followed. After editing such a file, use --fresh, or ${label}'s old replies are reused.`;
}

/** What decides who answers, beside the model's own settings: the provider's scripts, or its address variables. */
function destinationOf({ name }: Model, scripts: readonly string[], env: Env): unknown {
  if (scripts.length > 0) return scripts.map(scriptPrint).join("\0");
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
