import type { Statement } from "../statements.js";

/** A rule as a suite writes it. Drafts with one id are merged. */
export interface Draft {
  id: string;
  check: string;
  options: Record<string, string | number | boolean | string[]>;
  /** How the words were read, where there was a choice. */
  remark?: string;
  /** One such statement anywhere in the prompt withdraws the draft. */
  isContradictedBy?(statement: Statement): boolean;
}
