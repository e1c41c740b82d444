import type { Span } from "../../core/rule.js";
import { findMatches } from "../../text/matches.js";

// IFEval's figures rest on NLTK's tokenisers, which differ from ours: "don't" is two words, a heading ends no
// sentence, and the "1." of a list is one. These follow NLTK, so that rates can be set beside published ones.

export const WORD_CHARACTER = String.raw`[\p{L}\p{N}_]`;
const WORD = new RegExp(`${WORD_CHARACTER}+`, "gu");
/** A closing mark before a space or other punctuation. */
const CLOSING_MARK = /[.?!](?=[)";}\]*:@'({[?!]|\s+\S)/g;
const ABBREVIATION =
  /^(?:mr|mrs|ms|dr|prof|st|jr|sr|inc|ltd|co|corp|bros|vs|gen|col|lt|sen|rep|ft|ave|jan|feb|aug|sep|sept|oct|nov|dec|u\.s|u\.k|u\.n|u\.s\.a|a\.m|p\.m|d\.c|ph\.d|a\.d|n\.y|l\.a)$/i;
const SENTENCE_START = /^(?:The|In|It|He|They|This|But|If|However|There|Some|Most|Many|When|While|I)\b/;
const SEPARATORS = /[\s,;:@#$%&?!()[\]{}<>"*“”‘’«»]+|--|\.{2,}/;
const CONTRACTION = /(?:N'T|n't|'(?:[sSmMdD]|ll|LL|re|RE|ve|VE))(?=\.?$)/;

export function findTokens(text: string): Span[] {
  return findMatches(text, WORD);
}

export function countSentences(text: string): number {
  let count = 0;
  let start = 0;
  for (const { index } of text.matchAll(CLOSING_MARK)) {
    if (!endsSentence(text, index)) continue;
    count++;
    start = index + 1;
  }
  return /^["')\]}]*\s*$/.test(text.slice(start)) ? count : count + 1;
}

function endsSentence(text: string, at: number): boolean {
  const rest = text.slice(at + 1, at + 40);
  if (/^[?!]/.test(rest)) return false;
  if (text[at] !== ".") return true;
  const word = /[^\s()[\]{}"*:;@]*$/.exec(text.slice(Math.max(0, at - 20), at))?.[0] ?? "";
  const next = rest.trimStart();
  if (word.endsWith(".") || ABBREVIATION.test(word)) return SENTENCE_START.test(next);
  if (/^\p{Lu}$/u.test(word)) return SENTENCE_START.test(next) || !/^[\p{L};:]/u.test(next);
  return !(/^(?:-?\d[\d,.-]*|\p{Ll})$/u.test(word) && /^[\p{Ll};:]/u.test(next));
}

export function countCapitalWords(text: string): number {
  const tokens = text.split(SEPARATORS).flatMap((word) => {
    const at = word.search(CONTRACTION);
    return at > 0 ? [word.slice(0, at), word.slice(at)] : [word];
  });
  return tokens.filter((token) => /\p{Lu}/u.test(token) && !/\p{Ll}/u.test(token)).length;
}
