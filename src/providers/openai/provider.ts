import { type Model, NO_USAGE } from "../../core/model.js";
import { checkKeyCharacters, type Endpoint, findEndpoint, missingKey, type Vendor } from "../http/endpoint.js";
import { accepted, explainFailure, ServerError } from "../http/failure.js";
import { reportRateLimit } from "../http/rate-limit.js";
import { send } from "../http/transport.js";
import type { CallContext, ChatRequest, Completion, Provider, ProviderOptions } from "../types.js";
import { readCompletion } from "./reply.js";
import { chatBody, type Dialect, dialectAskedFor } from "./request.js";

const OPENAI: Vendor = {
  baseUrl: "https://api.openai.com/v1",
  baseUrlVariable: "OPENAI_BASE_URL",
  keyVariables: ["OPENAI_API_KEY"],
};

export function createOpenAiProvider(model: Model, { env, timeoutMs }: ProviderOptions): Provider {
  const endpoint = findEndpoint(model, env, OPENAI);
  const target = { url: chatUrl(endpoint), method: "POST", headers: headersFor(endpoint), idleMs: timeoutMs };
  // Many compatible servers ignore the newer field, and would then write without limit.
  let dialect: Dialect = { limitField: endpoint.isCustom ? "max_tokens" : "max_completion_tokens", streams: true };

  async function ask(request: ChatRequest, context: CallContext): Promise<Completion> {
    const tried = dialect;
    const body = JSON.stringify(chatBody(model, request, tried));
    try {
      const response = await send({ ...target, body, signal: context.signal });
      reportRateLimit(response.headers, context);
      return await readCompletion(await accepted(response), () => context.onStart());
    } catch (error) {
      const refusal = error instanceof ServerError && !error.isMidway ? error : undefined;
      if (/content_filter|content_policy_violation/.test(refusal?.codes ?? ""))
        return { text: "", stop: "refusal", usage: NO_USAGE };
      // A refused request costs nothing, so it can be put again in the form that the server asked for.
      const asked = (refusal?.status === 400 || refusal?.status === 422) && dialectAskedFor(refusal.message, tried);
      if (!asked) throw explainFailure(error, model, endpoint, context.signal);
      if (dialect === tried) dialect = asked;
      return ask(request, context);
    }
  }

  return {
    server: endpoint.server,
    cachesPrompts: !endpoint.isCustom,
    async prepare() {
      checkKeyCharacters(endpoint);
      if (!endpoint.key && (!endpoint.isCustom || model.apiKeyEnv)) throw missingKey(model, endpoint);
    },
    complete: ask,
  };
}

function chatUrl({ baseUrl, query }: Endpoint): string {
  const url = new URL(`${baseUrl.replace(/\/chat\/completions$/, "")}/chat/completions`);
  url.search = new URLSearchParams(query).toString();
  return url.href;
}

function headersFor({ key, basicAuth }: Endpoint): Record<string, string> {
  const authorization = key ? `Bearer ${key}` : basicAuth;
  return { "content-type": "application/json", "user-agent": "promptstat", ...(authorization && { authorization }) };
}
