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
    let text = "";
    let done = 0;
    const add = (part: string, start: number, end: number, verbatim: boolean): void => {
      if (part !== "") this.pieces.push({ at: text.length, start, end, verbatim });
      text += part;
    };
    for (const edit of edits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
      if (edit.end <= done) continue;
      add(source.slice(done, Math.max(done, edit.start)), done, edit.start, true);
      add(edit.text, edit.start, edit.end, false);
      done = edit.end;
    }
    add(source.slice(done), done, source.length, true);
    this.text = text;
  }

  get words(): readonly Span[] {
    this.memo.words ??= findWords(this.text);
    return this.memo.words;
  }

  get sentences(): readonly Span[] {
    this.memo.sentences ??= findSentences(this.text, (at) => this.softBreaks.has(this.inSource([at, at + 1])[0]));
    return this.memo.sentences;
  }

  /** The text as phrases are compared with it, offset for offset. */
  get folded(): string {
    this.memo.folded ??= fold(this.text);
    return this.memo.folded;
  }

  slice([start, end]: Span): string {
    return this.text.slice(start, end);
  }

  inSource([start, end]: Span): Span {
    const first = this.pieceAt(start);
    const last = this.pieceAt(Math.max(start, end - 1));
    if (!first || !last) return [0, 0];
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

const PLAIN_FORMS: readonly (readonly [forms: string, plain: string])[] = [
  ["‘’‚‛ʼ", "'"],
  ["“”„‟", '"'],
  ["‐‑", "-"],
  ["ς", "σ"],
];

/** Lower case with straight quotes, and as long as the original: "İ" is the one capital that would grow. */
export function fold(text: string): string {
  return text
    .replaceAll("İ", "i")
    .toLowerCase()
    .replace(/[‘’‚‛ʼ“”„‟‐‑ς]/g, (form) => PLAIN_FORMS.find(([forms]) => forms.includes(form))?.[1] ?? form);
}
