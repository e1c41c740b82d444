import { compareText } from "../core/format.js";
import type { Score, Span } from "../core/rule.js";
import { replyText, type Transcript, type Turn } from "../core/transcript.js";
import type { Example } from "./report.js";

const EXCERPT_LENGTH = 280;
const LEAD_IN = 80;
const MOST_TASKS = 1000;

interface Kept {
  example: Example;
  probe: string;
}

/** One arm's failing replies: the first for each rule and task, by task, repeat and turn and not by time of arrival. */
export class Examples {
  readonly #byRule = new Map<string, Kept>();
  readonly #byTask = new Map<string, Kept>();
  readonly #alwaysKept: ReadonlySet<string>;
  /** Once there are too many failing tasks, those that sort after this one get no example. */
  #lastTask: string | undefined;

  constructor(alwaysKept: ReadonlySet<string>) {
    this.#alwaysKept = alwaysKept;
  }

  add(transcript: Transcript, turn: Turn, score: Score): void {
    const { task } = transcript;
    const forRule = comesFirst(transcript, turn, this.#byRule.get(score.rule));
    const hasRoom = this.#lastTask === undefined || task <= this.#lastTask || this.#alwaysKept.has(task);
    const forTask = hasRoom && comesFirst(transcript, turn, this.#byTask.get(task));
    if (!forRule && !forTask) return;
    const kept = { example: makeExample(transcript, turn, score), probe: turn.probe ?? "" };
    if (forRule) this.#byRule.set(score.rule, kept);
    if (forTask) this.#byTask.set(task, kept);
    if (this.#byTask.size > 2 * MOST_TASKS + this.#alwaysKept.size) this.#trim();
  }

  /** For each of these rules and then each of these tasks, without repeating one. */
  choose(rules: readonly string[], tasks: readonly string[]): Example[] {
    this.#trim();
    const kept = [...rules.map((rule) => this.#byRule.get(rule)), ...tasks.map((task) => this.#byTask.get(task))];
    return [...new Set(kept)].flatMap((each) => each?.example ?? []);
  }

  #trim(): void {
    if (this.#byTask.size <= MOST_TASKS) return;
    const tasks = [...this.#byTask.keys()].sort();
    this.#lastTask = tasks[MOST_TASKS - 1];
    for (const task of tasks.slice(MOST_TASKS)) if (!this.#alwaysKept.has(task)) this.#byTask.delete(task);
  }
}

function comesFirst({ task, repeat }: Transcript, turn: Turn, kept: Kept | undefined): boolean {
  if (!kept) return true;
  const { example, probe } = kept;
  const order = compareText(task, example.task) || repeat - example.repeat || turn.number - example.turn;
  return (order || compareText(turn.probe ?? "", probe)) < 0;
}

function makeExample({ model, variant, reminder, task, repeat }: Transcript, turn: Turn, score: Score): Example {
  return {
    arm: { model, variant, reminder },
    rule: score.rule,
    task,
    repeat,
    turn: turn.number,
    question: shortCopy(turn.typed),
    ...excerptAround(replyText(turn), score.span),
    evidence: shortCopy(score.evidence ?? ""),
  };
}

function excerptAround(text: string, span: Span | undefined): { excerpt: string; span?: Span } {
  if (!span) return { excerpt: shortCopy(text) };
  const start = wholeCharacter(text, Math.max(0, Math.min(span[0] - LEAD_IN, text.length - EXCERPT_LENGTH)));
  const end = wholeCharacter(text, start + EXCERPT_LENGTH);
  const opening = start > 0 ? "…" : "";
  const shift = opening.length - start;
  return {
    excerpt: copy(opening + text.slice(start, end) + (end < text.length ? "…" : "")),
    span: [span[0] + shift, Math.min(span[1], end) + shift],
  };
}

/** The start of a text, holding no reference to the rest. */
export function shortCopy(text: string): string {
  const end = wholeCharacter(text, EXCERPT_LENGTH);
  return copy(end < text.length ? `${text.slice(0, end)}…` : text);
}

/** Moves an offset out of the middle of a surrogate pair. */
function wholeCharacter(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}

/** In V8 a slice keeps its whole parent alive, and a reply may be megabytes. */
function copy(text: string): string {
  return Buffer.from(text).toString();
}
