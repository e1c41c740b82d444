import type { Instruction } from "../scope.js";
import type { Statement } from "../statements.js";

/** A rule as a suite writes it. */
export interface Draft {
  id: string;
  check: string;
  options: Record<string, string | number | boolean | string[]>;
  /** How the words were read, where there was a choice. */
  remark?: string;
}

/** What a drafter may know about the prompt as a whole. */
export interface Whole {
  isAboutCode: boolean;
  statements: readonly Statement[];
}

export type Drafter = (instruction: Instruction, whole: Whole) => Draft[];
