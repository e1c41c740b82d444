import { createRequire } from "node:module";
import type StringWidth from "string-width";
import type { Styled, Tone } from "./document.js";
import { onOneLine } from "./escape.js";

export interface TerminalOptions {
  colour: boolean;
  /** Columns. */
  width: number;
}

const CODES: Record<Tone, [on: number, off: number]> = {
  good: [32, 39],
  bad: [31, 39],
  warn: [33, 39],
  dim: [2, 22],
  strong: [1, 22],
};

function paint({ text, tone }: Styled, colour: boolean): string {
  return colour && tone && text ? `\x1b[${CODES[tone][0]}m${text}\x1b[${CODES[tone][1]}m` : text;
}

let stringWidth: typeof StringWidth | undefined;

/** Of text that is already escaped. Plain text needs no Unicode tables, which take 35 ms to load. */
export function widthOf(text: string): number {
  if (/^[ -~–—…×·•│±‘’“”]*$/.test(text)) return text.length;
  stringWidth ??= createRequire(import.meta.url)("string-width").default as typeof StringWidth;
  return stringWidth(text);
}

export interface Line {
  text: string;
  /** Without the colour codes. */
  width: number;
}

/** Escapes, wraps and colours a run of text. It breaks at spaces, and inside a word only if the word fits no line. */
export function wrap(parts: readonly Styled[], { width, colour }: TerminalOptions): Line[] {
  const lines: Styled[][] = [[]];
  let used = 0;
  for (const { text, tone } of parts) {
    for (const piece of pieces(onOneLine(text), width)) {
      if (used > 0 && used + widthOf(piece.trimEnd()) > width) {
        lines.push([]);
        used = 0;
      }
      if (used === 0 && piece === " ") continue;
      const last = lines.at(-1)?.at(-1);
      if (last && last.tone === tone) last.text += piece;
      else lines.at(-1)?.push({ text: piece, tone });
      used += widthOf(piece);
    }
  }
  return lines.map((line) => {
    const trimmed = line.map((part, index) =>
      index === line.length - 1 ? { ...part, text: part.text.trimEnd() } : part,
    );
    return {
      text: trimmed.map((part) => paint(part, colour)).join(""),
      width: widthOf(trimmed.map((part) => part.text).join("")),
    };
  });
}

/** Words with their trailing space, sizes with their unit. One that is too wide comes in parts, at its punctuation where it has any. */
function pieces(text: string, width: number): string[] {
  const fits = (piece: string): boolean => widthOf(piece.trimEnd()) <= width;
  const characters = (piece: string): string[] =>
    Array.from(new Intl.Segmenter().segment(piece), ({ segment }) => segment);
  return text
    .split(/(?<= )(?![KM]?B\b)/)
    .flatMap((word) => (fits(word) ? word : word.split(/(?<=[-/:_])/)))
    .flatMap((part) => (fits(part) ? part : characters(part)));
}

/** Wrapped lines behind a prefix, with `rest` before all but the first. */
export function paragraph(parts: readonly Styled[], options: TerminalOptions, first = "", rest = first): string[] {
  return wrap(parts, { ...options, width: options.width - widthOf(first) }).map((line, index) =>
    ((index === 0 ? first : rest) + line.text).trimEnd(),
  );
}
