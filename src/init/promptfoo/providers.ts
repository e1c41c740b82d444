import { isObject, type JsonObject } from "../../core/json.js";
import { loadSuite } from "../../suite/load.js";
import type { Source } from "../../suite/source.js";
import { type Config, Unconvertible } from "./config.js";

/** The services that also speak OpenAI's API, with the variable in which promptfoo looks for each one's key. */
const SERVERS: Readonly<Record<string, { baseUrl?: string; apiKeyEnv?: string }>> = {
  openai: {},
  ollama: { baseUrl: "http://localhost:11434/v1" },
  cerebras: { baseUrl: "https://api.cerebras.ai/v1", apiKeyEnv: "CEREBRAS_API_KEY" },
  deepseek: { baseUrl: "https://api.deepseek.com/v1", apiKeyEnv: "DEEPSEEK_API_KEY" },
  google: { baseUrl: "https://generativelanguage.googleapis.com/v1beta/openai", apiKeyEnv: "GOOGLE_API_KEY" },
  groq: { baseUrl: "https://api.groq.com/openai/v1", apiKeyEnv: "GROQ_API_KEY" },
  mistral: { baseUrl: "https://api.mistral.ai/v1", apiKeyEnv: "MISTRAL_API_KEY" },
  openrouter: { baseUrl: "https://openrouter.ai/api/v1", apiKeyEnv: "OPENROUTER_API_KEY" },
  togetherai: { baseUrl: "https://api.together.xyz/v1", apiKeyEnv: "TOGETHER_API_KEY" },
  xai: { baseUrl: "https://api.x.ai/v1", apiKeyEnv: "XAI_API_KEY" },
};

const NOT_CHAT =
  /^(assistant|embeddings?|image|moderation|realtime|transcription|video|agents|codex(-\w+)*|chatkit|live|claude-(agent-sdk|code))(:|$)/;

const RENAMED: Readonly<Record<string, string>> = {
  max_tokens: "maxTokens",
  max_completion_tokens: "maxTokens",
  max_output_tokens: "maxTokens",
  maxOutputTokens: "maxTokens",
  num_predict: "maxTokens",
  temperature: "temperature",
  reasoning_effort: "effort",
  effort: "effort",
  apiBaseUrl: "baseUrl",
  apiKeyEnvar: "apiKeyEnv",
};
const ADDRESSES = ["apiBaseUrl", "apiHost"];
const PASSED_ON = ["top_p", "frequency_penalty", "presence_penalty", "stop", "response_format", "verbosity"];
const FROM_ENVIRONMENT = /^\$?\{\{?\s*(?:env\.)?([A-Z_][A-Z\d_]*)\s*\}?\}$/;

/** A provider as a suite's model. No key is ever copied. */
export function convertProvider(written: Source, config: Config): JsonObject {
  const { source, id } = identify(written);
  const [, service = "", name = ""] = /^([^:]+):(?:(?:chat|messages|responses|completion):)?(.+)$/.exec(id) ?? [];
  const isClaude = service === "anthropic";
  if ((!isClaude && !Object.hasOwn(SERVERS, service)) || NOT_CHAT.test(name) || id.includes("{{")) {
    const shown = id.replace(/(?<=^https?:\/\/)(?:[^/@]*@)?([^?]*).*/, "$1");
    throw new Unconvertible(
      `the provider ${shown} needs promptfoo. With that installed, it is the model promptfoo:${shown}.`,
    );
  }
  config.loseOthers(source, ["id", "label", "config", "transform"], "a provider's");
  const model: JsonObject = { id: `${isClaude ? service : "openai"}:${name}`, ...SERVERS[service] };
  const label = source.at("label").value ?? (model.baseUrl ? id : undefined);
  if (label !== undefined) model.label = String(label);
  const settings = config.follow(source.at("config"));
  let hasAddress = false;
  for (const setting of settings.entries())
    config.attempt(setting, () => {
      const more = convertSetting(setting, model, isClaude, config);
      try {
        loadSuite({ models: [{ ...model, ...more }] });
      } catch {
        throw new Unconvertible(`a model can't take this value of "${setting.key}".`);
      }
      Object.assign(model, more);
      hasAddress ||= "baseUrl" in more;
    });
  if (!hasAddress && ADDRESSES.some((key) => settings.at(key).value !== undefined))
    throw new Unconvertible(`${id} is left out, since without its address it would call another server.`);
  return model;
}

/** An id, `{ id, config }`, or `{ ID: { config } }`. */
export function identify(written: Source): { source: Source; id: string } {
  const { value } = written;
  if (typeof value === "string") return { source: written, id: value };
  if (isObject(value) && typeof value.id === "string") return { source: written, id: value.id };
  const [only, ...others] = written.entries();
  if (!only || others.length > 0) throw new Unconvertible("this provider has no id.");
  return only.key === "text" ? identify(only) : { source: only, id: only.key };
}

function convertSetting(setting: Source, model: JsonObject, isClaude: boolean, config: Config): JsonObject {
  const { key, value } = setting;
  const variable = (text: unknown): string | undefined => FROM_ENVIRONMENT.exec(String(text))?.[1];
  if (key === "apiKey" && variable(value)) return { apiKeyEnv: variable(value) };
  if (key === "apiKey")
    throw new Unconvertible("a key is never copied. Put it in the environment, and name it in `apiKeyEnv`.");
  if (key === "headers" && isObject(value) && Object.values(value).every(variable))
    return {
      headers: Object.fromEntries(Object.entries(value).map(([name, text]) => [name, { env: variable(text) }])),
    };
  if (key === "headers")
    throw new Unconvertible("headers may hold a key, so they are not copied. Add `headers` to the model.");
  if (key === "tools" || key === "functions")
    throw new Unconvertible(`a provider's "${key}" are not offered. Add \`tools\` to the suite, each with a result.`);
  if (key === "seed") throw new Unconvertible("a seed is not sent, since repeats that are alike would hide the noise.");
  if (key === "temperature" && isClaude) throw new Unconvertible("a Claude model is sent no temperature.");
  if (ADDRESSES.includes(key) && /[@?]|\{/.test(String(value)))
    throw new Unconvertible("this address may hold a key, so it is not copied.");
  if (key === "apiHost") return { baseUrl: `https://${value}/v1` };
  if (Object.hasOwn(RENAMED, key)) return { [RENAMED[key] ?? key]: value };
  if (isClaude || !PASSED_ON.includes(key))
    throw new Unconvertible(`a provider's setting "${key}" has no counterpart.`);
  const [file] = typeof value === "string" && value.startsWith("file://") ? config.files(value) : [];
  return { config: { ...(model.config as object), [key]: file ? config.open(file).value : value } };
}
