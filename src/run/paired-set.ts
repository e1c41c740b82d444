import { plannedRequests } from "../plan/request.js";
import type { Trial } from "../plan/trials.js";
import type { Played } from "./conversation.js";
import type { Models } from "./models.js";
import { simulatorRequest } from "./simulated-user.js";
import type { Ceilings, SpendCap } from "./spend-cap.js";

/** One repeat of one task under all of a model's arms. Under a spending cap, these start and count together or not at all. */
export class PairedSet<Result extends Played> {
  private readonly cap: SpendCap;
  private readonly ceilings: () => Ceilings;
  private readonly size: number;
  private readonly results: Result[] = [];
  private admission?: Promise<void>;
  private close?: (cost: number) => void;
  private cost = 0;

  constructor(models: Models, cap: SpendCap, trials: readonly Trial[]) {
    this.cap = cap;
    this.size = trials.length;
    this.ceilings = () => ceilingsOf(models, trials);
  }

  /** Asked at the first reply that is not cached, so a set that is already paid for always goes through. */
  readonly admit = (): Promise<void> => {
    this.admission ??= this.cap.admitSet(this.ceilings()).then((close) => {
      this.close = close;
    });
    return this.admission;
  };

  /** Gives every result once the last is in. */
  add(result: Result): Result[] {
    for (const { cost } of result.transcript.turns) this.cost += cost ?? 0;
    this.cost += result.userCost;
    if (this.results.push(result) < this.size) return [];
    this.close?.(this.cost);
    return this.results;
  }
}

function ceilingsOf(models: Models, trials: readonly Trial[]): Ceilings {
  const ceilings: Ceilings = { whole: 0, oneCallEach: 0 };
  let dearestOfAll = 0;
  for (const trial of trials) {
    let [replyTokens, dearestCall] = [0, 0];
    const weigh = (dollars: number, setting: string | undefined): void => {
      dearestCall = Math.max(dearestCall, dollars);
      if (dollars > dearestOfAll) [dearestOfAll, ceilings.setting] = [dollars, setting];
    };
    for (const { step, request } of plannedRequests(trial)) {
      const model = models.clientOf(step.model).spending;
      if (step.simulated && trial.task.simulate) {
        const simulator = models.clientOf(trial.task.simulate.model).spending;
        const asked = simulatorRequest(trial.task.simulate, []);
        ceilings.whole += simulator.ceiling(asked, replyTokens);
        weigh(simulator.ceiling(asked), simulator.setting("simulator"));
        replyTokens += simulator.mostOutputTokens;
      }
      ceilings.whole += model.ceiling(request, replyTokens);
      weigh(model.ceiling(request), model.setting());
      if (step.probe === undefined) replyTokens += model.mostOutputTokens;
    }
    ceilings.oneCallEach += dearestCall;
  }
  return ceilings;
}
