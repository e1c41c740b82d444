import { firstMatch, oneOf, words } from "./patterns.js";

// Headings and lead-ins that make a ban of each item under them, as "Banned words" and "Never:" do. All text here is in lower case.

const WORDING = `(${oneOf("words", "phrases", "terms", "expressions", "vocabulary", "openers", "closers", "buzzwords")})`;
const BANNED = words("banned, forbidden, prohibited, disallowed, blacklisted, blocked");
const NEVER = words("never, don't, do not, must not");
const MUST_NOT = "(?:you (?:must |should )?|i )?(?:to )?(?:never|not|don't)(?: want)?(?: to)?";
const THESE = "(?: any of)?(?: these| this| the following)?(?: things)?:?$";
const NO_MORE_SENTENCES = "\\b[^.]*$";
const WRITING = `(${oneOf("use", "say", "write", "include", "(?:start|begin|open|end|close)\\b[\\w ]{0,24} with")})`;

/** Each pattern, and the words that the items are then read with. */
const TABLE: [string, string][] = [
  [`${BANNED} (?:\\w+ )?${WORDING}${NO_MORE_SENTENCES}`, "banned $1:"],
  [`\\b${WORDING} (?:to avoid|${MUST_NOT} ${words("use, say, see")})${NO_MORE_SENTENCES}`, "banned $1:"],
  [
    `(?:${NEVER}|\\bavoid\\b)[\\w ]{0,30} ${WORDING}(?: and \\w+| or \\w+)?(?: like| such as| in your \\w+)?:?$`,
    "banned $1:",
  ],
  ["\\b(word|phrase)s? (?:kill|black|block|deny|ban) ?list:?$", "banned $1s:"],
  [`${BANNED} (?:characters|punctuation|symbols|formatting):?$`, "avoid"],
  [`${NEVER} ${WRITING}${THESE}`, "never $1"],
  [`(?:^|\\byou (?:\\w+ )?|things to |what )(?:never|don'?ts?|do not|not|must not)(?: to)?(?: do)?${THESE}`, "never"],
  [
    `(?:^|\\bto |\\balways |strictly )(?:avoid|banned|forbidden|prohibited|not allowed)(?: at all costs)?${THESE}`,
    "avoid",
  ],
];
const LEADS = TABLE.map(([pattern, reading]): [RegExp, string] => [new RegExp(pattern), reading]);
/** Under "Banned words", a subheading or lead-in such as this starts a list of another kind. */
const NOT_BANNED = new RegExp(
  words(`instead, use, say, try, prefer\\w*, allowed, alternatives?, replace\\w*, substitut\\w+, better, good, fine, ok, okay,
    acceptable, approved, why, notes?, sparingly, context, patterns?, structur\\w+`),
);

/** How to read an item under these titles, which are given outermost first. */
export function banningLead(titles: readonly string[]): string | undefined {
  for (const [distance, title] of titles.toReversed().entries()) {
    const reading = firstMatch(LEADS, title.replace(/^\P{L}+/u, ""));
    // Only a list of words reaches through subheadings, which then sort the words into kinds.
    if (reading) return distance === 0 || isWordList(reading) ? reading : undefined;
    if (NOT_BANNED.test(title)) return undefined;
  }
  return undefined;
}

export function isWordList(reading: string): boolean {
  return reading.startsWith("banned");
}
