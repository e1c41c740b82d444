import * as z from "zod";
import type { CheckDefinition, CheckEnvironment } from "../definition.js";
import { refuse } from "../options.js";
import type { Check } from "../types.js";

const MOST_VOTES = 9;

export const judging = {
  model: z.string().min(1).optional().describe("The model that decides, in place of the suite's `judge`."),
  votes: z
    .int()
    .min(1)
    .max(MOST_VOTES)
    .refine((votes) => votes % 2 === 1, "must be odd, so that there is always a majority.")
    .optional()
    .describe("Ask so many times, and take the majority. Default 1."),
};

/** For a check by pattern, which may pass on what it can't tell. */
export const referral = {
  judge: z.boolean().optional().describe("Let the suite's `judge` decide the replies that patterns can't."),
  ...judging,
};

interface Referral {
  judge?: boolean;
  model?: string;
  votes?: number;
}

export function checkReferral(options: Referral, context: z.RefinementCtx): void {
  for (const key of ["model", "votes"] as const)
    if (options[key] !== undefined && !options.judge) refuse(context, "has no effect without `judge: true`.", key);
}

/** The `asks` and `load` of a check whose unsure findings go to a judge, who is given `ruleOf(options)`. */
export function referring<Options extends Referral>(
  load: (options: Options) => Promise<Check<Options>>,
  ruleOf: (options: Options) => string,
): Pick<CheckDefinition<Options>, "asks" | "load"> {
  return {
    asks: ({ judge, model }) => (judge ? { model } : undefined),
    async load(options: Options, environment: CheckEnvironment) {
      const check = await load(options);
      if (!options.judge) return check;
      const { judgeWhereUnsure } = await import("./judge.js");
      return judgeWhereUnsure(check, { rule: ruleOf(options), votes: options.votes }, environment);
    },
  };
}
