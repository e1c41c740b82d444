import * as z from "zod";
import { CHECKS } from "../../checks/catalog.js";
import type { CheckDefinition } from "../../checks/definition.js";

type Schema = z.core.JSONSchema.BaseSchema;

/** A check that a model may use, with the only options that it may set. */
export interface OfferedCheck {
  definition: CheckDefinition;
  options: Map<string, Schema>;
  required: readonly string[];
}

/** An option with such a name reaches beyond the reply, or spends more. So may any that takes free-form data. */
const OUTWARD =
  /file|path|folder|dir|module|import|export|watch|command|script|url|server|host|provider|model|judge|votes/i;
/** These need tools, reminders or a benchmark's arguments, which a drafted task and its examples lack. */
const NEEDS_MORE = new Set(["tools", "preamble", "skill", "echoes-reminder", "ifeval"]);

export function offeredChecks(): Map<string, OfferedCheck> {
  const offered = new Map<string, OfferedCheck>();
  for (const definition of CHECKS.filter(({ name, comparesArms }) => !NEEDS_MORE.has(name) && !comparesArms)) {
    const { properties = {}, required = [] } = z.toJSONSchema(definition.options, {
      io: "input",
      unrepresentable: "any",
    });
    const all = Object.entries(properties as Record<string, Schema>);
    const options = new Map(all.filter(([name, schema]) => !OUTWARD.test(name) && typeOf(schema)));
    // A check with a `source` reads a file, and unless an option was withheld, one of those left must name it.
    const mayRead = definition.source !== undefined && options.size === all.length;
    if (!mayRead && required.every((name) => options.has(name)))
      offered.set(definition.name, { definition, options, required });
  }
  return offered;
}

export function describeCheck({ definition, options, required }: OfferedCheck): string {
  const lines = [...options].map(
    ([name, schema]) =>
      `  ${name}${required.includes(name) ? "" : "?"}: ${typeOf(schema)}. ${schema.description ?? ""}`,
  );
  return [`${definition.name}: ${definition.summary}`, ...lines].join("\n");
}

/** Undefined for anything but text, numbers, booleans and lists of them. */
function typeOf(schema: Schema): string | undefined {
  if (schema.enum) return schema.enum.join("|");
  if (schema.anyOf) {
    const forms = schema.anyOf.map(typeOf);
    return forms.includes(undefined) ? undefined : [...new Set(forms)].join(" or ");
  }
  if (schema.type === "array") {
    const item = schema.items && typeOf(schema.items as Schema);
    return item ? `[${item}]` : undefined;
  }
  return ["string", "number", "integer", "boolean"].find((type) => type === schema.type);
}
