import type { Place } from "./errors.js";
import type { Model } from "./model.js";

export const GROUPS = ["length", "style", "identity", "content"] as const;
export type Group = (typeof GROUPS)[number];

/** The rule that every reply gets. It belongs to no group. */
export const COMPLETE_RULE = "complete";

export interface Rule {
  id: string;
  check: string;
  group: Group;
  /** Already validated by the check's schema, defaults filled in. */
  options: Record<string, unknown>;
  /** Applies only to a turn with any of these tags; to every turn when empty. */
  when: readonly string[];
  /** Never applies to a turn with any of these tags. */
  unless: readonly string[];
  /** The section of the prompt that this rule tests. */
  section?: string;
  /** The model that its check asks, if it asks one. */
  judge?: Model;
  /** Where it was written. Paths in its options are relative to this file. */
  place: Place;
}

export type Outcome = "pass" | "fail" | "skipped" | "error";

/** The one skip of a reply that may have broken its rule. Any other says that there was nothing to check. */
export const TOO_SHORT_TO_TELL = "too little text to tell its language";

/** Start and end offsets, in UTF-16 units, within the reply's visible text. */
export type Span = readonly [start: number, end: number];

export interface Score {
  rule: string;
  group?: Group;
  outcome: Outcome;
  value?: number | string;
  evidence?: string;
  span?: Span;
  /** @internal The other places that break the rule, for the page to mark. */
  moreSpans?: Span[];
}

export function ruleApplies({ when, unless }: Pick<Rule, "when" | "unless">, tags: readonly string[]): boolean {
  const isPresent = (tag: string): boolean => tags.includes(tag);
  return (when.length === 0 || when.some(isPresent)) && !unless.some(isPresent);
}

/** A rule's `when` and `unless` see this tag on the final turn of every conversation, however long it came to be. */
const LAST_TURN = "turn:last";

/** The tags by which a turn's rules are chosen. */
export function tagsForRules<Turn extends { tags: readonly string[]; probe?: string }>(
  turn: Turn,
  turns: readonly Turn[],
): readonly string[] {
  return turn === turns.findLast(({ probe }) => probe === undefined) ? [...turn.tags, LAST_TURN] : turn.tags;
}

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
