import * as z from "zod";
import type { CheckDefinition } from "./definition.js";

export interface Bounds {
  min?: number;
  max?: number;
}

/** With `per`, the bounds are on a rate. */
export interface Rate extends Bounds {
  per?: string;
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

export const inflections = {
  inflections: z
    .boolean()
    .optional()
    .describe("Also match English plurals and verb forms: delve finds delves and delving."),
};

/** A count, or with `per` a rate, which may have a fraction. `checkRate` holds a count to whole numbers. */
export const amount = z.number().min(0);
const PER_WORDS = /^[1-9]\d{0,5} words$/;
export const per = {
  per: z
    .templateLiteral([z.number(), " words"], { error: 'must be a number of words, as in "100 words".' })
    .refine((text) => PER_WORDS.test(text), 'must be a whole number of words, as in "100 words".')
    .optional()
    .describe("Bound the rate in so many words, as in `100 words`, and not the count."),
};

export function checkRate(options: Rate, context: z.RefinementCtx): void {
  if (PER_WORDS.test(options.per ?? "")) return;
  for (const bound of ["min", "max"] as const) {
    if (!Number.isInteger(options[bound] ?? 0))
      refuse(context, 'must be a whole number. For a rate, add "per: 100 words".', bound);
  }
}

export function bounds(things: string, kind: z.ZodNumber = count): Record<keyof Bounds, z.ZodOptional<z.ZodNumber>> {
  return {
    min: kind.optional().describe(`The fewest ${things} allowed.`),
    max: kind.optional().describe(`The most ${things} allowed.`),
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
