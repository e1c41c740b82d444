import type { Check } from "../checks/types.js";
import type { Vars } from "../prompt/types.js";

// The forms that only a suite in code has. `inCode` in a schema names one of these.

export type { PromptFunction } from "../prompt/types.js";

/** A user's check, whatever its options. */
export type OwnCheck = Check<Vars>;

/** A suite's keys. The build replaces this line with their types, which it makes from the schemas. */
export type SuiteDefinition = Readonly<Record<string, unknown>>;
