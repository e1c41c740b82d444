import { InputError } from "../core/errors.js";
import { nearest } from "../core/suggest.js";

export const SESSION = [
  "concurrency",
  "cacheDir",
  "timeout",
  "maxCost",
  "env",
  "signal",
  "provider",
  "onActivity",
] as const;
export const SELECTION = ["models", "family", "filter", "limit", "maxTokens", "repeats"] as const;
export const OUTPUT = ["out", "write", "onConversation"] as const;

/** Every option, or it is a type error. A function that sends and writes nothing may also list `dryRun`. */
type AllOf<Options, Name> = readonly Name[] & (keyof Options extends Name ? unknown : never);

/**
 * JavaScript has no compiler to catch `maxcost`, which would run with no cap. A key that resembles no option may be
 * the program's own, so it is only warned of.
 */
export function checkOptions<Options extends object, Name extends (keyof Options & string) | "dryRun">(
  options: Options,
  names: AllOf<Options, Name>,
): void {
  for (const [key, value] of Object.entries(options)) {
    if (value === undefined || names.includes(key as Name) || key === "json") continue;
    const meant = nearest(key.replace(/[-_]/g, ""), [...names, "dryRun"], key.length < 8 ? 1 : 2);
    if (meant === "dryRun" && value)
      throw new InputError(`\`${key}\` is not an option, so nothing was done. Use estimateRun or estimateScoring.`);
    if (meant === undefined) process.emitWarning(`promptstat ignored \`${key}\`, which is not an option here.`);
    else if (meant !== "dryRun") throw new InputError(`\`${key}\` is not an option. Did you mean \`${meant}\`?`);
  }
}
