import type { Passes } from "../../../../analysis/report.js";
import { ADHERENCE, ruleMetric } from "../../../../core/metric.js";
import { COMPLETE_RULE } from "../../../../core/rule.js";
import type { StoredConversation, StoredTurn } from "../../page-data.js";
import type { Arm } from "../arms.js";
import type { Page } from "../page.js";
import type { View } from "../view.js";
import type { Library, Task } from "./library.js";
import { type Find, searcher } from "./search.js";

export type TurnOutcome = "pass" | "fail" | "error";

/** What the filters make of turns and tasks. */
export interface Selection {
  /** By the chosen rule or group, or else by all. */
  outcome(turn: StoredTurn): TurnOutcome | undefined;
  accepts(turn: StoredTurn, conversation: StoredConversation): boolean;
  finds(turn: StoredTurn, conversation: StoredConversation): Find[];
  /** Of the replies to the questions that the filters choose, whatever those replies say. */
  passes(task: Task, arm: Arm): Passes | undefined;
  /** What follows "replies" in such a count, as in `passed “short”`. */
  passed: string;
}

/**
 * As the report counts it, by the rules that `counts` accepts or by all.
 * Undefined for scripted history, and where no such rule applied.
 */
export function outcomeOf(
  { problems = [], passed, status, cutOff }: StoredTurn,
  library: Library,
  counts?: (rule: string) => boolean,
): TurnOutcome | undefined {
  if (status === "scripted") return undefined;
  const failed = problems.filter(({ outcome }) => outcome === "fail");
  if (counts ? failed.some(({ rule }) => counts(rule)) : failed.length > 0 || cutOff) return "fail";
  if (counts && problems.some(({ rule }) => counts(rule))) return "error";
  if (!library.list(passed).some(counts ?? ((rule) => rule !== COMPLETE_RULE))) return counts ? undefined : "error";
  return problems.length > 0 && failed.length === 0 ? "error" : "pass";
}

export function select(view: View, { library, report }: Page): Selection {
  const inGroup = report.rules.filter(({ group }) => group === view.group).map(({ id }) => id);
  const rules = view.rule ? [view.rule] : view.group ? inGroup : undefined;
  const metric = view.rule ? ruleMetric(view.rule) : view.group || ADHERENCE;
  const outcome: Selection["outcome"] = (turn) => outcomeOf(turn, library, rules && ((id) => rules.includes(id)));
  const search = searcher(view, library);
  const [fewest = 0, most = Number.POSITIVE_INFINITY] = view.words?.split("-").map(Number) ?? [];
  const choosesQuestions = Boolean(view.turn || view.probe || view.asked || view.tag || view.workspace);
  const isChosenQuestion: Selection["accepts"] = (turn, conversation) =>
    (!view.turn || String(turn.number) === view.turn) &&
    (!view.probe || turn.probe === view.probe) &&
    (!view.asked || (turn.probe === undefined ? "turns" : "probes") === view.asked) &&
    (!view.tag || library.list(turn.tags).includes(view.tag)) &&
    (!view.workspace || conversation.workspace === view.workspace);
  const which = view.rule ? ` “${view.rule}”` : view.group ? ` the ${view.group} rules` : "";
  return {
    outcome,
    passed: `${choosesQuestions ? "to the chosen questions " : ""}passed${which}`,
    finds: (turn, { task }) => search?.(turn, task) ?? [],
    accepts: (turn, conversation) =>
      (view.outcome ? outcome(turn) === view.outcome : !rules || outcome(turn) !== undefined) &&
      isChosenQuestion(turn, conversation) &&
      (!view.words || (turn.words !== undefined && turn.words >= fewest && turn.words <= most)) &&
      (!search || search(turn, conversation.task).length > 0),
    passes(task, arm) {
      // The report's own counts include what the page left out, but know nothing of single turns.
      if (!choosesQuestions) return new Map(Object.entries(task.counts[arm.index] ?? {})).get(metric);
      const outcomes = (task.byArm.get(arm) ?? [])
        .flatMap((conversation) => conversation.turns.filter((turn) => isChosenQuestion(turn, conversation)))
        .map(outcome);
      const [passed = 0, failed = 0] = ["pass", "fail"].map((kind) => outcomes.filter((each) => each === kind).length);
      return [passed, passed + failed];
    },
  };
}
