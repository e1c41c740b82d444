import { words } from "../patterns.js";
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

/** Nouns which say that what follows is wording, and not a topic, a command or a name in code. */
export const WORDING = new RegExp(
  words(`(?:key)?words?, phrases?, phrasing, terms?, expressions?, vocabulary, language, jargon, buzzwords?, clich(?:es?|és|(?=é)), fillers?,
    fluff, hedg(?:es|ing), openers?, closers?, openings?, closings?, sign-?offs?, greetings?, preambles?, pleasantries,
    apologies, disclaimers?, intensifiers?, adverbs?, adjectives?, transitions?, superlatives?, qualifiers?, affirmations?,
    offers?, acknowledge?ments?, validations?, compliments?, intros?, slang, flattery, praise, things`),
);
/** Of a phrase, and of one that nothing marks out as a phrase. */
export const MOST_WORDS = 10;
export const MOST_BARE_WORDS = 4;

export function wordCount(text: string): number {
  return text.split(/\s+/).length;
}
