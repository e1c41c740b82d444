import { resolve } from "node:path";
import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import formats from "ajv-formats";
import { InputError, messageOf } from "../../core/errors.js";
import { isObject, type JsonObject } from "../../core/json.js";
import { LIMITS } from "../../core/limits.js";
import { readTextFile } from "../../core/text-file.js";
import { excerpt } from "../../text/excerpt.js";
import type { FindMisfit } from "./json.js";

const DRAFTS = new Map(Object.entries({ "draft-07": Ajv, "2019-09": Ajv2019, "2020-12": Ajv2020 }));
/** A misspelt keyword or format is refused, since it would pass every reply. Ajv's other strictness is a matter of taste. */
const SETTINGS: Options = {
  strictSchema: true,
  strictTypes: false,
  strictTuples: false,
  allowMatchingProperties: true,
  ownProperties: true,
  multipleOfPrecision: 9,
  logger: false,
};

/** `schema` is one, or the path of a file that holds one. Nothing is fetched. */
export function compileSchema(schema: string | JsonObject, directory: string): FindMisfit {
  const file = typeof schema === "string" ? resolve(directory, schema) : undefined;
  const text = file && readTextFile(file, LIMITS.promptBytes);
  let validate: ValidateFunction;
  try {
    validate = compile(text === undefined ? schema : JSON.parse(text));
  } catch (error) {
    throw new InputError(`the schema can't be used: ${explain(error)}`, file ? { file } : undefined);
  }
  // Under `anyOf` the last error is the one that sums up the rest.
  return (value) => (validate(value) ? undefined : describe(validate.errors?.at(-1)));
}

function compile(given: unknown): ValidateFunction {
  if (!isObject(given)) throw new Error('it must be an object, such as { "type": "array" }');
  const { $schema = "2020-12", ...schema } = given;
  const Validator = [...DRAFTS].find(([name]) => String($schema).includes(name))?.[1];
  if (!Validator) throw new Error(`"$schema" must name one of ${[...DRAFTS.keys()].join(", ")}`);
  // Ajv would answer with a promise, which reads as a pass.
  if ("$async" in schema) throw new Error('unknown keyword: "$async"');
  const ajv = new Validator(SETTINGS);
  formats.default(ajv);
  const annotations = JSON.stringify(schema).match(/(?<=")x-[\w-]+(?=":)/g) ?? [];
  for (const keyword of new Set(["example", "$anchor", ...annotations])) ajv.addKeyword(keyword);
  return ajv.compile(schema);
}

function explain(error: unknown): string {
  const cause = messageOf(error)
    .replace(/^strict mode: |^schema is invalid: /, "")
    .replaceAll("data/", "/");
  if (error instanceof SyntaxError && cause.includes("JSON"))
    return `it is not JSON (${cause}). Mend it, or write it inline.`;
  if (error instanceof Ajv.MissingRefError)
    return `${cause}. A "$ref" can only point within the schema, as "#/$defs/name" does.`;
  return `${cause.replace(" ignored in schema", "")}. Mend or remove that.`;
}

function describe({ instancePath, message, params }: Partial<ErrorObject> = {}): string {
  const detail =
    params?.additionalProperty ??
    params?.unevaluatedProperty ??
    params?.allowedValues?.join(", ") ??
    params?.allowedValue;
  const where = instancePath ? `the JSON at ${excerpt(instancePath)}` : "the JSON";
  return `${where} ${message?.replace("NOT", "not")}${detail === undefined ? "" : `: ${excerpt(String(detail))}`}`;
}
