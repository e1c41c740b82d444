import type Anthropic from "@anthropic-ai/sdk";
import type { AssistantMessage, Message } from "../../core/transcript.js";
import { stopOf, toUsage } from "../anthropic/reply.js";
import { checkReplySize } from "../http/body.js";
import { failureKind, quoteSafely } from "../http/failure.js";
import { type Completion, type FailureKind, ProviderError } from "../types.js";

/** A line of the host's output. Only the fields that are read are listed. */
export interface HostEvent {
  type: string;
  subtype?: string;
  message?: { id?: string; model?: string; content: string | Anthropic.ContentBlockParam[] };
  /** On a message that the host wrote in the model's place. */
  error?: string;
  aborted?: boolean;
  is_error?: boolean;
  result?: string;
  errors?: string[];
  stop_reason?: string | null;
  api_error_status?: number | null;
  num_turns?: number;
  usage?: Anthropic.Usage;
  /** For the conversation so far. */
  total_cost_usd?: number;
}

const KIND_OF_ERROR: ReadonlyMap<string | undefined, FailureKind> = new Map([
  ["authentication_failed", "credentials"],
  ["billing_error", "spend-limit"],
  ["model_not_found", "unknown-model"],
]);
const PLAN_LIMIT = /hit your [\w ]*limit|usage limit|out of (extra )?usage/i;

/** One turn's events, the last of which is its result, as a completion. */
export function readTurn(events: readonly HostEvent[], result: HostEvent, secrets: readonly string[]): Completion {
  const error = events.findLast((event) => event.type === "assistant" && event.error)?.error;
  const ranOut = result.is_error && (error === "max_output_tokens" || result.subtype === "error_max_turns");
  const stop = ranOut ? "length" : stopOf(result.stop_reason ?? null);
  if (result.is_error && stop === "end") throw failureOf(result, error, secrets);
  if (result.num_turns === 0) {
    throw new ProviderError(
      "request",
      "Claude Code ran the message as a command. Update it, or don't start with a slash.",
    );
  }
  const messages = collectMessages(events);
  const last = messages.at(-1);
  const text = last?.role === "assistant" && !last.toolCalls ? (messages.pop()?.content ?? "") : "";
  checkReplySize(Buffer.byteLength(text));
  return { text, stop, usage: toUsage(result.usage), rounds: messages.length > 0 ? messages : undefined };
}

function failureOf(result: HostEvent, error: string | undefined, secrets: readonly string[]): ProviderError {
  const said = result.result ?? result.errors?.join(" ") ?? "";
  const kind = PLAN_LIMIT.test(said)
    ? "spend-limit"
    : (KIND_OF_ERROR.get(error) ?? failureKind(result.api_error_status ?? 500, said));
  const wayOut = kind === "credentials" ? " Start claude by itself and log in, or check ANTHROPIC_API_KEY." : "";
  return new ProviderError(kind, `Claude Code said: ${quoteSafely(said, secrets)}${wayOut}`);
}

/** The host gives each block its own event, and starts tools while the message that calls them is still arriving. */
function collectMessages(events: readonly HostEvent[]): Message[] {
  const messages: Message[] = [];
  let current: { id?: string; message: AssistantMessage } | undefined;
  let isResumed = false;
  for (const { type, message, aborted } of events) {
    if (!message || aborted || message.model === "<synthetic>") continue;
    const blocks = typeof message.content === "string" ? [] : message.content;
    if (type === "user") {
      const results = blocks.filter((block) => block.type === "tool_result").map(toolMessage);
      messages.push(...results);
      isResumed = results.length === 0;
      continue;
    }
    if (!current || (current.id !== message.id && current.message.toolCalls)) {
      current = { message: { role: "assistant", content: "" } };
      messages.push(current.message);
    } else if (current.id !== message.id && !isResumed) {
      // Not a reply that the host asked to go on, so a second attempt at it.
      current.message.content = "";
    }
    current.id = message.id;
    isResumed = false;
    for (const block of blocks) addBlock(current.message, block);
  }
  return messages;
}

function addBlock(message: AssistantMessage, block: Anthropic.ContentBlockParam): void {
  if (block.type === "text") message.content += block.text;
  if (block.type === "tool_use") {
    message.toolCalls = [...(message.toolCalls ?? []), { id: block.id, name: block.name, input: block.input }];
  }
}

function toolMessage({ tool_use_id, content = "", is_error }: Anthropic.ToolResultBlockParam): Message {
  const text =
    typeof content === "string" ? content : content.map((part) => ("text" in part ? part.text : "")).join("\n");
  return { role: "tool", toolCallId: tool_use_id, content: text, isError: is_error || undefined };
}
