/** A line of the source, with the quote and list markers at its start read off. */
export interface Line {
  start: number;
  /** Without trailing white space. */
  end: number;
  /** The offset of its line feed, or the end of the text. */
  feed: number;
  /** Where its content begins. */
  content: number;
  /** The columns of white space after the last quote marker and before any list marker. */
  indent: number;
  quoted: boolean;
  /** The list marker: a bullet, or the item's number. */
  marker?: "bullet" | number;
}

const LIST_MARKER = /(?:[-*+•]|(\d{1,9})[.)])[ \t]+(?:\[[ xX]\][ \t]+)?(?=\S)/y;
const NUMBERED_LINE = /^[ \t>]*\d{1,9}[.)][ \t]/gm;

/** Three or more of `-`, `*` or `_`, and nothing else. */
export function isThematicBreak(content: string): boolean {
  return /^(?:-[- \t]*|\*[* \t]*|_[_ \t]*)$/.test(content) && content.replace(/[ \t]/g, "").length >= 3;
}

export function readLine(text: string, start: number): Line {
  const found = text.indexOf("\n", start);
  const feed = found < 0 ? text.length : found;
  let end = feed;
  while (end > start && text.charCodeAt(end - 1) <= 32) end--;
  const line: Line = { start, end, feed, content: start, indent: 0, quoted: false };
  for (; line.content < end; line.content++) {
    const character = text[line.content];
    if (character === " ") line.indent++;
    else if (character === "\t") line.indent += 4 - (line.indent % 4);
    else if (character === ">" && (line.content + 1 === end || !/[=\d]/.test(text[line.content + 1] ?? ""))) {
      line.quoted = true;
      line.indent = text[line.content + 1] === " " ? -1 : 0;
    } else break;
  }
  return line;
}

/** Moves past any list markers. Without `numbersAreMarkers`, only 0 and 1 can number an item. */
export function readMarkers(text: string, line: Line, numbersAreMarkers: () => boolean): void {
  for (;;) {
    LIST_MARKER.lastIndex = line.content;
    const match = LIST_MARKER.exec(text);
    if (!match) return;
    const number = match[1] === undefined ? undefined : Number(match[1]);
    if (number !== undefined && (line.marker !== undefined || (number > 1 && !numbersAreMarkers()))) return;
    line.marker ??= number ?? "bullet";
    line.content = LIST_MARKER.lastIndex;
  }
}

/** A lone "443. That is the HTTPS port." is an answer, and its number must stay in the prose. */
export function hasSeveralNumberedLines(text: string): boolean {
  NUMBERED_LINE.lastIndex = 0;
  return NUMBERED_LINE.test(text) && NUMBERED_LINE.test(text);
}
