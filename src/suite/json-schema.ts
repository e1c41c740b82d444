import * as z from "zod";
import { CHECKS } from "../checks/catalog.js";
import { ruleKeys, suiteKeys } from "./schema.js";

/** The JSON Schema of a suite file, which gives editors completion and checking. */
export function suiteJsonSchema(): object {
  const convert = (schema: z.ZodType): z.core.JSONSchema.BaseSchema => {
    const { $schema: _, ...converted } = z.toJSONSchema(schema, {
      io: "input",
      unrepresentable: "any",
      // Validators without Unicode classes would refuse every value.
      override({ jsonSchema }) {
        if (jsonSchema.pattern?.includes("\\p{")) delete jsonSchema.pattern;
      },
    });
    return converted;
  };
  const common = convert(ruleKeys);
  const forms = CHECKS.map(({ name, summary, options }) => {
    const own = convert(options);
    return {
      type: "object",
      properties: { ...common.properties, check: { const: name, description: summary }, ...own.properties },
      required: [...(common.required ?? []), ...(own.required ?? [])],
      additionalProperties: false,
    };
  });
  const suite = convert(z.strictObject(suiteKeys).partial());
  return {
    $schema: "https://json-schema.org/draft/2020-12/schema",
    title: "A promptstat suite",
    ...suite,
    $defs: { ...suite.$defs, rule: { anyOf: forms } },
  };
}
