import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { z } from "zod";
import { suiteJsonSchema } from "../src/suite/json-schema.js";

type Schema = z.core.JSONSchema.BaseSchema;

const LOOSE = /\/\*\* A suite's keys\..*\nexport type SuiteDefinition = .*/;

/** Gives `defineSuite` its types, from the schemas that check a suite as it loads, so that the two can't differ. */
export function writeSuiteTypes(folder: string): void {
  const schema = suiteJsonSchema({ inCode: true });
  const named = Object.entries(schema.$defs ?? {}).map(([id, each]) => `export type ${nameOf(id)} = ${typeOf(each)};`);
  const types = [`/** A suite's keys. */\nexport interface SuiteDefinition ${typeOf(schema)}`, ...named].join("\n");
  const file = join(folder, "suite", "definition.d.ts");
  const declared = readFileSync(file, "utf8");
  if (!LOOSE.test(declared)) throw new Error(`${file} has no SuiteDefinition to replace.`);
  writeFileSync(
    file,
    declared.replace(LOOSE, () => types),
  );
}

function nameOf(id: string): string {
  return `${id.charAt(0).toUpperCase()}${id.slice(1).replace(/\W/g, "")}Definition`;
}

function typeOf(schema: Schema | boolean | undefined, indent = ""): string {
  if (typeof schema !== "object") return "unknown";
  const anyOf = (types: string[]): string => [...new Set(types)].join(" | ");
  const forms = schema.anyOf ?? schema.oneOf;
  if (schema.codeType) return `import("./definition.js").${schema.codeType}`;
  if (schema.$ref) return nameOf(schema.$ref.replace(/.*\//, ""));
  if (forms) return anyOf(forms.map((form) => typeOf(form, indent)));
  if (schema.allOf) return schema.allOf.map((form) => `(${typeOf(form, indent)})`).join(" & ");
  if ("const" in schema) return JSON.stringify(schema.const);
  if (schema.enum) return anyOf(schema.enum.map((value) => JSON.stringify(value)));
  if (Array.isArray(schema.type)) return anyOf(schema.type.map((type) => typeOf({ ...schema, type }, indent)));
  if (schema.type === "array") return `readonly (${typeOf(schema.items as Schema, indent)})[]`;
  if (schema.type === "object") return objectType(schema, indent);
  return schema.type === "integer" ? "number" : (schema.type ?? "unknown");
}

function objectType({ properties = {}, required = [], additionalProperties }: Schema, indent: string): string {
  const inner = `${indent}    `;
  const members = Object.entries(properties).flatMap(([key, member]) => [
    ...(typeof member === "object" && member.description
      ? [`/** ${member.description.replaceAll("*/", "* /")} */`]
      : []),
    `${JSON.stringify(key).replace(/^"([\w$]+)"$/, "$1")}${required.includes(key) ? "" : "?"}: ${typeOf(member, inner)};`,
  ]);
  if (additionalProperties) {
    // `any`, since an interface fits no other index signature.
    const type = typeOf(additionalProperties, inner);
    members.push(`[key: string]: ${type === "unknown" || members.length > 0 ? "any" : type};`);
  }
  return `{\n${members.map((line) => `${inner}${line}\n`).join("")}${indent}}`;
}
