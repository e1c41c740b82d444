import type { Span } from "../core/rule.js";
import { firstWordCharacter, Kind, kindAt, startsWord } from "./characters.js";
import { inflectionsOf } from "./inflections.js";
import { type Passage, plainForm } from "./passage.js";

/** A phrase made ready for searching. */
export interface Phrase {
  text: string;
  /** Its folded words, with accents composed and, where that differs, decomposed. Each word lists its spellings. */
  forms: string[][][];
}

export function toPhrase(phrase: string | number, { inflections = false } = {}): Phrase {
  const text = String(phrase);
  const forms = new Set([text.normalize("NFC"), text.normalize("NFD")]);
  const spellings = (word: string): string[] => (inflections ? inflectionsOf(word) : [word]);
  return { text, forms: [...forms].map((form) => plainForm(form).trim().split(/\s+/).map(spellings)) };
}

/**
 * Each place where a phrase stands as whole words, whatever its letter case, quotes and spacing.
 * The passage should be a `plain` one. Punctuation and emoji don't keep a phrase from being `at` the start or the end.
 */
export function findPhrase(passage: Passage, phrase: Phrase, at?: "start" | "end"): Span[] {
  const text = passage.folded;
  const found: Span[] = [];
  for (const words of phrase.forms) {
    for (const span of occurrences(text, words)) {
      if (words.length === 1 || !(skipsCode(passage, span) || spansBlocks(passage, span, phrase))) found.push(span);
    }
  }
  if (at === undefined || found.length === 0) return found;
  if (at === "start") {
    const first = firstWordCharacter(text);
    return found.filter(([start]) => start <= first);
  }
  let last = text.length;
  while (last > 0 && !startsWord(kindAt(text, last - 1))) last--;
  return found.filter(([, end]) => end >= last);
}

function occurrences(text: string, [firsts = [], ...rest]: readonly string[][]): Span[] {
  const spans: Span[] = [];
  for (const first of firsts) {
    for (let start = text.indexOf(first); start >= 0 && start < text.length; start = text.indexOf(first, start + 1)) {
      const end = endOfWords(text, start + first.length, rest);
      if (end !== undefined && !joins(text, start, -1) && !joins(text, end - 1, 1)) spans.push([start, end]);
    }
  }
  return spans;
}

function endOfWords(text: string, from: number, words: readonly string[][]): number | undefined {
  let end = from;
  for (const spellings of words) {
    let start = end;
    while (/\s/.test(text[start] ?? "")) start++;
    const word = spellings.find((spelling) => text.startsWith(spelling, start));
    if (start === end || word === undefined) return undefined;
    end = start + word.length;
  }
  return end;
}

/** Whether the word at a phrase's edge goes on past it, in the direction of `step`. */
function joins(text: string, edge: number, step: 1 | -1): boolean {
  const inside = kindAt(text, edge);
  const outside = kindAt(text, edge + step);
  // Korean joins particles to the end of a word: 서울은 holds 서울.
  if (inside === Kind.hangul) return step < 0 && outside === Kind.hangul;
  if (inside === Kind.digit && /[.,]/.test(text[edge + step] ?? "")) return continuesNumber(text, edge, step);
  // "I can't" holds "I", but not "I can".
  if (step > 0 && text.startsWith("n't", edge)) return true;
  const isSnakeCase = text[edge + step] === "_" && isSpaced(kindAt(text, edge + 2 * step));
  return isSpaced(inside) && (isSpaced(outside) || isSnakeCase);
}

/** 3 is not in 3.14 or 3,000, but is in 1,2,3. */
function continuesNumber(text: string, edge: number, step: 1 | -1): boolean {
  const separator = edge + step;
  if (kindAt(text, separator + step) !== Kind.digit) return false;
  return text[separator] === "." || /^\d{3}(?!\d)/.test(text.slice(separator + 1, separator + 5));
}

function isSpaced(kind: number): boolean {
  return kind === Kind.letter || kind === Kind.digit || kind === Kind.mark;
}

/** A heading that ends in "great" and a paragraph that starts with "question" don't say "great question". */
function spansBlocks(passage: Passage, span: Span, phrase: Phrase): boolean {
  if (phrase.text.trim().includes("\n")) return false;
  const breaks = [...passage.slice(span).matchAll(/[\p{L}\p{N}] {0,2}\r?\n/gu)];
  return breaks.some(({ 0: found, index }) => !passage.isSoftBreak(span[0] + index + found.length - 1));
}

/** Taking the code out of "let `x` me know" doesn't make it say "let me know". */
function skipsCode(passage: Passage, span: Span): boolean {
  return passage.source.slice(...passage.inSource(span)).includes("`") && !passage.slice(span).includes("`");
}
