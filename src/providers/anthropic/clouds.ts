import type { Anthropic } from "@anthropic-ai/sdk";
import { InputError } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { importOptional, type OptionalPackage } from "../../core/packages.js";
import { missingKey } from "../http/endpoint.js";
import type { Provider, ProviderOptions } from "../types.js";
import { createAnthropicProvider } from "./provider.js";

/** Each package's default export is its client, which has all of `Anthropic` that a call needs. */
async function clientOf(name: OptionalPackage, model: Model, options: object): Promise<Anthropic> {
  const sdk = await importOptional<{ default: new (options: object) => Anthropic }>(name, model.label);
  return new sdk.default(options);
}

export function createBedrockProvider(model: Model, options: ProviderOptions): Provider {
  const { env } = options;
  const awsRegion = env.AWS_REGION?.trim() || env.AWS_DEFAULT_REGION?.trim() || "us-east-1";
  const keys = env.AWS_ACCESS_KEY_ID && env.AWS_SECRET_ACCESS_KEY && !env.AWS_PROFILE;
  return createAnthropicProvider(model, options, {
    baseUrl: `https://bedrock-runtime.${awsRegion}.amazonaws.com`,
    baseUrlVariable: "ANTHROPIC_BEDROCK_BASE_URL",
    keyVariables: ["AWS_BEARER_TOKEN_BEDROCK"],
    loginAdvice: `Check ${model.apiKeyEnv ?? "AWS_BEARER_TOKEN_BEDROCK"} or your AWS login, and that it may use this model in ${awsRegion} (AWS_REGION).`,
    client: (common, { key, loginHeader }) =>
      clientOf("@anthropic-ai/bedrock-sdk", model, {
        ...common,
        awsRegion,
        apiKey: key ?? null,
        skipAuth: !key && loginHeader !== undefined,
        ...(keys && {
          awsAccessKey: env.AWS_ACCESS_KEY_ID,
          awsSecretKey: env.AWS_SECRET_ACCESS_KEY,
          awsSessionToken: env.AWS_SESSION_TOKEN,
        }),
      }),
  });
}

const VERTEX_HOSTS: ReadonlyMap<string, string> = new Map([
  ["global", "aiplatform"],
  ["us", "aiplatform.us.rep"],
  ["eu", "aiplatform.eu.rep"],
]);

export function createVertexProvider(model: Model, options: ProviderOptions): Provider {
  const { env } = options;
  const region = env.CLOUD_ML_REGION?.trim() || "global";
  return createAnthropicProvider(model, options, {
    baseUrl: `https://${VERTEX_HOSTS.get(region) ?? `${region}-aiplatform`}.googleapis.com/v1`,
    baseUrlVariable: "ANTHROPIC_VERTEX_BASE_URL",
    keyVariables: ["CLOUDSDK_AUTH_ACCESS_TOKEN"],
    loginAdvice: `Check ANTHROPIC_VERTEX_PROJECT_ID, and run gcloud auth application-default login or put a token in ${model.apiKeyEnv ?? "CLOUDSDK_AUTH_ACCESS_TOKEN"}.`,
    client: (common, { key, loginHeader }) =>
      clientOf("@anthropic-ai/vertex-sdk", model, {
        ...common,
        region,
        projectId: env.ANTHROPIC_VERTEX_PROJECT_ID?.trim() || env.GOOGLE_CLOUD_PROJECT?.trim() || null,
        // Given its own `accessToken`, the SDK would still look for Google's default login.
        authClient: (key ?? loginHeader) && {
          getRequestHeaders: async () => new Headers(key ? { authorization: `Bearer ${key}` } : {}),
        },
      }),
  });
}

export function createFoundryProvider(model: Model, options: ProviderOptions): Provider {
  const { env } = options;
  const resource = env.ANTHROPIC_FOUNDRY_RESOURCE?.trim();
  if (!resource && !model.baseUrl && !env.ANTHROPIC_FOUNDRY_BASE_URL?.trim()) {
    throw new InputError(`${model.label} needs an address. Set ANTHROPIC_FOUNDRY_RESOURCE to the resource's name.`);
  }
  return createAnthropicProvider(model, options, {
    baseUrl: `https://${resource || "RESOURCE"}.services.ai.azure.com/anthropic`,
    baseUrlVariable: "ANTHROPIC_FOUNDRY_BASE_URL",
    keyVariables: ["ANTHROPIC_FOUNDRY_API_KEY"],
    client(common, endpoint) {
      const { key, loginHeader, headers } = endpoint;
      if (!key && !loginHeader) throw missingKey(model, endpoint);
      // The SDK insists on a key, even where a header holds an Entra token.
      const login = key ? { apiKey: key } : { apiKey: "unused", defaultHeaders: { "x-api-key": null, ...headers } };
      return clientOf("@anthropic-ai/foundry-sdk", model, { ...common, resource: null, ...login });
    },
  });
}
