import type { ModelPrice, PriceCalculation } from "@pydantic/genai-prices";
import type { Price } from "../core/model.js";
import type { PriceList } from "./price-table.js";

/** A price from `@pydantic/genai-prices`, whose data ships in the package: nothing is fetched. */
export async function cataloguePrice(
  name: string,
  maker: "anthropic" | "openai",
  baseUrl?: string,
): Promise<PriceList | undefined> {
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const seller = baseUrl ? findProvider({ providerApiUrl: baseUrl }) : findProvider({ providerId: maker });
  const found = calcPrice({}, name, { providerId: seller?.id ?? maker });
  return found && (seller || isSameModel(name, found)) ? toPriceList(found.model_price) : undefined;
}

/**
 * An unknown server may be a gateway to the maker, or the user's own machine. The catalogue matches names loosely,
 * so only the exact name of a model that no one else can host is taken for the maker's.
 */
function isSameModel(name: string, { model }: PriceCalculation): boolean {
  return name.replace(/-\d{4}-?\d\d-?\d\d$/, "") === model.id && !name.includes("-oss");
}

function toPriceList(prices: ModelPrice): PriceList | undefined {
  const base = priceAt(prices, 0);
  const above = typeof prices.input_mtok === "object" ? prices.input_mtok.tiers[0]?.start : undefined;
  const long = above === undefined ? undefined : priceAt(prices, above + 1);
  return base && long && above !== undefined ? { ...base, longPrompt: { ...long, above } } : base;
}

function priceAt(prices: ModelPrice, promptTokens: number): Price | undefined {
  const rate = (key: string): number | undefined => {
    const price = prices[key];
    return typeof price === "object"
      ? (price.tiers.findLast(({ start }) => promptTokens > start)?.price ?? price.base)
      : price;
  };
  const [input, output] = [rate("input_mtok"), rate("output_mtok")];
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cacheRead: rate("cache_read_mtok") ?? input, cacheWrite: rate("cache_write_mtok") ?? input };
}
