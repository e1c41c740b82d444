import type { Report } from "../analysis/report.js";
import type { Details } from "../analysis/report-details.js";
import { keepStart } from "../core/format.js";
import { gateTitle } from "../wording/figures.js";
import { nextSteps } from "../wording/next-steps.js";
import { type Block, type Cell, firstOf, type Item, type Section, styled, type Table } from "./document.js";
import { asCode, forMarkdown, messageForMarkdown } from "./escape.js";
import { outline } from "./outline.js";
import { activityLine, scopeLine } from "./sections/overview.js";

/** GitHub refuses a comment of over 65,536 characters. This leaves room for a marker and a link. */
const MOST_CHARACTERS = 64_000;
const LONGEST_TEXT = 1000;
const MOST_NOTES = 30;
const CUT = "_Cut to fit a comment. The report folder has the rest._";

const plain = (text: string): string => forMarkdown(keepStart(text, LONGEST_TEXT)).trim();
const message = (text: string): string => messageForMarkdown(keepStart(text, LONGEST_TEXT)).trim();

/** For a pull request: the finding first, then what it rests on, and the detail folded away. */
export function renderMarkdown(report: Report, details: Details, folder?: string): string {
  const { arms, detail, results, gate } = outline(report, details, "full");
  const toItem = (text: string): Item => ({ kind: "item", text });
  const [main, ...others] = report.findings;
  const warnings = { title: "Warnings", blocks: firstOf(report.warnings, MOST_NOTES, toItem, "report.json") };
  const status = report.gate ? `: ${gateTitle(report.gate, "gate")}` : "";
  const opening = [
    `## ${plain(report.suite)}${status}`,
    "",
    ...(report.cautions ?? []).flatMap((text) => [`> ⚠ ${plain(text)}`, ""]),
    ...(main ? [`**${plain(main)}**`, ""] : []),
    ...(report.gate?.passed ? [] : gate.flatMap(drawSection)),
    ...drawBlocks(firstOf(others, MOST_NOTES, toItem, "report.json")),
    ...nextSteps(report, folder).flatMap(({ text, command }) => [
      `**Next:** ${plain(text)}${command ? ` ${asCode(command)}` : ""}.`,
      "",
    ]),
    plain([scopeLine(report), activityLine(details, report)].filter(Boolean).join(" · ")),
    "",
    // Warnings are never folded, since one may say what a passing gate did not check.
    ...[...(report.gate?.passed ? gate : []), warnings, ...arms, ...results].flatMap(drawSection),
  ];
  return fit([...opening, ...detail.map(drawFolded)]);
}

/** Each piece is kept whole, so no fold or code span is left open. */
function fit(pieces: readonly string[]): string {
  let text = "";
  for (const piece of pieces) {
    if (text.length + piece.length > MOST_CHARACTERS) return `${text}\n${CUT}\n`;
    text += `${piece}\n`;
  }
  return `${text.trimEnd()}\n`;
}

function drawSection({ title, blocks }: Section): string[] {
  return blocks.length > 0 ? [`### ${plain(title)}`, "", ...drawBlocks(blocks)] : [];
}

function drawFolded({ title, blocks }: Section): string {
  // Markdown is not read on the line of an HTML tag, so a title that needs escaping gets a paragraph of its own.
  const summary = plain(title) === title ? title : `\n\n${plain(title)}\n\n`;
  return [`<details><summary>${summary}</summary>`, "", ...drawBlocks(blocks), "</details>", ""].join("\n");
}

function drawBlocks(blocks: readonly Block[]): string[] {
  return blocks.flatMap((block, index) => {
    if (block.kind === "table") return [...drawTable(block), ""];
    if (block.kind === "note") return [message(block.text), ""];
    return [...drawItem(block), ...(blocks[index + 1]?.kind === "item" && !block.quote ? [] : [""])];
  });
}

function drawItem({ text, quote }: Item): string[] {
  if (!quote) return [`- ${message(text)}`];
  const reply = plain(quote.before + quote.marked + quote.after);
  return [
    `- ${message(text)}`,
    "",
    `  ${plain(`${quote.evidence} (${quote.source})`)}`,
    ...(quote.earlier === undefined ? [] : [`  > **Was:** ${plain(quote.earlier)}`, "  >"]),
    ...(reply ? [`  > ${quote.earlier === undefined ? "" : "**Now:** "}${reply}`] : []),
  ];
}

function drawTable({ columns, rows }: Table): string[] {
  const line = (cells: readonly string[]): string => `| ${cells.join(" | ")} |`;
  return [
    line(columns.map(({ title }) => plain(title))),
    line(columns.map(({ isText }) => (isText ? ":--" : "--:"))),
    ...rows.flatMap(({ group, cells }, index) => [
      ...(group !== undefined && group !== rows[index - 1]?.group
        ? [line(columns.map((_, at) => (at === 0 ? bold(group) : "")))]
        : []),
      line(cells.map(drawCell)),
    ]),
  ];
}

function drawCell(cell: Cell): string {
  const { text, tone } = styled(cell);
  return tone === "strong" || tone === "good" || tone === "bad" ? bold(text) : plain(text);
}

function bold(text: string): string {
  return plain(text) && `**${plain(text)}**`;
}
