import type { Model } from "./model.js";
import type { Rule } from "./rule.js";

/** A question about two replies, such as "Which is clearer?" */
export interface Preference extends Pick<Rule, "id" | "when" | "unless" | "place"> {
  ask: string;
  judge: Model;
}

/** What a conversation is set against: planned trials, or their transcripts. */
export interface Rivals<Side> {
  /** For a rule that compares arms; or why there is none. */
  reference?: Side | string;
  preferences: readonly Preference[];
  /** Each preference is asked against each of these. */
  opponents: readonly Side[];
}
