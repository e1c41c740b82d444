// The options and results that several commands share.

import type { Transcript, Turn } from "../core/transcript.js";
import type { CutSelection } from "../plan/cuts.js";
import type { Selection } from "../plan/select.js";
import type { Shard } from "../plan/trials.js";
import type { Estimate, Progress, SessionOptions } from "../run/types.js";
import type { Result } from "./result.js";

export interface OutputOptions {
  /** The report folder. By default, a new one under `reports/<suite>/`. */
  out?: string;
  /** False writes no report folder. Replies are still cached. */
  write?: boolean;
  /** Gets each conversation once it is scored, in the order that they finish. A promise is waited for. */
  onConversation?(conversation: ScoredConversation): unknown;
}

export interface ScoredConversation
  extends Pick<Transcript, "model" | "variant" | "reminder" | "task" | "repeat" | "system"> {
  turns: (Pick<
    Turn,
    "number" | "probe" | "status" | "reason" | "messages" | "scores" | "usage" | "cost" | "milliseconds"
  > & {
    /** What the user typed. */
    question: string;
    /** All the text that the user saw. */
    reply: string;
  })[];
}

export interface ExperimentOptions extends OutputOptions {
  /** Draw new replies, which later runs then use. */
  fresh?: boolean;
  /** Run only this part of the tasks; `mergeShards` joins the parts. */
  shard?: Shard;
  /** Look at a quarter and at half of the tasks, and stop if the answer is already clear. */
  stopEarly?: boolean;
  onProgress?(progress: Progress): void;
}

export interface RunOptions extends Selection, SessionOptions, ExperimentOptions {
  /** A report folder or file to gate against. */
  baseline?: string;
  /** A git ref: gate against the variants and applications as they are there. */
  against?: string;
  /** Fail the gate unless a drop of more than the margin is ruled out. */
  strict?: boolean;
  /** Chain the one-turn tasks into rotated conversations of this many turns, to measure drift. */
  depth?: number;
  /** Also run each model's baseline arm against fresh draws of itself. */
  noise?: boolean;
  /** Double the repeats until each comparison has a verdict, more repeats can't help, or `maxCost` is near. */
  untilClear?: boolean;
}

/** A run that has passed every check which costs nothing. */
export interface PreparedRun {
  warnings: readonly string[];
  estimate(): Promise<Estimate>;
  execute(): Promise<Result>;
  close(): Promise<void>;
}

export interface AblateOptions
  extends CutSelection,
    Selection,
    SessionOptions,
    Omit<ExperimentOptions, "shard" | "stopEarly"> {
  /** Search for the shortest prompt that does as well, and confirm it on other tasks. */
  shrink?: boolean;
  /** Let `shrink` also try the sections that no rule names. */
  includeUntested?: boolean;
  /** A new file for the shorter prompt of `cut` or `shrink`. By default, `<variant>.cut.md` in the report folder. */
  to?: string;
}

export interface AblateResult extends Result {
  /** Where the shorter prompt of `cut` or `shrink` was written. One that `shrink` could not confirm is not. */
  promptFile?: string;
}

export interface PreparedAblation extends PreparedRun {
  sections: { id: string; bytes: number }[];
  execute(): Promise<AblateResult>;
}
