import { RunStopped } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import type { Transcript } from "../core/transcript.js";
import type { Trial } from "../plan/trials.js";
import type { Script } from "../prompt/types.js";
import type { Ask, Call } from "./call.js";
import { type Player, playConversation } from "./conversation.js";
import type { Session } from "./session.js";

/** Plays a trial through the cache and the models. `player.ask` is `session.ask`, or wraps it. */
export async function playTrial(
  session: Session,
  trial: Trial,
  script: Script,
  player: Player,
): Promise<{ transcript: Transcript; wasStopped: boolean }> {
  const { provider } = session.laneOf(trial.arm.setup.model);
  if (!provider.ownsHistory) return playConversation(trial, script, player);

  // A host can't be handed half a conversation, so its replies are cached, and drawn again, as a whole.
  const whole = fingerprint(script.steps.map(({ messages }) => messages));
  const inWhole = (call: Call): Call => ({ ...call, draw: `${call.draw} ${whole}` });
  const { wasStopped: redraw } = await playConversation(trial, script, {
    sharesSystem: false,
    ask: (call) => cacheOnly(session)(inWhole(call)),
  });
  try {
    return await playConversation(trial, script, {
      ...player,
      ask: (call) => player.ask({ ...inWhole(call), redraw }),
    });
  } finally {
    provider.endConversation?.(String(trial.index));
  }
}

/** Stops a conversation at its first reply that is not cached. */
export function cacheOnly(session: Session): Ask {
  return async (call) => {
    const lane = session.laneOf(call.model);
    const draw = lane.cached(lane.keyOf(call));
    if (!draw) throw new RunStopped("Not cached.");
    return draw;
  };
}
