import type { Measure } from "../core/metric.js";
import type { Counts } from "../stats/same-tasks.js";
import type { ArmRef, Comparison, GateFailure, Rate, Ratio, Suspect } from "./report.js";

/** A way in which an arm falls short of the gate, before it is worded. `unchecked` leaves it undecided; the rest fail it. */
export type Shortfall = Pick<GateFailure, "arm" | "baseline" | "rules" | "tasks"> &
  (
    | { kind: "worse" | "strict"; comparison: Comparison; margin: number }
    /** The suspects of one task. */
    | { kind: "broken"; suspects: Suspect[] }
    /** A rule fell on these very tasks, though no one of them is shown to be broken. */
    | { kind: "fell"; comparison: Comparison; p: number; fresh?: Counts }
    | { kind: "rise" | "strict" | "unchecked"; rise: Rise }
    | { kind: "growth"; from: number; to: number; allowed: number }
    /** `unfinished` replies were refused, empty or cut off, and are counted as failing. */
    | { kind: "floor"; metric: string; rate: number; floor: number; unfinished?: number }
    | { kind: "must-pass"; rate?: Rate; unfinished?: number; inFreshDraws?: { rules: string[]; tasks: string[] } }
    | { kind: "budget"; bytes: number; high: number; largest?: { id: string; bytes: number } }
    | { kind: "unchecked"; lacks: Lack; ids: readonly string[]; count?: number }
  );

/** One limit of `gate.maxRise`, against what was measured. */
export interface Rise {
  measure: Measure;
  limit: number;
  /** None where the baseline had none of the measure, and the candidate has some. */
  ratio: Ratio | undefined;
  /** Of its interval. */
  confidence: number;
  /** `open` is over the limit by what might be chance. `unproven` fails only `--strict`. */
  status: "within" | "open" | "over" | "unproven" | "missing";
}

export type Lack =
  /** Of a metric, on any task that both sides scored. */
  | "comparison"
  | "size"
  /** A system prompt in the log, for the budget. */
  | "prompt"
  | "floor"
  | "rule"
  | "tasks"
  /** Under a floor or a must-pass rule: a decided rule on some tasks, or replies to some questions. */
  | "coverage"
  | "answers"
  /** Under any standard: the outcome of turns with no reply, or on which a rule could not tell. */
  | "certainty"
  /** Turns whose call or rule gave an error. */
  | "replies"
  /** Trials that were never made. */
  | "trials"
  /** Rules that were skipped on every reply. */
  | "decision"
  /** A whole reply, for rules whose every reply was refused, empty or cut off. */
  | "whole-reply"
  /** Replies that vary with the question, or that have prose for some rules to read, as the baseline's do. */
  | "variety"
  | "prose"
  /** Any turn to which some rules apply. */
  | "turn"
  /** The baseline's replies, for rules that compare arms. */
  | "rival"
  /** Any that held in both orders. */
  | "picks"
  /** Results that the baseline has, enough of them to hide a failure. */
  | "results"
  /** The baseline's results on tasks where its code crashed, and where the later arm fails. */
  | "uncrashed"
  /** Any call of some tools that gave no error. */
  | "tool"
  /** Fresh draws for some tasks, or enough of them. */
  | "draws"
  | "evidence"
  /** Those draws, where the shards were not given the baseline. */
  | "shards"
  /** Fresh draws of the earlier arm, for tasks that keep failing under the later. */
  | "earlier"
  /** The baseline's results under today's form of a rule that now mostly fails. */
  | "scoring"
  /** A run of the earlier form of something that has changed. */
  | "change";

export function unchecked(arm: ArmRef, lacks: Lack, ids: readonly string[] = [], count?: number): Shortfall {
  return { kind: "unchecked", arm, lacks, ids, count };
}
