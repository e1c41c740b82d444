import { words } from "../patterns.js";
import type { Draft } from "./draft.js";

/** Something that a prompt can ban by name. */
export interface Feature {
  /** A pattern for all that people call it. */
  names: string;
  drafts: Draft[];
  /** Code has these too. */
  isAlsoCode?: boolean;
  /** A pattern for more ways to ask for it than "use" and its name. */
  askedFor?: string;
}

export const characters = (id: string, ...list: string[]): Draft[] => [
  { id: `no-${id}`, check: "forbid-characters", options: { characters: list } },
];
const element = (name: string, id: string): Draft[] => [
  { id: `no-${id}`, check: "markdown", options: { element: name, max: 0 } },
];
const pattern = (id: string, source: string): Draft[] => [{ id, check: "regex", options: { pattern: source, max: 0 } }];
const OPENER: Draft = { id: "no-stock-opener", check: "stock-opener", options: {} };
const CLOSER: Draft = { id: "no-closing-offer", check: "closing-offer", options: {} };
export const NO_EMOJI: Draft = { id: "no-emoji", check: "emoji", options: {} };

export const MARKDOWN: Feature[] = [
  { names: "(?:section )?head(?:ing|er)s?", drafts: element("heading", "headings"), isAlsoCode: true },
  { names: "bold(?:ed|ing|face)?(?: text)?", drafts: element("bold", "bold") },
  {
    names: "bullets?(?:[- ]points?)?|(?:bullet(?:ed)? )?lists?",
    drafts: element("list", "lists"),
    askedFor: "numbered|number (?:the |each |your )?steps?",
  },
  { names: "tables?", drafts: element("table", "tables"), isAlsoCode: true },
  { names: "code (?:blocks?|fences?)", drafts: element("code-block", "code-blocks") },
];
const CHEER =
  "(?:(?:sycophantic|flattering|cheerful|filler|stock|generic|canned|empty|conversational|polite|unnecessary|needless) )";
const OFFERING_HELP =
  "offer(?:s|ing)? (?:of |to )?(?:more |further |additional )?(?:help|assistance)(?: further| with anything else)?";

export const FEATURES: Feature[] = [
  ...MARKDOWN,
  { names: "emojis?|emoticons?", drafts: [NO_EMOJI] },
  { names: "em[- ]?dash(?:es)?|long dash(?:es)?|em", drafts: characters("em-dashes", "—") },
  { names: "en[- ]?dash(?:es)?", drafts: characters("en-dashes", "–") },
  { names: "dashes", drafts: characters("dashes", "—", "–"), isAlsoCode: true },
  { names: "semi-?colons?", drafts: characters("semicolons", ";"), isAlsoCode: true },
  { names: "colons?", drafts: characters("colons", ":"), isAlsoCode: true },
  { names: "question marks?", drafts: characters("question-marks", "?") },
  { names: "commas?", drafts: characters("commas", ","), isAlsoCode: true },
  { names: "parenthes[ei]s", drafts: characters("parentheses", "("), isAlsoCode: true },
  { names: "exclamations?(?: (?:marks?|points?))?", drafts: characters("exclamations", "!") },
  { names: "ellips[ei]s", drafts: characters("ellipses", "…", "...") },
  { names: "(?:curly|smart) quotes", drafts: characters("curly-quotes", "“", "”", "‘", "’") },
  {
    names: "asterisks?",
    drafts: [{ id: "no-asterisks", check: "forbid-characters", options: { characters: ["*"], in: "all" } }],
    isAlsoCode: true,
  },
  {
    names: "capital letters|capitals|upper-?case letters",
    drafts: [{ id: "case", check: "case", options: { is: "lower" } }],
    isAlsoCode: true,
  },
  { names: "hashtags?", drafts: pattern("no-hashtags", String.raw`(?<!\S)#[A-Za-z]`) },
  { names: "italics?(?: text)?", drafts: element("italic", "italics") },
  { names: "(?:hyper)?links|urls", drafts: element("link", "links"), isAlsoCode: true },
  {
    names: "apologi[sz](?:e|ing)|apolog(?:y|ies)|(?:say(?:ing)? )?sorry",
    drafts: [
      {
        id: "no-apologies",
        check: "forbid",
        options: { phrases: ["sorry", "I apologize", "I apologise", "apologies"] },
      },
    ],
    askedFor: "(?:^|, )apologi[sz]e",
  },
  {
    names: `${CHEER}*${words(`preambles?, openers?, (?:opening )?(?:pleasantries|fluff|filler(?: text)?), flattery, sycophancy,
      compliments?, affirmations?`)}`,
    drafts: [OPENER],
  },
  {
    names: `${CHEER}*${words(`postambles?, closers?, sign-?offs?, closing (?:fluff|filler|pleasantries|offers?|remarks),
      follow-up offers?, ${OFFERING_HELP}`)}`,
    drafts: [CLOSER],
  },
  {
    names:
      "(?:restat(?:e|ing)|repeat(?:ing)?|echo(?:ing)?|rephras(?:e|ing)) (?:my |their |user's )?(?:question|request|prompt)(?: back)?(?: to (?:me|them))?",
    drafts: [{ id: "no-restating", check: "restates-question", options: {} }],
  },
  {
    names: "(?:end|close|finish)(?:ing)? (?:with|on) (?:follow-up )?questions?|(?:ask(?:ing)? )?follow-up questions?",
    drafts: pattern("no-closing-question", String.raw`[?？]\s*$`),
  },
];
