import { withinTime } from "../core/concurrency.js";
import { InputError, messageOf } from "../core/errors.js";
import { isAmount, isObject, kindOfValue } from "../core/json.js";
import { NO_USAGE } from "../core/model.js";
import { checkReplySize } from "./http/body.js";
import { type Completion, type Provider, ProviderError } from "./types.js";

const STOPS: readonly unknown[] = [
  "end",
  "tools",
  "length",
  "refusal",
  "context",
  "malformed-call",
] satisfies Completion["stop"][];

/** A user's own provider, held to what the built-in ones promise: it answers in time, in shape, or with a `ProviderError`. */
export function guarded(own: Provider, label: string, timeoutMs: number): Provider {
  if (typeof own?.complete !== "function" || typeof own.server !== "string")
    throw new InputError(
      `The provider of ${label} must be an object with a \`server\` text and a \`complete\` function.`,
    );
  if (own.concurrency !== undefined && !(own.concurrency >= 1))
    throw new InputError(`The provider of ${label} has a \`concurrency\` of ${own.concurrency}. Give it 1 or more.`);
  return {
    server: own.server,
    isUsers: true,
    concurrency: own.concurrency,
    prepare: async (signal) => own.prepare?.(signal),
    close: async () => own.close?.(),
    async complete(request, context) {
      const answer = await withinTime(timeoutMs, context.signal, async (signal) =>
        own.complete(request, { ...context, signal }),
      ).catch((error: unknown) => Promise.reject(asFailure(error, label)));
      if (!answer) {
        context.signal.throwIfAborted();
        const late = `No answer within ${timeoutMs / 1000} seconds. Raise --timeout if it needs longer.`;
        throw new ProviderError("transient", late);
      }
      const completion = answer.value;
      const flaw = flawOf(completion);
      if (flaw) throw new ProviderError("request", `The provider of ${label} returned ${flaw}.`);
      checkReplySize(Buffer.byteLength(completion.text));
      return { ...completion, usage: completion.usage && { ...NO_USAGE, ...completion.usage } };
    },
  };
}

function asFailure(error: unknown, label: string): Error {
  if (error instanceof ProviderError || error instanceof InputError) return error;
  // A suite in code may have loaded its own copy of the class.
  const { name, kind, retryAfterMs } = Object(error) as Partial<ProviderError>;
  if (name === "ProviderError" && kind) return new ProviderError(kind, messageOf(error), retryAfterMs);
  return new ProviderError("request", `The provider of ${label} threw: ${messageOf(error)}`);
}

function flawOf(answer: unknown): string | undefined {
  const wayOut = 'Return such as { text: "Hello", stop: "end" }';
  if (!isObject(answer)) return `${kindOfValue(answer)}. ${wayOut}`;
  const { text, stop, toolCalls, usage, cost } = answer;
  if (typeof text !== "string") return `no \`text\`. ${wayOut}`;
  if (!STOPS.includes(stop)) return `${JSON.stringify(stop) ?? "nothing"} as \`stop\`. Use one of: ${STOPS.join(", ")}`;
  if (toolCalls != null && !(Array.isArray(toolCalls) && toolCalls.every(isToolCall)))
    return "`toolCalls` that are not a list of { id, name, input }";
  const unread = toolCalls == null && Object.keys(answer).find((key) => holdsCalls(key, answer[key]));
  if (unread) return `\`${unread}\`, which no rule would see. Give \`toolCalls\`, as a list of { id, name, input }`;
  if (usage != null && !(isObject(usage) && isAmount(usage.input) && isAmount(usage.output)))
    return "a `usage` without `input` and `output` as counts of tokens";
  return cost == null || isAmount(cost) ? undefined : "a `cost` that is not a number of dollars";
}

function holdsCalls(key: string, value: unknown): boolean {
  return (
    /^(?:tools?|function)[-_]?(?:call|use)s?$/i.test(key) && (Array.isArray(value) ? value.length > 0 : isObject(value))
  );
}

function isToolCall(call: unknown): boolean {
  return isObject(call) && typeof call.id === "string" && typeof call.name === "string";
}
