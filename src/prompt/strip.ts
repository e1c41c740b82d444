export const DEFAULT_TAG = "reminder";

interface Block {
  start: number;
  end: number;
}

/**
 * Takes one reminder off the end of a message, or with `place: "before"` off its start. A block stands on lines of
 * its own with only white space beyond it, so text that quotes the tag or leaves it open is returned whole.
 */
export function stripReminder(
  text: string,
  { tag = DEFAULT_TAG, place = "after" }: { tag?: string; place?: "after" | "before" | "system" } = {},
): { text: string; body?: string } {
  if (place === "system") return { text };
  const [open, close] = [`<${tag}>`, `</${tag}>`];
  const block = place === "after" ? lastBlock(text, open, close) : firstBlock(text, open, close);
  if (!block) return { text };
  const inside = text.slice(block.start + open.length, block.end - close.length);
  const body = inside.replace(inside.startsWith("\r\n") ? /^\r\n|\r\n$/g : /^\n|\n$/g, "");
  if (place === "before") return { text: text.slice(block.end).replace(/^[ \t]*(?:\r\n\r\n|\n\n|\r?\n)?/, ""), body };
  const lineStart = text.lastIndexOf("\n", block.start) + 1;
  return { text: text.slice(0, lineStart).replace(/(?:\r\n\r\n|\n\n|\r?\n)$/, ""), body };
}

function lastBlock(text: string, open: string, close: string): Block | undefined {
  const kept = text.trimEnd();
  if (!kept.endsWith(close)) return undefined;
  const length = nestedLength(kept.split("\n").reverse(), close, open);
  const start = length === undefined ? kept.lastIndexOf(open) : kept.indexOf(open, kept.length - length);
  if (start < 0 || kept.slice(kept.lastIndexOf("\n", start) + 1, start).trim() !== "") return undefined;
  const closesEarlier = length === undefined && kept.slice(start, -close.length).includes(close);
  return closesEarlier ? undefined : { start, end: kept.length };
}

function firstBlock(text: string, open: string, close: string): Block | undefined {
  const start = text.length - text.trimStart().length;
  if (!text.startsWith(open, start)) return undefined;
  const length = nestedLength(text.slice(start).split("\n"), open, close);
  const closeAt = length === undefined ? text.indexOf(close) : text.lastIndexOf(close, start + length - close.length);
  const end = closeAt + close.length;
  if (closeAt < 0 || !/^[ \t\r]*(?:\n|$)/.test(text.slice(end))) return undefined;
  const opensAgain = length === undefined && text.slice(start + open.length, closeAt).includes(open);
  return opensAgain ? undefined : { start, end };
}

/**
 * The length of a block whose tags have lines to themselves, given the lines from the message's edge inwards.
 * Tags are paired because a repeated system prompt may hold a whole block of its own.
 */
function nestedLength(lines: readonly string[], outer: string, inner: string): number | undefined {
  if (lines[0]?.trim() !== outer) return undefined;
  let depth = 0;
  let length = -1;
  for (const line of lines) {
    length += line.length + 1;
    if (line.trim() === outer) depth++;
    else if (line.trim() === inner && --depth === 0) return length;
  }
  return undefined;
}
