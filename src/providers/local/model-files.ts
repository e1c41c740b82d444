import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { messageOf } from "../../core/errors.js";
import { FAMILIES, type Family } from "./families.js";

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

/** What every family's config has. */
const configSchema = z.looseObject({
  hidden_size: count,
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
});

const tokenizerSchema = z.object({
  normalizer: z.null(),
  added_tokens: z.array(z.object({ id: z.int(), content: z.string(), special: z.boolean() })),
  model: z.object({
    type: z.literal("BPE"),
    // Not `z.record`, which would drop a token spelt `__proto__`.
    vocab: z.custom<Record<string, number>>((value) => typeof value === "object" && value !== null),
    merges: z.array(z.union([z.string(), z.tuple([z.string(), z.string()])])),
  }),
});

export interface Description {
  family: Family;
  config: z.infer<typeof configSchema>;
  tokenizer: z.infer<typeof tokenizerSchema>;
  chatTemplate: string;
}

/** Reads all but the weights, so that a model of another family is refused before they are downloaded. */
export async function readDescription(folder: string): Promise<Description> {
  const json = await readJson(folder, SOURCE_FILES.config);
  const family = FAMILIES.find(({ modelType }) => modelType === json.model_type);
  if (!family) throw new UnconvertibleError(`its architecture is ${JSON.stringify(json.model_type)}`);
  const config = parseConfig(json, family);
  const tokenizer = parseTokenizer(await readJson(folder, SOURCE_FILES.tokenizer), family);
  return { family, config, tokenizer, chatTemplate: await readChatTemplate(folder) };
}

function parseConfig(json: Record<string, unknown>, family: Family): Description["config"] {
  const fault = `its ${SOURCE_FILES.config} is not like ${family.name}'s`;
  const scales = Object.fromEntries(Object.values(family.scales).map((key) => [key, z.number()]));
  parse(family.config.and(z.object({ ...scales, [family.feedForwardKey]: count })), json, fault);
  // Transformers 5 moved the rotary settings into one key.
  const rope = z.object({ rope_type: z.literal("default"), rope_theta: z.number() }).safeParse(json.rope_parameters);
  return parse(configSchema, { ...rope.data, ...json }, fault);
}

function parseTokenizer(json: Record<string, unknown>, { name, pretokenizers }: Family): Description["tokenizer"] {
  const schema = tokenizerSchema.extend({ pre_tokenizer: z.object({ pretokenizers }) });
  return parse(schema, json, `its tokenizer is not ${name}'s`);
}

function parse<T>(schema: z.ZodType<T>, json: unknown, fault: string): T {
  const result = schema.safeParse(json);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new UnconvertibleError(`${fault} (${issue?.path.join(".")}: ${issue?.message})`);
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
