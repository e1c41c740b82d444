import { compareText } from "../core/format.js";
import type { Task } from "../prompt/types.js";
import type { Plan } from "./plan.js";
import { rulesApplying, shuffleTasks } from "./trials.js";

/** Some tasks, and the ids of the rules that apply to any of them. */
export interface Half {
  tasks: Task[];
  rules: Set<string>;
}

/** Two halves that meet the same rules, as far as they can. It follows from the tasks' ids, so it is the same each time. */
export function splitTasks(plan: Plan): { search: Half; heldOut: Half } {
  const rulesOf = (task: Task): string[] =>
    plan
      .trials({ tasks: [task], repeats: [1, 1] })
      .flatMap(({ rules, script }) => rulesApplying(rules, script))
      .map(({ id }) => id);
  const kinds = shuffleTasks(plan.suite.tasks).map((task) => ({ task, rules: [...new Set(rulesOf(task))].sort() }));
  const [search, heldOut]: [Half, Half] = [
    { tasks: [], rules: new Set() },
    { tasks: [], rules: new Set() },
  ];
  for (const { task, rules } of kinds.sort((a, b) => compareText(a.rules.join(), b.rules.join()))) {
    const mustBeGated = plan.suite.gate.mustPass.tasks.includes(task.id);
    const half = mustBeGated || search.tasks.length > heldOut.tasks.length ? heldOut : search;
    half.tasks.push(task);
    for (const rule of rules) half.rules.add(rule);
  }
  return { search: { ...search, tasks: shuffleTasks(search.tasks) }, heldOut };
}
