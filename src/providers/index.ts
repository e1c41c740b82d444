import type { Model } from "../core/model.js";
import type { Provider, ProviderOptions } from "./types.js";

/** Loads only the code that this model needs. */
export async function createProvider(model: Model, options: ProviderOptions): Promise<Provider> {
  switch (model.provider) {
    case "anthropic":
      return (await import("./anthropic/provider.js")).createAnthropicProvider(model, options);
    case "openai":
      return (await import("./openai/provider.js")).createOpenAiProvider(model, options);
    case "local":
      return (await import("./local/provider.js")).createLocalProvider(model, options);
    case "claude-code":
      return (await import("./claude-code/provider.js")).createClaudeCodeProvider(model, options);
    case "promptfoo":
      return (await import("./promptfoo.js")).createPromptfooProvider(model, options);
  }
}
