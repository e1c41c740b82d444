import * as z from "zod";
import type { CheckDefinition } from "../definition.js";
import { bounds, checkBounds, defineCheck, refuse, someText } from "../options.js";

const names = z.array(someText).min(1, "must not be empty. List at least one tool.").optional();

const toolOptions = z.strictObject({
  require: names.describe("Tools that must each be called."),
  forbid: names.describe("Tools that must not be called."),
  only: names.describe("No tool but these may be called."),
  order: z
    .array(someText)
    .min(2, "needs at least two tools, as in [read, edit].")
    .optional()
    .describe("None of these may be called until the one before it has been."),
  args: z
    .record(z.string(), z.record(z.string(), z.unknown()))
    .optional()
    .describe("By tool: the arguments of the call that is required or forbidden, or else of every call of it."),
  ...bounds("calls"),
  per: z
    .enum(["message", "turn", "conversation"])
    .optional()
    .describe("`message` bounds the calls in each message. `conversation` counts those of earlier turns too."),
  withText: z.literal(false).optional().describe("A message that calls a tool must have no text."),
});

function checkTools(options: z.infer<typeof toolOptions>, context: z.RefinementCtx): void {
  const { require = [], forbid, only, order, args = {}, min, max, per, withText } = options;
  const namesTools =
    require.length > 0 || forbid || only || order || Object.keys(args).length > 0 || withText === false;
  if (!namesTools && min === undefined && max === undefined)
    refuse(context, "this rule can never fail. Give it require, forbid, only, order, args, withText, min or max.");
  else if (!namesTools || max !== undefined) checkBounds(options, context);
  const barred = require.find((name) => forbid?.includes(name) || (only && !only.includes(name)));
  if (barred) refuse(context, `names "${barred}", which this rule also bars, so it can never pass.`, "require");
  for (const [name, wanted] of Object.entries(args)) {
    if (Object.keys(wanted).length === 0)
      refuse(context, "is empty, so every call fits. Give an argument.", "args", name);
  }
  if (per === "message" && max === undefined && (min ?? 0) <= 1)
    refuse(context, "counts only the messages that call a tool, so it needs a max, or a min above 1.", "per");
  if (per === "conversation" && require.length === 0 && !order && min === undefined && max === undefined)
    refuse(context, "changes only require, order, min and max. Give one, or leave it out.", "per");
  if (max !== undefined && (per !== "message" || max === 0) && max < new Set(require).size)
    refuse(context, "is below the number of required tools, so this rule can never pass.", "max");
}

export const TOOL_CHECKS: readonly CheckDefinition[] = [
  defineCheck({
    name: "preamble",
    group: "style",
    summary: "The number of sentences before the first tool call.",
    options: z.strictObject(bounds("sentences")).superRefine(checkBounds),
    load: async () => (await import("./calls.js")).preamble,
  }),
  defineCheck({
    name: "tools",
    group: "style",
    summary: "Which tools were called, with what, how often and in what order.",
    options: toolOptions.superRefine(checkTools),
    toolsNamed: ({ require = [], forbid = [], only = [], order = [], args = {} }) => [
      ...[...require, ...forbid, ...only, ...order].map((name) => ({ name, args: [] })),
      ...Object.entries(args).map(([name, wanted]) => ({ name, args: Object.keys(wanted) })),
    ],
    load: async () => (await import("./calls.js")).tools,
  }),
];
