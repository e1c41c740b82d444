import { remembered } from "../core/memo.js";
import { ADHERENCE, ruleMetric } from "../core/metric.js";
import { addUsage, BATCH_SHARE, NO_USAGE, type Usage } from "../core/model.js";
import { COMPLETE_RULE, GROUPS, type Group, type Outcome, type Score, TOO_SHORT_TO_TELL } from "../core/rule.js";
import { type Transcript, type Turn, toolCallsIn } from "../core/transcript.js";
import { Histogram } from "../stats/histogram.js";
import { DepthTally } from "./depth-tally.js";
import { Examples, shortCopy } from "./examples.js";
import { PickTally } from "./pick-tally.js";
import type { Counts, Passes, TaskTally } from "./report.js";
import { SameReplyTally } from "./same-reply.js";
import { Series, seriesFor } from "./series.js";
import { Timing } from "./timing.js";
import { ValueTally } from "./value-tally.js";

/** Money is added up in whole units of this size, because sums of fractions depend on their order. */
export const UNITS_PER_DOLLAR = 1e10;
const MOST_REASONS = 100;

export type TaskHashes = Pick<TaskTally, "taskHash" | "rulesHash" | "requestHash">;

export interface TaskTotals extends TaskHashes {
  id: string;
  /** In order of arrival: what a `Series` knows the task by. */
  index: number;
  trials: number;
  unanswered?: number;
  crashed?: number;
  /** By rule, over its conversations of several replies. */
  long?: Map<string, LongCounts>;
  unfinished?: Map<string, number>;
  unsure?: Map<string, [passed: number, unscored: number]>;
  replies: number;
  words: number;
  codeWords: number;
  /** At the price of direct calls, so that a batch is no saving of the prompt's. Null once any reply's is unknown. */
  cost: number | null;
  outputTokens: number | null;
  /** Of the replies that were timed, as those of a batch are not. */
  timed: number;
  milliseconds: number;
}

/** Conversations in which all replies passed, most did, and any was scored; and those replies, passed and scored. */
type LongCounts = [all: number, most: number, scored: number, passedReplies: number, scoredReplies: number];

/** The running counts of one arm. */
export class ArmTally {
  readonly tasks = new Map<string, TaskTotals>();
  readonly adherence = new Series();
  readonly groups = new Map<Group, Series>();
  readonly rules = new Map<string, Series>();
  /** By rule, the replies that it applied to and could not decide. */
  readonly skips = new Map<string, number>();
  readonly tags = new Map<string, Series>();
  readonly depths = new DepthTally();
  readonly depthsByRule = new Map<string, DepthTally>();
  readonly identityByWorkspace = new Map<"clean" | "foreign", Series>();
  readonly savedState = { checked: 0, builtAsExpected: 0, complied: new Series() };
  readonly words = new Histogram();
  readonly milliseconds = new Histogram();
  readonly timing = new Timing();
  readonly errors = new Map<string, number>();
  readonly toolCalls = new Map<string, Passes>();
  readonly picks = new PickTally();
  readonly values = new ValueTally();
  readonly sameReply = new SameReplyTally();
  readonly examples: Examples;
  readonly counts: Required<Counts> = {
    trials: 0,
    passed: 0,
    failed: 0,
    error: 0,
    blocked: 0,
    unreached: 0,
    ruleError: 0,
    unjudged: 0,
    truncated: 0,
    refused: 0,
    empty: 0,
    contextLimit: 0,
  };
  /** Null once any reply's is unknown. */
  usage: Usage | null = NO_USAGE;
  paid = 0;
  saved = 0;
  drawn: string | undefined;

  constructor(alwaysKept: ReadonlySet<string>) {
    this.examples = new Examples(alwaysKept);
  }

  add(transcript: Transcript, hashes: TaskHashes): void {
    const task = this.#task(transcript.task, hashes);
    this.counts.trials++;
    if (transcript.turns.some((turn) => turn.contextLimit)) this.counts.contextLimit++;
    for (const turn of transcript.turns) this.#addTurn(transcript, turn, task);
    task.trials++;
    this.picks.add(transcript);
    // Only a conversation with no reply at all: many a log ends on the user's goodbye.
    if (transcript.turns.find(isDue)?.status === "unreached") task.unanswered = (task.unanswered ?? 0) + 1;
    if (transcript.turns.length > 1) this.#addConversation(transcript, task);
  }

  #addConversation(transcript: Transcript, task: TaskTotals): void {
    if (transcript.turns.filter(isDue).length < 2) return;
    task.long ??= new Map();
    for (const [rule, [passed, scored]] of repliesByRule(transcript)) {
      const counts = remembered(task.long, rule, (): LongCounts => [0, 0, 0, 0, 0]);
      for (const [at, more] of [Number(passed === scored), Number(passed > scored / 2), 1, passed, scored].entries())
        counts[at] = (counts[at] ?? 0) + more;
    }
    const { last, turns = [] } = turnsCutOff(transcript) ?? {};
    for (const turn of turns) {
      this.#addAdherence(turn, task.index, false);
      addUnfinished(task, metricsOf(last?.scores.filter(applied) ?? []));
    }
  }

  #task(id: string, { taskHash, rulesHash, requestHash }: TaskHashes): TaskTotals {
    const known = this.tasks.get(id);
    if (!known) {
      const task = {
        id,
        index: this.tasks.size,
        taskHash,
        rulesHash,
        requestHash,
        trials: 0,
        replies: 0,
        words: 0,
        codeWords: 0,
        cost: 0,
        outputTokens: 0,
        timed: 0,
        milliseconds: 0,
      };
      this.tasks.set(id, task);
      return task;
    }
    // Recorded repeats of a task can differ. Keeping the least digest makes their order of no account.
    if (taskHash < known.taskHash) known.taskHash = taskHash;
    if (rulesHash < known.rulesHash) known.rulesHash = rulesHash;
    if (requestHash && (!known.requestHash || requestHash < known.requestHash)) known.requestHash = requestHash;
    return known;
  }

  #addTurn(transcript: Transcript, turn: Turn, task: TaskTotals): void {
    const { status } = turn;
    if (status === "scripted") return;
    if (turn.builtAsExpected !== undefined) this.savedState.checked++;
    if (turn.builtAsExpected) this.savedState.builtAsExpected++;
    if (status !== "ok") this.counts[status]++;
    if (status === "error") this.#addError(turn.reason ?? "no reason was given");
    if (turn.crashed) task.crashed = (task.crashed ?? 0) + 1;
    if (turn.messages.length > 2) this.#addToolCalls(turn);

    const isReply = status !== "error" && status !== "blocked" && status !== "unreached";
    this.#addSpending(turn, task, isReply);
    if (!isReply) return;
    task.replies++;
    task.words += turn.words ?? 0;
    task.codeWords += turn.codeWords ?? 0;
    this.words.add(turn.words ?? 0);
    this.sameReply.add(turn);
    if (task.outputTokens !== null) task.outputTokens = turn.usage ? task.outputTokens + turn.usage.output : null;
    if (turn.milliseconds !== undefined) {
      // The clock counts whole milliseconds, and no ratio can be taken to none.
      const milliseconds = Math.max(1, Math.round(turn.milliseconds));
      this.milliseconds.add(milliseconds);
      if (turn.timedAt !== undefined) this.timing.add(turn.timedAt, milliseconds);
      task.timed++;
      task.milliseconds += milliseconds;
    }
    if (turn.drawn && (!this.drawn || turn.drawn < this.drawn)) this.drawn = turn.drawn;
    if (status !== "ok") addUnfinished(task, leftOpen(turn.scores, wasSkipped));
    else if (turn.scores.some(couldNotTell)) addUnsure(task, turn.scores);
    this.#addReply(transcript, turn, task.index);
  }

  #addToolCalls({ messages }: Turn): void {
    const names = new Map(toolCallsIn(messages).map(({ id, name }) => [id, name]));
    for (const message of messages) {
      if (message.role !== "tool") continue;
      const name = names.get(message.toolCallId);
      if (name === undefined) continue;
      const [worked, all] = this.toolCalls.get(name) ?? [0, 0];
      this.toolCalls.set(name, [worked + Number(!message.isError), all + 1]);
    }
  }

  /** A turn that failed may have paid for tool rounds first, but only a reply is bound to have a price. */
  #addSpending({ usage, cost, saved, milliseconds }: Turn, task: TaskTotals, isReply: boolean): void {
    if (usage) this.usage &&= addUsage(this.usage, usage);
    else if (isReply) this.usage = null;
    const paid = Math.round((cost ?? 0) * UNITS_PER_DOLLAR);
    const wasBatched = milliseconds === undefined && Boolean(saved);
    if (typeof cost !== "number" && isReply) task.cost = null;
    if (task.cost !== null) task.cost += wasBatched ? paid / BATCH_SHARE : paid;
    this.paid += paid;
    this.saved += Math.round((saved ?? 0) * UNITS_PER_DOLLAR);
  }

  #addReply(transcript: Transcript, turn: Turn, task: number): void {
    this.examples.add(transcript, turn);
    for (const score of turn.scores) {
      if (wasSkipped(score)) this.skips.set(score.rule, (this.skips.get(score.rule) ?? 0) + 1);
      if (score.outcome === "error") this.#addError(`rule ${score.rule}: ${score.evidence ?? "no reason was given"}`);
    }
    for (const { id, outcome, reason } of turn.picks ?? [])
      if (outcome === "error") this.#addError(`preference ${id}: ${reason ?? "no reason was given"}`);
    const outcome = turn.status === "ok" ? worstOutcome(turn.scores) : "fail";
    if (outcome === "error") {
      this.counts.ruleError++;
      return;
    }
    const passed = outcome !== "fail";
    const isJudged = !passed || turn.scores.some(passesOwnRule);
    this.counts[!isJudged ? "unjudged" : passed ? "passed" : "failed"]++;
    if (isJudged) this.#addAdherence(turn, task, passed);
    this.#addRules(transcript, turn, task);
  }

  #addAdherence(turn: Turn, task: number, passed: boolean): void {
    this.adherence.add(task, passed);
    if (turn.builtAsExpected) this.savedState.complied.add(task, passed);
    for (const [index, tag] of turn.tags.entries()) {
      if (turn.tags.indexOf(tag) === index) seriesFor(this.tags, tag).add(task, passed);
    }
    this.depths.add(turn, task, passed);
  }

  #addRules({ workspace }: Transcript, turn: Turn, task: number): void {
    const { scores } = turn;
    for (const score of scores) {
      const { rule, outcome } = score;
      if (!isDecisive(outcome)) continue;
      seriesFor(this.rules, rule).add(task, outcome === "pass");
      remembered(this.depthsByRule, rule, newDepthTally).add(turn, task, outcome === "pass");
      this.values.add(score, task);
    }
    for (const group of GROUPS) {
      const outcome = worstOutcome(scores, group);
      if (!isDecisive(outcome)) continue;
      seriesFor(this.groups, group).add(task, outcome === "pass");
      if (group === "identity" && workspace)
        seriesFor(this.identityByWorkspace, workspace).add(task, outcome === "pass");
    }
  }

  #addError(fullReason: string): void {
    const reason = shortCopy(fullReason);
    const key = this.errors.has(reason) || this.errors.size < MOST_REASONS ? reason : "other reasons";
    this.errors.set(key, (this.errors.get(key) ?? 0) + 1);
  }
}

/** Of all the scores, or of one group's. A failure outranks an error, which outranks a pass. */
function worstOutcome(scores: readonly Score[], group?: Group): Outcome {
  let worst: Outcome = "skipped";
  for (const score of scores) {
    if (group && score.group !== group) continue;
    if (score.outcome === "fail") return "fail";
    if (score.outcome === "error" || worst === "skipped") worst = score.outcome;
  }
  return worst;
}

function isDecisive(outcome: Outcome): boolean {
  return outcome === "pass" || outcome === "fail";
}

/** A rule that `when` or `unless` keeps off a turn is skipped too, but gives no reason. */
function wasSkipped({ outcome, evidence }: Score): boolean {
  return outcome === "skipped" && evidence !== undefined;
}

function couldNotTell({ outcome, evidence }: Score): boolean {
  return outcome === "error" || (outcome === "skipped" && evidence === TOO_SHORT_TO_TELL);
}

function passesOwnRule({ rule, outcome }: Score): boolean {
  return outcome === "pass" && rule !== COMPLETE_RULE;
}

function applied(score: Score): boolean {
  return score.outcome !== "skipped" || wasSkipped(score);
}

const newDepthTally = (): DepthTally => new DepthTally();

const isDue = ({ status }: Turn): boolean => status !== "scripted" && status !== "blocked";

/** Those that the `last` reply's own failure cut off. They count as failures, or it would gain by avoiding them. */
export function turnsCutOff({ turns }: Transcript): { last: Turn; turns: Turn[] } | undefined {
  const last = turns.findLast((turn) => isDue(turn) && turn.status !== "unreached" && turn.probe === undefined);
  if (!last || !endsConversation(last)) return undefined;
  return { last, turns: turns.slice(turns.indexOf(last)).filter(({ status }) => status === "unreached") };
}

function endsConversation({ status, messages }: Turn): boolean {
  return status === "refused" || status === "empty" || (status === "truncated" && !messages.at(-1)?.content.trim());
}

function metricsOf(scores: readonly Score[]): string[] {
  return [...new Set(scores.flatMap(({ rule, group }) => (group ? [ruleMetric(rule), group] : ruleMetric(rule))))];
}

/** The rules and groups that have such a gap, and that the reply has not failed anyway. */
function leftOpen(scores: readonly Score[], isGap: (score: Score) => boolean): string[] {
  const failed = metricsOf(scores.filter(({ outcome }) => outcome === "fail"));
  return metricsOf(scores.filter(isGap)).filter((metric) => !failed.includes(metric));
}

function addUnfinished(task: TaskTotals, metrics: readonly string[]): void {
  for (const metric of metrics) {
    task.unfinished ??= new Map();
    task.unfinished.set(metric, (task.unfinished.get(metric) ?? 0) + 1);
  }
}

function addUnsure(task: TaskTotals, scores: readonly Score[]): void {
  const worst = worstOutcome(scores);
  // Such a reply is in no rate, and leaves the gate undecided by itself.
  if (worst === "error") return;
  const isCounted = (metric: string): boolean =>
    metric === ADHERENCE
      ? scores.some(passesOwnRule)
      : GROUPS.some((group) => group === metric && worstOutcome(scores, group) === "pass");
  task.unsure ??= new Map();
  for (const metric of [...leftOpen(scores, couldNotTell), ...(worst === "fail" ? [] : [ADHERENCE])]) {
    const [passed, unscored] = task.unsure.get(metric) ?? [0, 0];
    task.unsure.set(metric, isCounted(metric) ? [passed + 1, unscored] : [passed, unscored + 1]);
  }
}

/** Those that a reply failed, or could not meet because it was refused, empty or cut off. */
export function rulesNotMet({ scores }: Turn): string[] {
  const isUnfinished = scores.some(({ rule, outcome }) => rule === COMPLETE_RULE && outcome === "fail");
  return scores.flatMap((score) => (score.outcome === "fail" || (isUnfinished && wasSkipped(score)) ? score.rule : []));
}

/** The passed and scored replies of one conversation. As in a rate, a reply with an error and no failure is in none. */
export function repliesByRule({ turns }: Transcript): Map<string, Passes> {
  const counts = new Map<string, Passes>();
  for (const { scores } of turns) {
    for (const { rule, outcome } of worstOutcome(scores) === "error" ? [] : scores) {
      const [passed, scored] = counts.get(rule) ?? [0, 0];
      if (isDecisive(outcome)) counts.set(rule, [passed + Number(outcome === "pass"), scored + 1]);
    }
  }
  return counts;
}
