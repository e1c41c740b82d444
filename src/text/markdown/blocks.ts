import type { Span } from "../../core/rule.js";
import { readInline } from "./inline.js";
import { hasSeveralNumberedLines, isThematicBreak, type Line, readLine, readMarkers } from "./lines.js";
import type { Outline, ProseLine } from "./types.js";

const FENCE = /^(?:`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^#{1,6}[ \t]+/;
const UNDERLINE = /^(?:={2,}|-{2,})$/;
const LINK_DEFINITION = /^\[[^\]^]{1,200}\]:[ \t]*<?(?:https?:|mailto:|[./#])\S*(?:[ \t]+["'(].*)?$/;
const CODE_INDENT = 4;

/**
 * Reads a reply or a prompt in one pass. Markdown libraries give no offsets for inline syntax, which spans need,
 * and building their syntax tree costs more than all the checks together.
 * A prompt often indents what is nested in a tag, so it may be read without `indentedCode`.
 */
export function readOutline(text: string, { indentedCode = true } = {}): Outline {
  return new BlockReader(text, indentedCode ? CODE_INDENT : Infinity).read();
}

class BlockReader {
  private readonly text: string;
  private readonly codeIndent: number;
  private readonly outline: Outline = {
    edits: [],
    elements: {
      heading: [],
      list: [],
      "list-item": [],
      bold: [],
      italic: [],
      table: [],
      "code-block": [],
      "inline-code": [],
      link: [],
      quote: [],
    },
    lines: [],
    paragraphs: [],
    softBreaks: new Set(),
  };
  /** The end of the last text that was kept, and of its line. */
  private kept?: { end: number; feed: number };
  /** Whether a blank line, or something that prose leaves out, has come since. */
  private parted = false;
  /** The paragraph or list item that the next line may continue. */
  private block?: Span;
  private list?: { indent: number; numbered: boolean; contentIndent: number };
  private inParagraph = false;
  private inQuote = false;
  private severalNumbers?: boolean;

  constructor(text: string, codeIndent: number) {
    this.text = text;
    this.codeIndent = codeIndent;
  }

  read(): Outline {
    for (let start = 0; start < this.text.length; ) start = this.readBlock(readLine(this.text, start)).feed + 1;
    this.closeBlock();
    this.edit(this.kept?.end ?? 0, this.text.length, "");
    return this.outline;
  }

  /** Returns the last line that it used. */
  private readBlock(line: Line): Line {
    const { elements } = this.outline;
    if (line.quoted) extend(elements.quote, line, this.inQuote);
    this.inQuote = line.quoted;
    if (line.content === line.end) return this.leaveOut(line);
    if (this.block && !this.list && UNDERLINE.test(this.contentOf(line))) return this.readUnderline(line, this.block);
    if (isThematicBreak(this.contentOf(line))) {
      this.list = undefined;
      return this.leaveOut(line);
    }
    if (!this.block && !this.list && line.indent >= this.codeIndent) return this.readIndentedCode(line, CODE_INDENT);
    this.readListMarker(line);

    const content = this.contentOf(line);
    const fence = FENCE.exec(content)?.[0];
    const heading = HEADING.exec(content)?.[0];
    const interrupts = fence !== undefined || heading !== undefined;
    if (line.marker === undefined && this.list) {
      const codeIndent = this.list.contentIndent + this.codeIndent;
      if (line.indent <= this.list.indent && (interrupts || !this.block)) this.list = undefined;
      else if (!this.block && !interrupts && line.indent >= codeIndent) return this.readIndentedCode(line, codeIndent);
      else extend(elements.list, line, true);
    }
    if (fence) return this.readFence(line, fence);
    if (heading) return this.readHeading(line, heading.length);
    if (!this.block && LINK_DEFINITION.test(content)) return this.leaveOut(line);
    if (content.includes("|") && this.isTableRule(this.after(line))) return this.readTable(line);
    return this.readText(line);
  }

  private readListMarker(line: Line): void {
    const markerStart = line.content;
    readMarkers(this.text, line, () => {
      this.severalNumbers ??= hasSeveralNumberedLines(this.text);
      return this.severalNumbers;
    });
    if (line.marker === undefined) return;
    this.closeBlock();
    const numbered = line.marker !== "bullet";
    const contentIndent = line.indent + line.content - markerStart;
    const open = this.list && (line.indent > this.list.indent || numbered === this.list.numbered) && this.list;
    extend(this.outline.elements.list, line, Boolean(open));
    this.outline.elements["list-item"].push([markerStart, line.end]);
    this.list = open ? { ...open, contentIndent } : { indent: line.indent, numbered, contentIndent };
  }

  private readText(line: Line): Line {
    if (this.block) this.outline.softBreaks.add(line.start - 1);
    this.block = [this.block?.[0] ?? line.content, line.end];
    this.keepInParagraph(line, line.marker === undefined ? "text" : "item");
    return line;
  }

  private readHeading(line: Line, markerLength: number): Line {
    this.closeBlock();
    const start = line.content + markerLength;
    let end = line.end;
    while (this.text[end - 1] === "#") end--;
    end = end > start && this.text[end - 1] === " " ? end - 1 : line.end;
    this.outline.elements.heading.push([line.content, line.end]);
    this.keep(line, { span: [start, end], kind: "heading", depth: this.contentOf(line).search(/[^#]/) });
    readInline(this.text, [start, end], this.outline);
    this.inParagraph = false;
    return line;
  }

  private readUnderline(line: Line, [start]: Span): Line {
    const { paragraphs, elements } = this.outline;
    if (paragraphs.at(-1)?.[0] === start) paragraphs.pop();
    elements.heading.push([start, line.end]);
    return this.leaveOut(line);
  }

  private readFence(first: Line, fence: string): Line {
    const deepest = first.indent + (first.marker === undefined ? 0 : first.content - first.start) + CODE_INDENT - 1;
    const closing = fence.startsWith("`") ? /^`+$/ : /^~+$/;
    let last = first;
    for (let line = this.after(last); line && (line.quoted || !first.quoted); line = this.after(last)) {
      last = line;
      const couldClose = line.quoted === first.quoted && line.indent <= deepest;
      if (couldClose && line.end - line.content >= fence.length && closing.test(this.contentOf(line))) break;
    }
    this.outline.elements["code-block"].push([first.content, last.end]);
    return this.leaveOut(last);
  }

  private readIndentedCode(first: Line, indent: number): Line {
    let last = first;
    for (let line = this.after(first); line; line = this.after(line)) {
      if (line.content === line.end) continue;
      if (line.indent < indent) break;
      last = line;
    }
    this.outline.elements["code-block"].push([first.start, last.end]);
    return this.leaveOut(last);
  }

  private readTable(header: Line): Line {
    this.closeBlock();
    this.readRow(header);
    let last = this.after(header) ?? header;
    for (let row = this.after(last); row && this.contentOf(row).includes("|"); row = this.after(last)) {
      this.readRow(row);
      last = row;
    }
    this.outline.elements.table.push([header.content, last.end]);
    return last;
  }

  private readRow(row: Line): void {
    this.keepInParagraph(row, "row");
    readInline(this.text, [row.content, row.end], this.outline, true);
  }

  private isTableRule(line: Line | undefined): boolean {
    const content = line ? this.contentOf(line) : "";
    return /^[-|: \t]+$/.test(content) && content.includes("|") && content.includes("-");
  }

  private keepInParagraph(line: Line, kind: ProseLine["kind"]): void {
    extend(this.outline.paragraphs, line, this.inParagraph);
    this.inParagraph = true;
    this.keep(line, { span: [line.content, line.end], kind, depth: line.indent });
  }

  /** Leaves one line feed, or one blank line, between this text and the last. */
  private keep(line: Line, prose: ProseLine): void {
    const [start, end] = prose.span;
    this.outline.lines.push(prose);
    if (!this.kept) this.edit(0, start, "");
    else if (this.parted) this.edit(this.kept.end, start, "\n\n");
    else {
      this.edit(this.kept.end, this.kept.feed, "");
      this.edit(this.kept.feed + 1, start, "");
    }
    this.kept = { end, feed: line.feed };
    this.parted = false;
  }

  private leaveOut(line: Line): Line {
    this.closeBlock();
    this.parted = true;
    this.inParagraph = false;
    return line;
  }

  private closeBlock(): void {
    if (this.block) readInline(this.text, this.block, this.outline);
    this.block = undefined;
  }

  private edit(start: number, end: number, text: string): void {
    if (end - start > text.length) this.outline.edits.push({ start, end, text });
  }

  private after(line: Line): Line | undefined {
    return line.feed < this.text.length ? readLine(this.text, line.feed + 1) : undefined;
  }

  private contentOf(line: Line): string {
    return this.text.slice(line.content, line.end);
  }
}

/** Adds a line to the last span when it `continues` that one, and else starts a span. */
function extend(spans: Span[], line: Line, continues: boolean): void {
  const last = continues ? spans.pop() : undefined;
  spans.push([last?.[0] ?? line.start, line.end]);
}
