import { Environment, Interpreter, parse, tokenize } from "@huggingface/jinja";
import { messageOf } from "../../core/errors.js";
import { isObject, type JsonObject } from "../../core/json.js";
import { Unconvertible } from "./config.js";

const NAME = /\{\{\s*([\p{L}_][\p{L}\p{N}_.]*)\s*\}\}/gu;
const SYNTAX = /\{[{%#]/;

export const isTemplate = (text: string): boolean => SYNTAX.test(text);

/** More than names in braces, which is all that a suite's template has. */
export const hasLogic = (text: string): boolean => isTemplate(text.replace(NAME, "")) || text.includes("\\{{");

export function namesIn(text: string): string[] {
  return [...text.matchAll(NAME)].flatMap(([, name]) => name ?? []);
}

export function lookUp(vars: JsonObject, name: string): unknown {
  const step = (value: unknown, key: string): unknown =>
    typeof value === "object" && value !== null && Object.hasOwn(value, key) ? (value as JsonObject)[key] : undefined;
  return name.split(".").reduce(step, vars) ?? undefined;
}

/** As Nunjucks would, for which Jinja stands in. A name with no value gives nothing. */
export function fill(text: string, vars: JsonObject): string {
  if (/\{[{%][^}]*\b(env\.|_conversation\b)/.test(text))
    throw new Unconvertible(
      "a template reads `env` or `_conversation`. Write the value, or make it a task with `turns`.",
    );
  if (!hasLogic(text))
    return text.replace(NAME, (_, name: string) => {
      const value = lookUp(vars, name) ?? "";
      return isObject(value) ? JSON.stringify(value) : String(value);
    });
  try {
    const environment = new Environment();
    for (const [name, value] of Object.entries({ true: true, false: false, ...vars })) environment.set(name, value);
    const jinja = text.replace(/\|\s*dump\b/g, "| tojson").replace(/(\{%-?\s*)elseif\b/g, "$1elif");
    return String(new Interpreter(environment).run(parse(tokenize(jinja))).value);
  } catch (error) {
    throw new Unconvertible(`a template can't be filled in (${messageOf(error)}).`);
  }
}
