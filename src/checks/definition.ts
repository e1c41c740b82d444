import type { z } from "zod";
import type { Group } from "../core/rule.js";
import type { Check } from "./types.js";

export interface JudgeQuestion {
  /** A model id or label, in place of the suite's `judge`. */
  model?: string;
  system: string;
  user: string;
  /** The JSON Schema of the answer. */
  schema: Record<string, unknown>;
  /** From 1. Each attempt is a separate draw in the cache. */
  attempt: number;
}

export interface CheckEnvironment {
  /** The folder of the file in which the rule was written. */
  directory: string;
  /** Cached, retried and costed like any call. Throws when the call fails. */
  askJudge(question: JudgeQuestion): Promise<{ text: string; complete: boolean }>;
}

/** How a suite names a check. Reading definitions must stay cheap: `budget` validates rules and never loads one. */
export interface CheckDefinition<Options = Record<string, unknown>> {
  name: string;
  group: Group;
  summary: string;
  /** A strict object schema of the rule's own keys. */
  options: z.ZodType<Options>;
  /** Called once for each rule before any model is; throws `InputError` when the rule can't work. */
  load(options: Options, environment: CheckEnvironment): Check<Options> | Promise<Check<Options>>;
  /** What else decides the outcome beside the options, such as the text of a user's check file. */
  source?(options: Options, directory: string): string;
}
