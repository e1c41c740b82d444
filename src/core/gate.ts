import { ADHERENCE, type Measure } from "./metric.js";

/** A metric is `adherence`, a group such as `style`, or `rule:ID`. */
export interface GateSettings {
  /** Differences within ± this are `equivalent`. */
  margin: number;
  /** The rates whose verdicts can fail the gate. */
  metrics: readonly string[];
  /** False where the suite names its own `metrics`. Otherwise each rule's rate is gated as well. */
  everyRule?: boolean;
  /** How many tasks may break. */
  maxBroken?: number;
  /** The lowest rate allowed, by metric. */
  floors: Readonly<Record<string, number>>;
  /** One failure of such a rule, or in such a task, fails the gate. */
  mustPass: { rules: readonly string[]; tasks: readonly string[] };
  /** How much the first request may grow over the baseline's: bytes, or a share such as 0.1. */
  maxGrowth?: { bytes: number } | { share: number };
  /** How much the mean reply may rise over the baseline's, as a share. A negative one demands a saving. */
  maxRise?: Partial<Record<Measure, number>>;
}

export const DEFAULT_GATE: GateSettings = {
  margin: 0.05,
  metrics: [ADHERENCE],
  floors: {},
  mustPass: { rules: [], tasks: [] },
};

/** A report of promptstat 0.1 does not say whether its `metrics` were the suite's choice. */
export function gatesEveryRule({ everyRule, metrics }: GateSettings): boolean {
  return everyRule ?? String(metrics) === ADHERENCE;
}
