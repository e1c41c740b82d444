import type { Span } from "../../core/rule.js";

export const ELEMENTS = [
  "heading",
  "list",
  "bold",
  "table",
  "code-block",
  "italic",
  "inline-code",
  "link",
  "quote",
] as const;
export type Element = (typeof ELEMENTS)[number];

/** A stretch of the source that the prose leaves out, or has `text` in place of. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A line that holds prose. Its span is without the markers of a quote, a list item or a heading. */
export interface ProseLine {
  span: Span;
  kind: "text" | "item" | "heading" | "row";
  /** A heading's level, or else the line's indent. */
  depth: number;
}

/** What reading a text as Markdown found. Every offset is in the source. */
export interface Outline {
  edits: Edit[];
  elements: Record<Element | "list-item", Span[]>;
  lines: ProseLine[];
  /** Runs of prose between blank lines, headings and code blocks. */
  paragraphs: Span[];
  /** The line feeds that lie inside one paragraph or list item. */
  softBreaks: Set<number>;
}
