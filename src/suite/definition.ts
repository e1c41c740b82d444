import type { Check, Reply } from "../checks/types.js";
import { placeOfError } from "../core/modules/load.js";
import type { Vars } from "../prompt/types.js";

// The forms that only a suite in code has. `inCode` in a schema names one of these.

export type { PromptFunction, ToolFunction } from "../prompt/types.js";
export type { App } from "../providers/app/types.js";
export type { Provider } from "../providers/types.js";

/** A user's check, whatever its options. */
export type OwnCheck = (reply: Required<Reply>, options: Vars) => ReturnType<Check>;

/** A suite's keys. The build replaces this line with their types, which it makes from the schemas. */
export type SuiteDefinition = Readonly<Record<string, unknown>>;

/** @internal */
export const DEFINED_AT = Symbol.for("promptstat.definedAt");

/** Types a suite's keys. Its paths are relative to the file that calls this. */
export function defineSuite(suite: SuiteDefinition): SuiteDefinition {
  return { ...suite, [DEFINED_AT]: placeOfError(new Error()) };
}
