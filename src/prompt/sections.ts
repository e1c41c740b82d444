import type { Span } from "../core/rule.js";
import { readOutline } from "../text/markdown/blocks.js";
import { type TagBlock, topLevelTags } from "./tag-blocks.js";

export const SPLITS = ["headings", "tags", "items"] as const;
export type Split = (typeof SPLITS)[number];

/** Whole lines of a prompt that can be taken out. Sections never overlap, and a bare title is in none. */
export interface TextSection {
  /** From its heading, tag or first words, so an edit elsewhere leaves it alone. An item's is `section/first-words`. */
  id: string;
  /** Without the blank lines around it. */
  span: Span;
  /** The first and the last, counted from 1. */
  lines: readonly [first: number, last: number];
}

/** The id of a prompt that has no parts. */
export const WHOLE_PROMPT = "prompt";
const PREAMBLE = "preamble";
const ITEM_WORDS = 4;
const LONGEST_ID = 48;

interface Piece {
  name: string;
  span: Span;
}

interface Marks {
  text: string;
  headings: readonly Span[];
  code: readonly Span[];
}

/**
 * Splits a prompt, as `loadPromptFile` gives it. By default that is at its Markdown headings, else at its top-level
 * tags, else not at all. A `by` that the prompt has none of gives no sections.
 */
export function splitPrompt(text: string, by?: Split): TextSection[] {
  const { elements } = readOutline(text);
  const marks: Marks = { text, headings: elements.heading, code: elements["code-block"] };
  const whole = trimmed(text, [0, text.length]);
  if (!whole) return [];
  if (by === "headings") return located(text, byHeadings(marks, whole));
  if (by === "tags") return located(text, byTags(marks, whole));
  const sections = located(text, byStructure(marks, whole) ?? [{ name: WHOLE_PROMPT, span: whole }]);
  return by === "items" ? located(text, byItems(text, elements["list-item"], marks, sections)) : sections;
}

/** The text without those sections. Of the two gaps around each, the wider stays; no other byte changes. */
export function removeSections(text: string, sections: readonly TextSection[]): string {
  const spans = sections.map(({ span }) => span).sort((a, b) => b[0] - a[0]);
  return spans.reduce((rest, [start, end]) => {
    const before = rest.slice(0, lineEnd(rest, rest.slice(0, start).trimEnd().length, start));
    const after = rest.slice(end).replace(/^\s*\n|^\s+$/, "");
    if (before.trim() === "" || after === "") return before.trim() === "" ? after : before;
    const gaps = [rest.slice(before.length, start), rest.slice(end, rest.length - after.length)] as const;
    return before + (gaps[1].length > gaps[0].length ? gaps[1] : gaps[0]) + after;
  }, text);
}

/** Whether a rule's `section` names this one, or an item within it. */
export function namesSection(named: string, id: string): boolean {
  return [named, named.split("/").map(slug).join("/")].some((name) => name === id || name.startsWith(`${id}/`));
}

/** A tag around the whole prompt is looked into. */
function byStructure(marks: Marks, range: Span): Piece[] | undefined {
  const several = [byHeadings(marks, range), byTags(marks, range)].find(({ length }) => length > 1);
  if (several) return several;
  const [wrapper] = tagsIn(marks, range);
  const inside = wrapper && trimmed(marks.text, wrapper.inside);
  return inside && byStructure(marks, inside);
}

/** Splits at the highest level that has two headings, so a subsection goes with its section. */
function byHeadings(marks: Marks, range: Span): Piece[] {
  const { text } = marks;
  const tags = tagsIn(marks, range).map(({ span }) => span);
  const headings = marks.headings
    .filter(([start]) => holds(range, start) && startsLine(text, start) && !tags.some((tag) => holds(tag, start)))
    .map((span) => ({ span, level: levelOf(text.slice(...span)) }));
  if (headings.length === 0) return [];
  const levels = headings.map(({ level }) => level).sort();
  const deepest = levels.find((level, index) => level === levels[index + 1]) ?? levels.at(-1) ?? 1;
  const starts = headings.filter(({ level }) => level <= deepest);
  const preamble = trimmed(text, [range[0], starts[0]?.span[0] ?? range[1]]);
  const pieces = starts.flatMap(({ span: [start, end], level }, index): Piece[] => {
    const next = starts[index + 1]?.span[0] ?? range[1];
    const isBareTitle = level < deepest && !trimmed(text, [end, next]);
    const span = trimmed(text, [start, next]);
    return span && !isBareTitle ? [{ name: slug(text.slice(start, end)), span }] : [];
  });
  return preamble ? [{ name: PREAMBLE, span: preamble }, ...pieces] : pieces;
}

/** Text outside every tag is a section too. */
function byTags(marks: Marks, range: Span): Piece[] {
  const tags = tagsIn(marks, range);
  const loose = (name: string, span: Span): Piece[] => {
    const kept = trimmed(marks.text, span);
    return kept ? [{ name, span: kept }] : [];
  };
  return tags.flatMap(({ name, span }, index) => [
    ...(index === 0 ? loose(PREAMBLE, [range[0], span[0]]) : []),
    ...loose(slug(name), span),
    ...loose(`after-${slug(name)}`, [span[1], tags[index + 1]?.span[0] ?? range[1]]),
  ]);
}

/** An item takes its wrapped lines and the items nested in it. */
function byItems(text: string, items: readonly Span[], marks: Marks, sections: readonly TextSection[]): Piece[] {
  const stops = new Set([...items, ...marks.headings, ...marks.code].map(([start]) => lineStart(text, start)));
  const pieces: Piece[] = [];
  for (const [marker] of items) {
    if (marker < (pieces.at(-1)?.span[1] ?? 0) || !startsLine(text, marker)) continue;
    const start = lineStart(text, marker);
    const span: Span = [start, itemEnd(text, start, marker - start, stops)];
    const words = text.slice(marker, span[1]).replace(/^\S+\s+(?:\[[ xX]\]\s)?/, "");
    const name = slug(words).split("-").slice(0, ITEM_WORDS).join("-");
    const section = sections.find((candidate) => holds(candidate.span, marker));
    pieces.push({ name: section && section.id !== WHOLE_PROMPT ? `${section.id}/${name}` : name, span });
  }
  return pieces;
}

function itemEnd(text: string, start: number, indent: number, stops: ReadonlySet<number>): number {
  let end = lineEnd(text, start);
  for (let from = end + 1; from < text.length; from = lineEnd(text, from) + 1) {
    const line = text.slice(from, lineEnd(text, from));
    const depth = line.search(/\S/);
    if (depth < 0) continue;
    const isWrapped = from === end + 1 && !stops.has(from) && !/^\s*(?:[<>|]|---)/.test(line);
    if (depth <= indent && !isWrapped) break;
    end = from + line.length;
  }
  return end;
}

function tagsIn({ text, code }: Marks, range: Span): TagBlock[] {
  return topLevelTags(text, range, code);
}

/** Gives each piece its lines, and a number where its name is taken. */
function located(text: string, pieces: readonly Piece[]): TextSection[] {
  const taken = new Set<string>();
  let [offset, line] = [0, 1];
  const lineAt = (target: number): number => {
    for (; offset < target; offset++) if (text[offset] === "\n") line++;
    return line;
  };
  return pieces.map(({ name, span }) => {
    let id = name;
    for (let count = 2; taken.has(id); count++) id = `${name}-${count}`;
    taken.add(id);
    return { id, span, lines: [lineAt(span[0]), lineAt(span[1])] };
  });
}

/** In any script. It never holds a comma, which parts the ids given to `--cut`. */
function slug(title: string): string {
  const plain = title.slice(0, 1024).normalize("NFC").toLowerCase().replace(/['’]/g, "");
  const words = plain.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_]*/gu) ?? ["section"];
  return [...words.join("-")]
    .slice(0, LONGEST_ID)
    .join("")
    .replace(/[-_]+$/, "");
}

function levelOf(heading: string): number {
  return /^#+(?=\s)/.exec(heading)?.[0].length ?? (heading.endsWith("=") ? 1 : 2);
}

/** The whole lines from the range's first character to its last, if it has any. */
function trimmed(text: string, [start, end]: Span): Span | undefined {
  const part = text.slice(start, end);
  const first = part.search(/\S/);
  return first < 0 ? undefined : [lineStart(text, start + first), lineEnd(text, start + part.trimEnd().length)];
}

function holds([start, end]: Span, offset: number): boolean {
  return start <= offset && offset < end;
}

function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStart(text, offset), offset).trim() === "";
}

function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

function lineEnd(text: string, offset: number, most = text.length): number {
  const feed = text.indexOf("\n", offset);
  return feed < 0 ? most : Math.min(feed, most);
}
