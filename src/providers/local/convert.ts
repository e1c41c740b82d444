import { existsSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { GGMLFileQuantizationType, GGUFValueType } from "@huggingface/gguf";
import { BLOCK_VALUES, type Metadata, writeGguf } from "./gguf.js";
import { type Description, readDescription, SOURCE_FILES, UnconvertibleError } from "./model-files.js";
import { listTensors, type Tensor } from "./safetensors.js";

const TOKEN_TYPES = { normal: 1, control: 3, userDefined: 4, unused: 5 } as const;

/** Writes a folder that holds a model of a known family as one GGUF file. */
export async function convertToGguf(folder: string, target: string, signal: AbortSignal): Promise<void> {
  const description = await readDescription(folder);
  const weights = join(folder, SOURCE_FILES.weights);
  if (!existsSync(weights)) throw new UnconvertibleError(`its weights are not in one file, ${SOURCE_FILES.weights}`);
  const file = await open(weights);
  try {
    const tensors = (await listTensors(file)).flatMap((tensor) => forLlamaCpp(tensor, description, signal));
    await writeGguf(target, { ...modelMetadata(description), ...tokenizerMetadata(description) }, tensors);
  } finally {
    await file.close();
  }
}

function forLlamaCpp(tensor: Tensor, { family, config }: Description, signal: AbortSignal): Tensor[] {
  const [, layer, part = ""] = /^(?:model\.layers\.(\d+)\.)?(.+)\.weight$/.exec(tensor.name) ?? [];
  const names = Object.hasOwn(family.tensors, part) ? family.tensors[part] : undefined;
  const [rows = 0, columns = 0] = tensor.shape;
  if (!names || rows % names.length !== 0 || columns % BLOCK_VALUES !== 0)
    throw new UnconvertibleError(`its tensor ${tensor.name} is not like any of ${family.name}'s`);
  const headRows = config.hidden_size / config.num_attention_heads;
  return names.map((name, index) => ({
    name: `${layer === undefined ? "" : `blk.${layer}.`}${name}.weight`,
    shape: tensor.shape.with(0, rows / names.length),
    async read(): Promise<Float32Array> {
      signal.throwIfAborted();
      const all = await tensor.read();
      const share = all.length / names.length;
      const values = names.length === 1 ? all : all.slice(index * share, (index + 1) * share);
      return name === "attn_q" || name === "attn_k" ? interleaveHalves(values, headRows, columns) : values;
    },
  }));
}

/** Transformers rotates each head's first half of rows against its second; llama.cpp rotates neighbouring rows. */
function interleaveHalves(values: Float32Array, headRows: number, columns: number): Float32Array {
  const result = new Float32Array(values.length);
  for (let row = 0; row < values.length / columns; row++) {
    const inHead = row % headRows;
    const from = row - inHead + (inHead >> 1) + (inHead % 2) * (headRows / 2);
    result.set(values.subarray(from * columns, (from + 1) * columns), row * columns);
  }
  return result;
}

const text = (value: string): Metadata[string] => ({ type: GGUFValueType.STRING, value });
const whole = (value: number): Metadata[string] => ({ type: GGUFValueType.UINT32, value });
const real = (value: number): Metadata[string] => ({ type: GGUFValueType.FLOAT32, value });
const list = (subType: GGUFValueType, value: unknown[]): Metadata[string] => ({
  type: GGUFValueType.ARRAY,
  subType,
  value,
});

function modelMetadata({ family, config }: Description): Metadata {
  const design: Metadata = {
    block_count: whole(config.num_hidden_layers),
    context_length: whole(config.max_position_embeddings),
    embedding_length: whole(config.hidden_size),
    feed_forward_length: whole(Number(config[family.feedForwardKey])),
    "attention.head_count": whole(config.num_attention_heads),
    "attention.head_count_kv": whole(config.num_key_value_heads),
    "attention.layer_norm_rms_epsilon": real(config.rms_norm_eps),
    "rope.dimension_count": whole(config.hidden_size / config.num_attention_heads),
    "rope.freq_base": real(config.rope_theta),
    vocab_size: whole(config.vocab_size),
  };
  for (const [key, configKey] of Object.entries(family.scales)) design[key] = real(Number(config[configKey]));
  return {
    "general.architecture": text(family.architecture),
    "general.file_type": whole(GGMLFileQuantizationType.Q8_0),
    "general.quantization_version": whole(2),
    ...Object.fromEntries(Object.entries(design).map(([key, value]) => [`${family.architecture}.${key}`, value])),
  };
}

function tokenizerMetadata({ family, config, tokenizer, chatTemplate }: Description): Metadata {
  const known = new Map<number, [text: string, type: number]>();
  for (const [token, id] of Object.entries(tokenizer.model.vocab)) known.set(id, [token, TOKEN_TYPES.normal]);
  for (const { id, content, special } of tokenizer.added_tokens)
    known.set(id, [content, special ? TOKEN_TYPES.control : TOKEN_TYPES.userDefined]);
  const ids = Array.from({ length: config.vocab_size }, (_, id) => id);
  const tokens = ids.map((id) => known.get(id)?.[0] ?? `[PAD${id}]`);
  const types = ids.map((id) => known.get(id)?.[1] ?? TOKEN_TYPES.unused);
  const merges = tokenizer.model.merges.map((merge) => (typeof merge === "string" ? merge : merge.join(" ")));
  return {
    "tokenizer.ggml.model": text("gpt2"),
    "tokenizer.ggml.pre": text(family.preTokenizer),
    "tokenizer.ggml.tokens": list(GGUFValueType.STRING, tokens),
    "tokenizer.ggml.token_type": list(GGUFValueType.INT32, types),
    "tokenizer.ggml.merges": list(GGUFValueType.STRING, merges),
    "tokenizer.ggml.bos_token_id": whole(config.bos_token_id),
    "tokenizer.ggml.eos_token_id": whole(config.eos_token_id),
    "tokenizer.ggml.add_bos_token": { type: GGUFValueType.BOOL, value: false },
    "tokenizer.chat_template": text(chatTemplate),
  };
}
