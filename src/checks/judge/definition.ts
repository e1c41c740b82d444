import * as z from "zod";
import { defineCheck } from "../options.js";

export const judgeCheck = defineCheck({
  name: "judge",
  group: "style",
  summary: "A model decides whether the reply follows a rule in plain words.",
  options: z.strictObject({
    rule: z
      .string()
      .regex(/\S/, "must not be empty. Say what a good reply does.")
      .describe("What a good reply does, in plain words."),
    model: z.string().min(1).optional().describe("The model that decides, in place of the suite's `judge`."),
  }),
  asks: ({ model }) => ({ model }),
  load: async (_options, { ask }) => (await import("./judge.js")).judgeWith(ask),
});
