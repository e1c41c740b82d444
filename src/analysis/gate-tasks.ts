/** Whether a change broke any of these very tasks. */

import type { GateSettings } from "../core/gate.js";
import { remembered } from "../core/memo.js";
import { ALPHA, ruleMetric } from "../core/metric.js";
import { COMPLETE_RULE } from "../core/rule.js";
import { armKey } from "../core/transcript.js";
import { stratifiedP } from "../stats/same-tasks.js";
import { type ComparedPair, comparisonOf } from "./comparison.js";
import type { Confirmation } from "./confirm.js";
import { blameFor } from "./movers.js";
import { type Pair, refOf } from "./pairs.js";
import type { Suspect } from "./report.js";
import { roundedP } from "./rounding.js";
import { type Lack, type Shortfall, unchecked } from "./shortfall.js";
import {
  addPasses,
  type Cell,
  cellsOf,
  fallsByRule,
  freshTotals,
  looksBroken,
  type OpenSuspect,
  type Watched,
  worstFirst,
} from "./suspects.js";

/**
 * Parts of the error rate, which come to a quarter. Fresh draws get twice what they spend, since a task that has not
 * changed becomes a suspect at most half of the time.
 */
const SHARES = { fresh: 0.2, oneTask: 0.05, allTasks: 0.1 };
/** The suspects' fresh draws are tested together only for a rule that has this many, which chance seldom gives. */
const FEWEST_TO_POOL = 3;

export interface TaskTest {
  gate: GateSettings;
  rules: Watched;
  alpha: number;
  /** How many pairs share the error rate. */
  pairs: number;
  /** Of the whole run, in a shard too. No bar depends on the number of suspects, or one more could clear the rest. */
  tasks: number;
  isUndrawn?: boolean;
}

export function openSuspects(pair: Pair, { rules, pairs, tasks }: TaskTest): OpenSuspect[] {
  if (!pair.redraw && !pair.redrawsAlone) return [];
  const { model, variant, reminder } = pair.candidate;
  const arms = { before: pair.redraw, after: { model, variant, reminder } };
  const requests = new Map(pair.tasks.map(([before, after]) => [after.id, [before.requestHash, after.requestHash]]));
  const cells = cellsOf(pair, rules);
  const hardCells = cells.filter(({ before: [passed, scored] }) => passed < scored / 2).length;
  return cells.filter(looksBroken).flatMap((cell) => {
    const [before, after] = requests.get(cell.task) ?? [];
    // Both arms would send the same request, so their fresh draws could only agree.
    if (before !== undefined && before === after && !pair.isUntraced) return [];
    const bar = (pairs * tasks * cell.siblings) / (ALPHA * SHARES.fresh);
    return { ...cell, arms, label: `confirm ${before} ${after}`, bar, hardCells };
  });
}

const cellKey = ({ task, rule, failsOn }: Pick<Cell, "task" | "rule" | "failsOn">): string =>
  JSON.stringify([task, rule, failsOn]);

/** Fresh draws have the last word on the suspects that had them. The rest are tested on the replies that there are. */
export function judgeTasks(
  pair: ComparedPair,
  test: TaskTest,
  open: readonly OpenSuspect[] = [],
  confirmations: readonly Confirmation[] = [],
): { suspects: Suspect[]; shortfalls: Shortfall[] } {
  const arm = pair.candidate;
  const { maxBroken = 0 } = test.gate;
  const own = confirmations.filter((each) => armKey(each.arm) === armKey(arm));
  const answers = new Map(own.map((each) => [cellKey(each), each]));
  const cells = cellsOf(pair, test.rules);
  const scored = new Set(cells);
  const level = (test.alpha * SHARES.oneTask) / (test.pairs * test.tasks);
  const statusOf = (cell: Cell): Suspect["status"] => {
    const { result, fresh } = answers.get(cellKey(cell)) ?? {};
    if (result === "broken" || result === "cleared") return result;
    // Only a suspect that had all its draws is tested on them, so their number was fixed beforehand.
    const after = result === "persists" && fresh ? addPasses(cell.after, fresh.after) : cell.after;
    const isShown = result !== "unscored" && stratifiedP([{ before: cell.before, after }]) * cell.siblings < level;
    return isShown && scored.has(cell) ? "broken" : "unconfirmed";
  };
  const leads = new Map([...open, ...cells.filter(looksBroken)].map((cell) => [cellKey(cell), cell]));
  const suspects = onePerRule(
    [...leads.values()].sort(worstFirst).map((cell) => {
      const { task, rule, before, after } = cell;
      const fresh = answers.get(cellKey(cell))?.fresh;
      return {
        baseline: refOf(pair.baseline),
        arm: refOf(arm),
        task,
        rule,
        before,
        after,
        fresh,
        status: statusOf(cell),
      };
    }),
  );

  const broken = new Map<string, Suspect[]>();
  for (const suspect of suspects)
    if (suspect.status === "broken") remembered(broken, suspect.task, () => []).push(suspect);
  if (broken.size > maxBroken) {
    const shortfalls = Array.from(broken, ([task, some]): Shortfall => {
      return {
        kind: "broken",
        arm,
        baseline: pair.baseline,
        suspects: some,
        rules: some.map(({ rule }) => rule),
        tasks: [task],
      };
    });
    return { suspects, shortfalls };
  }

  const standing = suspects.filter(({ status }) => status !== "cleared");
  const tolerated = new Set([...new Set(standing.map(({ task }) => task))].slice(0, maxBroken));
  const rest = cells.filter((cell) => !tolerated.has(cell.task) && answers.get(cellKey(cell))?.result !== "cleared");
  const lacking = (lacks: Lack, ...results: (Confirmation["result"] | undefined)[]): Shortfall[] => {
    const some = open.filter((cell) => results.includes(answers.get(cellKey(cell))?.result));
    const ids = [...new Set(some.map(({ task }) => task))].filter((task) => !tolerated.has(task));
    const names = lacks === "results" ? [...new Set(some.map(({ rule }) => ruleMetric(rule)))] : ids;
    return ids.length > 0 ? [{ ...unchecked(arm, lacks, names), tasks: ids }] : [];
  };
  const untolerated = standing.filter(({ task }) => !tolerated.has(task));
  const fallen = fallenTogether(pair, rest, untolerated, test);
  const shortfalls = [
    ...(fallen.length > 0 ? fallen : fallenOnFreshDraws(pair, suspects, test)),
    ...lacking(test.isUndrawn ? "shards" : "draws", undefined, "interrupted", "dropped"),
    ...lacking("evidence", "unsettled"),
    ...lacking("earlier", "persists"),
    ...lacking("results", "unscored"),
  ];
  return { suspects, shortfalls };
}

const GRAVEST_FIRST: readonly Suspect["status"][] = ["broken", "unconfirmed", "cleared"];

export function byGravity(a: Suspect, b: Suspect): number {
  return GRAVEST_FIRST.indexOf(a.status) - GRAVEST_FIRST.indexOf(b.status);
}

/** The graver of the two looks at a conversation. A reply that is not complete has every other rule skipped. */
function onePerRule(suspects: readonly Suspect[]): Suspect[] {
  const incomplete = new Set(
    suspects.filter(({ rule, status }) => rule === COMPLETE_RULE && status === "broken").map(({ task }) => task),
  );
  const seen = new Set<string>();
  return suspects.toSorted(byGravity).filter(({ task, rule, status }) => {
    const key = JSON.stringify([task, rule]);
    return (status === "broken" || !incomplete.has(task)) && !seen.has(key) && seen.add(key);
  });
}

/** A rule that fell beyond doubt on these tasks: on some suspects, or by more than the margin. */
function fallenTogether(
  pair: ComparedPair,
  cells: readonly Cell[],
  suspects: readonly Suspect[],
  test: TaskTest,
): Shortfall[] {
  const tests = test.pairs * test.rules.size;
  const matters = (rule: string): boolean =>
    suspects.some((suspect) => suspect.rule === rule) ||
    (comparisonOf(pair, ruleMetric(rule))?.difference ?? 0) < -test.gate.margin;
  const worthTesting = new Set([...test.rules.keys()].filter(matters));
  return [...fallsByRule(cells.filter(({ rule }) => worthTesting.has(rule)))].flatMap(([rule, p]): Shortfall | [] => {
    const comparison = comparisonOf(pair, ruleMetric(rule));
    if (!comparison || p * tests >= test.alpha * SHARES.allTasks) return [];
    const named = suspects.filter((suspect) => suspect.rule === rule).map(({ task }) => task);
    const tasks = named.length > 0 ? named : blameFor(pair, comparison.metric).tasks;
    return {
      kind: "fell",
      arm: pair.candidate,
      baseline: pair.baseline,
      comparison,
      p: roundedP(p * tests),
      rules: [rule],
      tasks,
    };
  });
}

/**
 * A rule that now fails some of the time on many tasks breaks none of them, but shows in their fresh draws together.
 * Their number was not fixed beforehand, so the test is approximate.
 */
function fallenOnFreshDraws(pair: ComparedPair, suspects: readonly Suspect[], test: TaskTest): Shortfall[] {
  const pools = [...test.rules.keys()]
    .map((rule) => ({ rule, own: suspects.filter((suspect) => suspect.rule === rule && suspect.status === "cleared") }))
    .filter(({ own }) => own.length >= FEWEST_TO_POOL);
  return pools.flatMap(({ rule, own }): Shortfall | [] => {
    const [fresh, comparison] = [freshTotals(own), comparisonOf(pair, ruleMetric(rule))];
    const p = stratifiedP([fresh]) * test.pairs * pools.length;
    if (!comparison || p >= test.alpha * SHARES.fresh) return [];
    const blame = { rules: [rule], tasks: own.map(({ task }) => task) };
    return { kind: "fell", arm: pair.candidate, baseline: pair.baseline, comparison, p: roundedP(p), fresh, ...blame };
  });
}
