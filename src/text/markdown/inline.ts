import type { Span } from "../../core/rule.js";
import type { Outline } from "./types.js";

const SYNTAX = /[`*_~[\]\\<&|]/g;
const ESCAPABLE = /[!-/:-@[-`{-~\n]/;
const DESTINATION = /\((?:[^()\n]|\([^()\n]{0,200}\)){0,2000}\)/y;
const AUTOLINK = /<(?:[a-z]{2,10}:\/\/|mailto:|[\w.+-]{1,64}@)[^\s<>]{1,2000}>/iy;
/** Other tags, such as `<answer>` or the `<T>` of a type, are text. */
const HTML_TAG =
  /<\/?(?:(br|p|div|li|ul|ol|table|tr|details|summary|hr|pre|blockquote|h[1-6])|(t[dh])|thead|tbody|a|b|i|u|em|strong|span|sub|sup|kbd|mark|img)(?:\s+[\w-]+=[^<>]{0,500})?\s?\/?>/y;
/** A comment, or an element that holds code. */
const HTML_WITHOUT_PROSE = /<!--[^<>]*-->|<(code|style|script)(?:\s[^<>]{0,500})?>[^<]*<\/\1>/y;
const FOOTNOTE_MARK = /\[\^\d{1,3}\]:?/y;
/** Stars with what stands on each side, where they multiply or raise to a power: `a*b`, `x**2`, `2**n`. */
const OPERATOR = /^(?:[a-z\d)]\*[a-z\d(]|[a-z)]\*\*\d|\d\*\*[a-z(])$/i;
const ENTITY = /&(?:#(\d{1,6})|#[xX]([\da-fA-F]{1,5})|([a-z]{2,6}));/y;
const NAMED_ENTITIES = new Map(
  Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'", nbsp: " ", mdash: "—", ndash: "–", hellip: "…" }),
);
const WORD_CHARACTER = /[\p{L}\p{N}]/u;

interface Opener {
  start: number;
  /** How many of its characters are still unpaired. */
  length: number;
}

/** Adds the inline syntax of one block to the outline. In a table's row, tabs stand for the bars between cells. */
export function readInline(source: string, [start, end]: Span, outline: Outline, isRow = false): void {
  const text = source.slice(start, end);
  let reader: InlineReader | undefined;
  SYNTAX.lastIndex = 0;
  while (SYNTAX.test(text)) {
    reader ??= new InlineReader(text, start, outline, isRow);
    SYNTAX.lastIndex = reader.readAt(SYNTAX.lastIndex - 1);
  }
}

/** Each `read` method returns the offset from which to go on. */
class InlineReader {
  private readonly text: string;
  private readonly base: number;
  private readonly outline: Outline;
  private readonly isRow: boolean;
  private readonly openers: Record<"*" | "_" | "~", Opener[]> = { "*": [], _: [], "~": [] };
  private readonly brackets: number[] = [];
  /** The starts of the runs of backticks of each length, last first. */
  private backticks?: Map<number, number[]>;

  constructor(text: string, base: number, outline: Outline, isRow: boolean) {
    this.text = text;
    this.base = base;
    this.outline = outline;
    this.isRow = isRow;
  }

  readAt(at: number): number {
    const character = this.text[at];
    switch (character) {
      case "*":
      case "_":
      case "~":
        return this.readEmphasis(at, this.openers[character]);
      case "`":
        return this.readCode(at);
      case "[":
        if (this.match(FOOTNOTE_MARK, at)) return this.edit(at, FOOTNOTE_MARK.lastIndex);
        this.brackets.push(at);
        return at + 1;
      case "]":
        return this.readLinkEnd(at);
      case "<":
        return this.readTag(at);
      case "&":
        return this.readEntity(at);
      case "|":
        return this.isRow ? this.readBar(at) : at + 1;
      default:
        return ESCAPABLE.test(this.text[at + 1] ?? "") ? this.edit(at, at + 1) + 1 : at + 1;
    }
  }

  private readEmphasis(at: number, openers: Opener[]): number {
    const end = this.endOfRun(at);
    const [mark, before, after] = [this.text[at], this.text[at - 1] ?? " ", this.text[end] ?? " "];
    const isProduct = /\d/.test(before) && /\d/.test(after);
    if (isProduct || (mark === "~" && end - at !== 2)) return end;
    const isOperator = OPERATOR.test(before + this.text.slice(at, end) + after);
    if (isOperator && openers.at(-1)?.length !== end - at) return end;
    // `__init__.py` and `__len__()` are names.
    const nameGoesOn = WORD_CHARACTER.test(after) || /^(?:\.[a-z]|\()/.test(this.text.slice(end, end + 2));
    const couldOpen = /\S/.test(after) && !(mark === "_" && WORD_CHARACTER.test(before));
    const couldClose = /[^\s(]/.test(before) && !(mark === "_" && nameGoesOn);

    let start = at;
    for (let opener = openers.at(-1); couldClose && opener && start < end; opener = openers.at(-1)) {
      // CommonMark's rule of three: in `*a**b**c*` the first pair of stars opens, and doesn't close.
      if (couldOpen && opener.length + end - start === 3 && WORD_CHARACTER.test(after)) break;
      const length = Math.min(2, opener.length, end - start);
      opener.length -= length;
      const from = opener.start + opener.length;
      this.edit(from, from + length);
      start = this.edit(start, start + length);
      if (mark !== "~") this.found(length === 2 ? "bold" : "italic", from, start);
      if (opener.length === 0) openers.pop();
    }
    if (couldOpen && start < end) openers.push({ start, length: end - start });
    return end;
  }

  private readCode(at: number): number {
    const length = this.endOfRun(at) - at;
    this.backticks ??= this.indexBackticks();
    const runs = this.backticks.get(length) ?? [];
    let closing = runs.pop();
    while (closing !== undefined && closing <= at) closing = runs.pop();
    if (closing === undefined) return at + length;
    const end = closing + length;
    this.found("inline-code", at, end);
    const leavesTwoSpaces = (this.text[at - 1] ?? " ") === " " && this.text[end] === " ";
    return this.edit(at, leavesTwoSpaces ? end + 1 : end);
  }

  private indexBackticks(): Map<number, number[]> {
    const runs = new Map<number, number[]>();
    for (let at = this.text.indexOf("`"); at >= 0; ) {
      const end = this.endOfRun(at);
      const starts = runs.get(end - at);
      if (starts) starts.push(at);
      else runs.set(end - at, [at]);
      at = this.text.indexOf("`", end);
    }
    for (const starts of runs.values()) starts.reverse();
    return runs;
  }

  private readLinkEnd(at: number): number {
    const opening = this.brackets.pop();
    if (opening === undefined || !this.match(DESTINATION, at + 1)) return at + 1;
    const end = DESTINATION.lastIndex;
    if (this.text[opening - 1] === "!") return this.edit(opening - 1, end);
    this.found("link", opening, end);
    this.edit(opening, opening + 1);
    return this.edit(at, end);
  }

  private readTag(at: number): number {
    if (this.match(AUTOLINK, at)) {
      this.found("link", at, AUTOLINK.lastIndex);
      this.edit(at, at + 1);
      return this.edit(AUTOLINK.lastIndex - 1, AUTOLINK.lastIndex);
    }
    if (this.match(HTML_WITHOUT_PROSE, at)) return this.edit(at, HTML_WITHOUT_PROSE.lastIndex);
    const [tag, block, cell] = this.match(HTML_TAG, at) ?? [];
    if (!tag) return at + 1;
    if (block && !this.isRow) return this.edit(at, HTML_TAG.lastIndex, "\n");
    return this.edit(at, HTML_TAG.lastIndex, block || cell ? "\t" : "");
  }

  private readEntity(at: number): number {
    const [, decimal, hexadecimal, name] = this.match(ENTITY, at) ?? [];
    const code = decimal ?? (hexadecimal && `0x${hexadecimal}`);
    const character = code ? String.fromCodePoint(Number(code)) : NAMED_ENTITIES.get(name ?? "");
    return character ? this.edit(at, ENTITY.lastIndex, character) : at + 1;
  }

  private readBar(at: number): number {
    let [start, end] = [at, at + 1];
    while (this.text[start - 1] === " ") start--;
    while (this.text[end] === " " || this.text[end] === "|") end++;
    return this.edit(start, end, start === 0 || end === this.text.length ? "" : "\t");
  }

  private match(pattern: RegExp, at: number): RegExpExecArray | null {
    pattern.lastIndex = at;
    return pattern.exec(this.text);
  }

  private endOfRun(at: number): number {
    let end = at + 1;
    while (this.text[end] === this.text[at]) end++;
    return end;
  }

  private found(element: keyof Outline["elements"], start: number, end: number): void {
    this.outline.elements[element].push([this.base + start, this.base + end]);
  }

  private edit(start: number, end: number, text = ""): number {
    this.outline.edits.push({ start: this.base + start, end: this.base + end, text });
    return end;
  }
}
