import { compareText } from "../core/format.js";
import { matchArms, mismatch } from "./match.js";
import type { ArmRef, ArmReport, Report, TaskTally } from "./report.js";

/** Two arms to be compared, and the tasks to compare them on. */
export interface Pair {
  /** `within` a report, a `change` from an earlier version, a `noise` check, or a `cut` of a section. */
  purpose: "within" | "change" | "noise" | "cut";
  baseline: ArmReport;
  candidate: ArmReport;
  tasks: [baseline: TaskTally, candidate: TaskTally][];
  gated: boolean;
  /** Both sides are the very same replies. */
  unchanged: boolean;
}

export function refOf({ model, variant, reminder, source }: ArmRef): ArmRef {
  return source === undefined ? { model, variant, reminder } : { model, variant, reminder, source };
}

/** Arms of one report, where an id is enough to say that two tasks are the same. */
export function pairArms(purpose: Pair["purpose"], baseline: ArmReport, candidate: ArmReport): Pair {
  const before = new Map<string, TaskTally>();
  for (const task of baseline.tasks) before.set(task.id, task);
  const tasks: Pair["tasks"] = [];
  for (const task of candidate.tasks) {
    const earlier = before.get(task.id);
    if (earlier) tasks.push([earlier, task]);
  }
  return { purpose, baseline, candidate, tasks, gated: false, unchanged: false };
}

export interface Across {
  pairs: Pair[];
  sharesModel: boolean;
  leftOut: Report["leftOut"];
}

/** Arms of two reports, on the tasks that are the same in both. */
export function pairReports(
  baselines: readonly ArmReport[],
  candidates: readonly ArmReport[],
  names: { baseline: string; candidate: string },
): Across {
  const matching = matchArms(baselines, candidates);
  const reasons = new Map<string, string>();
  const pairs = matching.pairs.map(({ baseline, candidate }) => {
    const pair = pairArms("change", baseline, candidate);
    const shared = new Set(pair.tasks.map(([{ id }]) => id));
    for (const { id } of baseline.tasks) if (!shared.has(id)) reasons.set(id, onlyIn(names.baseline));
    for (const { id } of candidate.tasks) if (!shared.has(id)) reasons.set(id, onlyIn(names.candidate));
    const tasks = pair.tasks.filter(([before, after]) => {
      const reason = mismatch(before, after);
      if (reason) reasons.set(after.id, reason);
      return !reason;
    });
    return { ...pair, tasks };
  });
  const leftOut = [...reasons].sort(([a], [b]) => compareText(a, b)).map(([task, reason]) => ({ task, reason }));
  return { pairs, sharesModel: matching.sharesModel, leftOut };
}

export function onlyIn(side: string): string {
  return `only in ${side}`;
}

/** Arms of one run that send the same requests share their calls. Each arm's tasks are in the order of their ids. */
export function sharesEveryCall(one: ArmReport, other: ArmReport): boolean {
  return (
    one.model === other.model &&
    one.tasks.length > 0 &&
    one.tasks.length === other.tasks.length &&
    one.tasks.every(({ requestHash, words, adherence }, index) => {
      const twin = other.tasks[index];
      return (
        requestHash !== undefined &&
        requestHash === twin?.requestHash &&
        words === twin.words &&
        String(adherence) === String(twin.adherence)
      );
    })
  );
}
