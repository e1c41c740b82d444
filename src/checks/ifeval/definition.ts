import * as z from "zod";
import { suggest } from "../../core/suggest.js";
import { defineCheck, refuse } from "../options.js";
import { ARGUMENTS, type IfevalOptions, type Instruction, withoutNulls } from "./arguments.js";

const INSTRUCTIONS = Object.keys(ARGUMENTS) as Instruction[];

const options = z.strictObject({
  instruction: z
    .enum(INSTRUCTIONS, {
      error: ({ input }) => `must be an IFEval instruction. ${suggest(String(input), INSTRUCTIONS)}`,
    })
    .describe("One of IFEval's 25 instructions."),
  args: z.record(z.string(), z.unknown()).nullish().describe("Its arguments, named as in IFEval's `kwargs`."),
  loose: z.boolean().optional().describe("Also pass if it holds without the first line, the last line, or asterisks."),
});

function checkArguments({ instruction, args }: IfevalOptions, context: z.RefinementCtx): void {
  const given = withoutNulls(args);
  const schema = ARGUMENTS[instruction];
  const names = Object.keys(schema.shape);
  const takes = `${instruction} takes ${names.length > 0 ? names.join(", ") : "no arguments"}.`;
  const missing = names.filter((name) => !Object.hasOwn(given, name));
  if (missing.length > 0) refuse(context, `needs ${missing.join(", ")} in "args". ${takes}`);
  for (const issue of schema.safeParse(given).error?.issues ?? []) {
    if (issue.code === "unrecognized_keys") refuse(context, `holds ${issue.keys.join(", ")}, but ${takes}`, "args");
    else if (!missing.includes(String(issue.path[0]))) refuse(context, issue.message, "args", ...issue.path);
  }
}

export const ifevalCheck = defineCheck({
  name: "ifeval",
  group: "style",
  summary: "One of IFEval's instructions, judged as that benchmark judges it.",
  options: options.superRefine(checkArguments),
  load: async (given) => (await import("./ifeval.js")).loadInstruction(given),
});
