import { words } from "./patterns.js";

const BANNED_COLUMN = /^\W*(?:avoid|banned(?: \w+)?|instead of|(?:never|don'?t|do not)(?: say| use| write))\W*$/i;
const OF_WORDING = new RegExp(words("say, write, words?, phrases?, terms?"), "i");
/** "Long functions" under "Avoid" describes a thing, and is not the words to ban. */
const DESCRIPTION = /^\p{Lu}\p{Ll}+ (?!.*\b(?:to|of|the|that)\b)/u;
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
  private readonly isOfWording: boolean;

  constructor(header: string) {
    this.bannedColumn = cellsOf(header).findIndex((cell) => BANNED_COLUMN.test(cell));
    this.isOfWording = OF_WORDING.test(header);
  }

  read(row: string, leads: string[]): { text: string; kind: "item" | "cell"; leads: string[] } {
    const cells = cellsOf(row);
    const [first = "", second] = cells;
    const banned = cells[this.bannedColumn];
    if (banned !== undefined) {
      const isWording = this.isOfWording || !DESCRIPTION.test(banned);
      return { text: banned, kind: "item", leads: [isWording ? "Banned words:" : "Avoid:"] };
    }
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
