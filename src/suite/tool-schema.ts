import * as z from "zod";
import { inCode, watchSchema } from "../core/modules/inline.js";
import type { ToolFunction } from "../prompt/types.js";

const text = z.string().regex(/\S/, "is blank. Fill it in, or leave it out.");
const object = z.record(z.string(), z.unknown());

export const resultsSchema = z
  .array(
    z.strictObject({
      when: object.optional().describe("Arguments that the call must have."),
      result: z.unknown().refine((value) => value !== undefined, "is missing. Give the tool's result."),
    }),
  )
  .min(1);

export const toolSchema = z.strictObject({
  name: z.string().regex(/^[\w-]{1,64}$/, "must be at most 64 letters, digits, _ and -, which is all that APIs take."),
  description: z.string().optional(),
  input: object.optional().describe("The JSON Schema of its arguments. Default: none."),
  result: z.unknown().optional().describe("What every call gets: text, or a value that is sent as JSON."),
  results: resultsSchema.optional().describe("The first that fits a call answers it."),
  module: text
    .or(inCode<ToolFunction>("ToolFunction"))
    .optional()
    .describe("A file that exports (input, { vars, task, state, signal }) => result."),
  export: text.optional().describe("The function in `module`. Default: the tool's name, or else the default export."),
  watch: watchSchema,
});

const toolFile = text.describe("A JSON or YAML file of tools, in this form, OpenAI's or Anthropic's.");

export const toolsSchema = z.union([z.array(z.union([toolFile, toolSchema])), toolFile]);
