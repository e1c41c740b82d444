import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { messageOf } from "../../core/errors.js";

export const SOURCE_FILES = {
  config: "config.json",
  tokenizer: "tokenizer.json",
  tokenizerConfig: "tokenizer_config.json",
  template: "chat_template.jinja",
  weights: "model.safetensors",
} as const;

/** The message says what is wrong with the model, as the end of a sentence. */
export class UnconvertibleError extends Error {}

const count = z.int().positive();

// The literals are what the converter takes for granted. Another value would give a model that runs and talks nonsense.
const configSchema = z.object({
  hidden_size: count,
  intermediate_size: count,
  max_position_embeddings: count,
  num_attention_heads: count,
  num_hidden_layers: count,
  num_key_value_heads: count,
  vocab_size: count.max(2 ** 20),
  rms_norm_eps: z.number(),
  rope_theta: z.number(),
  bos_token_id: z.int(),
  eos_token_id: z.int(),
  hidden_act: z.literal("silu").optional(),
  rope_scaling: z.null().optional(),
  rope_interleaved: z.literal(false).optional(),
});

const smollmTokenizer = z.object({
  normalizer: z.null(),
  pre_tokenizer: z.object({
    pretokenizers: z.tuple([
      z.object({ type: z.literal("Digits"), individual_digits: z.literal(true) }),
      z.object({ type: z.literal("ByteLevel"), add_prefix_space: z.literal(false) }),
    ]),
  }),
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
  model: z.object({
    type: z.literal("BPE"),
    // Not `z.record`, which would drop a token spelt `__proto__`.
    vocab: z.custom<Record<string, number>>((value) => typeof value === "object" && value !== null),
    merges: z.array(z.union([z.string(), z.tuple([z.string(), z.string()])])),
  }),
});

export interface Description {
  config: z.infer<typeof configSchema>;
  tokenizer: z.infer<typeof smollmTokenizer>;
  chatTemplate: string;
}

/** Reads all but the weights, so that a model of another family is refused before they are downloaded. */
export async function readDescription(folder: string): Promise<Description> {
  const config = await readConfig(folder);
  const tokenizer = smollmTokenizer.safeParse(await readJson(folder, SOURCE_FILES.tokenizer));
  if (!tokenizer.success)
    throw new UnconvertibleError(`its tokenizer is not SmolLM2's (${firstIssue(tokenizer.error)})`);
  return { config, tokenizer: tokenizer.data, chatTemplate: await readChatTemplate(folder) };
}

async function readConfig(folder: string): Promise<Description["config"]> {
  const json = await readJson(folder, SOURCE_FILES.config);
  if (json.model_type !== "llama")
    throw new UnconvertibleError(`its architecture is ${JSON.stringify(json.model_type)}`);
  // Transformers 5 moved the rotary settings into one key.
  const rope = z.object({ rope_type: z.literal("default"), rope_theta: z.number() }).safeParse(json.rope_parameters);
  const config = configSchema.safeParse({ ...rope.data, ...json });
  if (config.success) return config.data;
  throw new UnconvertibleError(`its ${SOURCE_FILES.config} is not like SmolLM2's (${firstIssue(config.error)})`);
}

async function readChatTemplate(folder: string): Promise<string> {
  const file = join(folder, SOURCE_FILES.template);
  if (existsSync(file)) return readFile(file, "utf8");
  const { chat_template } = await readJson(folder, SOURCE_FILES.tokenizerConfig);
  if (typeof chat_template === "string") return chat_template;
  throw new UnconvertibleError("it has no chat template, so it is not a chat model");
}

async function readJson(folder: string, name: string): Promise<Record<string, unknown>> {
  if (!existsSync(join(folder, name))) throw new UnconvertibleError(`it has no ${name}`);
  try {
    return { ...JSON.parse(await readFile(join(folder, name), "utf8")) };
  } catch (error) {
    throw new UnconvertibleError(`its ${name} can't be read (${messageOf(error)})`);
  }
}

function firstIssue({ issues: [issue] }: z.ZodError): string {
  return `${issue?.path.join(".")}: ${issue?.message}`;
}
