import type { Span } from "../core/rule.js";
import { Kind, kindAt, startsWord } from "./characters.js";
import { forEachSegment } from "./segments.js";

const SPACE = 0x20;

/**
 * A word is what stands between gaps and holds a letter or a digit, so "state-of-the-art", "3.14", "e.g." and a URL
 * are one each. Chinese, Japanese, Thai, Lao, Khmer and Burmese are cut by ICU's dictionaries.
 */
export function findWords(text: string): Span[] {
  const words: Span[] = [];
  forEachWord(text, (start, end) => words.push([start, end]));
  return words;
}

export function countWords(text: string): number {
  let count = 0;
  forEachWord(text, () => count++);
  return count;
}

function forEachWord(text: string, visit: (start: number, end: number) => void): void {
  for (let start = 0, end = 0; start < text.length; start = end) {
    const kind = kindAt(text, start);
    end = start + 1;
    if (kind === Kind.unspaced) {
      while (kindAt(text, end) === Kind.unspaced) end++;
      forEachSegment("word", text, [start, end], visit);
    } else if (startsWord(kind) && !isEmojiBase(text, start)) {
      end = endOfWord(text, start);
      visit(start, end);
    }
  }
}

/** The digit of a keycap, or the letter of ℹ️. */
function isEmojiBase(text: string, offset: number): boolean {
  const next = text.charCodeAt(offset + 1);
  return next === 0xfe0f || next === 0x20e3;
}

function endOfWord(text: string, start: number): number {
  let end = start;
  let isUrl = false;
  for (let offset = start; offset < text.length; offset++) {
    const code = text.charCodeAt(offset);
    if (code === SPACE) break;
    if (!isPlainLetter(code)) {
      const kind = kindAt(text, offset);
      if (kind === Kind.gap || kind === Kind.unspaced) break;
      if (kind === Kind.sign) {
        isUrl ||= text[offset] === ":" && text.startsWith("//", offset + 1);
        if (!isUrl && partsWords(text, offset)) break;
        continue;
      }
    }
    end = offset + 1;
  }
  return end;
}

function isPlainLetter(code: number): boolean {
  return (code >= 0x61 && code <= 0x7a) || (code >= 0x41 && code <= 0x5a);
}

/** Punctuation that parts two words even with no space beside it: `a,b`, `a--b` and `a...b`, but not `1,000`. */
function partsWords(text: string, offset: number): boolean {
  const sign = text[offset];
  if (sign === "," || sign === ";")
    return kindAt(text, offset - 1) !== Kind.digit || kindAt(text, offset + 1) !== Kind.digit;
  return (sign === "-" || sign === ".") && text[offset + 1] === sign;
}
