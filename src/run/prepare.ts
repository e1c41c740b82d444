import { RunStopped } from "../core/errors.js";
import type { Arm } from "../plan/arms.js";
import { trialsOf } from "../plan/trials.js";
import { scriptConversation } from "../prompt/script.js";
import type { Lane } from "./lane.js";
import { cacheOnly, playTrial } from "./play.js";
import type { Plan } from "./schedule.js";
import type { Session } from "./session.js";

/**
 * Readies every model that has a call to make before any makes one, so that a missing key for the second costs
 * nothing on the first. A model whose replies are all cached needs no key, and is left alone.
 */
export async function prepareLanes(session: Session, plan: Plan): Promise<void> {
  // A lone model readies itself at its first call.
  if (session.allLanes.length === 1) return;
  const armModels = new Set(plan.arms.map(({ setup }) => setup.model));
  const armLanes = new Set([...armModels].map((model) => session.laneOf(model)));
  const needed: Lane[] = [];
  for (const model of armModels) {
    const arms = plan.arms.filter(({ setup }) => setup.model === model);
    if (await hasCallToMake(session, arms, plan)) needed.push(session.laneOf(model));
  }
  if (needed.length > 0) needed.push(...session.allLanes.filter((lane) => !armLanes.has(lane)));
  try {
    // A download is slow and a missing key is quick to find, so the keys go first.
    const isLocal = (lane: Lane): number => Number(lane.model.provider === "local");
    for (const lane of needed.sort((a, b) => isLocal(a) - isLocal(b))) await lane.prepare();
  } catch (error) {
    if (!(error instanceof RunStopped)) throw error;
  }
}

async function hasCallToMake(session: Session, arms: readonly Arm[], { tasks, repeats }: Plan): Promise<boolean> {
  for (const trial of trialsOf(arms, tasks, repeats)) {
    const script = scriptConversation(trial.arm.setup, trial.task, trial.repeat);
    if ((await playTrial(session, trial, script, { ask: cacheOnly(session), sharesSystem: false })).wasStopped)
      return true;
  }
  return false;
}
