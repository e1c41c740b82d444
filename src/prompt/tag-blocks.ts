import type { Span } from "../core/rule.js";

const TAG = /<(\/?)([\p{L}_][\p{L}\p{N}_.:-]*)(?:[ \t][^<>\n]*)?(?<!\/)>/gu;

export interface TagBlock {
  name: string;
  span: Span;
  /** The lines between the two tags' own. */
  inside: Span;
}

/**
 * The outermost pairs of tags within a range, where the first begins a line and the second ends one. That leaves out
 * a tag which a sentence only mentions, as in "answer inside <result> tags".
 */
export function topLevelTags(text: string, [from, to]: Span, code: readonly Span[]): TagBlock[] {
  const open = new Map<string, Span[]>();
  const blocks: TagBlock[] = [];
  for (const { 0: tag, 1: slash, 2: name = "", index } of text.slice(from, to).matchAll(TAG)) {
    const [start, end] = [from + index, from + index + tag.length];
    if (isFenced(text, code, start)) continue;
    const opened = open.get(name) ?? [];
    open.set(name, opened);
    if (!slash) {
      if (isAlone(text, start - 1, -1)) opened.push([start, end]);
      continue;
    }
    const opener = isAlone(text, end, 1) ? opened.pop() : undefined;
    if (!opener) continue;
    while ((blocks.at(-1)?.span[0] ?? -1) > opener[0]) blocks.pop();
    if ((blocks.at(-1)?.span[1] ?? -1) > opener[0]) continue;
    const firstFeed = text.indexOf("\n", opener[1]);
    const inside: Span = firstFeed < 0 ? [end, end] : [firstFeed, text.lastIndexOf("\n", start)];
    blocks.push({ name, span: [opener[0], end], inside });
  }
  return blocks;
}

/** What is nested in a tag is often indented, and Markdown would take that for code. */
function isFenced(text: string, code: readonly Span[], offset: number): boolean {
  return code.some(([start, end]) => start <= offset && offset < end && /[`~]/.test(text.charAt(start)));
}

/** Whether only white space lies between here and the edge of the line. */
function isAlone(text: string, from: number, step: 1 | -1): boolean {
  let offset = from;
  while (text[offset] === " " || text[offset] === "\t") offset += step;
  return (text[offset] ?? "\n") === "\n";
}
