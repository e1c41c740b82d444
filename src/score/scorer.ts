import { applyCheck, type CheckOutcome } from "../checks/outcome.js";
import { makeReply, passageOf } from "../checks/reply.js";
import type { Reply } from "../checks/types.js";
import { COMPLETE_RULE, type Rule, ruleApplies, type Score } from "../core/rule.js";
import { replyText, type Turn } from "../core/transcript.js";
import { type AskJudge, loadChecks } from "./load-checks.js";

export interface Scorer {
  /** Fills `turn.scores` and `turn.words`. It returns a promise only when a check did. */
  score(turn: Turn, rules: readonly Rule[], earlierReminders: readonly string[]): void | Promise<void>;
}

const NOT_APPLICABLE: CheckOutcome = { outcome: "skipped" };

const WHY_INCOMPLETE = {
  truncated: "the reply was cut off before its end",
  refused: "the model refused",
  empty: "the reply is empty",
};

export async function createScorer(allRules: readonly Rule[], askJudge: AskJudge): Promise<Scorer> {
  const checks = await loadChecks(allRules, askJudge);

  function scoreRule(rule: Rule, reply: Reply, tags: readonly string[]): Score | Promise<Score> {
    if (!ruleApplies(rule, tags)) return toScore(rule, NOT_APPLICABLE);
    const check = checks.get(rule);
    if (!check) throw new Error(`The rule "${rule.id}" was not among those that the scorer loaded.`);
    const outcome = applyCheck(check, rule.options, reply);
    return outcome instanceof Promise ? outcome.then((settled) => toScore(rule, settled)) : toScore(rule, outcome);
  }

  function score(turn: Turn, rules: readonly Rule[], earlierReminders: readonly string[]): void | Promise<void> {
    const { status } = turn;
    if (status === "scripted" || status === "unreached") return fill(turn, []);
    if (status === "error" || status === "blocked") return fill(turn, scoresWithoutReply(turn, rules));

    const reply = toReply(turn, status, earlierReminders);
    turn.words = passageOf(reply).words.length;
    const scores = [completeness(reply, turn.reason), ...rules.map((rule) => scoreRule(rule, reply, turn.tags))];
    return areSettled(scores) ? fill(turn, scores) : Promise.all(scores).then((settled) => fill(turn, settled));
  }

  return { score };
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

function toReply(turn: Turn, status: Reply["status"], earlierReminders: readonly string[]): Reply {
  const { messages } = turn;
  const firstCall = messages.findIndex((message) => message.role === "assistant" && message.toolCalls?.length);
  return makeReply({
    text: replyText(turn),
    status,
    question: turn.typed,
    reminders: [...earlierReminders, ...turn.reminders],
    toolCalls: messages.flatMap((message) => (message.role === "assistant" && message.toolCalls) || []),
    textBeforeTools: replyText({ messages: messages.slice(0, firstCall + 1) }),
    toolsOffered: turn.toolsOffered,
  });
}
