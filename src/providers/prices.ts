import { BATCH_SHARE, type Env, type Model, type Price, type Usage } from "../core/model.js";
import { claudeName, lacks } from "./anthropic/models.js";
import { kindOf } from "./catalog.js";
import { cataloguePrice } from "./price-catalogue.js";
import { CACHE_WRITE_FACTOR, type PriceList, tablePrice } from "./price-table.js";

const FREE: Price = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const REGIONAL_FACTOR = 1.1;

/** Undefined when the price is unknown. `overrides` are by label, id or name, in that order. */
export async function findPrice(
  model: Model,
  overrides: ReadonlyMap<string, Partial<Price>>,
  env: Env = process.env,
): Promise<PriceList | undefined> {
  const given = overrides.get(model.label) ?? overrides.get(model.id) ?? overrides.get(model.name);
  const listed = await listedPrice(model, env);
  if (!given) return listed;
  if (listed) return withOverride(listed, given);
  const { input, output } = given;
  if (input === undefined || output === undefined) return undefined;
  const { prices } = kindOf(model);
  const cacheWrite = typeof prices === "object" && prices.maker === "anthropic" ? input * CACHE_WRITE_FACTOR : input;
  return { input, output, cacheRead: given.cacheRead ?? input, cacheWrite: given.cacheWrite ?? cacheWrite };
}

async function listedPrice(model: Model, env: Env): Promise<PriceList | undefined> {
  const { prices } = kindOf(model);
  if (typeof prices !== "object") return prices && FREE;
  const { config } = model;
  // A request is billed as it is sent. Faster service costs more than any list here says.
  if (/^(priority|fast|scale)$/.test(String(config?.service_tier))) return undefined;
  const name = typeof config?.model === "string" ? config.model : model.name;
  if ("baseUrlVariable" in prices) {
    return tablePrice(name) ?? cataloguePrice(name, prices.maker, model.baseUrl ?? env[prices.baseUrlVariable]?.trim());
  }
  if (name.includes("us-gov")) return undefined;
  const list = tablePrice(claudeName(name)) ?? (await cataloguePrice(claudeName(name), prices.maker));
  return list && prices.isRegional(name, env) && !lacks(name, "regionalPrices") ? times(REGIONAL_FACTOR, list) : list;
}

function times(factor: number, { input, output, cacheRead, cacheWrite, longPrompt }: PriceList): PriceList {
  return {
    input: input * factor,
    output: output * factor,
    cacheRead: cacheRead * factor,
    cacheWrite: cacheWrite * factor,
    ...(longPrompt && { longPrompt: { ...times(factor, longPrompt), above: longPrompt.above } }),
  };
}

/** The result has no long-prompt tier. Cache prices that are not given keep their ratio to the input price. */
function withOverride(listed: Price, given: Partial<Price>): Price {
  const input = given.input ?? listed.input;
  const scaled = (price: number): number => (listed.input > 0 ? price * (input / listed.input) : input);
  return {
    input,
    output: given.output ?? listed.output,
    cacheRead: given.cacheRead ?? scaled(listed.cacheRead),
    cacheWrite: given.cacheWrite ?? scaled(listed.cacheWrite),
  };
}

/**
 * US dollars for one call. `saved` is what the same tokens would have cost with no prompt cache and no batch, less
 * `cost`. It is negative for a call that only wrote to the cache.
 */
export function costOf(usage: Usage, list: PriceList, { batch }: { batch: boolean }): { cost: number; saved: number } {
  const promptTokens = usage.input + usage.cacheRead + usage.cacheWrite;
  const price = list.longPrompt && promptTokens > list.longPrompt.above ? list.longPrompt : list;
  const output = usage.output * price.output;
  const prompt = usage.input * price.input + usage.cacheRead * price.cacheRead + usage.cacheWrite * price.cacheWrite;
  const cost = ((prompt + output) * (batch ? BATCH_SHARE : 1)) / 1e6;
  return { cost, saved: (promptTokens * price.input + output) / 1e6 - cost };
}
