import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Env, Model } from "../../core/model.js";
import { headersOf } from "../http/endpoint.js";

/** Of the host's own variables, only those that say how to reach a model. Others change what it sends. */
const HOST_VARIABLE = /^(CLAUDE|MAX_THINKING_TOKENS$|DISABLE_PROMPT_CACHING)/;
const CLOUD_VARIABLE = /^CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|GATEWAY|ANTHROPIC_\w+)$/;
const CONNECTION_VARIABLE =
  /^CLAUDE_(CONFIG_DIR|CODE_(OAUTH_\w+|SKIP_\w+_AUTH|CLIENT_\w+|CERT_STORE|GIT_BASH_PATH|MAX_RETRIES))$/;
/** Whatever could take a request past loopback, or sign it. What decides an alias's meaning stays. */
const REACHING_VARIABLE = /^(ANTHROPIC_(?!DEFAULT_\w+_MODEL$)|CLAUDE(?!_CODE_GIT_BASH_PATH$)|AWS_|\w+_PROXY$)/i;
const KEY_VARIABLES = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];

/** Where version managers keep their programs, so that a hook still finds its `node` or `python` from a new home. */
const MANAGER_FOLDERS = {
  ASDF_DATA_DIR: ".asdf",
  MISE_DATA_DIR: ".local/share/mise",
  MISE_CONFIG_DIR: ".config/mise",
  PYENV_ROOT: ".pyenv",
  VOLTA_HOME: ".volta",
};

/** How the host reaches a model, and which of the user's own folders it needs for that. */
export interface Access {
  env: Env;
  /** It holds the login, a cloud's credentials, or the program itself. */
  needsHome: boolean;
  /** The host's own folder, usually `~/.claude`, where that holds the login. */
  configFolder?: string;
}

function pick(env: Env, isKept: (name: string) => boolean): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => isKept(name)));
}

function homeOf(env: Env): string {
  return env.HOME ?? env.USERPROFILE ?? homedir();
}

export function loggedIn(given: Env, model: Model): Access {
  const env: Env = {
    CLAUDE_CODE_MAX_RETRIES: "3",
    ...pick(given, (name) => !HOST_VARIABLE.test(name) || CONNECTION_VARIABLE.test(name) || CLOUD_VARIABLE.test(name)),
    ...(model.baseUrl && { ANTHROPIC_BASE_URL: model.baseUrl }),
    ...(model.apiKeyEnv && { ANTHROPIC_API_KEY: given[model.apiKeyEnv] }),
    ...(model.headers && { ANTHROPIC_CUSTOM_HEADERS: customHeaders(given, model) }),
  };
  if (cloudOf(env)) return { env, needsHome: true };
  if (KEY_VARIABLES.some((name) => env[name])) return { env, needsHome: false };
  return { env, needsHome: true, configFolder: env.CLAUDE_CONFIG_DIR ?? join(homeOf(env), ".claude") };
}

function customHeaders(env: Env, model: Model): string {
  const lines = Object.entries(headersOf(model, env)).map(([name, value]) => `${name}: ${value}`);
  return [env.ANTHROPIC_CUSTOM_HEADERS, ...lines].filter(Boolean).join("\n");
}

/** The variable that sends the host to a cloud in place of Anthropic's API. */
export function cloudOf(env: Env): string | undefined {
  return Object.keys(env).find((name) => CLOUD_VARIABLE.test(name) && !/^(0|false|)$/i.test(env[name] ?? ""));
}

/** With no login, key or proxy in it. */
export function anonymous(env: Env, added: Env = {}): Access {
  const kept = pick(env, (name) => !REACHING_VARIABLE.test(name) && !/^(MAX_THINKING|DISABLE_PROMPT)/.test(name));
  return { env: { ...kept, ...added }, needsHome: false };
}

/** What moves a program's idea of the home folder. */
export function homeVariables(env: Env, home: string): Record<string, string> {
  const managers = Object.entries(MANAGER_FOLDERS)
    .map(([name, folder]) => [name, env[name] ?? join(homeOf(env), folder)] as const)
    .filter(([, folder]) => existsSync(folder));
  return {
    ...Object.fromEntries(managers),
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    XDG_CONFIG_HOME: join(home, ".config"),
    XDG_CACHE_HOME: join(home, ".cache"),
    XDG_DATA_HOME: join(home, ".local", "share"),
    XDG_STATE_HOME: join(home, ".local", "state"),
  };
}
