import { InputError } from "../core/errors.js";
import { armKey } from "../core/transcript.js";
import type { Arm } from "../plan/arms.js";
import { needsOf, Plan, type Round } from "../plan/plan.js";
import { type Match, matchWithin, type Side, setRivals } from "../plan/rivalry.js";
import { type Selection, unflaggedWarnings } from "../plan/select.js";
import { shuffleTasks, type Trial, tasksOfShard } from "../plan/trials.js";
import type { Task } from "../prompt/types.js";
import { Session } from "../run/session.js";
import type { SessionOptions } from "../run/types.js";
import type { Suite } from "../suite/types.js";
import type { ReportSetup } from "./report-setup.js";
import type { ExperimentOptions } from "./types.js";

export interface Experiment {
  session: Session;
  plan: Plan;
  reruns?: readonly Rerun[];
}

/** A baseline's arm. It is run on these tasks, and on any other only to confirm a suspect. */
export interface Rerun extends Side {
  tasks: ReadonlySet<Task>;
  /** The arm that it is an earlier version of. */
  today: Arm;
}

/** What this process is to run of an experiment. */
export interface Workload extends Required<Experiment> {
  /** Its own, and those of its reruns. */
  plans: readonly Plan[];
  /** Those that don't take a baseline's figures. */
  arms: readonly Arm[];
  /** In the order that they are run. */
  tasks: readonly Task[];
  trialsOf(tasks: readonly Task[], repeats?: Round["repeats"]): Trial[];
}

export async function planExperiment(
  suite: Suite,
  arms: readonly Arm[],
  options: SessionOptions & Selection,
): Promise<Experiment> {
  const needs = needsOf(suite);
  const models = [...needs.models, ...arms.map(({ setup }) => setup.model)];
  const session = await new Session(options).open({ ...needs, models });
  for (const warning of unflaggedWarnings(suite, options)) session.models.warn(warning);
  return { session, plan: new Plan(suite, arms, session.models).requireSomeRule() };
}

export function workloadOf(
  { session, plan, reruns = [] }: Experiment,
  setup: ReportSetup,
  { shard, stopEarly, write }: ExperimentOptions,
): Workload {
  if (shard && stopEarly) throw new InputError("--stop-early needs to see all the tasks, so it can't go with --shard.");
  if (shard && write === false) throw new InputError("A shard is merged from its folder, so it must write one.");
  const ordered = stopEarly ? shuffleTasks(plan.suite.tasks) : plan.suite.tasks;
  const arms = plan.arms.filter((_, index) => !setup.arms[index]?.reuse);
  const plans = [plan, ...reruns.map((rerun) => rerun.plan)];
  setRivals(plans, matchesOf(plan, setup, reruns));

  function trialsOf(tasks: readonly Task[], repeats?: Round["repeats"]): Trial[] {
    if (reruns.length === 0) return plan.trials({ arms, tasks, repeats });
    return tasks.flatMap((task) => {
      const round = { tasks: [task], repeats };
      const earlier = reruns.flatMap((rerun) => (rerun.tasks.has(task) ? rerun.plan.trials(round) : []));
      return [...plan.trials({ ...round, arms }), ...earlier].sort((a, b) => a.repeat - b.repeat);
    });
  }
  return { session, plan, reruns, plans, arms, tasks: shard ? tasksOfShard(ordered, shard) : ordered, trialsOf };
}

/** The pairs of arms that the report will compare. */
function matchesOf(plan: Plan, setup: ReportSetup, reruns: readonly Rerun[]): Match[] {
  const sides = new Map(plan.arms.map((arm) => [armKey(arm.id), { plan, arm }]));
  const extra = new Set(setup.extraArms?.map(armKey));
  const own = plan.arms.map(({ id }) => id).filter((id) => !extra.has(armKey(id)));
  // A search for a shorter prompt leaves one arm for each model, and is not about models.
  const within = setup.shrink ? [] : matchWithin(own, setup.baseline);
  return [
    ...reruns.map((rerun) => ({ baseline: rerun, candidate: { plan, arm: rerun.today }, isChange: true })),
    ...[...(setup.pairs ?? []), ...within].flatMap((pair) => {
      const [baseline, candidate] = [sides.get(armKey(pair.baseline)), sides.get(armKey(pair.candidate))];
      return baseline && candidate ? { baseline, candidate, isChange: "gated" in pair && pair.gated } : [];
    }),
  ];
}
