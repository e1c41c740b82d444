import { Table } from "./tables.js";

/** A paragraph, list item or heading that speaks to the model, with what it stands under. */
export interface Block {
  /** Wrapped lines are joined by a line feed, so that an offset still tells its line. */
  text: string;
  /** From 0. */
  line: number;
  /** A cell is the first of a table's row, and instructs only under a heading that bans it. */
  kind: "paragraph" | "item" | "heading" | "cell";
  /** The headings and XML tags around it, outermost first. The document's title is not one. */
  headings: string[];
  /** The lines that introduce it, such as "Never:" above a list, outermost first. */
  leads: string[];
  /** It stands between the examples of an examples section, and may be a remark on them or more of one. */
  isAmongExamples?: boolean;
}

const FENCE = /^[\s>]*(?:(?:[-*+]|\d+[.)]) +)?(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^(#{1,6})\s+(.*[^\s#])/;
const LONE_LABEL = /^(?:\*\*([^*.!?]{2,60}[^*:.!?])\*\*|(\p{Lu}[\p{Lu} &/'-]{2,24}))$/u;
const TAG = /^<(\/?)([\p{L}][\w -]{0,60})(?:=[^>]{0,200})?>/u;
const ITEM = /^(?:[-*+•·–]|\d{1,3}[.)]|[a-z]\))\s+(?:\[[ x]\]\s+)?|^(?=[❌✅🚫✓✗])/u;
const EXAMPLES =
  /\b(?:examples?|samples?|few.?shots?|demos?|transcripts?|templates?|before (?:and|&|\/) after)\b|示例|例子/i;
const VERDICT = "bad|good|wrong|right|correct|incorrect|better|worse|before|after|not|yes|ok";
const SPEAKER = "user|customer|human|assistant|ai|q|a|input";
const SPECIMEN = "example|response|reply|answer|output|version";
const NUMBER_OR_ASIDE = String.raw` ?\d+| \([^)]*\)`;
/** "Bad:", "Good example 2:", "User:". */
const EXAMPLE_LABEL = new RegExp(
  String.raw`^\P{L}{0,8}(?:${VERDICT}|${SPEAKER}|example|sample|e\.g\.|for example)` +
    `(?: (?:${SPECIMEN}))?(?:${NUMBER_OR_ASIDE})?[*_ ]*(?:[:：—]|$)`,
  "iu",
);
const SHOWING = /\b(?:bad|poor|wrong|ideal) (?:reply|response|answer|output)\b|\blike (?:this|so)\W*$/i;
/** A line this long that ends no sentence was probably wrapped by an editor. */
const WRAP_WIDTH = 60;

interface Lead {
  text: string;
  /** That of a list item; a paragraph's is below any item's. */
  indent: number;
}

/** Leaves out code, comments and the prompt's own examples, since nothing in them is an instruction. */
export function readBlocks(prompt: string): Block[] {
  const lines = withoutCode(prompt.replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]+/g, "")));
  const blocks: Block[] = [];
  const outline = new Outline(lines);
  let leads: Lead[] = [];
  let open: Block | undefined;
  let table: Table | undefined;

  for (const [line, written] of lines.entries()) {
    const unquoted = written.replace(/^\s*(?:> ?)+/, "");
    const { text, isHeading, hasMoved } = outline.read(unquoted.trim(), line);
    if (hasMoved) [leads, open] = [[], undefined];
    const { headings } = outline;
    if (!text.startsWith("|")) table = undefined;
    if (!/[\p{L}\p{N}]/u.test(text)) open = undefined;
    else if (isHeading) blocks.push({ text, line, kind: "heading", headings: headings.slice(0, -1), leads: [] });
    else if (text.startsWith("|")) {
      const above = leads.length > 0 ? introOf(blocks) : [];
      if (table) blocks.push({ ...table.read(text, above), line, headings });
      else [table, open] = [new Table(text), undefined];
    } else if (open && !ITEM.test(text) && continues(open, text)) open.text += `\n${text}`;
    else {
      const marker = ITEM.exec(text)?.[0];
      const indent = marker === undefined ? -1 : unquoted.search(/\S/);
      const previous = blocks.at(-1);
      if (previous && previous.kind !== "heading" && !hasMoved && leads.length > 0) retitle(leads, previous);
      leads = leads.filter((lead) => introduces(lead, indent, previous));
      const kind = marker === undefined ? "paragraph" : "item";
      open = { text: text.slice(marker?.length), line, kind, headings, leads: leads.map((lead) => lead.text) };
      blocks.push(open);
      leads.push({ text: "", indent });
    }
  }
  return withoutExamples(blocks);
}

/** The line that introduces a table, which its rows hand down. */
function introOf(blocks: readonly Block[]): string[] {
  const last = blocks.at(-1);
  return last?.kind === "paragraph" && last.text.endsWith(":") ? [last.text] : (last?.leads ?? []);
}

/** A block's text is whole only once the next one starts. */
function retitle(leads: Lead[], block: Block): void {
  const last = leads.at(-1);
  if (last) last.text = block.text;
}

function introduces(lead: Lead, indent: number, previous: Block | undefined): boolean {
  if (lead.indent >= 0) return lead.indent < indent;
  return /[:：][*_]*$/.test(lead.text) && (indent >= 0 || previous?.text === lead.text);
}

function continues(block: Block, text: string): boolean {
  const last = block.text.slice(block.text.lastIndexOf("\n") + 1);
  if (/[:：][*_]*$/.test(last) || EXAMPLE_LABEL.test(text)) return false;
  const isMidSentence = !/[.!?。！？]["”')*]*$/.test(last);
  return last.length >= WRAP_WIDTH ? !isMidSentence || /^[^\p{Lu}]|^I\b/u.test(text) || endsOpen(last) : endsOpen(last);
}

function endsOpen(line: string): boolean {
  return /(?:,|\b(?:and|or|the|an?|to|of|in|than|under|not|with|like|as))$/.test(line);
}

function withoutExamples(blocks: readonly Block[]): Block[] {
  const isShown = (lead: string): boolean =>
    EXAMPLE_LABEL.test(lead) || EXAMPLES.test(lead.slice(-40)) || SHOWING.test(lead);
  let lastLabelled: Block | undefined;
  return blocks.flatMap((block) => {
    const { text, headings, leads, kind } = block;
    if ((kind !== "heading" && EXAMPLE_LABEL.test(text)) || leads.some(isShown)) {
      lastLabelled = block;
      return [];
    }
    if (!headings.some((heading) => EXAMPLES.test(heading))) return [block];
    // Where a section labels its examples, what has no label may be the author speaking again.
    return lastLabelled?.headings === headings && kind === "paragraph" ? [{ ...block, isAmongExamples: true }] : [];
  });
}

/** The lines, with those of fenced code blank. A fence around the whole prompt is only wrapping. */
function withoutCode(prompt: string): string[] {
  const lines = prompt.split("\n");
  const fences = lines.flatMap((line, index) => (FENCE.test(line) ? [index] : []));
  if (fences.join() === `0,${lines.length - 1}`) return ["", ...lines.slice(1, -1)];
  let fence: string | undefined;
  return lines.map((line) => {
    const marks = FENCE.exec(line)?.[1];
    const isCode = fence !== undefined || marks !== undefined;
    if (fence === undefined) fence = marks;
    else if (marks?.startsWith(fence) && line.trimEnd().endsWith(marks)) fence = undefined;
    return isCode ? "" : line;
  });
}

const LABEL_LEVEL = 7;

/** Follows Markdown headings, bold or capital labels, and XML tags down a prompt. */
class Outline {
  headings: string[] = [];
  private open: { name: string; level: number | "tag" }[] = [];
  private closing: string | undefined;
  private readonly closedTags: ReadonlySet<string>;
  private readonly titleLine: number;

  constructor(lines: readonly string[]) {
    this.closedTags = new Set(lines.join("\n").match(/(?<=<\/)[\w-]{1,60}/g));
    const top = lines.flatMap((line, index) => (line.startsWith("# ") ? [index] : []));
    this.titleLine = top.length === 1 && top[0] === lines.findIndex((line) => line.trim() !== "") ? top[0] : -1;
  }

  /** What is left of a line once its heading marks and tags are taken off. */
  read(written: string, line: number): { text: string; isHeading: boolean; hasMoved: boolean } {
    const before = this.headings;
    if (this.closing) this.close(this.closing);
    const text = this.readTags(written);
    const [, marks, title] = HEADING.exec(text) ?? [];
    const name = title ?? LONE_LABEL.exec(text)?.slice(1).join("");
    if (name && line !== this.titleLine) {
      const level = marks?.length ?? LABEL_LEVEL;
      const parent = this.open.findLastIndex((outer) => outer.level === "tag" || outer.level < level);
      this.move([...this.open.slice(0, parent + 1), { name, level }]);
    }
    return { text: name ?? text, isHeading: name !== undefined, hasMoved: this.headings !== before };
  }

  private readTags(text: string): string {
    const [tag = "", slash, words = ""] = TAG.exec(text) ?? [];
    const name = words.split(" ")[0] ?? "";
    const isStructure = this.closedTags.has(name);
    if (isStructure && slash) this.close(name);
    else if (isStructure) this.move([...this.open, { name: name.replace(/[_-]/g, " "), level: "tag" }]);
    const rest = isStructure ? text.slice(tag.length) : text;
    const end = /<\/([\w-]{1,60})>$/.exec(rest);
    this.closing = end?.[1];
    return rest.slice(0, end?.index).trim();
  }

  private close(tag: string): void {
    const name = tag.replace(/[_-]/g, " ");
    const index = this.open.findLastIndex((outer) => outer.level === "tag" && outer.name === name);
    if (index >= 0) this.move(this.open.slice(0, index));
  }

  private move(open: Outline["open"]): void {
    this.open = open.slice(-16);
    this.headings = this.open.map(({ name }) => name);
  }
}
