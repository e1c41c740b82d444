import type { Span } from "../core/rule.js";
import { readOutline } from "./markdown/blocks.js";
import type { Outline } from "./markdown/types.js";
import { Passage } from "./passage.js";
import { countWords } from "./words.js";

/** A reply read as Markdown. */
export interface Document {
  outline: Outline;
  /** Without code or Markdown syntax. */
  prose: Passage;
  /** As written. */
  all: Passage;
}

/** A code span or a link's address that is still open at the end of a text. */
const LEFT_OPEN = /`[^\n]*$|\[[^[\]\n]*\]\([^\s)]*$/;
const LONGEST_LEFT_OPEN = 300;

/** In a text that was cut off, what would have become code or a link is not yet prose. */
export function readDocument(text: string, isCutOff = false): Document {
  const outline = readOutline(text);
  if (isCutOff) leaveOutOpenEnd(text, outline);
  return {
    outline,
    prose: new Passage(text, outline.edits, outline.softBreaks),
    all: new Passage(text, [], outline.softBreaks),
  };
}

export function countCodeWords({ outline: { elements }, all }: Document): number {
  const spans = [...elements["code-block"], ...elements["inline-code"]];
  return spans.reduce((count, span) => count + countWords(all.text.slice(...span)), 0);
}

/** Stands for a character of code: not white space, and in no word or path. */
export const CODE = "\0";

/** Markdown with `CODE` for each character of its code, so that offsets still hold. */
export function maskCode(markdown: string): string {
  const { elements } = readOutline(markdown);
  const code: Span[] = [...elements["code-block"], ...elements["inline-code"]].sort((a, b) => a[0] - b[0]);
  let masked = "";
  for (const [start, end] of code) masked += markdown.slice(masked.length, start) + CODE.repeat(end - start);
  return masked + markdown.slice(masked.length);
}

function leaveOutOpenEnd(text: string, { elements, edits }: Outline): void {
  const codeEnds = [elements["inline-code"], elements["code-block"]].map((spans) => spans.at(-1)?.[1] ?? 0);
  const from = Math.max(text.length - LONGEST_LEFT_OPEN, ...codeEnds);
  const at = text.slice(from).search(LEFT_OPEN);
  if (at >= 0) edits.push({ start: from + at, end: text.length, text: "" });
}
