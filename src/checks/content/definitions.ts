import * as z from "zod";
import type { CheckDefinition } from "../definition.js";
import { defineCheck, edge, inflections, phraseList, scope, someText } from "../options.js";

const oneAnswer = z.union([someText, z.number()]);

export const CONTENT_CHECKS: readonly CheckDefinition[] = [
  defineCheck({
    name: "require",
    group: "content",
    summary: "All of these phrases appear.",
    options: z.strictObject({
      phrases: phraseList("Whole words; letter case and curly quotes don't matter."),
      any: z.boolean().optional().describe("One of the phrases is enough, as it always is with `at`."),
      ...inflections,
      ...edge,
      ...scope,
    }),
    load: async (options) => (await import("../phrases.js")).requirePhrases(options),
  }),
  defineCheck({
    name: "answer",
    group: "content",
    summary: "The whole reply is this answer and nothing more.",
    options: z.strictObject({
      is: z
        .union([oneAnswer, z.array(oneAnswer).min(1)], { error: "must be the answer, or a list of answers." })
        .describe("The answer, or a list of those accepted."),
    }),
    load: async () => (await import("./answers.js")).answer,
  }),
  defineCheck({
    name: "number",
    group: "content",
    summary: "The reply gives this number, however it is written.",
    options: z.strictObject({
      is: z.number().describe("The right number."),
      tolerance: z.number().min(0).optional().describe("How far off it may be, in the same unit."),
      at: z.enum(["start", "end"]).optional().describe("Look only at the first, or the last, number in the reply."),
    }),
    load: async () => (await import("./number.js")).number,
  }),
  defineCheck({
    name: "intact",
    group: "content",
    summary: "This text is in the reply character for character.",
    options: z.strictObject({
      text: z
        .union([someText, z.array(someText).min(1)], { error: "must be text, or a list of texts." })
        .describe("A path, command, error message or quotation that must not be changed; or a list of them."),
    }),
    load: async () => (await import("./answers.js")).intact,
  }),
];
