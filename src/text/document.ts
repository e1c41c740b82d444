import { readOutline } from "./markdown/blocks.js";
import type { Outline } from "./markdown/types.js";
import { Passage } from "./passage.js";

/** A reply read as Markdown. */
export interface Document {
  outline: Outline;
  /** Without code or Markdown syntax. */
  prose: Passage;
  /** As written. */
  all: Passage;
}

export function readDocument(text: string): Document {
  const outline = readOutline(text);
  return {
    outline,
    prose: new Passage(text, outline.edits, outline.softBreaks),
    all: new Passage(text, [], outline.softBreaks),
  };
}
