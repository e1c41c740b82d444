import type { GateSettings } from "../core/gate.js";
import { ADHERENCE, ruleOf } from "../core/metric.js";
import type { ArmReport, Passes, Rate, TaskTally } from "./report.js";

export function rateOf(arm: ArmReport, metric: string): Rate | undefined {
  if (metric === ADHERENCE) return arm.adherence.rate === null ? undefined : arm.adherence;
  const rule = ruleOf(metric);
  if (rule !== undefined) return arm.rules.find(({ id }) => id === rule);
  return Object.entries(arm.groups).find(([group]) => group === metric)?.[1];
}

/** The task's pass rate; none where no reply was scored. */
export function shareOf(task: TaskTally, metric: string): number | undefined {
  let passes: Passes | undefined = task.adherence;
  if (metric !== ADHERENCE) passes = Object.hasOwn(task.rates, metric) ? task.rates[metric] : undefined;
  return passes && passes[1] > 0 ? passes[0] / passes[1] : undefined;
}

export function mostBroken(arm: ArmReport): ArmReport["rules"] {
  return arm.rules.filter(({ failed }) => failed > 0).sort((a, b) => b.failed - a.failed);
}

/** Whether the gate asks anything of an arm's replies by themselves, with no baseline. */
export function hasStandards({ floors, mustPass }: GateSettings): boolean {
  return Object.keys(floors).length + mustPass.rules.length + mustPass.tasks.length > 0;
}
