import type { z } from "zod";
import type { Group } from "../core/rule.js";
import type { Check } from "./types.js";

export interface Question {
  system: string;
  user: string;
  /** The JSON Schema of the answer. */
  schema: Record<string, unknown>;
  /** From 1. Each attempt is a separate draw in the cache. */
  attempt: number;
  /** From 1. So is each vote. */
  vote?: number;
}

export interface Answer {
  text: string;
  /** False where it was cut off or refused. */
  complete: boolean;
  /** It was cached by promptstat 0.1, which did not check quotations. */
  isFromFirstRelease?: boolean;
}

export interface CheckEnvironment {
  /** The folder of the file in which the rule was written. */
  directory: string;
  /** Asks the rule's judge. It is cached, retried and costed like any call, and throws when the call fails. */
  ask(question: Question): Promise<Answer>;
  /** In a dry run, whether this text stands for a reply that is not yet drawn, and so might need a judge. */
  isStandIn?(text: string): boolean;
}

/** How a suite names a check. Reading definitions must stay cheap: `budget` validates rules and never loads one. */
export interface CheckDefinition<Options = Record<string, unknown>> {
  name: string;
  group: Group;
  summary: string;
  /** A strict object schema of the rule's own keys. */
  options: z.ZodType<Options>;
  /** Where a rule with these options asks a model: the one that it names, or else the suite's `judge`. */
  asks?(options: Options): { model?: string } | undefined;
  /** Its value is an amount, whose mean is worth comparing between arms. */
  counts?: boolean;
  /** The most words that a rule allows, which a report marks on its chart of lengths. */
  wordLimit?(options: Options): number | undefined;
  /** It runs code that may cost money or have effects, so it is never tried on a made-up reply. */
  mayCallOut?: boolean;
  /** Its check is given `reply.reference`. */
  comparesArms?: boolean;
  /** Why a valid rule may not measure what it seems to. It ends the sentence 'rule "id" …' in a warning. */
  doubt?(options: Options): string | undefined;
  /** The tools and their arguments that a rule speaks of, so that a misspelt one can be pointed out. */
  toolsNamed?(options: Options): { name: string; args: string[] }[];
  /** The skills that a rule names, which some variant must have. */
  skills?(options: Options): string[];
  /** Called once for each rule before any model is; throws `InputError` when the rule can't work. */
  load(options: Options, environment: CheckEnvironment): Check<Options> | Promise<Check<Options>>;
  /** What else decides the outcome beside the options, such as the text of a user's check file. */
  source?(options: Options, directory: string): string | undefined;
}
