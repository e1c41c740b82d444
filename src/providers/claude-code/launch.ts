import { execFile } from "node:child_process";
import { basename, resolve } from "node:path";
import { promisify } from "node:util";
import { LIMITS } from "../../core/limits.js";
import type { Env, Model } from "../../core/model.js";
import { headersOf } from "../http/endpoint.js";
import type { Arrangement } from "./arrangement.js";
import { type Folder, makeFolder } from "./folder.js";

const VERSION_TIMEOUT_MS = 30_000;

/** Of the host's own variables, only those that say how to reach a model. Others change what it sends. */
const HOST_VARIABLE = /^(CLAUDE|MAX_THINKING_TOKENS$|DISABLE_PROMPT_CACHING)/;
const CONNECTION_VARIABLE =
  /^CLAUDE_(CONFIG_DIR|CODE_(OAUTH_\w+|USE_(BEDROCK|VERTEX|FOUNDRY)|SKIP_\w+_AUTH|CLIENT_\w+|CERT_STORE|GIT_BASH_PATH|MAX_RETRIES))$/;

/** What any program needs to start, and what decides which model an alias means. */
const BASIC_VARIABLE =
  /^(PATH|PATHEXT|SYSTEMROOT|COMSPEC|SHELL|LANG|CLAUDE_CODE_GIT_BASH_PATH|ANTHROPIC_DEFAULT_\w+_MODEL)$/i;

function pick(env: Env, isKept: (name: string) => boolean): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name)));
}

export function programOf(env: Env): string {
  const program = env.PROMPTSTAT_CLAUDE || "claude";
  // It will run in another folder, so a relative path is settled now.
  return basename(program) === program ? program : resolve(program);
}

/** The user's environment, through which the host finds its own login. */
export function loggedInEnv(env: Env, model: Model): Env {
  return {
    CLAUDE_CODE_MAX_RETRIES: "3",
    ...pick(env, (name) => !HOST_VARIABLE.test(name) || CONNECTION_VARIABLE.test(name)),
    ...(model.baseUrl && { ANTHROPIC_BASE_URL: model.baseUrl }),
    ...(model.apiKeyEnv && { ANTHROPIC_API_KEY: env[model.apiKeyEnv] }),
    ...(model.headers && { ANTHROPIC_CUSTOM_HEADERS: customHeaders(env, model) }),
  };
}

function customHeaders(env: Env, model: Model): string {
  const lines = Object.entries(headersOf(model, env)).map(([name, value]) => `${name}: ${value}`);
  return [env.ANTHROPIC_CUSTOM_HEADERS, ...lines].filter(Boolean).join("\n");
}

/** An environment with no login, key or proxy in it. */
export function anonymousEnv(env: Env, { home }: Folder): Env {
  return {
    ...pick(env, (name) => BASIC_VARIABLE.test(name)),
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: home,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
}

export interface Launch {
  program: string;
  args: string[];
  env: Env;
  folder: Folder;
}

export function planLaunch(
  program: string,
  model: Model,
  arrangement: Arrangement,
  envFor: (folder: Folder) => Env,
): Launch {
  const folder = makeFolder(arrangement);
  const args = [
    ...["--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"],
    // Partial messages show that a long reply is still coming.
    "--include-partial-messages",
    `--model=${model.name}`,
    ...(model.effort ? ["--effort", model.effort] : []),
    ...["--tools", arrangement.hasTools ? "Read,Glob,Grep" : "", "--permission-mode", "dontAsk"],
    ...["--max-turns", String(LIMITS.toolRounds + 1)],
    ...["--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
    ...folder.args,
  ];
  const env = {
    ...envFor(folder),
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(model.maxTokens),
  };
  return { program, args, env, folder };
}

/** Rejects if the program can't be run. */
export async function versionOf(program: string, env: Env): Promise<string> {
  const folder = makeFolder({ deliver: "append", hasTools: false });
  try {
    const options = { cwd: folder.project, env: anonymousEnv(env, folder), timeout: VERSION_TIMEOUT_MS };
    const { stdout } = await promisify(execFile)(program, ["--version"], options);
    return /\d+\.\d+\.\d+/.exec(stdout)?.[0] ?? "unknown";
  } finally {
    folder.remove();
  }
}
