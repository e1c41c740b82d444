import type { Block, Item, Section } from "./document.js";
import { drawTable } from "./terminal-table.js";
import { paragraph, type TerminalOptions } from "./terminal-text.js";

const NARROWEST = 40;
/** Prose is hard to read in longer lines. Tables may use them. */
const WIDEST_PROSE = 120;

export function usable({ colour, width }: TerminalOptions): TerminalOptions {
  return { colour, width: width > 0 ? Math.max(width, NARROWEST) : WIDEST_PROSE };
}

export function forProse(options: TerminalOptions): TerminalOptions {
  return { ...options, width: Math.min(options.width, WIDEST_PROSE) };
}

export function drawSection({ title, blocks }: Section, options: TerminalOptions): string[] {
  if (blocks.length === 0) return [];
  return [...paragraph([{ text: title, tone: "strong" }], options), ...drawBlocks(blocks, options)];
}

export function drawBlocks(blocks: readonly Block[], options: TerminalOptions): string[] {
  return blocks.flatMap((block) => {
    if (block.kind === "table") return drawTable(block, options);
    if (block.kind === "item") return drawItem(block, forProse(options));
    return paragraph([{ text: block.text, tone: "dim" }], forProse(options));
  });
}

function drawItem({ text, tone, quote }: Item, options: TerminalOptions): string[] {
  const bullet = tone === "bad" ? "✗ " : tone === "warn" ? "? " : "• ";
  if (!quote) return paragraph([{ text, tone }], options, bullet, "  ");
  const { source, evidence, before, marked, after, earlier } = quote;
  const indent = earlier === undefined ? "  " : "      ";
  const reply = [{ text: before }, { text: marked, tone: "warn" as const }, { text: after }];
  return [
    ...paragraph([{ text, tone }], options, bullet, "  "),
    ...(earlier === undefined ? [] : paragraph([{ text: earlier }], options, "  was │ ", `${indent}│ `)),
    ...(before || marked || after
      ? paragraph(reply, options, earlier === undefined ? "  │ " : "  now │ ", `${indent}│ `)
      : []),
    ...paragraph([{ text: `${evidence} (${source})`, tone: "dim" }], options, `${indent}╰ `, `${indent}  `),
  ];
}

/** With a blank line between those that have any text. */
export function joinParts(parts: readonly string[][]): string {
  return parts
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join("\n")}\n`)
    .join("\n");
}
