import type { TaskHashes } from "../analysis/arm-tally.js";
import { checkComparable, matchArms, mismatch } from "../analysis/match.js";
import type { ArmReport, Report } from "../analysis/report.js";
import type { Plan } from "../plan/plan.js";
import type { ReportSetup } from "./report-setup.js";

/** Refuses a baseline that the run could not be compared with; else marks the arms that are the same as its own. */
export function applyBaseline(plan: Plan, setup: ReportSetup, baseline: Report, { reuse }: { reuse: boolean }): void {
  const planned = plan.arms.map((arm, index) => ({
    ...arm.id,
    id: arm.id,
    index,
    modelId: arm.setup.model.id,
    tasks: new Map(plan.suite.tasks.map((task) => [task.id, plan.hashesOf(arm, task)])),
  }));
  checkComparable(baseline, { arms: planned, rules: setup.rules });
  if (!reuse || !baseline.complete) return;
  for (const { baseline: earlier, candidate } of matchArms(baseline.arms, planned).pairs) {
    const entry = setup.arms[candidate.index];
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
