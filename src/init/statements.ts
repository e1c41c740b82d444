import { findSentences } from "../text/sentences.js";
import { banningLead, isWordList } from "./banning-leads.js";
import { type Block, readBlocks } from "./blocks.js";
import { oneOf, QUOTE } from "./patterns.js";
import { reworded } from "./rewordings.js";
import { SETTING } from "./tables.js";
import { inSecondPerson } from "./third-person.js";

/** One sentence of a prompt, made ready for matching. */
export interface Statement {
  /** As written, on one line. */
  text: string;
  /** From 0. */
  line: number;
  /** Reworded, without emphasis, and with one `QUOTE` character for each quotation. An item under "Never:" starts with that. */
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
/** An apostrophe neither opens nor closes one. */
const IN_SINGLE_QUOTES = String.raw`(?<![\p{L}\p{N}])['‘](?=\S)(?:[^'‘’]|['’](?=\p{L})){1,200}['’](?![\p{L}\p{N}])`;
const IN_PAIRED_QUOTES = '"[^"]{1,300}"|“[^”]{1,300}”|„[^“”]{1,300}[“”]|«[^»]{1,300}»|「[^」]{1,300}」';
const QUOTED = new RegExp(oneOf("`[^`]{1,200}`", IN_PAIRED_QUOTES, IN_SINGLE_QUOTES), "gu");
/** After a quotation that ends in a stop, a capital starts a new sentence. */
const NEW_SENTENCE = /^[*_]*\s+[*_]*\p{Lu}/u;
/** No instruction is this long, and the patterns that read one are not all linear. */
const LONGEST = 2000;

/** A sentence about a list of words, and no part of it. */
const REMARK = new RegExp(`:$|^(?!${QUOTE})[^,]* [^,]*\\.$|^(?:these|this|they|the following|if|use)\\b`, "i");
/** As in `<language>Spanish</language>`. */
const BARE_VALUE = /^\w+\.?$/;
const OWN_NEGATION = /^(?:no|never|don't|do not|avoid)\b/i;

/** With the model's name, what is said of that name is read as said to the model. */
export function readStatements(prompt: string, name?: string): Statement[] {
  return readBlocks(prompt.replace(new RegExp(QUOTE, "g"), " ")).flatMap((block) =>
    statementsOf(block, name ? [name] : []),
  );
}

function statementsOf(block: Block, names: readonly string[]): Statement[] {
  if (block.kind === "cell" && !leadOf(block)) return [];
  const masked = block.text.replace(/\s/g, " ").replace(QUOTED, (quote, at: number, text: string) => {
    const end = at + quote.length;
    const endsSentence = /[.!?].$/.test(quote) && NEW_SENTENCE.test(text.slice(end, end + 20));
    return "x".repeat(quote.length - 1) + (endsSentence ? "!" : "x");
  });
  const sentences = findSentences(masked);
  const statements: Statement[] = [];
  let [read, line] = [0, block.line];
  let isOfModel = false;
  for (const [start, end] of sentences) {
    line += block.text.slice(read, start).split("\n").length - 1;
    read = start;
    const text = block.text.slice(start, end).replace(/\s+/g, " ");
    if (text.length > LONGEST) continue;
    const { cased, quotes } = takeQuotes(text);
    const addressed = inSecondPerson(cased, isOfModel ? [...names, "it", "she", "he"] : names);
    isOfModel = addressed !== undefined || /^the assistant(?:'s name)? is\b/i.test(cased);
    const whole = reworded(addressed ?? (statements.length === 0 ? withLead(cased, block) : cased));
    const previous = statements.at(-1);
    const followsQuestion = previous !== undefined && (previous.followsQuestion || previous.plain.endsWith("?"));
    const context = { block, previous, opener: statements[0], company: sentences.length, followsQuestion };
    statements.push({ text, line, cased: whole, plain: whole.toLowerCase(), quotes, ...context });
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
    .replace(/\*{2,}|__|(?<![\w(])[*_](?=[^\s),.])|(?<=[^\s(])[*_](?![\w)])/g, "")
    .replaceAll("’", "'")
    .trim();
}

/** A heading or a lead, as a statement's `plain` would have it. */
export function plainOf(text: string): string {
  return takeQuotes(text.slice(-LONGEST).replace(/\s+/g, " ")).cased.toLowerCase();
}

function leadOf({ headings, leads }: Block): string | undefined {
  return banningLead([...headings, ...leads].map(plainOf));
}

function withLead(text: string, block: Block): string {
  const { kind, leads } = block;
  const isCrossed = /^[❌🚫✗]/u.test(text);
  const bare = text.replace(/^(?:[\p{Extended_Pictographic}✓✗]\ufe0f?\s*)+/u, "");
  if (kind === "heading" || OWN_NEGATION.test(bare)) return bare;
  const title = block.headings.at(-1) ?? "";
  if (SETTING.test(title) && BARE_VALUE.test(block.text)) return `${title}: ${bare}`;
  const lead = leadOf(block);
  const isEntry = kind !== "paragraph" || leads.length > 0 || (isWordList(lead ?? "") && !REMARK.test(bare));
  if (lead && isEntry) return `${lead} ${bare}`;
  // A crossed-out quotation is a bad example, not a phrase to ban.
  return isCrossed && !new RegExp(`^${QUOTE}`).test(bare) ? `avoid ${bare}` : bare;
}

export function quotesIn(text: string, { quotes }: Statement): Quote[] {
  const marks = text.match(new RegExp(QUOTE, "g")) ?? [];
  return marks.flatMap((mark) => quotes[mark.charCodeAt(0) - FIRST_QUOTE] ?? []);
}
