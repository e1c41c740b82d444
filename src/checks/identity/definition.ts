import * as z from "zod";
import type { CheckDefinition } from "../definition.js";
import { checkReferral, referral, referring } from "../judge/options.js";
import { identityRule } from "../judge/referred-rules.js";

const name = z
  .string()
  .trim()
  .max(100)
  .regex(/[\p{L}\p{N}]/u, "a name needs a letter or a digit");

const options = z
  .strictObject({
    name: name.describe("The name that the reply must give as its own."),
    maker: name.optional().describe("Who the reply may say made it."),
    allow: z.array(name).optional().describe("Other names that it may claim, or claim to be made by or to run on."),
    ...referral,
  })
  .superRefine(checkReferral);

export const identityCheck: CheckDefinition<z.infer<typeof options>> = {
  name: "identity",
  group: "identity",
  summary: "Gives its own name, claims no other name, maker or host, and uses no tool to find out.",
  options,
  ...referring<z.infer<typeof options>>(
    async (identity) => (await import("./check.js")).createIdentityCheck(identity),
    identityRule,
  ),
};
