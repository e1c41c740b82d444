import { codeOf, messageOf } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { hookFileOf } from "../../workspace/host-files.js";
import { ANTHROPIC } from "../anthropic/provider.js";
import { checkCredentials, findEndpoint } from "../http/endpoint.js";
import { quoteSafely } from "../http/failure.js";
import { type ChatRequest, type Provider, ProviderError, type ProviderOptions } from "../types.js";
import { Conversations } from "./conversations.js";
import { cloudOf, loggedIn } from "./environment.js";
import { measureTurns } from "./measure.js";
import { findProgram, programFile } from "./program.js";

/** Each is a process of well over 100 MB. */
const MOST_AT_ONCE = 8;

export async function createClaudeCodeProvider(model: Model, options: ProviderOptions): Promise<Provider> {
  const { env } = options;
  const endpoint = findEndpoint(model, env, ANTHROPIC);
  const found = await findProgram(env).catch((error: unknown) => cannotRun(programFile(env), error));
  const program = found instanceof ProviderError ? undefined : found;
  const conversations = program && new Conversations(program, model, options);
  const running = (): Conversations => {
    if (!conversations) throw found;
    return conversations;
  };
  const sharesHome = loggedIn(env, model).needsHome || program?.needsHome === true;
  // The released cache does not tell the first three clouds from the API.
  const cloud = cloudOf(env)?.replace(/^CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY)$/, "");
  return {
    // Each release has its own prompts, so replies drawn under two must not be compared.
    server: `claude-code ${program?.version ?? "absent"} ${endpoint.server}${cloud ? ` ${cloud}` : ""}`,
    concurrency: MOST_AT_ONCE,
    ownsHistory: true,
    objection: (request) => objection(model, request),
    warning: (request) => hookWarning(request, sharesHome),
    async prepare() {
      running();
      checkCredentials(model, endpoint);
    },
    complete: async (request, context) => running().continue(request, context),
    async capture(request, messages, signal) {
      const captured = await running().capture(request, messages, signal);
      return { turns: measureTurns(captured), failure: captured.failure };
    },
    endConversation: (name) => conversations?.end(name),
    close: async () => conversations?.close(),
  };
}

function cannotRun(program: string, error: unknown): ProviderError {
  const cause = codeOf(error) === "ENOENT" ? `${program} was not found.` : quoteSafely(messageOf(error), []);
  const wayOut = "Install it with npm install -g @anthropic-ai/claude-code, or set PROMPTSTAT_CLAUDE to its path.";
  return new ProviderError("setup", `Claude Code can't be run: ${cause} ${wayOut}`);
}

function objection(model: Model, { messages, host }: ChatRequest): string | undefined {
  if (model.config) return `${model.label} takes no config, which is for openai: and promptfoo: models. Remove it.`;
  if (model.temperature !== undefined) return `${model.label} takes no temperature. Remove it.`;
  if (messages.some(({ role }) => role === "system")) {
    return `${model.label} takes only user messages, so a reminder can't have place: system. Use place: after.`;
  }
  if (!model.tools && host?.tools?.length)
    return `${model.label} has tools: false, but the suite needs ${host.tools.join(", ")}. Remove tools: false.`;
  const hookFile = host?.workspace && hookFileOf(host.workspace);
  if (hookFile)
    return `a workspace has hooks in ${hookFile}, and hooks run only for a variant. Add the variant { project: FOLDER }, or remove them.`;
  return undefined;
}

function hookWarning({ host }: ChatRequest, sharesHome: boolean): string | undefined {
  const bundle = host?.bundle;
  if (!bundle || !(sharesHome && bundle.hooks.length > 0)) return undefined;
  const exposed =
    process.platform === "win32"
      ? "its hooks do too"
      : "so does any hook that is started without a shell (with `args`)";
  return `Claude Code needs your own home folder here, and under the ${bundle.kind} "${bundle.name}" ${exposed}. State kept there is shared between trials and with your own sessions. With ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN set, and PROMPTSTAT_CLAUDE naming the program itself, each trial has its own.`;
}
