import { SMALL, TENS } from "../../text/numbers.js";
import { oneOf } from "../patterns.js";

/** An amount of something, as in "under 100 words". Both bounds are inclusive. */
export interface Quantity {
  min?: number;
  max?: number;
  /** Singular. Undefined in "keep it under 120". */
  unit?: string;
  /** It has a word such as "under" or "at most", as against "two sentences". */
  isLimit: boolean;
  remark?: string;
  before: string;
  after: string;
}

const BELOW_HUNDRED = oneOf(`${oneOf(...TENS)}(?:[- ]${oneOf(...SMALL.slice(1, 10))})?`, ...SMALL);
const NUMBER = `${oneOf(
  String.raw`\d{1,3}(?:,\d{3})+|\d{1,6}(?!\.\d)`,
  `(?:an?|${BELOW_HUNDRED}) (?:hundred|thousand)(?: (?:and )?${BELOW_HUNDRED})?`,
  BELOW_HUNDRED,
  "(?:an?|one) single",
)}\\b`;
const UNIT =
  "(word|sentence|paragraph|line|character|char|bullet point|bullet|item|emoji|question|exclamation)(?:s| (?:mark|point)s?)?\\b";
const ADJECTIVES = "(?:(?:short|brief|concise|plain|simple|clear|complete|full|tight|clarifying|follow-up),? ){0,2}";
const AMOUNT = new RegExp(
  `(?<![\\w.$#-])(${NUMBER})(?:(?: ?[-–—] ?| to | or | and )(${NUMBER}))?(?:[- ]${ADJECTIVES}${UNIT})?`,
  "g",
);

const NEGATED = /\b(?:never|not|don't|no|avoid|cannot|can't|mustn't|shouldn't)\b/;
const BELOW = /(?:\b(?:under|below|(?:less|fewer|shorter) than)|<) ?$/;
const ABOVE = /(?:\b(?:over|above|beyond|past|exceed(?:s|ing)?|(?:more|longer|greater) than)|>) ?$/;
const AT_MOST =
  /(?:\b(?:at most|up to|within|max(?:imum)?\.?(?: of)?|(?:limit|cap|ceiling|budget)(?: of| is)?):?|≤|<=) ?$/;
const AT_LEAST = /(?:\b(?:at least|min(?:imum)?\.?(?: of)?):?|≥|>=) ?$/;
const CAPPED = /\b(?:keep|kept|limit|limited|cap|capped|restrict|restricted|stick|fit|confine|hold|max|maximum)\b/;
const OR_LESS =
  /^,? ?\(?(?:or (?:less|fewer|under|shorter)|max(?:imum)?|at (?:the )?most|tops|only(?=\W*$)|limit|cap|and no more)\b\)?/;
const OR_MORE = /^,? ?\(?(?:or (?:more|longer)|min(?:imum)?|at least)\b\)?/;
/** "May run over 100 words" lifts a limit, and sets no least length. */
const PERMITTED = /\b(?:can|may|might|could|fine|okay|ok|free|allowed)\b/;
const ROUGHLY = /(?:\b(?:about|around|roughly|approx(?:imately|\.)?|some|circa)|~|≈) ?$/;

/** "At most 3 sentences", "2-4 bullets", "sixty words or fewer". */
export function quantitiesIn(plain: string): Quantity[] {
  // "Max words: 80" and "word limit is 80" name the unit first.
  const text = plain
    .replace(
      /\b(?:max(?:imum)?(?: number of)? (word|sentence|paragraph|line|character)s?(?: count)?|(word|sentence|character) (?:limit|cap))(?::| is| of| =) ?(\d+)\b(?! [a-z]+s\b)/,
      "max $3 $1$2",
    )
    .replace(/\b(\d+)(?:\+| or more) /, "at least $1 ")
    .replace(/\b(\d+) or (?:less|fewer) /, "at most $1 ");
  return [...text.matchAll(AMOUNT)].flatMap((match) => {
    const [whole, first = "", second, unit] = match;
    const found = readBounds(text.slice(0, match.index), text.slice(match.index + whole.length), {
      low: amountOf(first),
      high: amountOf(second ?? first),
    });
    return found ? [{ ...found, unit: unit?.replace(/^char$/, "character").replace(/^bullet.*/, "item") }] : [];
  });
}

function readBounds(before: string, after: string, { low, high }: { low: number; high: number }): Quantity | undefined {
  const clause = before.split(/[,;:(]| but | and /).at(-1) ?? "";
  const isNegated = NEGATED.test(clause);
  const limit = (bounds: Partial<Quantity>, mark?: RegExp): Quantity => ({
    ...bounds,
    isLimit: true,
    before: mark ? before.replace(mark, "") : before,
    after: after.replace(OR_LESS, "").replace(OR_MORE, ""),
  });
  if (low > high || ROUGHLY.test(before) || /^ or so\b/.test(after)) return undefined;
  if (ABOVE.test(before) && !isNegated && PERMITTED.test(clause)) return undefined;
  if (ABOVE.test(before)) return limit(isNegated ? { max: high } : { min: low + 1 }, ABOVE);
  if (BELOW.test(before)) {
    if (isNegated) return limit({ min: low }, BELOW);
    // Nobody who writes "under 2-3 sentences" means to rule out three.
    if (low < high || high <= 1) return limit({ max: high }, BELOW);
    return limit({ max: high - 1, remark: `under ${high} is at most ${high - 1}` }, BELOW);
  }
  if (/\bexactly $/.test(before) && !isNegated) return { min: low, max: high, isLimit: false, before, after };
  if (AT_MOST.test(before) || OR_LESS.test(after)) return limit({ max: high }, AT_MOST);
  if (AT_LEAST.test(before) || OR_MORE.test(after)) return limit({ min: low }, AT_LEAST);
  if (isNegated) return undefined;
  if (CAPPED.test(clause) && !/\bbetween $/.test(before)) return limit({ max: high });
  return { ...(low > 1 && { min: low }), max: high, isLimit: false, before, after };
}

function amountOf(number: string): number {
  if (/^\d/.test(number)) return Number(number.replaceAll(",", ""));
  return number.split(/[- ]/).reduce((sum, word) => {
    if (word === "hundred" || word === "thousand") return sum * (word === "hundred" ? 100 : 1000);
    if (TENS.includes(word)) return sum + 20 + 10 * TENS.indexOf(word);
    return sum + (word === "a" || word === "an" ? 1 : Math.max(0, SMALL.indexOf(word)));
  }, 0);
}
