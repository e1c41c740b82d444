/** A fence may stand inside a quote or a list item. */
const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})(.*)/;
const LIST_ITEM = /^\s*(?:[-*+]|\d+[.)])\s/;
const INDENTED = /^(?: {4}|\t)/;

/** Stands for a character of code: not white space, and in no path. */
export const CODE = "\0";

/**
 * Markdown with each character of code replaced by `CODE`, so that offsets still hold. A Markdown parser gives no
 * offsets within a line, and would take longer to load than all of `budget` takes to run.
 */
export function maskCode(markdown: string): string {
  return maskBlocks(markdown)
    .split(/(\n[ \t]*\n|\n(?=[ \t]*(?:[-*+#]|\d+[.)])[ #]))/)
    .map(maskSpans)
    .join("");
}

function maskBlocks(markdown: string): string {
  let fence: string | undefined;
  let inList = false;
  let inParagraph = false;
  const lines = markdown.split("\n").map((line) => {
    const [, marks, info] = FENCE.exec(line) ?? [];
    const isCode = fence !== undefined || marks !== undefined || (INDENTED.test(line) && !inList && !inParagraph);
    if (fence === undefined) fence = marks;
    else if (marks?.startsWith(fence) && info?.trim() === "") fence = undefined;
    if (!isCode && line.trim() !== "") inList = LIST_ITEM.test(line) || (inList && (inParagraph || /^\s/.test(line)));
    inParagraph = !isCode && line.trim() !== "" && !line.startsWith("#");
    return isCode ? CODE.repeat(line.length) : line;
  });
  return lines.join("\n");
}

/** A span runs from a run of backticks to the next run of the same length. */
function maskSpans(paragraph: string): string {
  const runs = [...paragraph.matchAll(/`+/g)];
  const lastOfLength = new Map(runs.map((run) => [run[0].length, run]));
  let masked = "";
  let opener: RegExpExecArray | undefined;
  for (const run of runs) {
    if (!opener) {
      if (lastOfLength.get(run[0].length) !== run) opener = run;
    } else if (run[0] === opener[0]) {
      masked += paragraph.slice(masked.length, opener.index) + CODE.repeat(run.index + run[0].length - opener.index);
      opener = undefined;
    }
  }
  return masked + paragraph.slice(masked.length);
}
