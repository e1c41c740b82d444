import { existsSync } from "node:fs";
import { APP_PROVIDER, type Env, type Model } from "../core/model.js";
import type { OptionalPackage } from "../core/packages.js";
import { hasTools } from "./local/has-tools.js";
import type { Provider, ProviderOptions } from "./types.js";

/** What is known of a provider before its code is loaded. The rest, it declares as a `Provider`. */
export interface ProviderKind {
  load(): Promise<(model: Model, options: ProviderOptions) => Provider | Promise<Provider>>;
  /** What its models have unless the suite says otherwise. */
  defaults?(name: string): Partial<Pick<Model, "maxTokens" | "tools" | "isHost" | "app">>;
  /** Where its list prices are found. Without this, they are unknown. */
  prices?:
    | "free"
    | { maker: "anthropic" | "openai"; baseUrlVariable: string }
    /** A cloud charges Anthropic's prices, and more where calls are kept to one region. */
    | { maker: "anthropic"; isRegional(name: string, env: Env): boolean };
  /** The most tokens that one picture is billed as. Without this, its models take none. */
  pictureTokens?: number;
  /** Why its models can't be given `headers`. */
  noHeaders?: string;
  /** Settings that have no effect on its models. They get a warning, even on a judge, of which no objection is asked. */
  ignores?: readonly (keyof Model)[];
  /** The prefix alone names a model. */
  hasDefaultModel?: boolean;
  /** An id that starts so needs no prefix. */
  bareIds?: string;
  /** The model's name, with any path in it resolved. */
  locate?(name: string, resolvePath: (path: string) => string): string;
  needs?: OptionalPackage;
  /** Its models are downloaded and run on this machine, so they are slow to ready and slow to answer. */
  runsLocally?: boolean;
}

const CLAUDE_PRICES = { maker: "anthropic", baseUrlVariable: "ANTHROPIC_BASE_URL" } as const;

/** Claude scales a picture down to at most 4,784 tokens. */
const CLAUDE_API = { pictureTokens: 5_000, ignores: ["config"] } as const;
/** GPT-4o mini bills up to 48,169. GPT-5.6 scales nothing down, and passes this only at about 50 megapixels. */
const OTHER_PICTURE_TOKENS = 50_000;

/** By the prefix of a model's id. */
export const PROVIDERS: Readonly<Record<string, ProviderKind>> = {
  anthropic: {
    load: async () => (await import("./anthropic/provider.js")).createAnthropicProvider,
    ...CLAUDE_API,
    prices: CLAUDE_PRICES,
    bareIds: "claude-",
  },
  openai: {
    load: async () => (await import("./openai/provider.js")).createOpenAiProvider,
    pictureTokens: OTHER_PICTURE_TOKENS,
    prices: { maker: "openai", baseUrlVariable: "OPENAI_BASE_URL" },
  },
  bedrock: {
    load: async () => (await import("./anthropic/clouds.js")).createBedrockProvider,
    ...CLAUDE_API,
    prices: { maker: "anthropic", isRegional: (name) => !/\bglobal\./.test(name) },
    needs: "@anthropic-ai/bedrock-sdk",
  },
  vertex: {
    load: async () => (await import("./anthropic/clouds.js")).createVertexProvider,
    ...CLAUDE_API,
    prices: { maker: "anthropic", isRegional: (_, env) => (env.CLOUD_ML_REGION?.trim() || "global") !== "global" },
    needs: "@anthropic-ai/vertex-sdk",
  },
  foundry: {
    load: async () => (await import("./anthropic/clouds.js")).createFoundryProvider,
    ...CLAUDE_API,
    prices: { maker: "anthropic", isRegional: () => false },
    needs: "@anthropic-ai/foundry-sdk",
  },
  local: {
    load: async () => (await import("./local/provider.js")).createLocalProvider,
    defaults: (name) => ({ maxTokens: 256, tools: hasTools(name) }),
    prices: "free",
    hasDefaultModel: true,
    locate: (name, resolvePath) =>
      name !== "" && (name.startsWith(".") || existsSync(resolvePath(name))) ? resolvePath(name) : name,
    noHeaders: "it runs in this process",
    ignores: ["baseUrl", "apiKeyEnv", "effort", "config"],
    needs: "node-llama-cpp",
    runsLocally: true,
  },
  "claude-code": {
    load: async () => (await import("./claude-code/provider.js")).createClaudeCodeProvider,
    defaults: () => ({ isHost: true }),
    ignores: ["config", "temperature"],
    prices: CLAUDE_PRICES,
  },
  [APP_PROVIDER]: {
    load: async () => (await import("./app/provider.js")).createAppProvider,
    pictureTokens: OTHER_PICTURE_TOKENS,
    defaults: () => ({ tools: false, app: {} }),
    locate: (name, resolvePath) => resolvePath(name),
  },
  promptfoo: {
    load: async () => (await import("./promptfoo.js")).createPromptfooProvider,
    defaults: () => ({ tools: false }),
    locate: (name, resolvePath) => name.replace(/(?<=^file:\/\/).+/, (path) => resolvePath(path)),
    noHeaders: "promptfoo makes its requests, so put them under config",
    ignores: ["effort"],
    needs: "promptfoo",
  },
};

export function kindOf({ provider }: Pick<Model, "provider">): ProviderKind {
  const kind = PROVIDERS[provider];
  if (!kind) throw new Error(`There is no provider "${provider}".`);
  return kind;
}

/** Loads only the code that this model needs. */
export async function createProvider(model: Model, options: ProviderOptions): Promise<Provider> {
  const { load, ignores = [] } = kindOf(model);
  const provider = await (await load())(model, options);
  const idle = ignores.filter((key) => model[key] !== undefined);
  const warnings = idle.map((key) => `\`${key}\` has no effect on ${model.label}. Remove it.`);
  return { ...provider, warnings: [...warnings, ...(provider.warnings ?? [])] };
}
