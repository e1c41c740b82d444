import { RunStopped } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import type { Trial } from "../plan/trials.js";
import type { Ask, Call } from "./call.js";
import { type Played, type Player, playConversation } from "./conversation.js";
import type { Models } from "./models.js";

let conversations = 0;

/** Plays a trial through the cache and the models. `player.ask` is `models.ask`, or wraps it. */
export async function playTrial(models: Models, trial: Trial, player: Player): Promise<Played> {
  const { provider } = models.clientOf(trial.arm.setup.model);
  const name = String(conversations++);
  const askUser: Ask = (call) =>
    player.ask(call).finally(() => models.clientOf(call.model).provider.endConversation?.(call.conversation));
  if (!provider.ownsHistory) return playConversation(trial, name, player, askUser);

  // A host can't be handed half a conversation, so its replies are cached, and drawn again, as a whole.
  const whole = fingerprint(trial.script.steps.map(({ messages }) => messages));
  const inWhole = (call: Call): Call => ({ ...call, draw: `${call.draw} ${whole}` });
  const cached = cacheOnly(models);
  const { wasStopped: redraw } = await playConversation(
    trial,
    name,
    { ...cached, ask: (call) => cached.ask(inWhole(call)) },
    cached.ask,
  );
  try {
    return await playConversation(
      trial,
      name,
      { ...player, ask: (call) => player.ask({ ...inWhole(call), redraw }) },
      askUser,
    );
  } finally {
    provider.endConversation?.(name);
  }
}

export async function isCached(models: Models, trial: Trial): Promise<boolean> {
  return !(await playTrial(models, trial, cacheOnly(models))).wasStopped;
}

/** Stops a conversation at its first reply that is not cached. */
function cacheOnly(models: Models): Player {
  const stop = (): never => {
    throw new RunStopped("Not cached.");
  };
  const ask: Ask = async (call) => {
    const client = models.clientOf(call.model);
    return client.cached(client.keyOf(call)) ?? stop();
  };
  return { ask, tools: models.tools.cachedOr(stop), sharesSystem: false };
}
