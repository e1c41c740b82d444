import { isObject, tryJson } from "../../core/json.js";
import { excerpt } from "../../text/excerpt.js";
import type { Finding, Reply } from "../types.js";

interface Options {
  fenced?: boolean;
  keys?: readonly string[];
}

/** Says how a value breaks a schema, if it does. */
export type FindMisfit = (value: unknown) => string | undefined;

export function json(reply: Reply, options: Options, findMisfit?: FindMisfit): Finding {
  const text = reply.text.trim();
  const isFenced = text.startsWith("```");
  if (isFenced && !options.fenced)
    return { pass: false, value: "fenced", evidence: 'in a code block, which only "fenced: true" allows', final: true };

  const parsed = tryJson(isFenced ? withoutFence(text) : text);
  if (!parsed) {
    const final = !/^(?:$|[[{"`\d-]|(?:t|tr|tru|f|fa|fal|fals|n|nu|nul)$)/.test(text);
    return { pass: false, value: "invalid", evidence: `not valid JSON: ${excerpt(text)}`, final };
  }
  const missing = options.keys?.filter((key) => !hasKey(parsed.value, key)) ?? [];
  if (missing.length > 0) {
    const evidence = `the JSON lacks ${missing.map((key) => excerpt(key)).join(", ")}`;
    return { pass: false, value: "incomplete", evidence, final: true };
  }
  const misfit = findMisfit?.(parsed.value);
  if (misfit === undefined) return { pass: true, value: "valid" };
  // A number that was cut off may have had more digits.
  return { pass: false, value: "off-schema", evidence: misfit, final: typeof parsed.value !== "number" };
}

export function withoutFence(text: string): string {
  return text.replace(/^```(?:json)?/i, "").replace(/```$/, "");
}

function hasKey(value: unknown, key: string): boolean {
  return isObject(value) && Object.hasOwn(value, key);
}
