import type { Model } from "../../core/model.js";
import type { ChatRequest, Completion } from "../types.js";
import type { Dialect } from "./dialects.js";
import { replyLimit } from "./request.js";

const SMALLEST_OLLAMA_CONTEXT = 2048;
const FEWEST_BYTES_PER_TOKEN = 3;

/** Where `config` makes a request other than it seems. */
export function configRemark(model: Model): string | undefined {
  const { label, config, maxTokens } = model;
  if (Number(config?.n) > 1) {
    return `${label} pays for ${config?.n} replies with each call (config.n), and only the first is scored. Use repeats.`;
  }
  if (replyLimit(model) === maxTokens) return undefined;
  return `${label} has a limit on replies in its config, so maxTokens and --max-tokens do not apply.`;
}

export function limitWarnings(model: Model, { mostTokens }: Dialect): string[] {
  return mostTokens < replyLimit(model)
    ? [`The server of ${model.id} allows replies of at most ${mostTokens} tokens, so that was the limit.`]
    : [];
}

/** Ollama changes a conversation in two ways, and reports neither. */
export function ollamaWarnings({ id }: Model, { system = "", messages }: ChatRequest, { usage }: Completion): string[] {
  const warnings: string[] = [];
  const bytes = messages.reduce((sum, { content }) => sum + Buffer.byteLength(content), Buffer.byteLength(system));
  // Its context is not reported, so this is the smallest usual size that holds what it says it read.
  const read = usage ? usage.input + usage.cacheRead : 0;
  const context = Math.max(SMALLEST_OLLAMA_CONTEXT, 2 ** Math.ceil(Math.log2(read)));
  if (bytes / FEWEST_BYTES_PER_TOKEN > context) {
    warnings.push(
      `${id} runs on Ollama, which drops old messages to fit its context, and some requests may not have fitted. ` +
        "Check the context with `ollama ps`, and raise it with OLLAMA_CONTEXT_LENGTH.",
    );
  }
  if (messages.some(({ role }) => role === "system")) {
    warnings.push(
      `${id} runs on Ollama, where many models' templates move a system message to the top, so a reminder with ` +
        "place: system may not be where you put it. Use place: after.",
    );
  }
  return warnings;
}
