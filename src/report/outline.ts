import type { Report } from "../analysis/report.js";
import type { Details } from "../analysis/report-details.js";
import { ADHERENCE } from "../core/metric.js";
import { labelArms, refKey } from "./arm-labels.js";
import type { Depth, Section } from "./document.js";
import { intervalTitle } from "./figures.js";
import { ablationSection } from "./sections/ablation.js";
import { bestSection, leftOutSection, modelGridSection, moversSection } from "./sections/across.js";
import { breakdownSections } from "./sections/breakdowns.js";
import { comparisonsSection } from "./sections/comparisons.js";
import { brokenRulesSection, failingReply, gateSection } from "./sections/failures.js";
import { countsSection, perReplySection, ratiosSection } from "./sections/measures.js";
import { armsSection, errorsSection } from "./sections/overview.js";
import { preferenceSections } from "./sections/preferences.js";

/** A report's sections by their role, for each renderer to put in its own order. */
export interface Outline {
  arms: Section[];
  /** Where and how the arms fail. */
  detail: Section[];
  /** What the findings rest on. */
  results: Section[];
  gate: Section[];
}

export function outline(report: Report, details: Details, depth: Depth): Outline {
  const names = labelArms(report.arms);
  const present = (...sections: (Section | false)[]): Section[] =>
    sections.filter((section): section is Section => section && section.blocks.length > 0);
  const isCompare = report.kind === "compare";
  const isAblation = report.sections !== undefined;
  const isGated = report.comparisons.some((comparison) => comparison.gated);
  const isQuotedByGate = depth === "brief" && report.gate?.failures.some((failure) => failingReply(failure, details));
  // An earlier version whose replies are today's would only repeat its row.
  const repeated = report.comparisons.filter(
    ({ metric, low, high }) => metric === ADHERENCE && low === 0 && high === 0,
  );
  const arms = report.arms.filter(
    (arm) => !arm.extra || !repeated.some(({ baseline }) => refKey(baseline) === refKey(arm)),
  );
  // An ablation asks about the whole prompt, and its sections would fill these tables with near copies.
  const subjects = arms.filter((arm) => (isAblation ? arm.isBaseline : !arm.sameAs));
  return {
    arms: present(
      armsSection(report, isAblation && depth === "brief" ? subjects : arms, names),
      errorsSection(report, details, names),
    ),
    detail: present(
      ...breakdownSections(subjects, names, intervalTitle(report), depth),
      !isCompare && !isQuotedByGate && brokenRulesSection(subjects, details, names, depth),
      (isCompare || (isGated && depth === "full")) && moversSection(report, names),
    ),
    results: isAblation
      ? present(
          ablationSection(report, depth),
          depth === "full" && perReplySection(report, report.arms, names),
          depth === "full" && ratiosSection(report, names, depth),
          ...preferenceSections(report, names, depth),
        )
      : present(
          modelGridSection(report),
          isCompare && bestSection(report, names),
          perReplySection(report, subjects, names),
          ratiosSection(report, names, depth),
          countsSection(report, names, depth),
          comparisonsSection(report, names, depth),
          ...preferenceSections(report, names, depth),
          leftOutSection(report),
        ),
    gate: present(gateSection(report, details, names, depth)),
  };
}
