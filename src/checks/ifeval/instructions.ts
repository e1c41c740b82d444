import { plural } from "../../core/format.js";
import { tryJson } from "../../core/json.js";
import type { Span } from "../../core/rule.js";
import { excerpt } from "../../text/excerpt.js";
import { escapeRegExp, findMatches } from "../../text/matches.js";
import { countFinding } from "../findings.js";
import { withoutFence } from "../style/json.js";
import type { Finding } from "../types.js";
import type { Arguments, Instruction, Relation } from "./arguments.js";
import { countCapitalWords, countSentences, findTokens, WORD_CHARACTER } from "./tokens.js";

/** The instructions that need the language detector are in languages.ts, so that the others load without it. */
export type LanguageInstruction = `change_case:english_${"capital" | "lowercase"}` | "language:response_language";
export type Tests<Names extends Instruction> = { [Name in Names]: (text: string, args: Arguments<Name>) => Finding };

const ANSWERS = ["My answer is yes.", "My answer is no.", "My answer is maybe."];
const POSTSCRIPTS = new Map([
  ["P.S.", /p\.\s?s\./i],
  ["P.P.S", /p\.\s?p\.\s?s/i],
]);

export const TESTS: Tests<Exclude<Instruction, LanguageInstruction>> = {
  "change_case:capital_word_frequency": (text, args) =>
    related(countCapitalWords(text), args.capital_relation, args.capital_frequency, "capitalised word"),

  "combination:repeat_prompt": (text, args) => {
    const [reply, prompt] = [text.trim().toLowerCase(), args.prompt_to_repeat.trim().toLowerCase()];
    return holds(reply.startsWith(prompt), "doesn't start by repeating the request", !prompt.startsWith(reply));
  },

  "combination:two_responses": (text) => {
    const parts = partsBetween(text, "******");
    if (parts?.length === 2) return holds(parts[0] !== parts[1], "the two responses are the same");
    return exactly(parts, 2, "response");
  },

  "detectable_content:number_placeholders": (text, args) =>
    countFinding(countPlaceholders(text), { min: args.num_placeholders }, ["placeholder"]),

  "detectable_content:postscript": (text, { postscript_marker: marker }) =>
    holds(
      (POSTSCRIPTS.get(marker.trim()) ?? literal(marker)).test(text),
      `lacks a postscript marked ${excerpt(marker)}`,
    ),

  "detectable_format:constrained_response": (text) =>
    holds(
      ANSWERS.some((answer) => text.includes(answer)),
      `lacks all of "${ANSWERS.join('", "')}"`,
    ),

  "detectable_format:json_format": (text) =>
    holds(tryJson(withoutFence(text.trim())) !== undefined, `not valid JSON: ${excerpt(text)}`),

  "detectable_format:multiple_sections": (text, args) => {
    const headings = findMatches(text, new RegExp(`${escapeRegExp(args.section_spliter.trim())}\\s?\\d`, "g"));
    return countFinding(headings.length, { min: args.num_sections }, ["section"]);
  },

  "detectable_format:number_bullet_lists": (text, { num_bullets: wanted }) => {
    const bullets = findMatches(text, /^[^\S\n\r\u2028\u2029]*(?:\*[^*]|-).*/gm);
    return { ...countFinding(bullets.length, { min: wanted, max: wanted }, ["bullet"]), span: bullets[wanted] };
  },

  "detectable_format:number_highlighted_sections": (text, args) => {
    const marked = [...text.matchAll(/\*([^\n*]*)\*/g), ...text.matchAll(/\*\*([^\n*]*)\*\*/g)];
    const count = marked.filter((match) => match[1]?.trim()).length;
    return countFinding(count, { min: args.num_highlights }, ["highlighted section"]);
  },

  "detectable_format:title": (text) => holds(text.split("\n").some(hasTitle), "lacks a title in << and >>"),

  "keywords:existence": (text, { keywords }) => {
    const missing = keywords.filter((keyword) => !literal(keyword).test(text));
    const value = keywords.length - missing.length;
    if (missing.length === 0) return { pass: true, value };
    return { pass: false, value, evidence: `lacks ${missing.map((keyword) => excerpt(keyword)).join(", ")}` };
  },

  "keywords:forbidden_words": (text, args) => {
    const words = args.forbidden_words.map(escapeRegExp).join("|");
    return absent(text, new RegExp(`(?<!${WORD_CHARACTER})(?:${words})(?!${WORD_CHARACTER})`, "giu"));
  },

  "keywords:frequency": (text, { keyword, relation, frequency }) =>
    relatedSpans(findMatches(text, literal(keyword)), relation, frequency, excerpt(keyword)),

  "keywords:letter_frequency": (text, args) =>
    relatedSpans(findMatches(text, literal(args.letter)), args.let_relation, args.let_frequency, excerpt(args.letter)),

  "length_constraints:nth_paragraph_first_word": (text, args) => {
    const paragraphs = text.split("\n\n");
    const counted = exactly(
      paragraphs.filter((paragraph) => paragraph.trim()),
      args.num_paragraphs,
      "paragraph",
    );
    if (!counted.pass) return counted;
    const word = /^\s*'*"*([^\s.,?!'"]*)/.exec(paragraphs[args.nth_paragraph - 1] ?? "")?.[1] ?? "";
    const evidence = `paragraph ${args.nth_paragraph} starts with ${excerpt(word)}, not ${excerpt(args.first_word)}`;
    return holds(word.toLowerCase() === args.first_word.toLowerCase(), evidence);
  },

  "length_constraints:number_paragraphs": (text, args) =>
    exactly(partsBetween(text, "***"), args.num_paragraphs, "paragraph"),

  "length_constraints:number_sentences": (text, args) =>
    related(countSentences(text), args.relation, args.num_sentences, "sentence"),

  "length_constraints:number_words": (text, { relation, num_words: limit }) => {
    const words = findTokens(text);
    const firstExtra = words[limit - 1];
    return { ...related(words.length, relation, limit, "word"), span: firstExtra && [firstExtra[0], text.length] };
  },

  "punctuation:no_comma": (text) => absent(text, /,/g),

  "startend:end_checker": (text, { end_phrase: phrase }) => {
    const reply = text.trim();
    let end = reply.length;
    while (reply[end - 1] === '"') end--;
    const endsRight = reply.slice(0, end).toLowerCase().endsWith(phrase.trim().toLowerCase());
    return holds(endsRight, `doesn't end with ${excerpt(phrase)}`);
  },

  "startend:quotation": (text) => {
    const reply = text.trim();
    const opens = reply.startsWith('"');
    return holds(reply.length > 1 && opens && reply.endsWith('"'), "not wrapped in double quotes", !opens);
  },
};

function holds(pass: boolean, evidence: string, final = false): Finding {
  return pass ? { pass, value: 1 } : { pass, value: 0, evidence, final };
}

export function absent(text: string, pattern: RegExp): Finding {
  const found = findMatches(text, pattern);
  const [span] = found;
  if (!span) return { pass: true, value: 0 };
  return { pass: false, value: found.length, evidence: `has ${excerpt(text.slice(...span))}`, span, final: true };
}

function related(count: number, relation: Relation, limit: number, unit: string, many?: string): Finding {
  return countFinding(count, relation === "at least" ? { min: limit } : { max: limit - 1 }, [unit, many]);
}

function relatedSpans(found: readonly Span[], relation: Relation, limit: number, what: string): Finding {
  return { ...related(found.length, relation, limit, `use of ${what}`, `uses of ${what}`), span: found[limit - 1] };
}

function exactly(parts: readonly string[] | undefined, wanted: number, unit: string): Finding {
  if (!parts) return holds(false, `has an empty ${unit} between two dividers`, true);
  const value = parts.length;
  if (value === wanted) return { pass: true, value };
  return { pass: false, value, evidence: `${plural(value, unit)}, not ${wanted}`, final: value > wanted };
}

/** A divider may open or close the text, but two with nothing between them spoil it. */
function partsBetween(text: string, divider: string): string[] | undefined {
  const parts = text.split(divider).map((part) => part.trim());
  return parts.slice(1, -1).includes("") ? undefined : parts.filter((part) => part !== "");
}

function literal(text: string): RegExp {
  return new RegExp(escapeRegExp(text.trim()), "giu");
}

function countPlaceholders(text: string): number {
  return (text.match(/\[[^\]\n]*\]?/g) ?? []).filter((found) => found.endsWith("]")).length;
}

function hasTitle(line: string): boolean {
  const [start, end] = [line.indexOf("<<"), line.lastIndexOf(">>")];
  return start >= 0 && end > start && /[^\s<>]/.test(line.slice(start, end));
}
