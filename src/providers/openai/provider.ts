import { type Model, NO_USAGE } from "../../core/model.js";
import { surrogateRemark, wellFormed } from "../http/body.js";
import { checkCredentials, type Endpoint, findEndpoint, missingKey, type Vendor } from "../http/endpoint.js";
import { accepted, explainFailure, ServerError } from "../http/failure.js";
import { reportRateLimit } from "../http/rate-limit.js";
import { send } from "../http/transport.js";
import type { CallContext, ChatRequest, Completion, Provider, ProviderOptions } from "../types.js";
import { type Dialect, dialectsAskedFor, firstDialect } from "./dialects.js";
import { configRemark, limitWarnings, ollamaWarnings } from "./remarks.js";
import { readChat } from "./reply.js";
import { chatBody, mostOutputTokens, replyLimit } from "./request.js";
import { readResponse, responsesBody } from "./responses.js";

const OPENAI: Vendor = {
  baseUrl: "https://api.openai.com/v1",
  baseUrlVariable: "OPENAI_BASE_URL",
  keyVariables: ["OPENAI_API_KEY"],
};

/** A request in one dialect. */
interface Form {
  dialect: Dialect;
  api: "chat" | "responses";
  body: string;
}

export function createOpenAiProvider(model: Model, { env, timeoutMs: idleMs }: ProviderOptions): Provider {
  const endpoint = findEndpoint(model, env, OPENAI);
  const urls = { chat: urlOf(endpoint, "chat/completions"), responses: urlOf(endpoint, "responses") };
  const headers = headersFor(endpoint);
  const remark = configRemark(model);
  let learnt = firstDialect(endpoint);

  async function post(request: ChatRequest, { dialect, api, body }: Form, context: CallContext): Promise<Completion> {
    const response = await send({ env, idleMs, url: urls[api], method: "POST", headers, body, signal: context.signal });
    reportRateLimit(response.headers, context);
    await accepted(response);
    const waiting = { idleMs, onStart: () => context.onStart() };
    const chat = api === "chat" ? await readChat(response, waiting) : undefined;
    const completion = chat?.toCompletion(request) ?? (await readResponse(response, waiting));
    if (dialect.omitsLimit && completion.stop === "length") completion.stop = "context";
    const isOllama = chat?.fingerprint === "fp_ollama" || /:11434\b/.test(endpoint.baseUrl);
    const warnings = [
      ...limitWarnings(model, dialect),
      ...(isOllama ? ollamaWarnings(model, request, completion) : []),
    ];
    return warnings.length > 0 ? { ...completion, warnings } : completion;
  }

  /** A refused request costs nothing, so it is put again in the form that the server asked for. */
  async function ask(
    request: ChatRequest,
    form: Form,
    context: CallContext,
    earlier?: ServerError,
  ): Promise<Completion> {
    try {
      const completion = await post(request, form, context);
      // The limit stays out only where no prompt could leave room for it.
      if (earlier) learnt = { ...form.dialect, omitsLimit: form.dialect.contextTokens <= replyLimit(model) };
      return completion;
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      if (error.isFlagged) return { text: "", stop: "refusal", usage: error.isMidway ? undefined : NO_USAGE };
      const isAboutForm = !error.isMidway && [400, 404, 422].includes(error.status);
      const forms = isAboutForm ? dialectsAskedFor(error.message, form.dialect) : [];
      const next = forms.map((dialect) => formOf(model, request, dialect)).find(({ body }) => body !== form.body);
      if (next) return ask(request, next, context, error);
      // A gateway may pass on the advice to use the Responses API, and yet not have it.
      throw error.status === 404 ? (earlier ?? error) : error;
    }
  }

  return {
    server: endpoint.server,
    cachesPrompts: !endpoint.isCustom,
    isUnknownServer: endpoint.isCustom,
    asSent: {
      outputTokens: mostOutputTokens(model),
      addedBytes: model.config ? Buffer.byteLength(JSON.stringify(model.config)) : 0,
    },
    remark: (request) => surrogateRemark(request) ?? remark,
    async prepare() {
      checkCredentials(model, endpoint);
      if (!endpoint.key && !endpoint.loginHeader && !endpoint.isCustom) throw missingKey(model, endpoint);
    },
    complete: (request, context) =>
      ask(request, formOf(model, request, learnt), context).catch((error: unknown) => {
        throw explainFailure(error, model, endpoint, context.signal);
      }),
  };
}

function formOf(model: Model, request: ChatRequest, dialect: Dialect): Form {
  const { responsesFor } = dialect;
  const api = responsesFor === "all" || (responsesFor === "tools" && request.tools?.length) ? "responses" : "chat";
  const body = (api === "chat" ? chatBody : responsesBody)(model, request, dialect);
  return { dialect, api, body: wellFormed(JSON.stringify(body)) };
}

function urlOf({ baseUrl, query }: Endpoint, path: string): string {
  const url = new URL(`${baseUrl.replace(/\/(chat\/completions|responses)$/, "")}/${path}`);
  url.search = new URLSearchParams(query).toString();
  return url.href;
}

function headersFor({ key, headers }: Endpoint): Record<string, string> {
  const login = key && { authorization: `Bearer ${key}` };
  return { "content-type": "application/json", "user-agent": "promptstat", ...login, ...headers };
}
