import type { StoredConversation, StoredTurn, TextId } from "../../page-data.js";
import type { Arm } from "../arms.js";
import type { Page } from "../page.js";
import type { View } from "../view.js";
import type { Library, Task } from "./library.js";

export type TurnOutcome = "pass" | "fail" | "error";

export type TurnTest = (turn: StoredTurn, conversation: StoredConversation) => boolean;

/** A task that the filters let through, with the two arms to show it under. */
export interface Match {
  task: Task;
  arm: Arm;
  beside: Arm | undefined;
  /** The one of `arm`'s that best shows what was asked for. */
  conversation: StoredConversation;
  /** The share of its replies that pass under `arm`, and how many more do under `beside`. They only order the list. */
  passing: number;
  gap: number;
}

/** By the rules that `counts` accepts, or by all. Undefined for scripted history, and where no such rule applied. */
export function outcomeOf(
  turn: StoredTurn,
  library: Library,
  counts?: (rule: string) => boolean,
): TurnOutcome | undefined {
  const problems = turn.problems?.filter(({ rule }) => counts?.(rule) ?? true) ?? [];
  if (problems.some(({ outcome }) => outcome === "fail")) return "fail";
  if (problems.length > 0) return "error";
  if (counts) return library.list(turn.passed).some(counts) ? "pass" : undefined;
  if (turn.status === "scripted") return undefined;
  return turn.status === "error" || turn.status === "blocked" || turn.status === "unreached" ? "error" : "pass";
}

export function searchPattern(search: string | undefined, flags = ""): RegExp | undefined {
  return search ? new RegExp(search.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), `i${flags}`) : undefined;
}

export function turnTest(view: View, { library, report }: Page): TurnTest {
  const inGroup = new Set(report.rules.filter(({ group }) => group === view.group).map(({ id }) => id));
  const counts = view.rule
    ? (id: string) => id === view.rule
    : view.group
      ? (id: string) => inGroup.has(id)
      : undefined;
  const pattern = searchPattern(view.search);
  const searched = new Map<TextId, boolean>();
  const holds = (id: TextId): boolean => {
    if (!searched.has(id)) searched.set(id, pattern?.test(library.text(id)) ?? true);
    return searched.get(id) === true;
  };
  const [fewest = 0, most = Number.POSITIVE_INFINITY] = view.words?.split("-").map(Number) ?? [];
  return (turn, conversation) => {
    const outcome = outcomeOf(turn, library, counts);
    return (
      (view.outcome ? outcome === view.outcome : !counts || outcome !== undefined) &&
      (!view.turn || String(turn.number) === view.turn) &&
      (!view.probe || turn.probe === view.probe) &&
      (!view.tag || library.list(turn.tags).includes(view.tag)) &&
      (!view.workspace || conversation.workspace === view.workspace) &&
      (!view.words || (turn.words !== undefined && turn.words >= fewest && turn.words <= most)) &&
      (!pattern ||
        pattern.test(conversation.task) ||
        holds(turn.typed) ||
        turn.messages.some(({ content, toolCalls }) => holds(content) || toolCalls?.some(({ input }) => holds(input))))
    );
  };
}

/** Tasks on which the arms differ most come first, then those that fail most. */
export function findMatches(view: View, test: TurnTest, page: Page): Match[] {
  const { library, partners } = page;
  const arms = library.arms.filter(({ name }) => !view.arm || name === view.arm);
  const chosen = page.arms.find(({ name }) => name === view.beside);
  // Whoever asks for an arm's failures wants first the tasks that it alone fails.
  const weight = view.arm && view.outcome === "fail" ? (gap: number) => gap : Math.abs;
  const byInterest = (a: Match, b: Match): number => weight(b.gap) - weight(a.gap) || a.passing - b.passing;
  const matches = library.tasks.flatMap((task) => {
    const perArm = arms.flatMap((arm) => {
      const match = matchUnder(task, arm, chosen && chosen !== arm ? chosen : partners.get(arm), test, library);
      return match && (!view.flipped || match.gap !== 0) ? match : [];
    });
    return perArm.sort(byInterest)[0] ?? [];
  });
  return matches.sort(byInterest);
}

function matchUnder(
  task: Task,
  arm: Arm,
  beside: Arm | undefined,
  test: TurnTest,
  library: Library,
): Match | undefined {
  const matching = task.byArm
    .get(arm)
    ?.filter((conversation) => conversation.turns.some((turn) => test(turn, conversation)));
  const failing = matching?.find(({ turns }) => turns.some((turn) => outcomeOf(turn, library) === "fail"));
  const conversation = failing ?? matching?.[0];
  if (!conversation) return undefined;
  const [own, other] = [arm, beside].map((each) => {
    const [passed, scored] = (each && task.counts[each.index]) ?? [0, 0];
    return scored > 0 ? passed / scored : undefined;
  });
  const gap = own === undefined || other === undefined ? 0 : other - own;
  return { task, arm, beside, conversation, passing: own ?? 1, gap };
}

/** A baseline stands on the left, whichever arm was asked for. */
export function armsInOrder({ arm, beside }: Match, { baselines }: Page): Arm[] {
  if (!beside) return [arm];
  const isBaselineOf = (a: Arm, b: Arm): number => Number(baselines.get(b)?.includes(a) ?? false);
  return [arm, beside].sort((a, b) => isBaselineOf(b, a) - isBaselineOf(a, b) || a.index - b.index);
}
