import type { IncomingHttpHeaders } from "node:http";
import { claudeModel } from "./claude-models.js";
import { refuseIf } from "./http.js";
import { blocksOf, type Prompt, readPrompt, signatureOf } from "./prompt.js";
import type { Json } from "./types.js";

const CONTEXT_TOKENS = 1_000_000;
const FIELDS = new Set(
  `model messages max_tokens system stream tools tool_choice thinking output_config cache_control metadata
   stop_sequences service_tier speed container diagnostics inference_geo`.split(/\s+/),
);

/** Throws the refusal that the Messages API would give. */
export function checkMessageRequest(body: Json, headers: IncomingHttpHeaders): Prompt {
  const betas = String(headers["anthropic-beta"] ?? "");
  refuseIf(!headers["anthropic-version"], "anthropic-version: header is required");
  const model = claudeModel(body.model);
  for (const field of Object.keys(body)) {
    // A beta may add fields, though none brings sampling back.
    const isAllowed = FIELDS.has(field) || (betas && !/^(temperature|top_p|top_k|seed)$/.test(field));
    refuseIf(!isAllowed, `${field}: Extra inputs are not permitted`);
  }
  refuseIf(!body.messages?.length, "messages: at least one message is required");
  refuseIf(body.messages.at(-1).role === "assistant", "This model does not support assistant message prefill.");
  refuseIf(/^(any|tool)$/.test(body.tool_choice?.type), "tool_choice: forced tool use is not supported by this model.");
  refuseIf(body.output_config?.effort && !model.effort, "This model does not support the effort parameter.");
  if (body.output_config?.format) checkSchema(body.output_config.format.schema);
  for (const [index, message] of body.messages.entries()) {
    checkMessage(body.messages, index);
    if (message.role !== "system") continue;
    refuseIf(!model.systemRole, `messages.${index}: role "system" is not supported on this model`);
    checkSystemMessage(body.messages, index, betas);
  }
  const prompt = readPrompt(body);
  checkBlocks(prompt);
  return prompt;
}

function checkMessage(messages: Json[], index: number) {
  const { role, content, output_config } = messages[index];
  refuseIf(!/^(user|assistant|system)$/.test(role), `messages.${index}.role: unexpected role "${role}"`);
  refuseIf(!content?.length && !output_config, `messages.${index}: all messages must have non-empty content`);
  const ids = (message: Json, type: string) =>
    blocksOf(message?.content)
      .flatMap((block) => (block.type === type ? [block.tool_use_id ?? block.id] : []))
      .sort()
      .join();
  refuseIf(
    ids(messages[index - 1], "tool_use") !== ids(messages[index], "tool_result"),
    `messages.${index}: each tool_use block must have a tool_result block in the next message, and no other may`,
  );
}

function checkSystemMessage(messages: Json[], index: number, betas: string) {
  const { content, clear_at } = messages[index];
  const next = messages[index + 1]?.role ?? "assistant";
  refuseIf(
    messages[index - 1]?.role !== "user" || next !== "assistant",
    `messages.${index}: a system message must follow a user turn, and be last or be followed by an assistant turn`,
  );
  if (!clear_at) return;
  refuseIf(
    !betas.includes("mid-conversation-system-clear-at"),
    `messages.${index}.clear_at: Extra inputs are not permitted`,
  );
  refuseIf(
    blocksOf(content).some((block) => block.cache_control),
    `messages.${index}: a message with clear_at can't carry cache_control`,
  );
}

function checkBlocks({ blocks, tokens, digestOf }: Prompt) {
  const marks = blocks.filter(({ marked }) => marked).length;
  refuseIf(marks > 4, `A maximum of 4 blocks with cache_control may be provided. Found ${marks}.`);
  refuseIf(tokens > CONTEXT_TOKENS, `prompt is too long: ${tokens} tokens > ${CONTEXT_TOKENS} maximum`);
  for (const { block, message, marked } of blocks) {
    refuseIf(block.type === "text" && !/\S/.test(block.text), "text content blocks must contain non-whitespace text");
    if (block.type !== "thinking") continue;
    const before = digestOf(blocks.findIndex((other) => other.message === message));
    refuseIf(
      marked || block.signature !== signatureOf(before, block.thinking),
      `messages.${message}: a thinking block, or what came before it, was changed`,
    );
  }
}

function checkSchema(schema: Json) {
  const where = "output_config.format.schema";
  refuseIf(
    schema.type === "object" && schema.additionalProperties !== false,
    `${where}: additionalProperties must be false`,
  );
  for (const bound of ["minimum", "maximum", "minLength", "maxLength"])
    refuseIf(bound in schema, `${where}: ${bound} is not supported`);
  for (const inner of [...Object.values(schema.properties ?? {}), schema.items]) if (inner) checkSchema(inner);
}
