/** A model whose revision and checksum are fixed here, so that all about it is known before it is downloaded. */
export interface Pin {
  revision: string;
  /** Of the safetensors file. */
  sha256: string;
  hasTools: boolean;
  /** Its chat template is a file of its own, and not a key of the tokenizer's config. */
  hasTemplateFile: boolean;
  /** What the system prompt does that the chat template adds where there is none. */
  ownSystemPrompt: string;
}

/** What plain `local` means. */
export const DEFAULT_REPO = "HuggingFaceTB/SmolLM2-360M-Instruct";

const SMOLLM = { hasTools: false, hasTemplateFile: false, ownSystemPrompt: 'names the assistant "SmolLM"' };

export const PINNED: ReadonlyMap<string, Pin> = new Map([
  [
    "ibm-granite/granite-4.0-350m",
    {
      revision: "bd8a1497065c0d6ba1ef19af6b0d2b14bacf71c2",
      sha256: "21bc1ccaf0eb6a8a503addd93cb7422df71129de0a641a5525e4a665813b6dfc",
      hasTools: true,
      hasTemplateFile: true,
      ownSystemPrompt: 'begins "You are a helpful assistant"',
    },
  ],
  [
    DEFAULT_REPO,
    {
      revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
      sha256: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
      ...SMOLLM,
    },
  ],
  [
    "HuggingFaceTB/SmolLM2-135M-Instruct",
    {
      revision: "12fd25f77366fa6b3b4b768ec3050bf629380bac",
      sha256: "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
      ...SMOLLM,
    },
  ],
]);
