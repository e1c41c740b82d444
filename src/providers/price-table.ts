import type { Price } from "../core/model.js";

export interface PriceList extends Price {
  /** The prices of a whole call whose prompt, cached tokens included, is over `above` tokens. */
  longPrompt?: Price & { above: number };
}

/** A write to the five-minute prompt cache, as a multiple of the input price. */
export const CACHE_WRITE_FACTOR = 1.25;

function claude(input: number, output: number, cacheRead: number): Price {
  return { input, output, cacheRead, cacheWrite: input * CACHE_WRITE_FACTOR };
}

/** Anthropic's list prices in December 2026. */
const CLAUDE_PRICES: Readonly<Record<string, PriceList>> = {
  "claude-opus-5-6": claude(4, 20, 0.2),
  "claude-opus-5-5": claude(4, 20, 0.2),
  "claude-opus-5": claude(5, 25, 0.5),
  "claude-sonnet-5-6": claude(2, 10, 0.1),
  "claude-sonnet-5-5": claude(2, 10, 0.1),
  "claude-sonnet-5": claude(2, 10, 0.2),
  "claude-haiku-5-5": { ...claude(0.1, 0.5, 0.01), longPrompt: { above: 100_000, ...claude(0.5, 2.5, 0.05) } },
  "claude-haiku-4-5": claude(1, 5, 0.1),
  "claude-fable-5-2": claude(8, 40, 0.2),
  "claude-fable-5-1": claude(10, 50, 0.25),
  "claude-mythos-5-2": claude(8, 40, 0.2),
  "claude-mythos-5-1": claude(10, 50, 0.25),
};

/** A dated snapshot costs what its model does. */
export function tablePrice(name: string): PriceList | undefined {
  const undated = name.replace(/-\d{8}$/, "");
  return Object.hasOwn(CLAUDE_PRICES, undated) ? CLAUDE_PRICES[undated] : undefined;
}
