import * as z from "zod";
import type { CheckDefinition } from "./definition.js";

export interface Bounds {
  min?: number;
  max?: number;
}

export interface Scope {
  in?: "prose" | "all";
}

/** Forgets the type of a check's options, so that checks of all kinds fit one list. */
export function defineCheck<Options>(definition: CheckDefinition<Options>): CheckDefinition {
  return definition as unknown as CheckDefinition;
}

export const scope = {
  in: z
    .enum(["prose", "all"])
    .optional()
    .describe("What to read: `prose` (the default) has no code or Markdown syntax; `all` is the reply as written."),
};

export const edge = {
  at: z.enum(["start", "end"]).optional().describe("Look only at the very start, or the very end, of the reply."),
};

export const count = z.int().min(0);

export const someText = z.string().regex(/\S/, "must not be empty. Write the text to look for.");

/** YAML reads an unquoted 443 as a number. */
const phrase = z.union([someText, z.int()], { error: 'must be text. Put it in quotes, as in "3.10".' });

export function phraseList(description: string): z.ZodArray<typeof phrase> {
  return z.array(phrase).min(1, "must not be empty. List at least one.").describe(description);
}

export function bounds(things: string): Record<keyof Bounds, z.ZodOptional<typeof count>> {
  return {
    min: count.optional().describe(`The fewest ${things} allowed.`),
    max: count.optional().describe(`The most ${things} allowed.`),
  };
}

/** Refuses bounds that every reply meets, or that none can. */
export function checkBounds({ min, max }: Bounds, context: z.RefinementCtx): void {
  if (max === undefined && !min) refuse(context, "this rule can never fail. Give it a max, or a min above 0.");
  else if (min !== undefined && max !== undefined && min > max)
    refuse(context, `is ${min}, above the max of ${max}, so this rule can never pass. Swap them.`, "min");
}

export function refuse(context: z.RefinementCtx, message: string, ...path: PropertyKey[]): void {
  context.addIssue({ code: "custom", message, path });
}
