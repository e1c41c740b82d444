import type { Arm } from "../plan/arms.js";
import { scriptConversation } from "../prompt/script.js";
import type { Task } from "../prompt/types.js";
import { plannedRequests } from "./request.js";
import type { Session } from "./session.js";
import type { Ceilings, SpendCap } from "./spend-cap.js";

/** One repeat of one task under all of a model's arms. Under a spending cap, these start and count together or not at all. */
export class PairedSet<Result> {
  private readonly cap: SpendCap;
  private readonly ceilings: () => Ceilings;
  private readonly size: number;
  private readonly results: Result[] = [];
  private admission?: Promise<void>;
  private close?: (cost: number) => void;
  private cost = 0;

  constructor(session: Session, cap: SpendCap, arms: readonly Arm[], task: Task, repeat: number) {
    this.cap = cap;
    this.size = arms.length;
    this.ceilings = () => ceilingsOf(session, arms, task, repeat);
  }

  /** Asked at the first reply that is not cached, so a set that is already paid for always goes through. */
  readonly admit = (): Promise<void> => {
    this.admission ??= this.cap.admitSet(this.ceilings()).then((close) => {
      this.close = close;
    });
    return this.admission;
  };

  /** Gives every result once the last is in. */
  add(result: Result, cost: number): Result[] {
    this.cost += cost;
    if (this.results.push(result) < this.size) return [];
    this.close?.(this.cost);
    return this.results;
  }
}

function ceilingsOf(session: Session, arms: readonly Arm[], task: Task, repeat: number): Ceilings {
  const ceilings = { whole: 0, oneCallEach: 0 };
  for (const { setup } of arms) {
    let [replyTokens, dearestCall] = [0, 0];
    for (const { step, request } of plannedRequests({ setup, task, script: scriptConversation(setup, task, repeat) })) {
      const lane = session.laneOf(step.model);
      ceilings.whole += lane.ceiling(request, replyTokens);
      dearestCall = Math.max(dearestCall, lane.ceiling(request));
      if (step.probe === undefined) replyTokens += step.model.maxTokens;
    }
    ceilings.oneCallEach += dearestCall;
  }
  return ceilings;
}
