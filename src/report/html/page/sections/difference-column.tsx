import type { JSX } from "preact";
import { refKey } from "../../../arm-labels.js";
import type { Arm } from "../arms.js";
import { interval } from "../format.js";
import type { Page } from "../page.js";

/** An arm's difference from its baseline in a measure that gets no verdict, since neither direction is good in itself. */
export function differenceColumn(
  { report, armOf, nameOf }: Page,
  metric: "words" | "drift",
  format: (difference: number) => string,
): (arm: Arm) => JSX.Element | undefined {
  const comparisons = report.comparisons.filter((comparison) => comparison.metric === metric);
  const hasSeveralBaselines = new Set(comparisons.map(({ baseline }) => refKey(baseline))).size > 1;
  return (arm) => {
    const found = comparisons.find(({ candidate }) => armOf(candidate) === arm);
    return (
      found && (
        <>
          {format(found.difference)}
          <small>{interval(found.low, found.high, format)}</small>
          {hasSeveralBaselines && <small>against {nameOf(found.baseline)}</small>}
        </>
      )
    );
  };
}
