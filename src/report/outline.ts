import type { Details, Report } from "../analysis/report.js";
import { nameArms } from "./arm-names.js";
import type { Section } from "./document.js";
import { intervalTitle } from "./figures.js";
import { ablationSection } from "./sections/ablation.js";
import { bestSection, leftOutSection, modelGridSection, moversSection } from "./sections/across.js";
import { breakdownSections } from "./sections/breakdowns.js";
import { comparisonsSection } from "./sections/comparisons.js";
import { brokenRulesSection, gateSection } from "./sections/failures.js";
import { armsSection, errorsSection } from "./sections/overview.js";

/** A report's sections by their role, for each renderer to put in its own order. */
export interface Outline {
  arms: Section[];
  /** Where and how the arms fail. */
  detail: Section[];
  /** What the findings rest on. */
  results: Section[];
  gate: Section[];
}

export function outline(report: Report, details: Details): Outline {
  const names = nameArms(report.arms);
  const present = (...sections: Section[]): Section[] => sections.filter((section) => section.blocks.length > 0);
  const isCompare = report.kind === "compare";
  const isAblation = report.kind === "ablate";
  const againstEarlier = isCompare || report.comparisons.some((comparison) => comparison.gated);
  return {
    arms: present(armsSection(report, names), errorsSection(details, names)),
    detail: present(
      // An ablation asks about the whole prompt, and its sections would fill these tables with near copies.
      ...breakdownSections(
        isAblation ? report.arms.filter((arm) => arm.isBaseline) : report.arms,
        names,
        intervalTitle(report),
      ),
      ...(isCompare ? [] : [brokenRulesSection(report, details, names)]),
      ...(againstEarlier ? [moversSection(report, names)] : []),
    ),
    results: isAblation
      ? present(ablationSection(report))
      : present(
          modelGridSection(report),
          ...(isCompare ? [bestSection(report, names)] : []),
          comparisonsSection(report, names),
          leftOutSection(report),
        ),
    gate: present(gateSection(report, details)),
  };
}
