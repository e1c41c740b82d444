import { onTestFinished } from "vitest";
import { createProvider } from "../../src/providers/catalog.js";
import { findSource } from "../../src/providers/local/source.js";
import { obtainWeights } from "../../src/providers/local/weights.js";
import { toModel } from "../../src/suite/models.js";

export const SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
export const TOOL_MODEL = "ibm-granite/granite-4.0-350m";

/** Other tests share the cores, and llama.cpp's threads slow to a crawl when they have to wait for one. */
export const ONE_THREAD = { PROMPTSTAT_LOCAL_THREADS: "1" };

/** The real model's GGUF file, downloaded and converted once for the machine. */
export function smallModelFile(name = SMALL_MODEL) {
  const options = { env: process.env, timeoutMs: 300_000, onActivity() {} };
  return obtainWeights(findSource(name), options, new AbortController().signal);
}

/** Why the real model can't be had here, if it can't. Any other failure is left for the tests to meet. */
export const smallModelObstacle = (name = SMALL_MODEL) =>
  smallModelFile(name).then(
    () => undefined,
    (error) => (/huggingface\.co|HF_ENDPOINT/.test(error.message) ? error.message : undefined),
  );

/** A local provider that closes when the test ends. `ask` takes a request, or one user message. */
export async function openLocal(name: string, settings = {}, options = {}) {
  const events = [];
  const provider = await createProvider(toModel(`local:${name}`, { maxTokens: 12, ...settings }), {
    env: ONE_THREAD,
    timeoutMs: 60_000,
    onActivity: (event) => events.push(event),
    ...options,
  });
  onTestFinished(() => provider.close());
  return {
    provider,
    events,
    prepare: (signal = new AbortController().signal) => provider.prepare(signal),
    ask: (request, { seed = 1, signal = new AbortController().signal } = {}) =>
      provider.complete(typeof request === "string" ? { messages: [user(request)] } : request, { seed, signal }),
  };
}

export const user = (content: string) => ({ role: "user", content });
export const assistant = (content: string) => ({ role: "assistant", content });
