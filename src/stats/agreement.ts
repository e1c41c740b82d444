import { ALPHA } from "../core/metric.js";
import type { Interval } from "./moments.js";
import { estimateRate } from "./rate.js";

/** How many replies fall in each cell of the table of label against outcome. */
export interface Confusion {
  bothFail: number;
  /** Labelled `fail`, and passed by the rule. */
  missed: number;
  /** Labelled `pass`, and failed by the rule. */
  falseAlarms: number;
  bothPass: number;
}

type Share = Interval & { rate: number };

/** A failure is the positive case, since it is what a rule is there to find. Null has nothing to be measured on. */
export interface Agreement extends Confusion {
  /** The share of replies labelled `fail` that the rule fails, with a 95% interval. */
  sensitivity: Share | null;
  /** The share of replies labelled `pass` that the rule passes, with a 95% interval. */
  specificity: Share | null;
  /** Agreement beyond chance (Cohen 1960): 1 is perfect, and 0 is what guessing gives. */
  kappa: number | null;
}

export function estimateAgreement(cells: Confusion): Agreement {
  const { bothFail, missed, falseAlarms, bothPass } = cells;
  const byChance = (bothFail + missed) * (missed + bothPass) + (bothFail + falseAlarms) * (falseAlarms + bothPass);
  const hasBothLabels = bothFail + missed > 0 && bothPass + falseAlarms > 0;
  return {
    ...cells,
    sensitivity: share(bothFail, missed),
    specificity: share(bothPass, falseAlarms),
    // With one kind of label, kappa is 0 or 0/0 however good the rule is.
    kappa: hasBothLabels ? (2 * (bothFail * bothPass - missed * falseAlarms)) / byChance : null,
  };
}

function share(right: number, wrong: number): Share | null {
  const outcomes = Array.from({ length: right + wrong }, (_, index) => (index < right ? 1 : 0));
  if (outcomes.length === 0) return null;
  return { ...estimateRate(outcomes, outcomes.length, ALPHA), rate: right / outcomes.length };
}
