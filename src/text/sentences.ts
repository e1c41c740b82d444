import type { Span } from "../core/rule.js";
import { stopEndsSentence } from "./abbreviations.js";
import { firstWordCharacter, Kind, kindAt } from "./characters.js";

/** Closing marks with the quotes, brackets and citations after them; a line feed or tab; a space between Thai letters. */
const CANDIDATE =
  /([.!?…。！？｡؟۔।॥։።។။]+)["'”’»“)\]」』）】*_]*(?:\[\d{1,3}\]){0,9}|[\n\t]|[\u0e01-\u0e4e] (?=[\u0e01-\u0e44])/g;
const NEEDS_NO_SPACE = /[。！？｡؟۔।॥։።។။]/;
const NEXT_WORD = /[\s"'“‘«¿¡([*_]{0,40}([\p{L}\p{N}]{0,20})/uy;
const ITEM_NUMBER = /^[\s#*>(]*(?:\d\d?|[a-z])$|:\s+1$/;
const THAI_ENDING = /(?:ครับ|ค่ะ|คะ|จ้ะ|จ้า) $/;
const THAI_CONTINUATION = /^(?:และ|หรือ|แต่|ซึ่ง|ที่|เพราะ|เพื่อ|โดย|เช่น|ได้แก่|คือ|จึง|ก็|ว่า|ครับ|ค่ะ|คะ)/;
const SHORTEST_THAI_SENTENCE = 12;
/** A line this long that stops with no closing mark was wrapped, and not ended. */
const WRAPPED_LINE = 60;
const LONGEST_ABBREVIATION = 12;

/** Headings, list items and table cells count as sentences. `isSoftBreak` tells a line feed inside a paragraph. */
export function findSentences(text: string, isSoftBreak: (offset: number) => boolean = () => false): Span[] {
  const sentences: Span[] = [];
  let start = 0;
  let lineStart = 0;
  const close = (end: number): void => {
    if (firstWordCharacter(text, start, end) < end) sentences.push(trimmed(text, start, end));
    start = end;
  };
  CANDIDATE.lastIndex = 0;
  for (let match = CANDIDATE.exec(text); match; match = CANDIDATE.exec(text)) {
    const { 0: found, 1: marks } = match;
    const end = match.index + found.length;
    if (found === "\n") {
      if (!isSoftBreak(match.index) || !runsOn(text, lineStart, match.index)) close(end);
      lineStart = end;
    } else if (found === "\t") close(end);
    else if (marks ? marksEnd(text, start, match.index, end, marks) : thaiSpaceEnds(text, start, end)) close(end);
  }
  close(text.length);
  return sentences;
}

function marksEnd(text: string, start: number, at: number, end: number, marks: string): boolean {
  const isQuoted = end - at > marks.length;
  // Japanese goes on after a quotation: 「はい。」と言った。
  if (NEEDS_NO_SPACE.test(marks)) return !(isQuoted && /[とっ]/.test(text[end] ?? ""));
  const following = kindAt(text, end);
  // Chinese and Japanese put no space after a Latin full stop either.
  const isUnspacedStop = marks === "." && /[\u3041-\u9fff]/.test(text[end] ?? "");
  if (following !== Kind.gap && !isUnspacedStop)
    return (following === Kind.unspaced || following === Kind.hangul) && /[!?]/.test(marks);
  NEXT_WORD.lastIndex = end;
  const next = NEXT_WORD.exec(text)?.[1] ?? "";
  if (marks === ".") {
    const isItemNumber = ITEM_NUMBER.test(text.slice(Math.max(start, at - LONGEST_ABBREVIATION), at));
    const word = wordBefore(text, at);
    return !isItemNumber && stopEndsSentence(word, next, () => wordBefore(text, at - word.length - 1));
  }
  const isEllipsis = !/[!?]/.test(marks);
  // A mark with a space on each side is being named: "the ? operator".
  return !((isEllipsis || isQuoted || text[at - 1] === " ") && /^\p{Ll}/u.test(next));
}

function wordBefore(text: string, end: number): string {
  let start = end;
  while (end - start < LONGEST_ABBREVIATION && (kindAt(text, start - 1) <= Kind.digit || text[start - 1] === "."))
    start--;
  // The last letter of "Q&A" or "I/O" is no initial.
  return /[&/°'’-]/.test(text[start - 1] ?? "") && end - start === 1 ? "" : text.slice(start, end);
}

function runsOn(text: string, lineStart: number, feed: number): boolean {
  const last = text.slice(Math.max(lineStart, feed - 4), feed).trimEnd();
  if (/[,;，、]$/.test(last) || /^\s*\p{Ll}/u.test(text.slice(feed + 1, feed + 10))) return true;
  return feed - lineStart >= WRAPPED_LINE && /[\p{L}\p{N}]$/u.test(last);
}

/** Thai has no full stop. A space ends a sentence, but also a clause or an item in a series. */
function thaiSpaceEnds(text: string, start: number, end: number): boolean {
  if (THAI_ENDING.test(text.slice(Math.max(start, end - 6), end))) return true;
  if (end - start < SHORTEST_THAI_SENTENCE || /[ๆฯ]/.test(text[end - 2] ?? "")) return false;
  return !THAI_CONTINUATION.test(text.slice(end, end + 8));
}

export function trimmed(text: string, from: number, to: number): Span {
  let start = from;
  let end = to;
  while (start < end && isSpace(text, start)) start++;
  while (end > start && isSpace(text, end - 1)) end--;
  return [start, end];
}

function isSpace(text: string, offset: number): boolean {
  return kindAt(text, offset) === Kind.gap && /\s/.test(text.charAt(offset));
}
