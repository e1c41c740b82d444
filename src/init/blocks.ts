import { readOutline } from "../text/markdown/blocks.js";
import type { ProseLine } from "../text/markdown/types.js";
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

const LONE_LABEL = /^(?:\*\*([^*.!?]{2,60}[^*:.!?])\*\*|(\p{Lu}[\p{Lu} &/'-]{2,24}))$/u;
const TAG = /^<(\/?)([\p{L}][\w -]{0,60})(?:=[^>]{0,200})?>/u;
/** Markers that prompts use and Markdown lacks. */
const LOOSE_MARKER = /^(?:[·–]|\d{1,3}[.)]|[a-z]\))\s+|^(?=[❌✅🚫✓✗])/u;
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

/** `line` counts from 0. One `follows` when nothing parts it from the line before. */
type Line = Omit<ProseLine, "span"> & { text: string; line: number; follows: boolean };

interface Lead {
  block: Block;
  /** That of a list item; a paragraph's is below any item's. */
  indent: number;
}

/** Leaves out code, comments and the prompt's own examples, since nothing in them is an instruction. */
export function readBlocks(prompt: string): Block[] {
  const lines = proseLines(prompt.replace(/<!--[\s\S]*?(?:-->|$)/g, (comment) => comment.replace(/[^\n]+/g, "")));
  const blocks: Block[] = [];
  const outline = new Outline(lines);
  let leads: Lead[] = [];
  let open: Block | undefined;
  let table: Table | undefined;

  for (const written of lines) {
    const { line } = written;
    const { text, isHeading, hasMoved } = outline.read(written);
    const marker = written.kind === "item" ? "" : LOOSE_MARKER.exec(text)?.[0];
    if (hasMoved) leads = [];
    if (hasMoved || !written.follows) open = undefined;
    const { headings } = outline;
    if (written.kind !== "row") table = undefined;
    if (!/[\p{L}\p{N}]/u.test(text)) open = undefined;
    else if (isHeading)
      blocks.push({
        text: text.slice(marker?.length),
        line,
        kind: "heading",
        headings: headings.slice(0, -1),
        leads: [],
      });
    else if (written.kind === "row") {
      const above = leads.length > 0 ? introOf(blocks.at(-1)) : [];
      if (table) blocks.push({ ...table.read(text, above), line, headings });
      else [table, open] = [new Table(text), undefined];
    } else if (open && marker === undefined && continues(open, text)) open.text += `\n${text}`;
    else {
      const indent = marker === undefined ? -1 : Math.max(0, written.depth);
      const previous = blocks.at(-1);
      leads = leads.filter((lead) => introduces(lead, indent, previous));
      const kind = marker === undefined ? "paragraph" : "item";
      open = { text: text.slice(marker?.length), line, kind, headings, leads: leads.map((lead) => lead.block.text) };
      blocks.push(open);
      leads.push({ block: open, indent });
    }
  }
  return withoutExamples(blocks);
}

/** The line that introduces a table, which its rows hand down. */
function introOf(last: Block | undefined): string[] {
  return last?.kind === "paragraph" && last.text.endsWith(":") ? [last.text] : (last?.leads ?? []);
}

function introduces(lead: Lead, indent: number, previous: Block | undefined): boolean {
  if (lead.indent >= 0) return lead.indent < indent;
  return /[:：][*_]*$/.test(lead.block.text) && (indent >= 0 || previous === lead.block);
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

/** A fence around the whole prompt is only wrapping. */
function proseLines(prompt: string): Line[] {
  const { lines, elements } = readOutline(prompt, { indentedCode: false });
  if (lines.length === 0 && elements["code-block"].length === 1 && /^[`~]/.test(prompt))
    return proseLines(prompt.replace(/^.*|(?<=\n)[`~]+$/g, ""));
  let [offset, line] = [0, 0];
  return lines.map(({ span: [start, end], kind, depth }) => {
    const gap = prompt.slice(offset, start).split("\n").length - 1;
    [offset, line] = [start, line + gap];
    return { text: prompt.slice(start, end), kind, depth, line, follows: gap === 1 };
  });
}

const LABEL_LEVEL = 7;

/** Follows Markdown headings, bold or capital labels, and XML tags down a prompt. */
class Outline {
  headings: string[] = [];
  private open: { name: string; level: number | "tag" }[] = [];
  private closing: string | undefined;
  private readonly closedTags: ReadonlySet<string>;
  private readonly title: Line | undefined;

  constructor(lines: readonly Line[]) {
    this.closedTags = new Set(lines.flatMap(({ text }) => text.match(/(?<=<\/)[\w-]{1,60}/g) ?? []));
    const top = lines.filter(({ kind, depth }) => kind === "heading" && depth === 1);
    this.title = top.length === 1 && top[0] === lines[0] ? top[0] : undefined;
  }

  /** What is left of a line once its tags are taken off. */
  read(line: Line): { text: string; isHeading: boolean; hasMoved: boolean } {
    const before = this.headings;
    if (this.closing) this.close(this.closing);
    const text = this.readTags(line.text);
    const label = line.kind === "text" ? LONE_LABEL.exec(text)?.slice(1).join("") : undefined;
    const name = line.kind === "heading" ? text : label;
    if (name && line !== this.title) {
      const level = label ? LABEL_LEVEL : line.depth;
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
