import { withDefaults } from "../../checks/check-reply.js";
import type { CheckEnvironment } from "../../checks/definition.js";
import { applyCheck } from "../../checks/outcome.js";
import { InputError } from "../../core/errors.js";
import { isObject, type JsonObject, tryJson } from "../../core/json.js";
import { excerpt } from "../../text/excerpt.js";
import { findNumbers } from "../../text/numbers.js";
import type { Draft } from "../drafters/draft.js";
import { toNames } from "../names.js";
import type { PromptWords } from "../prompt-words.js";
import type { WrittenDraft } from "./answer.js";
import type { OfferedCheck } from "./offered-checks.js";

export type WrittenRule = WrittenDraft["rules"][number];

/** A model's rule that quotes the prompt, fits its check, and told its own two examples apart. */
export interface ProvenRule extends Pick<Draft, "check" | "options"> {
  when: string[];
  unless: string[];
  /** Lines count from 0. */
  quotes: { line: number; text: string }[];
  isJudged: boolean;
  onActions: boolean;
}

export interface Bench {
  words: PromptWords;
  checks: ReadonlyMap<string, OfferedCheck>;
  ask: CheckEnvironment["ask"];
}

/** "Under 30" is at most 29. A quotation with no number, such as "be brief", leaves the limit to the model. */
function strayLimit(options: JsonObject, quotes: ProvenRule["quotes"]): string | undefined {
  const stated = quotes.flatMap(({ text }) => findNumbers(text).flatMap(({ value, parts }) => [value, ...parts]));
  // A ban needs no number, nor does "at least one".
  const isStated = (limit: number): boolean =>
    limit <= 1 || stated.some((number) => Math.abs(Math.abs(number) - limit) <= 1);
  const key = ["min", "max"].find((name) => typeof options[name] === "number" && !isStated(options[name]));
  if (key === undefined || stated.length === 0) return undefined;
  return `its ${key} of ${options[key]} is not a number that it quotes (${stated.join(", ")})`;
}

/** The rule, or why it is refused, in words that serve both the model and the user. */
export async function proveRule(written: WrittenRule, { words, checks, ask }: Bench): Promise<ProvenRule | string> {
  const quotes: ProvenRule["quotes"] = [];
  for (const { line, words: text } of written.quotes) {
    const span = words.near(line - 1, text);
    if (!span) return `it quotes ${excerpt(text)}, which is not on line ${line} of the prompt`;
    quotes.push({ line: words.linesOf(span)[0] ?? 0, text });
  }
  if (quotes.length === 0) return "it quotes nothing from the prompt";

  const offered = checks.get(written.check);
  if (!offered) return `${excerpt(written.check)} is not among the checks that a drafted rule may use`;
  const { definition } = offered;
  const given = typeof written.options === "string" ? tryJson(written.options || "{}")?.value : (written.options ?? {});
  if (!isObject(given)) return "its options are not a JSON object";
  const barred = Object.keys(given).find((name) => !offered.options.has(name));
  if (barred !== undefined)
    return `${excerpt(barred)} is not an option that a drafted ${definition.name} rule may have`;
  const { data: options, error } = definition.options.safeParse(given);
  if (error)
    return error.issues.map(({ path, message }) => `${[definition.name, ...path].join(".")}: ${message}`).join(" ");
  const stray = strayLimit(given, quotes);
  if (stray) return stray;
  const asked = definition.asks?.(options);
  if (asked?.model !== undefined) return "it names a model";

  try {
    const check = await definition.load(options, { directory: process.cwd(), ask });
    for (const wanted of ["pass", "fail"] as const) {
      const reply = withDefaults({ text: written[wanted], question: written.question });
      const { outcome, evidence } = await applyCheck(check, options, reply);
      if (outcome !== wanted)
        return `the reply that should ${wanted}, ${excerpt(written[wanted])}, got "${outcome}"${evidence ? ` (${evidence})` : ""}`;
    }
  } catch (failure) {
    if (failure instanceof InputError) return failure.message;
    throw failure;
  }
  return {
    check: definition.name,
    options: given as Draft["options"],
    when: toNames(written.when),
    unless: toNames(written.unless),
    quotes,
    isJudged: asked !== undefined,
    onActions: written.onActions,
  };
}
