import { findCheck } from "../checks/catalog.js";
import { applyCheck, type CheckOutcome } from "../checks/outcome.js";
import { documentOf, makeReply, passageOf } from "../checks/reply.js";
import type { Check, Reply } from "../checks/types.js";
import { finishAll } from "../core/concurrency.js";
import type { Rivals } from "../core/rule.js";
import { COMPLETE_RULE, type Rule, ruleApplies, type Score, tagsForRules } from "../core/rule.js";
import {
  exchangeOf,
  type Message,
  replyText,
  type Transcript,
  type Turn,
  textBeforeCalls,
  toolCallsIn,
} from "../core/transcript.js";
import { countCodeWords } from "../text/document.js";
import { type AskJudge, loadChecks } from "./load-checks.js";
import { pickAll, referenceFor } from "./rivals.js";

export interface Unscored {
  transcript: Transcript;
  /** All the rules of each turn. */
  rules: (readonly Rule[])[];
  rivals?: Rivals<Transcript>;
}

/** What the turns before one have left in the conversation. */
interface Earlier {
  messages: readonly Message[];
  reminders: readonly string[];
}

const NOTHING_EARLIER: Earlier = { messages: [], reminders: [] };

const NOT_APPLICABLE: CheckOutcome = { outcome: "skipped" };

const WHY_INCOMPLETE = {
  truncated: "the reply was cut off before its end",
  refused: "the model refused",
  empty: "the reply is empty",
};

/** Applies rules to conversations, whether they were run or recorded. */
export class Scorer {
  private readonly askJudge: AskJudge;
  private readonly isStandIn?: (text: string) => boolean;
  private readonly checks = new Map<Rule, Check>();

  constructor(askJudge: AskJudge, isStandIn?: (text: string) => boolean) {
    this.isStandIn = isStandIn;
    this.askJudge = askJudge;
  }

  async load(rules: readonly Rule[]): Promise<void> {
    const unloaded = rules.filter((rule) => !this.checks.has(rule));
    for (const [rule, check] of await loadChecks(unloaded, this.askJudge, this.isStandIn)) this.checks.set(rule, check);
  }

  /** Fills each turn's `scores`, `words` and `picks`. It returns a promise only when a check did. */
  scoreAll({ transcript, rules, rivals }: Unscored): Promise<void> | undefined {
    const pending: Promise<void>[] = [];
    let earlier = NOTHING_EARLIER;
    for (const [index, turn] of transcript.turns.entries()) {
      const reference = rivals?.reference ? referenceFor(turn, transcript, rivals.reference) : undefined;
      const scoring = this.score(turn, rules[index] ?? [], earlier, transcript.turns, reference);
      if (scoring) pending.push(scoring);
      if (turn.probe !== undefined || index === transcript.turns.length - 1) continue;
      earlier = {
        messages: turn.messages.length > 0 ? earlier.messages.concat(exchangeOf(turn)) : earlier.messages,
        reminders: [...new Set([...earlier.reminders, ...turn.reminders])],
      };
    }
    if (rivals?.opponents.length) pending.push(pickAll(transcript, rivals, this.askJudge));
    return pending.length > 0 ? finishAll(pending) : undefined;
  }

  score(
    turn: Turn,
    rules: readonly Rule[],
    earlier = NOTHING_EARLIER,
    turns = [turn],
    reference?: Reply["reference"],
  ): void | Promise<void> {
    const { status } = turn;
    const tags = tagsForRules(turn, turns);
    if (status === "scripted" || status === "unreached") return fill(turn, []);
    if (status === "error" || status === "blocked") return fill(turn, scoresWithoutReply({ ...turn, tags }, rules));

    const reply = toReply(turn, status, earlier);
    turn.words = passageOf(reply).wordCount;
    const codeWords = countCodeWords(documentOf(reply));
    if (codeWords > 0) turn.codeWords = codeWords;
    const seenBy = (rule: Rule): Reply =>
      reference && findCheck(rule.check)?.comparesArms ? { ...reply, reference } : reply;
    const scores = [completeness(reply, turn.reason), ...rules.map((rule) => this.scoreRule(rule, seenBy(rule), tags))];
    return areSettled(scores) ? fill(turn, scores) : Promise.all(scores).then((settled) => fill(turn, settled));
  }

  private scoreRule(rule: Rule, reply: Reply, tags: readonly string[]): Score | Promise<Score> {
    if (!ruleApplies(rule, tags)) return toScore(rule, NOT_APPLICABLE);
    const check = this.checks.get(rule);
    if (!check) throw new Error(`The rule "${rule.id}" was not among those that the scorer loaded.`);
    const outcome = applyCheck(check, rule.options, reply);
    return outcome instanceof Promise ? outcome.then((settled) => toScore(rule, settled)) : toScore(rule, outcome);
  }
}

function fill(turn: Turn, scores: Score[]): void {
  turn.scores = scores;
}

function areSettled(scores: (Score | Promise<Score>)[]): scores is Score[] {
  return !scores.some((score) => score instanceof Promise);
}

function toScore({ id, group }: Rule, outcome: CheckOutcome): Score {
  return { rule: id, group, ...outcome };
}

function scoresWithoutReply({ status, reason, tags }: Turn, rules: readonly Rule[]): Score[] {
  const outcome: CheckOutcome = { outcome: status === "error" ? "error" : "skipped", evidence: reason };
  return [
    { rule: COMPLETE_RULE, ...outcome },
    ...rules.map((rule) => toScore(rule, ruleApplies(rule, tags) ? outcome : NOT_APPLICABLE)),
  ];
}

function completeness({ status, text }: Reply, reason: string | undefined): Score {
  if (status === "ok") return { rule: COMPLETE_RULE, outcome: "pass" };
  return {
    rule: COMPLETE_RULE,
    outcome: "fail",
    value: status,
    evidence: reason ?? WHY_INCOMPLETE[status],
    span: [text.length, text.length],
  };
}

function toReply(turn: Turn, status: Reply["status"], earlier: Earlier): Reply {
  const exchange = exchangeOf(turn);
  const steps = exchange.slice(1);
  return makeReply({
    text: replyText(turn),
    status,
    question: turn.typed,
    reminders: [...earlier.reminders, ...turn.reminders],
    toolCalls: toolCallsIn(steps),
    textBeforeTools: textBeforeCalls(steps),
    toolsOffered: turn.toolsOffered,
    ...(turn.lacksSteps && { lacksSteps: true }),
    conversation: earlier.messages.concat(exchange.slice(0, 1)),
    steps,
  });
}
