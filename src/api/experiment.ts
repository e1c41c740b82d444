import { fingerprint } from "../core/hash.js";
import { using } from "../run/session.js";
import { estimateWorkload } from "./estimate.js";
import { captureBudgets } from "./host-budget.js";
import { Recorder, recorderSettings } from "./recorder.js";
import { type ReportSetup, withWarnings } from "./report-setup.js";
import type { Result } from "./result.js";
import { drawRounds } from "./rounds.js";
import { describeShard, shardSetup } from "./shard-file.js";
import type { PreparedRun, RunOptions } from "./types.js";
import { type Experiment, type Workload, workloadOf } from "./workload.js";

/** What `run` and `ablate` have in common, once each has chosen its arms. */
export function prepareExperiment(experiment: Experiment, setup: ReportSetup, options: RunOptions): PreparedRun {
  const workload = workloadOf(experiment, setup, options);
  const { session, plan, tasks } = workload;
  if (options.fresh) session.models.folder.startFresh(fingerprint(plan.identity(tasks)));
  return {
    warnings: withWarnings(setup, session.models.warnings).warnings,
    estimate: () => estimateWorkload(workload, setup, options),
    execute: async () =>
      using(new Recorder(recorderSettings(plan.suite), options), async (recorder) =>
        execute(workload, await withHostBudgets(workload, setup), recorder, options),
      ),
    close: () => session.close(),
  };
}

/** This runs the variants' hooks, which a dry run must not. */
async function withHostBudgets({ session, plan, plans }: Workload, setup: ReportSetup): Promise<ReportSetup> {
  const budgets = plans.flatMap((each) => each.arms.map((arm) => ({ arm, budget: each.budgetOf(arm) })));
  const failures = await captureBudgets(plan.suite, budgets, session.models);
  // An interrupted capture has measured nothing that could pass.
  return { ...withWarnings(setup, failures), enforceBudget: setup.enforceBudget && !session.models.halt.reason };
}

async function execute(
  workload: Workload,
  setup: ReportSetup,
  recorder: Recorder,
  options: RunOptions,
): Promise<Result> {
  const { session, plan } = workload;
  const { shard } = options;
  const { confirmations, ...analysis } = await drawRounds(workload, setup, recorder, options);
  if (!shard) return recorder.finish(analysis, session.finish(), setup.baselineReport);
  const stored = withWarnings(setup, session.models.warnings);
  recorder.folder?.write("shard.json", describeShard(plan, stored, shard, confirmations));
  return recorder.finish(recorder.analyse({ ...shardSetup(stored), shard }, session.isWhole), session.finish());
}
