/** How each OpenAI-compatible service departs from the plain API, by its documentation, source or tracker. */
import { Refusal, refuseIf, textOf } from "./http.js";
import { countTokens } from "./state.js";
import type { Json, Reply, ServiceName } from "./types.js";

export const SMALL_CONTEXT = 4096;

export interface Service {
  /** Throws the service's refusal. */
  check?(body: Json): void;
  /** The messages that the model gets to read. */
  kept?(messages: Json[]): Json[];
  /** A message's fields for thinking. */
  thinking?(reply: Reply): object;
  /** Parallel tool calls come whole, and all have index 0. */
  sharesIndex?: boolean;
  /** Thinking is in `total_tokens` alone. */
  hidesThinking?: boolean;
  fingerprint?: string;
}

export const tokensIn = (messages: Json[]) =>
  messages.reduce((sum, { content }) => sum + countTokens(textOf(content)), 0);
const assistants = ({ messages }: Json) => messages.filter(({ role }) => role === "assistant");

export const SERVICES: Record<ServiceName, Service> = {
  openai: {
    check({ model, tools, reasoning_effort, max_tokens, max_completion_tokens }) {
      if (/-(pro|codex)$/.test(model))
        throw new Refusal(404, "This model is only supported in v1/responses and not in v1/chat/completions.");
      refuseIf(
        /^gpt-5\.[4-9]/.test(model) && tools && reasoning_effort !== "none",
        `Function tools with reasoning_effort are not supported for ${model} in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.`,
      );
      const limit = max_tokens ?? max_completion_tokens;
      refuseIf(
        model === "gpt-4-turbo" && limit > 4096,
        `max_tokens is too large: ${limit}. This model supports at most 4096 completion tokens, whereas you provided ${limit}.`,
      );
    },
  },
  gemini: { sharesIndex: true, hidesThinking: true, thinking: () => ({}) },
  deepseek: {
    check(body) {
      const format = body.response_format?.type;
      refuseIf(format === "json_schema", "This response_format type is unavailable now");
      refuseIf(
        format === "json_object" && !body.messages.some(({ content }) => /json/i.test(textOf(content))),
        "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'.",
      );
      refuseIf(
        body.tools && assistants(body).some(({ reasoning_content }) => reasoning_content === undefined),
        "The `reasoning_content` in the thinking mode must be passed back to the API.",
      );
    },
  },
  openrouter: {
    thinking: ({ thinking }) =>
      thinking && {
        reasoning_details: [{ type: "reasoning.text", text: thinking, signature: `signed ${thinking}`, index: 0 }],
      },
    check(body) {
      const isSigned = ({ reasoning_details: details }) =>
        details?.length === 1 && details[0].signature === `signed ${details[0].text}`;
      if (assistants(body).every((message) => !message.tool_calls || isSigned(message))) return;
      const raw = JSON.stringify({ error: { message: "Invalid `signature` in `thinking` block" } });
      throw Object.assign(new Refusal(400, "Provider returned error"), { error: { metadata: { raw } } });
    },
  },
  vllm: {
    check({ messages, max_tokens = 0 }) {
      const input = tokensIn(messages);
      const context = `This model's maximum context length is ${SMALL_CONTEXT} tokens.`;
      refuseIf(
        max_tokens > SMALL_CONTEXT,
        `max_tokens=${max_tokens} cannot be greater than max_model_len=max_total_tokens=${SMALL_CONTEXT}. Please request fewer output tokens.`,
      );
      refuseIf(
        input + max_tokens > SMALL_CONTEXT,
        `${context} However, you requested ${max_tokens} output tokens and your prompt contains at least ${input} input tokens.`,
      );
    },
  },
  ollama: {
    sharesIndex: true,
    fingerprint: "fp_ollama",
    thinking: ({ thinking }) => ({ reasoning: thinking }),
    kept(messages) {
      const from = (start: number) => messages.filter(({ role }, index) => role === "system" || index >= start);
      const start = messages.findIndex((_, index) => tokensIn(from(index)) <= SMALL_CONTEXT);
      return from(start < 0 ? messages.length - 1 : start);
    },
  },
};
