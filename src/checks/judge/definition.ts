import * as z from "zod";
import { defineCheck } from "../options.js";
import { judging } from "./options.js";
import { describeUnseen } from "./unseen.js";

export const judgeCheck = defineCheck({
  name: "judge",
  group: "style",
  summary: "A model decides whether the reply follows a rule in plain words.",
  options: z.strictObject({
    rule: z
      .string()
      .regex(/\S/, "must not be empty. Say what a good reply does.")
      .describe("What a good reply does, in plain words."),
    sees: z
      .enum(["reply", "conversation"])
      .optional()
      .describe("`conversation` adds earlier turns, tool calls and their results to the question and the reply."),
    ...judging,
  }),
  asks: ({ model }) => ({ model }),
  doubt: ({ rule, sees }) => describeUnseen(rule, sees === "conversation"),
  load: async (_options, { ask }) => (await import("./judge.js")).judgeWith(ask),
});

export const keepsFactsCheck = defineCheck({
  name: "keeps-facts",
  group: "content",
  summary: "A model decides that nothing that matters in the baseline setup's reply is lost.",
  options: z.strictObject(judging),
  asks: ({ model }) => ({ model }),
  comparesArms: true,
  load: async (_options, { ask }) => (await import("./keeps-facts.js")).keepsFactsWith(ask),
});
