import type { Span } from "../core/rule.js";
import { findDisguises, fold } from "./look-alikes.js";
import type { Edit } from "./markdown/types.js";
import { findSentences } from "./sentences.js";
import { countWords, findWords } from "./words.js";

/** A stretch of a passage that starts at `at`, and the stretch of the source that it came from. */
interface Piece {
  at: number;
  start: number;
  end: number;
  verbatim: boolean;
}

const SYNTAX_BEFORE = /(?:[*_]{0,3}`[^`\n]+`[*_]{0,3} ?){1,9}$|[*_]{1,3}$/;
const CODE_AFTER = /^(?:[*_]{0,3} ?`[^`\n]+`){1,9}/;
const REACH = 200;

/** Text made from a reply, which knows where each part of it came from. What one rule works out, the next reuses. */
export class Passage {
  readonly text: string;
  readonly source: string;
  private readonly pieces: Piece[] = [];
  private readonly edits: readonly Edit[];
  private readonly softBreaks: ReadonlySet<number>;
  private readonly memo: { words?: Span[]; wordCount?: number; sentences?: Span[]; folded?: string; plain?: Passage } =
    {};

  constructor(source: string, edits: readonly Edit[], softBreaks: ReadonlySet<number>) {
    this.source = source;
    this.edits = edits;
    this.softBreaks = softBreaks;
    this.text = edits.length === 0 ? source : applyEdits(source, edits, this.pieces);
  }

  get words(): readonly Span[] {
    this.memo.words ??= findWords(this.text);
    return this.memo.words;
  }

  /** Every reply is counted, and few need to know where their words are. */
  get wordCount(): number {
    this.memo.wordCount ??= countWords(this.text);
    return this.memo.wordCount;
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

  /** As a reader sees it: without invisible characters, and with Latin letters for those that only look so. */
  get plain(): Passage {
    if (this.memo.plain) return this.memo.plain;
    const disguises = findDisguises(this.text).map(({ start, end, text }) => {
      const [from, to] = this.inSource([start, end]);
      return { start: from, end: to, text };
    });
    // Of two edits at one place the first holds, as it must where a disguise was written as an entity.
    this.memo.plain =
      disguises.length === 0 ? this : new Passage(this.source, [...disguises, ...this.edits], this.softBreaks);
    return this.memo.plain;
  }

  /** Whether the line feed at an offset lies inside one paragraph or list item. */
  isSoftBreak(offset: number): boolean {
    return this.softBreaks.has(this.inSource([offset, offset + 1])[0]);
  }

  slice([start, end]: Span): string {
    return this.text.slice(start, end);
  }

  /** A part to show as evidence. Prose has no inline code, so a part that had some is given as written. */
  quote(span: Span): { text: string; span: Span } {
    let [start, end] = this.inSource(span);
    // A sentence may begin or end with code.
    if (this.edits.length > 0 && this.memo.sentences?.includes(span)) {
      start -= SYNTAX_BEFORE.exec(this.source.slice(Math.max(0, start - REACH), start))?.[0].length ?? 0;
      if (!/[.!?。]$/.test(this.slice(span)))
        end += CODE_AFTER.exec(this.source.slice(end, end + REACH))?.[0].length ?? 0;
    }
    const written = this.source.slice(start, end);
    return written.includes("`")
      ? { text: written, span: [start, end] }
      : { text: this.slice(span), span: this.inSource(span) };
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

/** A text on its own, such as a phrase or an answer, in the form in which it is compared. */
export function plainForm(text: string): string {
  return new Passage(text, [], new Set()).plain.folded;
}
