import { seededRandom } from "./random.js";

const CHATML =
  "{% for message in messages %}{{ '<|im_start|>' + message['role'] + '\\n' + message['content'] + '<|im_end|>\\n' }}{% endfor %}" +
  "{{ '<|im_start|>assistant\\n' }}";

const WIDTH = 64;
const SPECIAL = ["<|endoftext|>", "<|im_start|>", "<|im_end|>"];
// The letters, signs, space and newline of a byte-level vocabulary, and one merge.
const TOKENS = [
  ...SPECIAL,
  ...Array.from({ length: 94 }, (_, index) => String.fromCharCode(33 + index)),
  "Ġ",
  "Ċ",
  "Ġt",
];

const SHAPES = {
  "model.embed_tokens": [TOKENS.length, WIDTH],
  "model.norm": [WIDTH],
  ...Object.fromEntries([
    ...["input_layernorm", "post_attention_layernorm"].map((name) => [`model.layers.0.${name}`, [WIDTH]]),
    ...["q", "k", "v", "o"].map((name) => [`model.layers.0.self_attn.${name}_proj`, [WIDTH, WIDTH]]),
    ...["gate", "up", "down"].map((name) => [`model.layers.0.mlp.${name}_proj`, [WIDTH, WIDTH]]),
  ]),
};

/**
 * The files of a one-layer model of SmolLM2's design, with random weights and a token for each character.
 * It loads at once, and writes nonsense without end.
 */
export function tinyModel({ config = {}, template = CHATML, seed = 1, dtype = "BF16" } = {}) {
  const json = (value) => Buffer.from(JSON.stringify(value));
  return {
    "config.json": json({
      model_type: "llama",
      hidden_size: WIDTH,
      intermediate_size: WIDTH,
      max_position_embeddings: 256,
      num_attention_heads: 2,
      num_key_value_heads: 2,
      num_hidden_layers: 1,
      vocab_size: TOKENS.length,
      rms_norm_eps: 1e-5,
      rope_theta: 10_000,
      bos_token_id: 1,
      eos_token_id: 2,
      ...config,
    }),
    "tokenizer_config.json": json({ chat_template: template }),
    "tokenizer.json": json({
      normalizer: null,
      pre_tokenizer: {
        pretokenizers: [
          { type: "Digits", individual_digits: true },
          { type: "ByteLevel", add_prefix_space: false },
        ],
      },
      added_tokens: SPECIAL.map((content, id) => ({ id, content, special: true })),
      model: { type: "BPE", vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])), merges: [["Ġ", "t"]] },
    }),
    "model.safetensors": safetensors(seededRandom(seed), dtype),
  };
}

/** Every weight is zero or a power of two, which each format holds exactly. */
const ENCODINGS = {
  F32: (values) => Float32Array.from(values),
  BF16: (values) => Uint16Array.from(new Uint32Array(Float32Array.from(values).buffer), (bits) => bits >>> 16),
  F16: (values) =>
    Uint16Array.from(values, (value) => value && (value < 0 ? 0x8000 : 0) | ((Math.log2(Math.abs(value)) + 15) << 10)),
};

function safetensors(random, dtype) {
  const table = {};
  let offset = 0;
  const data = Object.entries(SHAPES).map(([name, shape]) => {
    const values = Array.from({ length: shape[0] * (shape[1] ?? 1) }, () =>
      shape.length === 1 ? 1 : (random() < 0.5 ? -1 : 1) * 2 ** -Math.ceil(random() * 4),
    );
    // A special token then never has the highest score, so a greedy reply never ends.
    if (name === "model.embed_tokens") values.fill(0, 0, SPECIAL.length * WIDTH);
    const bytes = Buffer.from(ENCODINGS[dtype](values).buffer);
    table[`${name}.weight`] = { dtype, shape, data_offsets: [offset, offset + bytes.length] };
    offset += bytes.length;
    return bytes;
  });
  const header = Buffer.from(JSON.stringify(table));
  return Buffer.concat([Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer), header, ...data]);
}
