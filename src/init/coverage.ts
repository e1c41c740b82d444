import type { Place } from "../core/errors.js";
import { plural } from "../core/format.js";
import { remembered } from "../core/memo.js";
import type { Span } from "../core/rule.js";
import { readBlocks } from "./blocks.js";
import type { LocatedPrompt } from "./located-prompt.js";
import { PromptWords } from "./prompt-words.js";
import { readStatements } from "./statements.js";

/** One line of a prompt, and how much of it the drafted rules test. */
export interface LineCoverage {
  place: Place;
  text: string;
  /** `tested`: a rule comes from each of its sentences. `background`: the drafting model says that it asks for nothing. */
  status: "tested" | "partly" | "untested" | "background";
  /** The ids of those rules. */
  rules: string[];
  /** The drafting model's reason for leaving it untested. */
  why?: string;
}

/** Words that a rule came from. Lines count from 0. */
export interface Citation {
  rule: string;
  line: number;
  text: string;
}

/** What a drafting model says of the lines that it wrote no rule for. */
export interface Excuses {
  background: ReadonlySet<number>;
  untestable: ReadonlyMap<number, string>;
}

const LEAD_IN = /[:：][*_]*$/;

/** By line, from 0. Headings, lead-ins, code and examples are left out, unless a rule quotes them. */
export function coverageOf(
  { text, places }: LocatedPrompt,
  citations: readonly Citation[],
  excuses?: Excuses,
): Map<number, LineCoverage> {
  const words = new PromptWords(text);
  const located = (part: { line: number; text: string }): Span =>
    words.on(part.line, part.text) ?? words.spanOf(part.line);
  const byLine = <Item extends { span: Span }>(items: readonly Item[]): Map<number, Item[]> => {
    const map = new Map<number, Item[]>();
    for (const item of items) for (const line of words.linesOf(item.span)) remembered(map, line, () => []).push(item);
    return map;
  };
  const cited = byLine(citations.map((citation) => ({ rule: citation.rule, span: located(citation) })));
  const rulesOn = (span: Span): string[] =>
    words
      .linesOf(span)
      .flatMap((line) => cited.get(line) ?? [])
      .filter((citation) => citation.span[0] < span[1] && span[0] < citation.span[1])
      .map(({ rule }) => rule);
  const sentences = byLine(sentencesOf(text).map((part) => ({ span: located(part), rules: rulesOn(located(part)) })));

  const coverage = new Map<number, LineCoverage>();
  for (const [line, written] of text.split("\n").entries()) {
    const [own = [], why] = [sentences.get(line), excuses?.untestable.get(line)];
    if (own.length === 0 && !cited.has(line) && !(why && written.trim())) continue;
    const rules = [...new Set([...rulesOn(words.spanOf(line)), ...own.flatMap((sentence) => sentence.rules)])];
    const isWhole = !why && own.every((sentence) => sentence.rules.length > 0);
    const without = !why && excuses?.background.has(line) ? "background" : "untested";
    const status = rules.length === 0 ? without : isWhole ? "tested" : "partly";
    coverage.set(line, { place: places[line] as Place, text: written.trim(), status, rules, ...(why && { why }) });
  }
  return coverage;
}

/** A table's row, or a sentence too long to be read as a statement, counts by its lines. */
function sentencesOf(prompt: string): { line: number; text: string }[] {
  const statements = readStatements(prompt);
  const read = new Set(statements.map(({ block }) => block.line));
  const unread = readBlocks(prompt).filter(({ line }) => !read.has(line));
  return [
    ...statements.filter(({ block, text }) => block.kind !== "heading" && !LEAD_IN.test(text)),
    ...unread.flatMap(({ line, text }) => text.split("\n").map((_, index) => ({ line: line + index, text: "" }))),
  ];
}

export function describeCoverage(lines: readonly LineCoverage[]): string {
  const count = (wanted: LineCoverage["status"]): number => lines.filter(({ status }) => status === wanted).length;
  const background = count("background");
  return [
    `Of the prompt's ${plural(lines.length, "line")} of text, the rules test ${count("tested")} in full`,
    `, ${count("partly")} in part and ${count("untested")} not at all.`,
    background > 0 ? ` The model took the other ${background} for background, which nothing tests.` : "",
  ].join("");
}
