import type { Span } from "../../core/rule.js";
import { firstWordCharacter } from "../../text/characters.js";
import type { Passage } from "../../text/passage.js";
import { findPhrase, toPhrase } from "../../text/phrases.js";

export interface StockOptions {
  also?: readonly (string | number)[];
  allow?: readonly (string | number)[];
}

/** Where a sentence holds a stock phrase. */
type Search = (prose: Passage, sentence: Span, pattern: RegExp) => Span | undefined;

const LONGEST_SENTENCE = 400;

export const anyOf = (...patterns: string[]): string => `(?:${patterns.join("|")})`;

/** Searches by a built-in pattern, and by the rule's own phrases. Neither finds what the rule allows. */
export function stockSearches(
  { also = [], allow = [] }: StockOptions,
  at?: "start",
): { byPattern: Search; byPhrase(prose: Passage, sentence: Span): Span | undefined } {
  const [added, allowed] = [also.map((text) => toPhrase(text)), allow.map((text) => toPhrase(text))];
  const isBanned = (prose: Passage, span: Span): boolean =>
    !allowed.some((phrase) => findPhrase(prose, phrase).some((other) => overlap(span, other)));
  return {
    byPattern(prose, sentence, pattern) {
      const span = matchIn(prose, sentence, pattern);
      return span && isBanned(prose, span) ? span : undefined;
    },
    byPhrase: (prose, sentence) =>
      added
        .flatMap((phrase) => findPhrase(prose, phrase, at))
        .find((span) => overlap(sentence, span) && isBanned(prose, span)),
  };
}

export function matchIn(prose: Passage, [from, to]: Span, pattern: RegExp): Span | undefined {
  const start = firstWordCharacter(prose.text, from, to);
  const match = pattern.exec(prose.folded.slice(start, Math.min(to, start + LONGEST_SENTENCE)));
  return match ? [start + match.index, start + match.index + match[0].length] : undefined;
}

function overlap(a: Span, b: Span): boolean {
  return a[0] < b[1] && b[0] < a[1];
}
