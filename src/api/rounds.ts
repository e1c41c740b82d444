import type { Redraw } from "../analysis/confirm.js";
import { isDecided, plannedLooks } from "../analysis/looks.js";
import type { ReportInput } from "../analysis/report-input.js";
import { InputError } from "../core/errors.js";
import { armKey, type ScoredTrial } from "../core/transcript.js";
import type { Analysis } from "../report/build.js";
import { type Analyse, confirmed, untilClear } from "../report/decide.js";
import type { Models } from "../run/models.js";
import { CONFIRMATION_SHARE } from "./estimate.js";
import type { Recorder } from "./recorder.js";
import { type ReportSetup, withWarnings } from "./report-setup.js";
import type { RunOptions } from "./types.js";
import type { Workload } from "./workload.js";

/** Draws the tasks, in parts under `stopEarly`; then more repeats under `untilClear`; then the gate's suspects again. */
export async function drawRounds(
  workload: Workload,
  setup: ReportSetup,
  recorder: Recorder,
  options: RunOptions,
): ReturnType<typeof confirmed> {
  const { session, plan, tasks, trialsOf } = workload;
  const { models } = session;
  let isWhole = true;
  let stage: Partial<ReportInput> = options.shard ? { shard: options.shard, taskCount: plan.suite.tasks.length } : {};
  const analyse: Analyse = (more) =>
    recorder.analyse({ ...withWarnings(setup, models.warnings), ...stage, ...more }, isWhole);

  const looks = options.stopEarly ? plannedLooks(tasks.length) : [tasks.length];
  for (const [index, to] of looks.entries()) {
    await recorder.record(session.run(trialsOf(tasks.slice(looks[index - 1] ?? 0, to))));
    isWhole = session.isWhole;
    if (looks.length > 1) stage = { look: { index, tasks: to, of: tasks.length } };
    if (to < tasks.length && isDecided(analyse({}).report)) break;
  }
  if (options.untilClear) {
    stage = await untilClear(analyse, setup.settings, {
      canAfford: (analysis) => canDouble(analysis, models, options.maxCost),
      async draw(repeats) {
        await recorder.record(session.run(trialsOf(tasks, repeats)));
        // A round that the cap cut short is still so many more pairs of replies.
        isWhole = models.stops.every((stop) => stop === models.cap?.refusal);
      },
    });
  }
  return confirmed(analyse, redrawIn(workload, recorder));
}

/** By what the replies cost when they were drawn, so that a rerun from the cache stops where the first run did. */
function canDouble({ report }: Analysis, { activity, cap }: Models, maxCost = Number.POSITIVE_INFINITY): boolean {
  const replies = report.arms.reduce(
    (sum, { cost, sameAs, unchanged }) => sum + (sameAs || unchanged ? 0 : (cost ?? 0)),
    0,
  );
  const doubled = 2 * (replies + (activity.judgeSpent ?? 0));
  return !cap?.refusal && doubled * (report.gate ? 1 + CONFIRMATION_SHARE / 2 : 1) <= maxCost;
}

/** Plays a confirmation's draws in the session, so that they are cached, capped and batched like any others. */
function redrawIn({ session, plan: { suite }, plans }: Workload, recorder: Recorder): Redraw {
  const sides = new Map(plans.flatMap((plan) => plan.arms.map((arm) => [armKey(arm.id), { plan, arm }] as const)));
  const byId = new Map(suite.tasks.map((task) => [task.id, task]));
  return async (draws) => {
    const trials = draws.flatMap(({ arm, task: id, repeat, label: draw }) => {
      const [side, task] = [sides.get(armKey(arm)), byId.get(id)];
      if (!side || !task) throw new Error(`No plan has the task ${id} under ${armKey(arm)}.`);
      return side.plan.trials({ arms: [side.arm], tasks: [task], repeats: [repeat, repeat], draw, rulesOnly: true });
    });
    const drawn: ScoredTrial[] = [];
    try {
      for await (const trial of session.run(trials)) drawn[trial.index] = trial;
    } catch (error) {
      // The baseline's model may be retired, or lack a key here. The run that was paid for still gets its report.
      if (!(error instanceof InputError)) throw error;
      session.models.warn(error.message);
    }
    for (const trial of drawn) if (trial) recorder.keepFreshDraw(trial);
    return Array.from(drawn, (trial) => trial?.transcript);
  };
}
