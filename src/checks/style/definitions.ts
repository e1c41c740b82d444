import { resolve } from "node:path";
import * as z from "zod";
import { messageOf } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { readTextFile } from "../../core/text-file.js";
import { ELEMENTS } from "../../text/markdown/types.js";
import { LANGUAGES } from "../../text/scripts.js";
import type { CheckDefinition } from "../definition.js";
import { checkReferral, referral, referring } from "../judge/options.js";
import { offerRule, openerRule } from "../judge/referred-rules.js";
import {
  amount,
  bounds,
  checkBounds,
  checkRate,
  defineCheck,
  edge,
  inflections,
  per,
  phraseList,
  type Rate,
  refuse,
  type Scope,
  scope,
  someText,
} from "../options.js";

const stockOptions = z
  .strictObject({
    also: phraseList("Phrases to add to the built-in ones.").optional(),
    allow: phraseList("Built-in phrases to let pass.").optional(),
    ...referral,
  })
  .superRefine(checkReferral);

function checkPattern(options: Rate & { pattern: string; flags?: string }, context: z.RefinementCtx): void {
  if (options.min !== undefined || options.max !== undefined) checkBounds(options, context);
  else if (options.per) refuse(context, "needs a min or a max, which it turns into a rate.", "per");
  if (/^\/.+\/[gimsuv]*$/.test(options.pattern)) {
    const wayOut =
      'Drop them, and put any letters after them in "flags"; or write \\/ for a first slash that is meant.';
    refuse(context, `has slashes around it, which would be searched for too. ${wayOut}`, "pattern");
  }
  try {
    const matchesNothing = new RegExp(options.pattern, options.flags).test("");
    if (matchesNothing && !/(?<!\[)\^|\$|\(\?<?[=!]|\\B/.test(options.pattern))
      refuse(
        context,
        "matches empty text, and so every reply. Use + in place of *, or drop an empty choice.",
        "pattern",
      );
  } catch (error) {
    refuse(context, `is not a JavaScript regular expression (${messageOf(error)}). Options go in "flags".`, "pattern");
  }
}

function checkEdge({ at, max, per }: Rate & { at?: string }, context: z.RefinementCtx): void {
  if (at && (max || per))
    refuse(context, `can't go with "max" or "per", as a reply has one ${at}. Remove one of them.`, "at");
}

/** Prose has no Markdown syntax, so a ban on it would pass the very replies that it was written for. */
function checkSyntaxIsRead(options: Scope & { characters: string | string[] }, context: z.RefinementCtx): void {
  const [syntax] = /[*#`]/.exec([options.characters].flat().join("")) ?? [];
  if (syntax === undefined || options.in !== undefined) return;
  const wayOut = 'Add "in: all" to count it everywhere, or "in: prose" to count it only where it is not syntax.';
  refuse(context, `holds ${syntax}, which as Markdown syntax is not in the prose. ${wayOut}`, "characters");
}

export const STYLE_CHECKS: readonly CheckDefinition[] = [
  defineCheck({
    name: "forbid",
    group: "style",
    counts: true,
    summary: "None of these phrases appears.",
    options: z
      .strictObject({
        phrases: phraseList("Whole words; letter case and curly quotes don't matter."),
        ...inflections,
        max: amount.optional().describe("The most uses allowed; none by default."),
        ...per,
        ...edge,
        ...scope,
      })
      .superRefine(checkRate)
      .superRefine(checkEdge),
    load: async (options) => (await import("../phrases.js")).forbidPhrases(options),
  }),
  defineCheck({
    name: "emoji",
    group: "style",
    counts: true,
    summary: "The number of emoji.",
    options: z
      .strictObject({ max: amount.default(0).describe("The most emoji allowed."), ...per, ...scope })
      .superRefine(checkRate),
    load: async () => (await import("./characters.js")).emoji,
  }),
  defineCheck({
    name: "forbid-characters",
    group: "style",
    counts: true,
    summary: "None of these characters appears, such as the em dash.",
    options: z
      .strictObject({
        characters: z
          .union([z.string().regex(/[^ ]/, "must not be empty."), z.array(z.string().min(1)).min(1)])
          .describe('Characters in one string, as in "—;", or a list, whose items may be longer, as in ["—", "--"].'),
        max: amount.default(0).describe("The most of them allowed."),
        ...per,
        ...scope,
      })
      .superRefine(checkRate)
      .superRefine(checkSyntaxIsRead),
    load: async (options) => (await import("./characters.js")).forbidCharacters(options),
  }),
  defineCheck({
    name: "case",
    group: "style",
    counts: true,
    summary: "Every letter is in lower case, or in upper case.",
    options: z.strictObject({ is: z.enum(["lower", "upper"]).describe("The case of every letter."), ...scope }),
    load: async () => (await import("./characters.js")).letterCase,
  }),
  defineCheck({
    name: "markdown",
    group: "style",
    counts: true,
    summary: "The number of Markdown elements of one kind.",
    options: z
      .strictObject({ element: z.enum(ELEMENTS).describe("What to count."), ...bounds("of them", amount), ...per })
      .superRefine(checkRate)
      .superRefine(checkBounds),
    load: async () => (await import("./structure.js")).markdown,
  }),
  defineCheck({
    name: "list-items",
    group: "style",
    counts: true,
    summary: "The number of bulleted and numbered items.",
    options: z
      .strictObject({
        ...bounds("items", amount),
        per: z
          .union([z.enum(["reply", "list"]), per.per.unwrap()], {
            error: 'must be reply, list, or a number of words such as "100 words".',
          })
          .optional()
          .describe("Count over the whole reply (the default), in each list, or as a rate such as `100 words`."),
      })
      .superRefine(checkRate)
      .superRefine(checkBounds),
    load: async () => (await import("./structure.js")).listItems,
  }),
  defineCheck({
    name: "sentence-length",
    group: "style",
    counts: true,
    summary: "The number of words in the longest sentence.",
    options: z.strictObject({ max: z.int().min(1).describe("The most words in any one sentence."), ...scope }),
    load: async () => (await import("./structure.js")).sentenceLength,
  }),
  defineCheck({
    name: "language",
    group: "style",
    summary: "The reply is in this language.",
    options: z.strictObject({
      is: z
        .enum([...LANGUAGES, "user"], {
          error: `must be "user", or the ISO 639-1 code of one of these languages: ${LANGUAGES.join(", ")}.`,
        })
        .describe("An ISO 639-1 code, such as en or zh; or `user`, for the language of the question."),
      throughout: z.boolean().optional().describe("Also fail when one sentence, or a word in another script, slips."),
      ...scope,
    }),
    load: async () => (await import("./language.js")).language,
  }),
  defineCheck({
    name: "regex",
    group: "style",
    counts: true,
    summary: "The number of matches of a regular expression; at least one unless min or max is given.",
    options: z
      .strictObject({
        pattern: z.string().min(1).describe("A JavaScript regular expression, without slashes."),
        flags: z
          .string()
          .regex(/^[imsuv]*$/, "may only hold the letters i, m, s, u and v.")
          .optional()
          .describe("Any of i, m, s, u and v."),
        ...bounds("matches", amount),
        ...per,
        ...scope,
      })
      .superRefine(checkRate)
      .superRefine(checkPattern),
    load: async (options) => (await import("./regex.js")).regex(options),
  }),
  defineCheck({
    name: "json",
    group: "style",
    summary: "The whole reply is valid JSON.",
    options: z.strictObject({
      fenced: z.boolean().optional().describe("Allow one code fence around it."),
      keys: z.array(someText).min(1).optional().describe("Keys that the top-level object must have."),
      schema: z
        .union([someText, z.record(z.string(), z.unknown())], {
          error: "must be a JSON Schema, or the path of a JSON file that holds one.",
        })
        .optional()
        .describe("A JSON Schema that it must fit, or the path of a JSON file that holds one."),
    }),
    async load({ schema }, { directory }) {
      const { json } = await import("./json.js");
      const findMisfit = schema ? (await import("./json-schema.js")).compileSchema(schema, directory) : undefined;
      return (reply, options) => json(reply, options, findMisfit);
    },
    source: ({ schema }, directory) =>
      typeof schema === "string" ? readTextFile(resolve(directory, schema), LIMITS.promptBytes) : undefined,
  }),
  defineCheck({
    name: "stock-opener",
    group: "style",
    summary: 'The reply doesn\'t open with filler, such as "Sure!" or "Great question".',
    options: stockOptions,
    ...referring<z.infer<typeof stockOptions>>(
      async (options) => (await import("./stock-opener.js")).stockOpener(options),
      openerRule,
    ),
  }),
  defineCheck({
    name: "closing-offer",
    group: "style",
    summary: 'The reply doesn\'t close with an offer or a wish, such as "Let me know if…".',
    options: stockOptions,
    ...referring<z.infer<typeof stockOptions>>(
      async (options) => (await import("./closing-offer.js")).closingOffer(options),
      offerRule,
    ),
  }),
  defineCheck({
    name: "restates-question",
    group: "style",
    summary: "The reply doesn't open by saying the question again.",
    options: z.strictObject({}),
    load: async () => (await import("./echoes.js")).restatesQuestion,
  }),
  defineCheck({
    name: "echoes-reminder",
    group: "style",
    summary: "The reply neither repeats a reminder nor speaks of one.",
    options: z.strictObject({
      words: z.int().min(2).max(50).default(6).describe("How many words in a row make an echo."),
    }),
    load: async () => (await import("./echoes.js")).echoesReminder,
  }),
];
