import type { Span } from "../core/rule.js";
import type { Edit } from "./markdown/types.js";
import { findSentences } from "./sentences.js";
import { findWords } from "./words.js";

/** A stretch of a passage that starts at `at`, and the stretch of the source that it came from. */
interface Piece {
  at: number;
  start: number;
  end: number;
  verbatim: boolean;
}

/** Text made from a reply, which knows where each part of it came from. What one rule works out, the next reuses. */
export class Passage {
  readonly text: string;
  readonly source: string;
  private readonly pieces: Piece[] = [];
  private readonly softBreaks: ReadonlySet<number>;
  private readonly memo: { words?: Span[]; sentences?: Span[]; folded?: string } = {};

  constructor(source: string, edits: readonly Edit[], softBreaks: ReadonlySet<number>) {
    this.source = source;
    this.softBreaks = softBreaks;
    this.text = edits.length === 0 ? source : applyEdits(source, edits, this.pieces);
  }

  get words(): readonly Span[] {
    this.memo.words ??= findWords(this.text);
    return this.memo.words;
  }

  get sentences(): readonly Span[] {
    this.memo.sentences ??= findSentences(this.text, (at) => this.isSoftBreak(at));
    return this.memo.sentences;
  }

  /** The text as phrases are compared with it, offset for offset. */
  get folded(): string {
    this.memo.folded ??= fold(this.text);
    return this.memo.folded;
  }

  /** Whether the line feed at an offset lies inside one paragraph or list item. */
  isSoftBreak(offset: number): boolean {
    return this.softBreaks.has(this.inSource([offset, offset + 1])[0]);
  }

  slice([start, end]: Span): string {
    return this.text.slice(start, end);
  }

  inSource(span: Span): Span {
    const [start, end] = span;
    const first = this.pieceAt(start);
    const last = this.pieceAt(Math.max(start, end - 1));
    if (!first || !last) return span;
    return [
      first.verbatim ? first.start + start - first.at : first.start,
      last.verbatim ? last.start + end - last.at : last.end,
    ];
  }

  private pieceAt(offset: number): Piece | undefined {
    let [low, high] = [0, this.pieces.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((this.pieces[middle]?.at ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return this.pieces[low];
  }
}

/** Fills `pieces` on the way. An edit that lies inside another, as in a link within an image, is dropped. */
function applyEdits(source: string, edits: readonly Edit[], pieces: Piece[]): string {
  const parts: string[] = [];
  let at = 0;
  let done = 0;
  const add = (part: string, start: number, end: number, verbatim: boolean): void => {
    pieces.push({ at, start, end, verbatim });
    parts.push(part);
    at += part.length;
  };
  for (const { start, end, text } of edits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (end <= done) continue;
    if (start > done) add(source.slice(done, start), done, start, true);
    if (text !== "") add(text, start, end, false);
    done = end;
  }
  if (done < source.length) add(source.slice(done), done, source.length, true);
  return parts.join("");
}

const PLAIN_FORMS: readonly (readonly [forms: string, plain: string])[] = [
  ["‘’‚‛ʼ", "'"],
  ["“”„‟", '"'],
  ["‐‑", "-"],
  ["ς", "σ"],
];

/** Lower case with straight quotes and narrow letters, and as long as the original: "İ" is the one capital that would grow. */
export function fold(text: string): string {
  return text
    .replaceAll("İ", "i")
    .toLowerCase()
    .replace(/[ａ-ｚ０-９]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[‘’‚‛ʼ“”„‟‐‑ς]/g, (form) => PLAIN_FORMS.find(([forms]) => forms.includes(form))?.[1] ?? form);
}
