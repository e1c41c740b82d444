import type * as Runtime from "node-llama-cpp";
import pLimit from "p-limit";
import { messageOf } from "../../core/errors.js";
import type { Model } from "../../core/model.js";
import { importOptional } from "../../core/packages.js";
import { type Completion, type Provider, ProviderError, type ProviderOptions } from "../types.js";
import { NO_TOOLS } from "./call-formats.js";
import type { Engine } from "./engine.js";
import { hasTools } from "./has-tools.js";
import { findSource, type Source, sourceKey } from "./source.js";
import { chosenThreads } from "./threads.js";
import { obtainWeights } from "./weights.js";

const DEFAULT_TEMPERATURE = 0.7;

/** Shared by every local model in the process, since each one uses all the cores. */
const oneAtATime = pLimit(1);

export function createLocalProvider(model: Model, options: ProviderOptions): Provider {
  const source = findSource(model.name);
  const lacksTools = !model.tools || knownToLackTools(source);
  let loading: Promise<Engine> | undefined;
  const engine = (signal: AbortSignal): Promise<Engine> => {
    loading ??= loadEngine(model, source, options, signal).catch((error) => {
      if (signal.aborted) loading = undefined;
      throw error;
    });
    return loading;
  };

  return {
    server: `local:${sourceKey(source)}`,
    concurrency: 1,
    objection: (request) => (request.tools?.length && lacksTools ? NO_TOOLS : undefined),
    remark: (request) => (request.system ? undefined : noSystemPromptRemark(model, source)),

    async prepare(signal): Promise<void> {
      await engine(signal);
    },

    async complete(request, { seed, signal }): Promise<Completion> {
      const loaded = await engine(signal);
      const draw = { maxTokens: model.maxTokens, temperature: model.temperature ?? DEFAULT_TEMPERATURE, seed, signal };
      try {
        return await oneAtATime(() => {
          signal.throwIfAborted();
          return loaded.generate(request, draw);
        });
      } catch (error) {
        if (error instanceof ProviderError || signal.aborted) throw error;
        throw new ProviderError("request", `llama.cpp failed on this request: ${messageOf(error)}`);
      }
    },

    async countTokens(request): Promise<number> {
      return (await engine(new AbortController().signal)).buildPrompt(request).tokens.length;
    },

    async close(): Promise<void> {
      const loaded = await loading?.catch(() => undefined);
      loading = undefined;
      if (loaded) await oneAtATime(() => loaded.close());
    },
  };
}

async function loadEngine(
  model: Model,
  source: Source,
  options: ProviderOptions,
  signal: AbortSignal,
): Promise<Engine> {
  // Whatever can be refused at once comes before the download.
  const threads = chosenThreads(options.env);
  const runtime = await importOptional<typeof Runtime>("node-llama-cpp", `The model ${model.id}`).catch((error) => {
    throw new ProviderError("setup", messageOf(error));
  });
  const weights = await obtainWeights(source, options, signal);
  options.onActivity({ activity: `Loading ${model.label}` });
  const { Engine } = await import("./engine.js");
  return oneAtATime(() => Engine.load(runtime, weights, threads));
}

/** The template of a model that is yet to be downloaded is checked at its first request. */
function knownToLackTools(source: Source): boolean {
  return source.kind === "hub" ? source.pin?.hasTools === false : !hasTools(source.path);
}

function noSystemPromptRemark(model: Model, source: Source): string {
  const adds =
    source.kind === "hub" && source.pin ? `adds its own, which ${source.pin.ownSystemPrompt}` : "may add its own";
  return `Where a variant has no system prompt, the chat template of ${model.label} ${adds}.`;
}
