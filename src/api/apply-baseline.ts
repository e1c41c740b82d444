import type { TaskHashes } from "../analysis/arm-tally.js";
import { checkComparable, matchArms, mismatch } from "../analysis/match.js";
import type { ArmReport, Report } from "../analysis/report.js";
import type { Experiment } from "./experiment.js";
import { suiteFrame } from "./frame.js";

/** Refuses a baseline that the run could not be compared with; else marks the arms that are the same as its own. */
export function applyBaseline(experiment: Experiment, baseline: Report, { reuse }: { reuse: boolean }): void {
  const planned = experiment.arms.map((arm, index) => ({
    ...arm.id,
    id: arm.id,
    index,
    modelId: arm.setup.model.id,
    tasks: new Map(experiment.suite.tasks.map((task) => [task.id, experiment.hashesOf(arm, task)])),
  }));
  checkComparable(baseline, { arms: planned, rules: suiteFrame(experiment.suite).rules });
  if (!reuse || !baseline.complete) return;
  for (const { baseline: earlier, candidate } of matchArms(baseline.arms, planned).pairs) {
    const entry = experiment.entries[candidate.index];
    if (entry && isSameArm(earlier, candidate.tasks)) entry.reuse = earlier;
  }
}

function isSameArm(earlier: ArmReport, tasks: ReadonlyMap<string, TaskHashes>): boolean {
  return (
    earlier.tasks.length === tasks.size &&
    earlier.tasks.every((task) => {
      const now = tasks.get(task.id);
      return now !== undefined && !mismatch(task, now) && task.requestHash === now.requestHash;
    })
  );
}
