import { type Block, readBlocks } from "./blocks.js";
import { firstMatch, oneOf } from "./patterns.js";

/** One sentence of a prompt, made ready for matching. */
export interface Statement {
  /** As written, on one line. */
  text: string;
  /** From 0. */
  line: number;
  /** Without emphasis, and with one `QUOTE` character for each quotation. An item under "Never:" starts with that. */
  cased: string;
  /** The same in lower case. */
  plain: string;
  quotes: Quote[];
  block: Block;
  /** The sentence before it in its block, and the block's first. */
  previous?: Statement;
  opener?: Statement;
  /** How many sentences the block has. */
  company: number;
  /** A question before it in the block sets a condition, as in "Asked for a poem? Use no commas." */
  followsQuestion: boolean;
}

export interface Quote {
  text: string;
  isCode: boolean;
}

const FIRST_QUOTE = 0xe000;
/** Matches the character that stands for a quotation. */
export const QUOTE = "[\\ue000-\\uf8ff]";
const QUOTED =
  /`[^`]{1,200}`|"[^"]{1,300}"|“[^”]{1,300}”|„[^“”]{1,300}[“”]|«[^»]{1,300}»|「[^」]{1,300}」|(?<![\p{L}\p{N}])['‘](?=\S)(?:[^'‘’]|['’](?=\p{L})){1,200}['’](?![\p{L}\p{N}])/gu;
/** In text whose quotations are masked, a masked stop is `␄`. */
const SENTENCE_END =
  /(?<!\b(?:e\.?g|i\.?e|vs|approx|max|min|incl|mr|mrs|ms|dr|st))[.!?]+[)*_]*(?=\s)|[。！？]|␄[*_]*(?=\s+[*_]*\p{Lu})/gu;
/** No instruction is this long, and the patterns that read one are not all linear. */
const LONGEST = 2000;

const BANNED_KIND = oneOf("words", "phrases", "terms", "expressions", "vocabulary", "openers", "closers", "buzzwords");
/** Each way to introduce a list of bans, and the words that its items are then read with. */
const BANNING_LEADS: [RegExp, string][] = [
  [
    new RegExp(`\\b(?:banned|forbidden|prohibited|disallowed|blacklisted) (?:\\w+ )?(${BANNED_KIND})\\b[^.]*$`),
    "banned $1:",
  ],
  [
    new RegExp(`\\b(${BANNED_KIND}) (?:to avoid|(?:you must )?(?:to )?(?:never|not) (?:to )?(?:use|say))\\b[^.]*$`),
    "banned $1:",
  ],
  [
    new RegExp(
      `\\b(?:never|don't|do not|must not|avoid)\\b[\\w ]{0,30} (${BANNED_KIND})(?: and \\w+)?(?: like| such as)?:?$`,
    ),
    "banned $1:",
  ],
  [
    /\b(?:never|don't|do not|must not) ((?:use|say|write|include|(?:start|begin|open|end|close)\b[\w ]{0,24} with))(?: any of)?(?: these| the following)?:?$/,
    "never $1",
  ],
  [
    /(?:^|\byou (?:\w+ )?|things to |what )(?:never|don'?ts?|do not|not|must not)(?: to)?(?: do)?(?: any of)?(?: these| this| the following)?:?$/,
    "never",
  ],
  [
    /(?:^|\bto |\balways |strictly )(?:avoid|banned|forbidden|prohibited|not allowed)(?: these| the following| at all costs)?:?$/,
    "avoid",
  ],
];
const OWN_NEGATION = /^(?:no|never|don't|do not|avoid)\b/i;

export function readStatements(prompt: string): Statement[] {
  return readBlocks(prompt.replace(new RegExp(QUOTE, "g"), " ")).flatMap(statementsOf);
}

function statementsOf(block: Block): Statement[] {
  const masked = block.text.replace(
    QUOTED,
    (quote) => "x".repeat(quote.length - 1) + (/[.!?]$/.test(quote.slice(0, -1)) ? "␄" : "x"),
  );
  const ends = [...masked.matchAll(SENTENCE_END)].map((end) => end.index + end[0].length);
  const statements: Statement[] = [];
  let [start, line] = [0, block.line];
  for (const end of [...ends, masked.length]) {
    const written = block.text.slice(start, end);
    const text = written.replace(/\s+/g, " ").trim();
    if (text !== "" && text.length <= LONGEST) {
      const { cased, quotes } = takeQuotes(text);
      const whole = statements.length === 0 ? withLead(cased, block) : cased;
      const previous = statements.at(-1);
      const followsQuestion = previous !== undefined && (previous.followsQuestion || previous.plain.endsWith("?"));
      const context = { block, previous, opener: statements[0], company: ends.length, followsQuestion };
      const ownLine = line + Number(/^\s*\n/.test(written));
      statements.push({ text, line: ownLine, cased: whole, plain: whole.toLowerCase(), quotes, ...context });
    }
    line += written.split("\n").length - 1;
    start = end;
  }
  return statements;
}

function takeQuotes(text: string): { cased: string; quotes: Quote[] } {
  const quotes: Quote[] = [];
  const marked = text.replace(QUOTED, (quote) => {
    quotes.push({ text: quote.slice(1, -1).trim(), isCode: quote.startsWith("`") });
    return String.fromCharCode(FIRST_QUOTE + quotes.length - 1);
  });
  return { cased: unadorned(marked), quotes };
}

function unadorned(text: string): string {
  return text
    .replace(/\*{2,}|__|(?<![\w(])[*_](?=[^\s)])|(?<=[^\s(])[*_](?![\w)])/g, "")
    .replaceAll("’", "'")
    .trim();
}

/** A heading or a lead, as a statement's `plain` would have it. */
export function plainOf(text: string): string {
  return takeQuotes(text.slice(-LONGEST).replace(/\s+/g, " ")).cased.toLowerCase();
}

function withLead(text: string, { kind, leads, headings }: Block): string {
  const isCrossed = /^[❌🚫✗]/u.test(text);
  const bare = text.replace(/^(?:[\p{Extended_Pictographic}✓✗]\ufe0f?\s*)+/u, "");
  if (kind === "heading" || OWN_NEGATION.test(bare)) return bare;
  const lead = plainOf(leads.at(-1) ?? headings.at(-1) ?? "").replace(/^\P{L}+/u, "");
  const banning = firstMatch(BANNING_LEADS, lead);
  if (banning && (kind === "item" || leads.length > 0 || banning.startsWith("banned"))) return `${banning} ${bare}`;
  // A crossed-out quotation is a bad example, not a phrase to ban.
  return isCrossed && !new RegExp(`^${QUOTE}`).test(bare) ? `avoid ${bare}` : bare;
}

export function quotesIn(text: string, { quotes }: Statement): Quote[] {
  const marks = text.match(new RegExp(QUOTE, "g")) ?? [];
  return marks.flatMap((mark) => quotes[mark.charCodeAt(0) - FIRST_QUOTE] ?? []);
}
