import type { ArmId } from "./transcript.js";

/** Bytes. Both bounds themselves pass. */
export interface BudgetBounds {
  low: number;
  high: number;
}

export interface BudgetSection {
  id: string;
  kind:
    | "guard"
    | "host"
    | "shared"
    | "notes"
    | "guidance"
    | "separators"
    | "subagent"
    | "reminder"
    | "workspace"
    | "style"
    | "memory"
    | "hook"
    | "skill"
    | "agent";
  bytes: number;
}

export interface Budget {
  /** The system prompt and all that is added to the first message, for the task where that is largest. */
  firstRequestBytes: number;
  /** They add up to `firstRequestBytes`. */
  sections: BudgetSection[];
  status: "under" | "within" | "over";
  toolSchemaBytes: number;
  /** The most that reminders add to any one turn. */
  reminderBytesPerTurn: number;
  reminderBytesLongestTask: number;
  tokens: { count: number; exact: boolean };
  /** The true size of a host's first request, where it was captured. */
  hostRequestBytes?: number;
  /** Things to know about what is sent, such as a model that no notes matched. */
  remarks: string[];
}

export interface ArmBudget extends ArmId, Budget {}
