import type Anthropic from "@anthropic-ai/sdk";
import { isObject } from "../../core/json.js";
import type { AssistantMessage, Message } from "../../core/transcript.js";
import { stopOf, toUsage } from "../anthropic/reply.js";
import { checkReplySize } from "../http/body.js";
import { failureKind, quoteSafely } from "../http/failure.js";
import { type Completion, type FailureKind, ProviderError } from "../types.js";

/** A line of the host's output. Only the fields that are read are listed. */
export interface HostEvent {
  type: string;
  subtype?: string;
  uuid?: string;
  /** Set on what a subagent says. */
  parent_tool_use_id?: string | null;
  /** On `init`: the model that the session asks for, and what could not be loaded. */
  model?: string;
  plugins?: { name: string }[];
  plugin_errors?: { message?: string }[];
  mcp_servers?: { name: string; status: string }[];
  /** On the answer to `get_settings`. */
  response?: { response?: { errors?: { file?: string; path?: string; message?: string }[] } };
  hook_id?: string;
  /** The event, then `:` and what its matchers are tried on. */
  hook_name?: string;
  hook_feedback?: unknown;
  outcome?: string;
  exit_code?: number;
  stdout?: string;
  stderr?: string;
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

/** What each hook added, by the event that reports its end. */
export type Additions = ReadonlyMap<HostEvent, Message>;

const KIND_OF_ERROR: ReadonlyMap<string | undefined, FailureKind> = new Map([
  ["authentication_failed", "credentials"],
  ["billing_error", "spend-limit"],
  ["model_not_found", "unknown-model"],
]);
/** Without a cloud's prefix or a date, which a reply's id may have or lack. */
const MODEL_NAME = /claude(?:-(?!latest|v\d)[a-z]+|-\d{1,2}(?!\d))+/;
const SKILL_FOLDER = /^Base directory for this skill: .*[/\\](.+)/;
const PLAN_LIMIT = /hit your [\w ]*limit|usage limit|out of (extra )?usage/i;

/** One turn's events, the last of which is its result, as a completion. */
export function readTurn(
  events: readonly HostEvent[],
  result: HostEvent,
  additions: Additions,
  secrets: readonly string[],
): Completion {
  const error = events.findLast((event) => event.type === "assistant" && event.error)?.error;
  const ranOut = result.is_error && (error === "max_output_tokens" || result.subtype === "error_max_turns");
  const stop = ranOut ? "length" : stopOf(result.stop_reason ?? null);
  if (result.is_error && stop === "end") throw failureOf(result, error, secrets);
  if (result.num_turns === 0)
    throw new ProviderError(
      "request",
      `Claude Code never asked the model: ${quoteSafely(result.result ?? "", secrets)}`,
    );
  refuseOtherModel(events);
  const messages = collectMessages(events, additions);
  const last = messages.at(-1);
  const text = last?.role === "assistant" && !last.toolCalls ? (messages.pop()?.content ?? "") : "";
  checkReplySize(Buffer.byteLength(text));
  return { text, stop, usage: toUsage(result.usage), rounds: messages.length > 0 ? messages : undefined };
}

function refuseOtherModel(events: readonly HostEvent[]): void {
  const asked = events.find(({ subtype }) => subtype === "init")?.model;
  for (const { type, message } of events) {
    const [wanted, answered] = [asked, message?.model].map((id) => MODEL_NAME.exec(id ?? "")?.[0].replace(/-0$/, ""));
    if (type === "assistant" && wanted && answered && wanted !== answered)
      throw new ProviderError("request", `Claude Code had ${message?.model} answer in place of ${asked}.`);
  }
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
function collectMessages(events: readonly HostEvent[], additions: Additions): Message[] {
  const messages: Message[] = [];
  let current: { id?: string; message: AssistantMessage } | undefined;
  let isResumed = false;
  for (const event of events) {
    const { type, message, aborted } = event;
    const addition = additions.get(event);
    if (addition) messages.push(addition);
    // A hook that won't let the model stop makes it write a further message.
    if (event.hook_feedback) current = undefined;
    if (!message || type === "system" || aborted || message.model === "<synthetic>") continue;
    const blocks = typeof message.content === "string" ? [] : message.content;
    if (type === "user") {
      const results = blocks.filter((block) => block.type === "tool_result").map(toolMessage);
      messages.push(...results);
      isResumed = results.length === 0;
      if (isResumed && !event.hook_feedback) addSkill(messages, current?.message, blocks);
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

/** A skill's text comes after its call's result. */
function addSkill(
  messages: Message[],
  caller: AssistantMessage | undefined,
  blocks: Anthropic.ContentBlockParam[],
): void {
  const result = messages.findLast((message) => message.role === "tool");
  const input = caller?.toolCalls?.find(({ id, name }) => name === "Skill" && id === result?.toolCallId)?.input;
  const content = blocks.map((block) => (block.type === "text" ? block.text : "")).join("");
  if (!isObject(input) || content === "") return;
  messages.push({ role: "system", content, source: "Skill" });
  // It also answers to the name in its front matter. Rules know it by its folder's alone.
  const folder = SKILL_FOLDER.exec(content)?.[1];
  if (folder) input.skill = String(input.skill).replace(/[^:]*$/, () => folder);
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
