import type { Span } from "../core/rule.js";
import { Kind, kindAt, kindOf, startsWord } from "./characters.js";
import { forEachSegment } from "./segments.js";

/**
 * A word is what stands between gaps and holds a letter or a digit, so "state-of-the-art", "3.14", "e.g." and a URL
 * are one each. Chinese, Japanese, Thai, Lao, Khmer and Burmese are cut by ICU's dictionaries.
 */
export function findWords(text: string): Span[] {
  const words: Span[] = [];
  const add = (start: number, end: number): void => void words.push([start, end]);
  for (let offset = 0; offset < text.length; ) {
    const code = text.codePointAt(offset) ?? 0;
    const kind = kindOf(code);
    const start = offset;
    if (kind === Kind.unspaced) {
      while (kindAt(text, offset) === Kind.unspaced) offset++;
      forEachSegment("word", text, [start, offset], add);
    } else if (startsWord(kind)) {
      offset = endOfWord(text, start);
      add(start, offset);
    } else offset += code > 0xffff ? 2 : 1;
  }
  return words;
}

function endOfWord(text: string, start: number): number {
  let end = start;
  let isUrl = false;
  for (let offset = start; offset < text.length; ) {
    const code = text.codePointAt(offset) ?? 0;
    const kind = kindOf(code);
    if (kind === Kind.gap || kind === Kind.unspaced) break;
    if (kind === Kind.sign) {
      isUrl ||= text.startsWith("://", offset);
      if (!isUrl && partsWords(text, offset)) break;
    }
    offset += code > 0xffff ? 2 : 1;
    if (kind !== Kind.sign) end = offset;
  }
  return end;
}

/** Punctuation that parts two words even with no space beside it: `a,b`, `a--b` and `a...b`, but not `1,000`. */
function partsWords(text: string, offset: number): boolean {
  const sign = text[offset];
  if (sign === "," || sign === ";")
    return kindAt(text, offset - 1) !== Kind.digit || kindAt(text, offset + 1) !== Kind.digit;
  return (sign === "-" || sign === ".") && text[offset + 1] === sign;
}
