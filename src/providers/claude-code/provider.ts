import { codeOf, messageOf } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { ANTHROPIC } from "../anthropic/provider.js";
import { checkCredentials, findEndpoint } from "../http/endpoint.js";
import { quoteSafely } from "../http/failure.js";
import { type ChatRequest, type Provider, ProviderError, type ProviderOptions } from "../types.js";
import { arrange, lastMessage } from "./arrangement.js";
import { captureFirstRequest } from "./capture.js";
import { Conversations } from "./conversations.js";
import { programOf, versionOf } from "./launch.js";

/** Each is a process of well over 100 MB. */
const MOST_AT_ONCE = 8;

export async function createClaudeCodeProvider(model: Model, options: ProviderOptions): Promise<Provider> {
  const { env } = options;
  const endpoint = findEndpoint(model, env, ANTHROPIC);
  const version = await versionOf(programOf(env), env).catch((error: unknown) => cannotRun(programOf(env), error));
  const conversations = new Conversations(model, options);
  return {
    // Each release has its own prompts, so replies drawn under two must not be compared.
    server: `claude-code ${typeof version === "string" ? version : "absent"} ${endpoint.server}`,
    concurrency: MOST_AT_ONCE,
    ownsHistory: true,
    objection: (request) => objection(model, request),
    async prepare() {
      if (typeof version !== "string") throw version;
      checkCredentials(model, endpoint);
    },
    complete: (request, context) => conversations.continue(request, context),
    async captureRequest(request) {
      if (typeof version !== "string") throw version;
      const body = await captureFirstRequest({
        model,
        arrangement: arrange(model, request),
        message: lastMessage(request),
        env,
      });
      return { bytes: Buffer.byteLength(body) };
    },
    endConversation: (name) => conversations.end(name),
    close: () => conversations.close(),
  };
}

function cannotRun(program: string, error: unknown): ProviderError {
  const cause = codeOf(error) === "ENOENT" ? `${program} was not found.` : quoteSafely(messageOf(error), []);
  const wayOut = "Install it with npm install -g @anthropic-ai/claude-code, or set PROMPTSTAT_CLAUDE to its path.";
  return new ProviderError("setup", `Claude Code can't be run: ${cause} ${wayOut}`);
}

function objection(model: Model, { messages }: ChatRequest): string | undefined {
  if (model.config) return `${model.label} takes no config, which is for openai: and promptfoo: models. Remove it.`;
  if (model.temperature !== undefined) return `${model.label} takes no temperature. Remove it.`;
  if (messages.some(({ role }) => role === "system")) {
    return `${model.label} takes only user messages, so a reminder can't have place: system. Use place: after.`;
  }
  return undefined;
}
