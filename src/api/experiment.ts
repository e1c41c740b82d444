import { isDecided, plannedLooks } from "../analysis/looks.js";
import { InputError } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import type { Arm } from "../plan/arms.js";
import { needsOf, Plan } from "../plan/plan.js";
import { type Shard, shuffleTasks, tasksOfShard } from "../plan/trials.js";
import type { Estimate } from "../run/estimate.js";
import type { SessionOptions } from "../run/models.js";
import type { Progress } from "../run/progress.js";
import { Session, using } from "../run/session.js";
import type { Suite } from "../suite/types.js";
import { type OutputOptions, Recorder, recorderSettings } from "./recorder.js";
import type { ReportSetup } from "./report-setup.js";
import type { Result } from "./result.js";
import { describeShard, shardSetup } from "./shard-file.js";

export interface ExperimentOptions extends OutputOptions {
  /** Draw new replies, which later runs then use. */
  fresh?: boolean;
  /** Run only this part of the tasks; `mergeShards` joins the parts. */
  shard?: Shard;
  /** Look at a quarter and at half of the tasks, and stop if the answer is already clear. */
  stopEarly?: boolean;
  onProgress?(progress: Progress): void;
}

/** A run that has passed every check which costs nothing. */
export interface PreparedRun {
  warnings: readonly string[];
  estimate(): Promise<Estimate>;
  execute(): Promise<Result>;
  close(): Promise<void>;
}

export interface Experiment {
  session: Session;
  plan: Plan;
}

export async function planExperiment(suite: Suite, arms: readonly Arm[], options: SessionOptions): Promise<Experiment> {
  const needs = needsOf(suite);
  const session = await new Session(options).open({
    ...needs,
    models: [...needs.models, ...arms.map(({ setup }) => setup.model)],
  });
  const plan = new Plan(suite, arms, session.models).requireSomeRule();
  for (const warning of session.models.warnings) plan.warnings.add(warning);
  return { session, plan };
}

/** An arm whose entry in `setup` has `reuse` is not run. */
export function prepareExperiment(
  { session, plan }: Experiment,
  setup: ReportSetup,
  options: ExperimentOptions,
): PreparedRun {
  const { shard, stopEarly } = options;
  if (shard && stopEarly) throw new InputError("--stop-early needs to see all the tasks, so it can't go with --shard.");
  if (shard && options.write === false)
    throw new InputError("A shard is merged from its folder, so it must write one.");
  const ordered = stopEarly ? shuffleTasks(plan.suite.tasks) : plan.suite.tasks;
  const tasks = shard ? tasksOfShard(ordered, shard) : ordered;
  const arms = plan.arms.filter((_, index) => !setup.arms[index]?.reuse);
  const looks = stopEarly ? plannedLooks(tasks.length) : [tasks.length];
  const { folder } = session.models;
  if (options.fresh) folder.startFresh(fingerprint(plan.identity(tasks)));

  async function runRounds(recorder: Recorder): Promise<Result> {
    for (let index = 0; ; index++) {
      const [from = 0, to = tasks.length] = [looks[index - 1], looks[index]];
      await recorder.record(session.run(plan.trials({ arms, tasks: tasks.slice(from, to) })));
      setup.warnings = [...new Set([...setup.warnings, ...session.models.warnings])];
      const look = looks.length > 1 ? { index, tasks: to, of: tasks.length } : undefined;
      const analysis = recorder.analyse({ ...(shard ? shardSetup(setup) : setup), look, shard }, session.isWhole);
      if (to < tasks.length && !isDecided(analysis.report)) continue;
      if (shard) recorder.folder?.write("shard.json", describeShard(plan, setup, shard));
      return recorder.finish(analysis, session.finish(), setup.baselineReport);
    }
  }

  if (folder.resumption) setup.warnings.push(folder.resumption);
  return {
    warnings: setup.warnings,
    estimate: () => session.estimate({ trials: plan.trials({ arms, tasks }) }),
    execute: async () => using(new Recorder(recorderSettings(plan.suite), options), runRounds),
    close: () => session.close(),
  };
}
