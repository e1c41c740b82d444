import { MOST_FRESH_DRAWS } from "../analysis/confirm.js";
import { MOST_ROUNDS } from "../analysis/rounds.js";
import { armKey } from "../core/transcript.js";
import type { Arm } from "../plan/arms.js";
import type { Estimate } from "../run/types.js";
import type { ReportSetup } from "./report-setup.js";
import type { RunOptions } from "./types.js";
import type { Workload } from "./workload.js";

/** In simulation, confirming suspects where nothing changed takes less than this share of one arm's calls. */
export const CONFIRMATION_SHARE = 0.25;

/** The first round, and what may follow it. */
export async function estimateWorkload(workload: Workload, setup: ReportSetup, options: RunOptions): Promise<Estimate> {
  const { session, plan, plans, reruns, arms, tasks, trialsOf } = workload;
  const estimate = await session.estimate({ trials: trialsOf(tasks) });
  if (options.untilClear) estimate.mostRepeats = plan.suite.repeats * 2 ** (MOST_ROUNDS - 1);

  const gated = new Set(setup.pairs?.flatMap((pair) => (pair.gated ? armKey(pair.candidate) : [])));
  const isRedrawnAlone = (arm: Arm): boolean => !!setup.redrawsAlone && !reruns.some(({ today }) => today === arm);
  const redrawn = [
    ...arms.filter((arm) => gated.has(armKey(arm.id)) || isRedrawnAlone(arm)),
    ...reruns.map(({ arm }) => arm),
  ];
  if (redrawn.length === 0) return estimate;
  const sample = tasks.filter((_, index) => index % (1 / CONFIRMATION_SHARE) === 0);
  const trials = plans.flatMap((each) =>
    each.trials({
      arms: redrawn.filter((arm) => each.arms.includes(arm)),
      tasks: sample,
      draw: "estimate",
      rulesOnly: true,
    }),
  );
  const { calls, cost } = await session.estimate({ trials });
  const mostForOneTask = Math.ceil((2 * MOST_FRESH_DRAWS * calls) / trials.length);
  return { ...estimate, confirmation: { calls, cost: cost?.typical ?? null, mostForOneTask } };
}
