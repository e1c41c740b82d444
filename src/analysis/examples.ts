import { compareText } from "../core/format.js";
import { remembered } from "../core/memo.js";
import type { Score, Span } from "../core/rule.js";
import { type ArmId, armKey, type JudgedPick, replyText, type Transcript, type Turn } from "../core/transcript.js";
import { lossAsScore } from "./pick-tally.js";
import type { Example } from "./report-details.js";

const EXCERPT_LENGTH = 280;
const LEAD_IN = 80;
const MOST_TASKS = 1000;

/** The reply to one question that broke the fewest rules. */
interface Best {
  repeat: number;
  broken: string[];
  excerpt: string;
}

/** Some of one arm's replies: the first to fail each rule and task, by task, repeat and turn and not by time of arrival. */
export class Examples {
  readonly #byRule = new Map<string, Example>();
  readonly #byTask = new Map<string, Map<string, Example>>();
  /** By preference and opponent, and then by task. */
  readonly #losses = new Map<string, Map<string, Example>>();
  readonly #best = new Map<string, Best>();
  readonly #alwaysKept: ReadonlySet<string>;
  /** Once there are too many failing tasks, those that sort after this one get no example. */
  #lastTask: string | undefined;

  constructor(alwaysKept: ReadonlySet<string>) {
    this.#alwaysKept = alwaysKept;
  }

  add(transcript: Transcript, turn: Turn): void {
    const { task, repeat } = transcript;
    const failures = turn.scores.filter(({ outcome }) => outcome === "fail");
    for (const score of failures) this.#addFailure(transcript, turn, score);
    if (turn.picks) for (const pick of turn.picks) if (pick.outcome === "loss") this.#addLoss(transcript, turn, pick);

    const key = questionKey(task, turn.number, turn.probe);
    const best = this.#best.get(key);
    const isBetter = best
      ? (failures.length - best.broken.length || repeat - best.repeat) < 0
      : this.#best.size < MOST_TASKS;
    if (isBetter && turn.status === "ok")
      this.#best.set(key, { repeat, broken: failures.map(({ rule }) => rule), excerpt: shortCopy(replyText(turn)) });
  }

  ofRule(rule: string): Example | undefined {
    return this.#byRule.get(rule);
  }

  /** Of the first of these rules that the task broke, or else of any. */
  ofTask(task: string, rules: readonly string[]): Example | undefined {
    this.#trim();
    const byRule = this.#byTask.get(task) ?? new Map<string, Example>();
    return rules.map((rule) => byRule.get(rule)).find(Boolean) ?? [...byRule.values()].sort(inOrder)[0];
  }

  /** This arm's reply to the question on which another's failed, if it kept the rule. */
  passing({ task, turn, probe, rule }: Example): string | undefined {
    const best = this.#best.get(questionKey(task, turn, probe));
    return best?.broken.includes(rule) ? undefined : best?.excerpt;
  }

  /** A reply that the judge liked less than the other arm's, with that one if it is at hand. */
  loss(metric: string, tasks: readonly string[], against: ArmId, other: Examples | undefined): Example | undefined {
    const byTask = this.#losses.get(metric + armKey(against)) ?? new Map<string, Example>();
    const losses = [...tasks.flatMap((task) => byTask.get(task) ?? []), ...[...byTask.values()].sort(inOrder)];
    for (const loss of losses) {
      const rival = other ? other.#best.get(questionKey(loss.task, loss.turn, loss.probe)) : undefined;
      if (rival?.repeat === loss.repeat) return { ...loss, earlier: rival.excerpt };
    }
    return losses[0];
  }

  #addLoss(transcript: Transcript, turn: Turn, pick: JudgedPick): void {
    const score = lossAsScore(pick);
    const byTask = remembered(this.#losses, score.rule + armKey(pick.against), () => new Map<string, Example>());
    const kept = byTask.get(transcript.task);
    const { task, repeat } = transcript;
    const place = { task, repeat, turn: turn.number, probe: turn.probe, rule: score.rule };
    if (kept ? inOrder(place, kept) < 0 : byTask.size < MOST_TASKS)
      byTask.set(task, makeExample(transcript, turn, score));
  }

  #addFailure(transcript: Transcript, turn: Turn, score: Score): void {
    const { task, repeat } = transcript;
    const place = { task, repeat, turn: turn.number, probe: turn.probe, rule: score.rule };
    const comesFirst = (kept: Example | undefined): boolean => !kept || inOrder(place, kept) < 0;
    const hasRoom = this.#lastTask === undefined || task <= this.#lastTask || this.#alwaysKept.has(task);
    const forRule = comesFirst(this.#byRule.get(score.rule));
    const forTask = hasRoom && comesFirst(this.#byTask.get(task)?.get(score.rule));
    if (!forRule && !forTask) return;
    const example = makeExample(transcript, turn, score);
    if (forRule) this.#byRule.set(score.rule, example);
    if (forTask) remembered(this.#byTask, task, () => new Map()).set(score.rule, example);
    if (this.#byTask.size > 2 * MOST_TASKS + this.#alwaysKept.size) this.#trim();
  }

  #trim(): void {
    if (this.#byTask.size <= MOST_TASKS) return;
    const tasks = [...this.#byTask.keys()].sort();
    this.#lastTask = tasks[MOST_TASKS - 1];
    for (const task of tasks.slice(MOST_TASKS)) if (!this.#alwaysKept.has(task)) this.#byTask.delete(task);
  }
}

const questionKey = (task: string, turn: number, probe = ""): string => `${turn}\n${probe}\n${task}`;

type Place = Pick<Example, "task" | "repeat" | "turn" | "probe" | "rule">;

function inOrder(a: Place, b: Place): number {
  const order = compareText(a.task, b.task) || a.repeat - b.repeat || a.turn - b.turn;
  return order || compareText(a.probe ?? "", b.probe ?? "") || compareText(a.rule, b.rule);
}

/** A reply that broke the rule, with the earlier arm's to the same question. */
export function exampleOfBreak(
  rule: string,
  before: readonly Transcript[],
  after: readonly Transcript[],
): Example | undefined {
  const [earlier, later] = [before, after].map((transcripts) => {
    const examples = new Examples(new Set());
    for (const transcript of transcripts) for (const turn of transcript.turns) examples.add(transcript, turn);
    return examples;
  });
  const example = later?.ofRule(rule);
  return example && { ...example, isFresh: true, earlier: earlier?.passing(example) };
}

function makeExample({ model, variant, reminder, task, repeat }: Transcript, turn: Turn, score: Score): Example {
  return {
    arm: { model, variant, reminder },
    rule: score.rule,
    task,
    repeat,
    turn: turn.number,
    probe: turn.probe,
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
