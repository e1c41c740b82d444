import * as z from "zod";
import type { CheckDefinition } from "../definition.js";
import { bounds, checkBounds, defineCheck, scope } from "../options.js";

function countOf(name: "words" | "sentences" | "paragraphs" | "lines" | "characters"): CheckDefinition {
  return defineCheck({
    name,
    group: "length",
    counts: true,
    summary: `The number of ${name} in the reply.`,
    options: z.strictObject({ ...bounds(name), ...scope }).superRefine(checkBounds),
    wordLimit: ({ max }) => (name === "words" ? max : undefined),
    load: async () => (await import("./counts.js"))[name],
  });
}

export const LENGTH_CHECKS: readonly CheckDefinition[] = [
  countOf("words"),
  countOf("sentences"),
  countOf("paragraphs"),
  countOf("lines"),
  countOf("characters"),
];
