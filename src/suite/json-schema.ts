import * as z from "zod";
import { CHECKS } from "../checks/catalog.js";
import { customCheck } from "../checks/custom/definition.js";
import { ruleKeys, suiteKeys } from "./schema.js";

type Schema = z.core.JSONSchema.BaseSchema;

/**
 * The JSON Schema of a suite file, which gives editors completion and checking. With `inCode`, it also has the forms
 * that only a suite in code can give, each as `{ codeType }`; the published types are made from that.
 */
export function suiteJsonSchema({ inCode = false } = {}): Schema {
  const convert = (schema: z.ZodType): Schema => {
    const { $schema: _, ...converted } = z.toJSONSchema(schema, {
      io: "input",
      unrepresentable: "any",
      // Validators without Unicode classes would refuse every value.
      override({ jsonSchema }) {
        if (jsonSchema.pattern?.includes("\\p{")) delete jsonSchema.pattern;
        if (jsonSchema.anyOf && !inCode) jsonSchema.anyOf = jsonSchema.anyOf.filter((form) => !form.codeType);
      },
    });
    return converted;
  };
  const common = convert(ruleKeys);
  const forms = CHECKS.map(({ name, summary, options }): Schema => {
    const own = convert(options);
    return {
      type: "object",
      properties: { ...common.properties, check: { const: name, description: summary }, ...own.properties },
      required: [...(common.required ?? []), ...(own.required ?? [])],
      additionalProperties: false,
    };
  });
  if (inCode) {
    const { options, watch } = convert(customCheck.options).properties ?? {};
    const properties = { ...common.properties, check: { codeType: "OwnCheck" }, options, watch };
    forms.push({ ...common, properties, additionalProperties: false } as Schema);
  }
  const suite = convert(z.strictObject(suiteKeys).partial());
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "A promptstat suite",
    ...suite,
    $defs: { ...suite.$defs, rule: { anyOf: forms } },
  };
}
