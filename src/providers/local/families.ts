import * as z from "zod";

/** How one design of model, as Transformers saves it, is named in a GGUF file. */
export interface Family {
  name: string;
  /** The config's `model_type`. */
  modelType: string;
  /** llama.cpp's names for the design, and for the way that text is split before it is tokenised. */
  architecture: string;
  preTokenizer: string;
  /** What the conversion takes for granted. Another value would give a model that runs and talks nonsense. */
  config: z.ZodType;
  pretokenizers: z.ZodType;
  /** The config's key for the width of the feed-forward layers. */
  feedForwardKey: string;
  /** GGUF's keys for the config's further numbers. */
  scales: Readonly<Record<string, string>>;
  /** GGUF's names for each tensor. Where there are several, they share its rows equally, in order. */
  tensors: Readonly<Record<string, readonly string[]>>;
}

const COMMON_TENSORS = {
  "model.embed_tokens": ["token_embd"],
  "model.norm": ["output_norm"],
  lm_head: ["output"],
  input_layernorm: ["attn_norm"],
  post_attention_layernorm: ["ffn_norm"],
  "self_attn.q_proj": ["attn_q"],
  "self_attn.k_proj": ["attn_k"],
  "self_attn.v_proj": ["attn_v"],
  "self_attn.o_proj": ["attn_output"],
};

const byteLevel = z.object({ type: z.literal("ByteLevel"), add_prefix_space: z.literal(false) });
const DBRX_SPLIT = String.raw`(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`;

export const FAMILIES: readonly Family[] = [
  {
    name: "SmolLM2",
    modelType: "llama",
    architecture: "llama",
    preTokenizer: "smollm",
    config: z.object({ rope_interleaved: z.literal(false).optional() }),
    pretokenizers: z.tuple([z.object({ type: z.literal("Digits"), individual_digits: z.literal(true) }), byteLevel]),
    feedForwardKey: "intermediate_size",
    scales: {},
    tensors: {
      ...COMMON_TENSORS,
      "mlp.gate_proj": ["ffn_gate"],
      "mlp.up_proj": ["ffn_up"],
      "mlp.down_proj": ["ffn_down"],
    },
  },
  {
    name: "dense Granite 4.0",
    // The type also covers models with Mamba layers or experts, which `config` refuses.
    modelType: "granitemoehybrid",
    architecture: "granite",
    preTokenizer: "dbrx",
    config: z.object({
      layer_types: z.array(z.literal("attention")),
      num_local_experts: z.literal(0),
      position_embedding_type: z.literal("rope"),
    }),
    pretokenizers: z.tuple([z.object({ pattern: z.object({ Regex: z.literal(DBRX_SPLIT) }) }), byteLevel]),
    feedForwardKey: "shared_intermediate_size",
    scales: {
      "attention.scale": "attention_multiplier",
      embedding_scale: "embedding_multiplier",
      residual_scale: "residual_multiplier",
      logit_scale: "logits_scaling",
    },
    tensors: {
      ...COMMON_TENSORS,
      "shared_mlp.input_linear": ["ffn_gate", "ffn_up"],
      "shared_mlp.output_linear": ["ffn_down"],
    },
  },
];
