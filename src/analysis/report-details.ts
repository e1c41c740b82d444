import type { Span } from "../core/rule.js";
import type { ArmRef, Comparison } from "./report.js";

/** A failing reply, cut to an excerpt around its span. */
export interface Example {
  arm: ArmRef;
  rule: string;
  task: string;
  repeat: number;
  turn: number;
  probe?: string;
  /** @internal It was drawn to confirm a suspect, and so is in `confirmations.jsonl`. */
  isFresh?: boolean;
  question: string;
  excerpt: string;
  /** Within the excerpt. */
  span?: Span;
  evidence: string;
  /** The start of the baseline's reply to the same question, which kept the rule. */
  earlier?: string;
}

/** @internal The main finding in two parts, for a page to set apart. */
export interface Headline {
  claim: string;
  support: string;
  about?: Comparison;
}

/** What renderers show beside a report, and `report.json` leaves out: reply text and facts about one run. */
export interface Details {
  /** @internal */
  headline?: Headline;
  /** One for each arm and broken rule, and for each task that a gate failure names. */
  examples: Example[];
  /** Why calls failed, commonest first. */
  errors: { arm: ArmRef; reason: string; count: number }[];
  /** The median time of a reply. */
  latency: { arm: ArmRef; milliseconds: number }[];
  activity?: { calls: number; cached: number; spent: number | null; judgeSpent: number | null; seconds: number };
}
