import type { Block } from "./blocks.js";
import { words } from "./patterns.js";

const BANNED_COLUMN = /^\W*(?:avoid|banned(?: \w+)?|instead of|(?:never|don'?t|do not)(?: say| use| write)?)\W*$/i;
const UNIT = "(?:word|sentence|paragraph|line|character)";
/** A row is read as "name: value" only under one of these names. Any other may be a case, such as "Short question". */
export const SETTING = new RegExp(
  `^\\W*${words(`max(?:imum)? ${UNIT}s, ${UNIT} limit, (?:max(?:imum)? )?(?:response |reply |answer )?length, emojis?, markdown,
    (?:response |output )?(?:language|format), (?:assistant|bot) name, head(?:ing|er)s, tables, bullet points, bold, em.dashes, exclamation marks`)}\\W*$`,
  "i",
);

/** What the rows of one Markdown table instruct. */
export class Table {
  private readonly bannedColumn: number;

  constructor(header: string) {
    this.bannedColumn = cellsOf(header).findIndex((cell) => BANNED_COLUMN.test(cell));
  }

  read(row: string, leads: string[]): Pick<Block, "text" | "kind" | "leads"> {
    const cells = cellsOf(row);
    const [first = "", second] = cells;
    if (this.bannedColumn >= 0) return { text: cells[this.bannedColumn] ?? "", kind: "item", leads: ["Banned words:"] };
    if (cells.length === 2 && SETTING.test(first)) return { text: `${first}: ${second}`, kind: "item", leads };
    return { text: first, kind: "cell", leads };
  }
}

function cellsOf(row: string): string[] {
  return row
    .replace(/^\||\|$/g, "")
    .split("|")
    .map((cell) => cell.trim());
}
