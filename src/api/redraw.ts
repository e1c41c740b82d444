import type { Redraw } from "../analysis/confirm.js";
import { InputError } from "../core/errors.js";
import { armKey, type ScoredTrial, type Transcript } from "../core/transcript.js";
import type { Plan } from "../plan/plan.js";
import type { Session } from "../run/session.js";

/** Plays a confirmation's draws in the session, so that they are cached, capped and batched like any others. */
export function redrawIn(
  session: Session,
  plans: readonly Plan[],
  listener: { onTrial?(trial: ScoredTrial): void; onRefusal?(message: string): void } = {},
): Redraw {
  const arms = new Map(plans.flatMap((plan) => plan.arms.map((arm) => [armKey(arm.id), { plan, arm }] as const)));
  const tasks = new Map(plans.flatMap(({ suite }) => suite.tasks.map((task) => [task.id, task] as const)));
  return async (draws) => {
    const trials = draws.flatMap(({ arm: id, task: name, repeat, label }) => {
      const [planned, task] = [arms.get(armKey(id)), tasks.get(name)];
      if (!planned || !task) throw new Error(`No plan has the task ${name} under ${armKey(id)}.`);
      return planned.plan.trials({
        arms: [planned.arm],
        tasks: [task],
        repeats: [repeat, repeat],
        draw: label,
        rulesOnly: true,
      });
    });
    const drawn: ScoredTrial[] = [];
    try {
      for await (const trial of session.run(trials)) drawn[trial.index] = trial;
    } catch (error) {
      // The baseline's model may be retired, or lack a key here. The run that was paid for still gets its report.
      if (!(error instanceof InputError)) throw error;
      listener.onRefusal?.(error.message);
    }
    return Array.from(drawn, (trial): Transcript | undefined => {
      if (trial) listener.onTrial?.(trial);
      return trial?.transcript;
    });
  };
}
