import { Refusal } from "./http.js";
import type { Tokens } from "./types.js";

const current = { systemRole: true, effort: true, leastCached: 512 };

/** Prices are input, output and cache read. They are kept apart from the product's table, so as to check it. */
const MODELS = new Map(
  Object.entries({
    "claude-opus-5-6": { ...current, prices: [4, 20, 0.2] },
    "claude-opus-5-5": { ...current, prices: [4, 20, 0.2] },
    "claude-opus-5": { ...current, prices: [5, 25, 0.5] },
    "claude-opus-4-8": { ...current, prices: [5, 25, 0.5] },
    "claude-sonnet-5-6": { ...current, prices: [2, 10, 0.1] },
    "claude-sonnet-5-5": { ...current, prices: [2, 10, 0.1] },
    "claude-sonnet-5": { ...current, systemRole: false, prices: [2, 10, 0.2] },
    "claude-haiku-5-5": { ...current, prices: [0.1, 0.5, 0.01] },
    "claude-haiku-4-5": { systemRole: false, effort: false, leastCached: 4096, prices: [1, 5, 0.1] },
    "claude-fable-5-2": { ...current, prices: [8, 40, 0.2] },
    "claude-fable-5-1": { ...current, prices: [10, 50, 0.25] },
    "claude-mythos-5-2": { ...current, prices: [8, 40, 0.2] },
    "claude-mythos-5-1": { ...current, prices: [10, 50, 0.25] },
  }),
);

export function claudeModel(name: string) {
  const model = MODELS.get(String(name).replace(/-20251001$/, ""));
  if (!model) throw new Refusal(404, `model: ${name}`);
  return model;
}

export function dollarsFor(name: string, usage: Tokens, isBatch: boolean) {
  const [input, output, read] = claudeModel(name).prices;
  const isLong = name === "claude-haiku-5-5" && usage.input + usage.cacheRead + usage.cacheWrite > 100_000;
  const list = (usage.input + 1.25 * usage.cacheWrite) * input + usage.cacheRead * read + usage.output * output;
  return (list * (isLong ? 5 : 1) * (isBatch ? 0.5 : 1)) / 1e6;
}
