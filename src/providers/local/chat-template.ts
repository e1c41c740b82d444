import { randomUUID } from "node:crypto";
import { Template } from "@huggingface/jinja";
import type { LlamaModel, Token } from "node-llama-cpp";
import { messageOf } from "../../core/errors.js";
import { memoised } from "../../core/memo.js";
import type { Message, ToolSpec } from "../../core/transcript.js";
import { shownMessages } from "../plain-messages.js";
import { type ChatRequest, ProviderError } from "../types.js";
import { type CallFormat, callFormatOf, NO_TOOLS } from "./call-formats.js";

export interface Prompt {
  tokens: Token[];
  /** The template has already opened a thinking block for the model. */
  isThinking: boolean;
  /** How the model will write a call, when it is offered tools. */
  callFormat?: CallFormat;
}

/** A conversation in the shape that Transformers gives to a template. */
interface TemplateInput {
  messages: readonly object[];
  tools?: readonly object[];
}

type Render = (input: TemplateInput) => string;

/** GGUF's types for the unknown token and for control tokens. */
const SPECIAL_TYPES: ReadonlySet<number> = new Set([2, 3]);
/** Tags such as `</tool_response>` frame a message too, but are often typed as ordinary added tokens. */
const TOOL_TAG = /^<\/?tool_\w+>$/;

const HELLO: Message = { role: "user", content: "Hello." };
const SAMPLE_CHAT: readonly Message[] = [HELLO, { role: "assistant", content: "Hello." }, HELLO];
const SAMPLE_CALL: readonly Message[] = [
  HELLO,
  { role: "assistant", content: "", toolCalls: [{ id: "call00000", name: "list", input: {} }] },
  { role: "tool", toolCallId: "call00000", content: "README.md" },
];
/** Where a system message is tried: in which sample, and at which position. */
const PLACES = { first: [SAMPLE_CHAT, 0], later: [SAMPLE_CHAT, 2], beforeCall: [SAMPLE_CALL, 0] } as const;

/** Lays out requests by the model's own chat template. Messages are only ever its data. */
export function createPromptBuilder(model: LlamaModel): (request: ChatRequest) => Prompt {
  const render = compileTemplate(model);
  const specialTokenStart = findSpecialTokens(model);
  const callFormat = callFormatOf(model.fileInfo.metadata.tokenizer.chat_template ?? "");
  const seam = randomUUID();
  const showsSystem = memoised((place: keyof typeof PLACES) => showsSystemMessage(render, PLACES[place]));

  return (request) => {
    const lines = shownMessages(request);
    const tools = request.tools?.length ? request.tools : undefined;
    if (!callFormat && (tools || lines.some(({ role }) => role === "tool"))) throw new ProviderError("setup", NO_TOOLS);
    if (lines[0]?.role === "system" && !showsSystem("first"))
      throw new ProviderError("request", "This model's chat template has no system prompt. Use another model.");
    if (tools && lines[0]?.role === "system" && !showsSystem("beforeCall")) {
      throw new ProviderError(
        "setup",
        "This model's chat template drops the system prompt after a tool call. Give the model `tools: false`.",
      );
    }
    if (lines.slice(1).some(({ role }) => role === "system") && !showsSystem("later")) {
      throw new ProviderError(
        "request",
        "This model's chat template takes no system message within a conversation. Give the reminder `place: after`.",
      );
    }
    // A special token that someone typed gets a seam, and each side is tokenised alone, so it stays text.
    const input = { messages: lines.map(templateMessage), tools: tools?.map(templateTool) };
    const text = render(
      JSON.parse(JSON.stringify(input), (_, value) =>
        typeof value === "string" ? value.replace(specialTokenStart, `$&${seam}`) : value,
      ),
    );
    const tokens = text
      .split(seam)
      .flatMap((piece, index) => model.tokenize(piece, true, index > 0 ? "trimLeadingSpace" : undefined));
    const { bos, shouldPrependBosToken } = model.tokens;
    if (shouldPrependBosToken && bos !== null && tokens[0] !== bos) tokens.unshift(bos);
    return { tokens, isThinking: text.trimEnd().endsWith("<think>"), callFormat: tools && callFormat };
  };
}

function templateMessage(message: Message): object {
  const { role, content } = message;
  if (message.role === "tool") return { role, content, tool_call_id: message.toolCallId };
  if (message.role !== "assistant" || !message.toolCalls?.length) return { role, content };
  const calls = message.toolCalls.map(({ id, name, input }) => ({
    id,
    type: "function",
    function: { name, arguments: input ?? {} },
  }));
  return { role, content, tool_calls: calls };
}

function templateTool({ name, description, input }: ToolSpec): object {
  return { type: "function", function: { name, description, parameters: input } };
}

function compileTemplate(model: LlamaModel): Render {
  const template = parseTemplate(model.fileInfo.metadata.tokenizer.chat_template);
  const { bosString, eosString } = model.tokens;
  const settings = { bos_token: bosString ?? "", eos_token: eosString ?? "", add_generation_prompt: true };
  return (input) => {
    try {
      return template.render({ ...settings, ...input });
    } catch (error) {
      throw new ProviderError("request", `This model's chat template refused the conversation: ${messageOf(error)}`);
    }
  };
}

function parseTemplate(source: string | undefined): Template {
  if (!source) throw new ProviderError("setup", "This model has no chat template. Use its chat or instruct build.");
  try {
    return new Template(source);
  } catch (error) {
    throw new ProviderError(
      "setup",
      `Can't read this model's chat template: ${messageOf(error)}. Serve it with llama-server, and use openai:NAME.`,
    );
  }
}

/** Some templates drop a system message without a word, which would be scored as a prompt that had no effect. */
function showsSystemMessage(render: Render, [sample, position]: readonly [readonly Message[], number]): boolean {
  const content = randomUUID();
  try {
    return render({
      messages: sample.toSpliced(position, 0, { role: "system", content }).map(templateMessage),
    }).includes(content);
  } catch {
    return false;
  }
}

/** Matches the first character of each special token, so that overlapping ones are all found. */
function findSpecialTokens(model: LlamaModel): RegExp {
  const { tokens, token_type: types } = model.fileInfo.metadata.tokenizer.ggml;
  const special = tokens
    .filter(
      (text, id) =>
        text !== "" && (SPECIAL_TYPES.has(types?.[id] ?? 0) || TOOL_TAG.test(text) || model.isEogToken(id as Token)),
    )
    .map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"));
  return new RegExp(`(?=${special.join("|") || "(?!)"}).`, "gsu");
}
