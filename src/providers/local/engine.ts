import type * as Runtime from "node-llama-cpp";
import { displayPath, messageOf } from "../../core/errors.js";
import { formatCount } from "../../core/format.js";
import { tryJson } from "../../core/json.js";
import { withoutThinking } from "../../text/thinking.js";
import { type ChatRequest, type Completion, ProviderError } from "../types.js";
import { type CallFormat, readCalls } from "./call-formats.js";
import { createPromptBuilder, type Prompt } from "./chat-template.js";
import { PrefixCache } from "./prefix-cache.js";
import { fittingThreads } from "./threads.js";

export interface Draw {
  maxTokens: number;
  temperature: number;
  seed: number;
  signal: AbortSignal;
}

const LARGEST_CONTEXT = 32_768;
/** A long prompt is read in pieces, between which it can be interrupted. */
const TOKENS_READ_AT_ONCE = 256;
const SAMPLING = { topK: 40, topP: 0.95 } as const;

/** llama.cpp has one backend for the whole process. */
let backend: Promise<Runtime.Llama> | undefined;

/** One loaded model. The caller must finish each `generate` before starting the next. */
export class Engine {
  readonly #runtime: typeof Runtime;
  readonly #model: Runtime.LlamaModel;
  readonly #sequence: Runtime.LlamaContextSequence;
  readonly #prefixes: PrefixCache;
  readonly buildPrompt: (request: ChatRequest) => Prompt;

  static async load(runtime: typeof Runtime, modelPath: string, threads: number | undefined): Promise<Engine> {
    let model: Runtime.LlamaModel | undefined;
    try {
      // Never built from source, which would download and compile llama.cpp. Its log would break into our output.
      backend ??= runtime.getLlama({ build: "never", progressLogs: false, maxThreads: 0, logger: () => {} });
      const llama = await backend;
      model = await llama.loadModel({ modelPath });
      const context = await model.createContext({
        contextSize: { max: Math.min(model.trainContextSize, LARGEST_CONTEXT) },
        threads: threads ?? fittingThreads(llama.cpuMathCores),
        batchSize: TOKENS_READ_AT_ONCE,
        // On a CPU, flash attention rounds by batch size, so a reply would depend on what had been read before it.
        flashAttention: llama.gpu ? "auto" : false,
      });
      return new Engine(runtime, context.getSequence());
    } catch (error) {
      await model?.dispose();
      if (error instanceof ProviderError) throw error;
      throw new ProviderError(
        "setup",
        `llama.cpp can't load ${displayPath(modelPath)}: ${messageOf(error)}. Check that it is a whole GGUF file, and fits in memory.`,
      );
    }
  }

  private constructor(runtime: typeof Runtime, sequence: Runtime.LlamaContextSequence) {
    this.#runtime = runtime;
    this.#model = sequence.model;
    this.#sequence = sequence;
    this.#prefixes = new PrefixCache(sequence);
    this.buildPrompt = createPromptBuilder(sequence.model);
  }

  async generate(request: ChatRequest, draw: Draw): Promise<Completion> {
    const { tokens, isThinking, callFormat } = this.buildPrompt(request);
    const room = this.#roomAfter(tokens.length);
    const grammar = request.outputSchema && (await this.#grammarFor(request.outputSchema));
    // The last token is always read afresh, since that is what gives the first token of the reply.
    const reused = await this.#read(tokens.slice(0, -1), draw.signal);
    const limit = Math.min(draw.maxTokens, room);
    const reply = await this.#write(tokens.slice(-1), limit, grammar, draw);
    // Some models open a call with a control token, which is otherwise left out.
    const text = this.#model.detokenize(reply, callFormat !== undefined);
    const cutBy = limit < draw.maxTokens ? "context" : "length";
    const completion: Completion = {
      text: withoutThinking(isThinking && !grammar ? `<think>${text}` : text),
      stop: reply.length < limit ? "end" : cutBy,
      usage: { input: tokens.length - reused, output: reply.length, cacheRead: reused, cacheWrite: 0 },
      cost: 0,
    };
    return callFormat && completion.stop === "end" ? withCalls(completion, request, callFormat) : completion;
  }

  async close(): Promise<void> {
    this.#prefixes.close();
    await this.#model.dispose();
  }

  /** The runtime makes room by forgetting the start of the conversation, so it is never allowed to run out. */
  #roomAfter(promptTokens: number): number {
    const size = Math.min(this.#sequence.contextSize, this.#model.trainContextSize);
    if (promptTokens < size - 1) return size - 1 - promptTokens;
    throw new ProviderError(
      "context",
      `The conversation has ${formatCount(promptTokens)} tokens, which leaves no room in this model's context of ` +
        `${formatCount(size)}. Shorten it, or use a model with a larger context.`,
    );
  }

  async #grammarFor(schema: Record<string, unknown>): Promise<Runtime.LlamaGrammar> {
    return this.#model.llama.createGrammarForJsonSchema(schema as Runtime.GbnfJsonObjectSchema);
  }

  /** Returns how many of the tokens had been read before. */
  async #read(tokens: Runtime.Token[], signal: AbortSignal): Promise<number> {
    await this.#prefixes.restore(tokens);
    const reused = this.#sequence.nextTokenIndex;
    for (let at = reused; at < tokens.length; at += TOKENS_READ_AT_ONCE) {
      signal.throwIfAborted();
      await this.#sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(at, at + TOKENS_READ_AT_ONCE));
    }
    return reused;
  }

  async #write(
    start: Runtime.Token[],
    limit: number,
    grammar: Runtime.LlamaGrammar | undefined,
    { temperature, seed, signal }: Draw,
  ): Promise<Runtime.Token[]> {
    const model = this.#model;
    const grammarEvaluationState = grammar && new this.#runtime.LlamaGrammarEvaluationState({ model, grammar });
    const reply: Runtime.Token[] = [];
    for await (const token of this.#sequence.evaluate(start, {
      ...SAMPLING,
      temperature,
      seed,
      grammarEvaluationState,
    })) {
      signal.throwIfAborted();
      // The JSON grammar goes on to demand blank lines, which a model may write until its limit.
      if (grammar && isJson(model.detokenize(reply))) break;
      if (reply.push(token) >= limit) break;
    }
    return reply;
  }
}

function withCalls(completion: Completion, { messages, tools = [] }: ChatRequest, format: CallFormat): Completion {
  const read = readCalls(completion.text, format, tools);
  if (!read) return { ...completion, stop: "malformed-call" };
  if (read.calls.length === 0) return completion;
  const earlier = messages.filter(({ role }) => role === "tool").length;
  // Ids are part of the next request's cache key, so they can't be random. Mistral's templates demand nine characters.
  const toolCalls = read.calls.map((call, index) => ({
    id: `call${String(earlier + index).padStart(5, "0")}`,
    ...call,
  }));
  return { ...completion, text: read.text, toolCalls, stop: "tools" };
}

function isJson(text: string): boolean {
  return /[}\]"\n]\s*$/.test(text) && tryJson(text) !== undefined;
}
