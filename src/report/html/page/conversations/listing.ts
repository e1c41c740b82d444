import type { Passes } from "../../../../analysis/report.js";
import { distinct } from "../../../document.js";
import type { StoredConversation, StoredTurn } from "../../page-data.js";
import type { Arm } from "../arms.js";
import type { Page } from "../page.js";
import type { View } from "../view.js";
import type { Task } from "./library.js";
import { type Find, PLACE_ORDER } from "./search.js";
import type { Selection } from "./selection.js";

/** A turn that the filters let through. */
export interface Hit {
  arm: Arm;
  conversation: StoredConversation;
  turn: StoredTurn;
  finds: Find[];
}

export interface Match {
  task: Task;
  hits: Hit[];
  /** The one that best shows what was asked for, and where in it the search matched. */
  best: Hit;
  find: Find | undefined;
  /** For each arm of the pair; none where no reply was scored. */
  passes: (Passes | undefined)[];
  /** The share that passes under the arm asked for, and how much more does under the other. They only order the list. */
  passing: number;
  gap: number;
}

/** The tasks that the filters let through, all under the same two arms. */
export interface Listing {
  /** A baseline stands first, whichever arm was asked for. */
  pair: Arm[];
  matches: Match[];
  /** Where no arm was asked for, those outside the pair that have matches too, each with its number of tasks. */
  elsewhere: { arm: Arm; tasks: number }[];
}

export function listTasks(view: View, selection: Selection, page: Page): Listing {
  const { library, partners } = page;
  const beside = page.arms.find(({ name }) => name === view.beside);
  const pairOf = (arm: Arm): Arm[] => distinct([arm, (beside !== arm && beside) || partners.get(arm) || arm]);
  const allowed = library.arms.filter(({ name }) => !view.arm || name === view.arm);
  const under = (arm: Arm, searched: Arm[]): Match[] =>
    library.tasks
      .flatMap((task) => matchOf(task, arm, searched, inOrder(pairOf(arm), page), selection) ?? [])
      .filter(({ gap }) => !view.flipped || gap !== 0);
  const found = allowed.map((arm) => ({ arm, matches: under(arm, [arm]) })).filter(({ matches }) => matches.length > 0);
  const hasMatches = (arm: Arm): boolean => found.some((each) => each.arm === arm);
  const candidates = page.pairs.flatMap(({ candidate }) => page.armOf(candidate) ?? []);
  const arm = candidates.find((each) => each !== beside && hasMatches(each)) ?? found[0]?.arm;
  if (!arm) return { pair: [], matches: [], elsewhere: [] };

  const pair = inOrder(pairOf(arm), page);
  // Whoever asks for an arm's failures wants first the tasks that it alone fails.
  const weight = view.arm && view.outcome === "fail" ? (gap: number) => gap : Math.abs;
  const searched = pairOf(arm).filter((each) => allowed.includes(each));
  return {
    pair,
    matches: under(arm, searched).sort(
      (a, b) => rankOf(a.find) - rankOf(b.find) || weight(b.gap) - weight(a.gap) || a.passing - b.passing,
    ),
    elsewhere: found.flatMap((each) => (pair.includes(each.arm) ? [] : { arm: each.arm, tasks: each.matches.length })),
  };
}

function matchOf(task: Task, arm: Arm, searched: Arm[], pair: Arm[], selection: Selection): Match | undefined {
  const hits = searched.flatMap((each) =>
    (task.byArm.get(each) ?? []).flatMap((conversation) =>
      conversation.turns
        .filter((turn) => selection.accepts(turn, conversation))
        .map((turn): Hit => ({ arm: each, conversation, turn, finds: selection.finds(turn, conversation) })),
    ),
  );
  const fails = ({ turn }: Hit): number => Number(selection.outcome(turn) === "fail");
  const [best] = hits.toSorted((a, b) => rankOf(bestFind(a)) - rankOf(bestFind(b)) || fails(b) - fails(a));
  if (!best) return undefined;
  const passes = pair.map((each) => selection.passes(task, each)).map((count) => (count?.[1] ? count : undefined));
  const shares = passes.map((count) => count && count[0] / count[1]);
  const [own, other] = pair[0] === arm ? shares : shares.toReversed();
  const gap = own === undefined || other === undefined ? 0 : other - own;
  return { task, hits, best, find: bestFind(best), passes, passing: own ?? 1, gap };
}

function rankOf(find: Find | undefined): number {
  return find ? PLACE_ORDER.indexOf(find.place) : 0;
}

function bestFind({ finds }: Hit): Find | undefined {
  return finds.toSorted((a, b) => rankOf(a) - rankOf(b))[0];
}

function inOrder(pair: Arm[], { baselines }: Page): Arm[] {
  const isBaselineOf = (a: Arm, b: Arm): number => Number(baselines.get(b)?.includes(a) ?? false);
  return pair.toSorted((a, b) => isBaselineOf(b, a) - isBaselineOf(a, b) || a.index - b.index);
}
