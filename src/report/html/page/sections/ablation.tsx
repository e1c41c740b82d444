import type { JSX } from "preact";
import { isUntested } from "../../../../analysis/metrics.js";
import type { SectionEffect } from "../../../../analysis/report.js";
import { formatBytes, formatDollars } from "../../../../core/format.js";
import { ADHERENCE } from "../../../../core/metric.js";
import { refKey } from "../../../arm-labels.js";
import { pointSize } from "../format.js";
import { type Page, type Section, usePage } from "../page.js";
import { type Effect, Forest } from "../parts/forest.js";
import { repliesBehindChange } from "../parts/replies-link.js";

export const ablation: Section = {
  id: "sections",
  label: "Sections",
  title: "What removing each section did",
  isShown: ({ report }) => Boolean(report.sections?.length),
  Body: Ablation,
};

function Ablation(): JSX.Element {
  const page = usePage();
  const { sections = [], settings } = page.report;
  return (
    <>
      <p class="lede">
        To the left, adherence fell without the section. Intervals allow for the number of sections, and their left ends
        show how large a loss could have been missed. The shaded band is the margin of ±
        {pointSize(settings.gate.margin)} points. Choose a section to read the replies with it and without.
      </p>
      <Forest
        name="Effect of removing each section"
        headings={["Section", "Change in adherence without it, in percentage points", "Estimate", "Without it"]}
        effects={sections.map((section) => toEffect(section, sections, page))}
        margin={settings.gate.margin}
      />
    </>
  );
}

function toEffect(section: SectionEffect, all: readonly SectionEffect[], page: Page): Effect {
  const { id, model, bytes, difference, low, high, verdict, holdsUp, costPerThousand } = section;
  const comparison = page.report.comparisons.find(
    ({ metric, candidate }) => metric === ADHERENCE && refKey(candidate) === refKey(section.arm),
  );
  const cost = costPerThousand ? `, ${formatDollars(costPerThousand)} per 1,000 requests` : "";
  return {
    heading: all.some((other) => other.model !== model) ? model : undefined,
    label: id,
    note: formatBytes(bytes) + cost,
    difference,
    low,
    high,
    verdict,
    replies:
      holdsUp.length > 0
        ? { arm: page.armOf(section.arm), view: { rule: holdsUp[0], outcome: "fail" } }
        : comparison && repliesBehindChange(comparison, [comparison.baselineMean, comparison.candidateMean], {}, page),
    remarks: [
      holdsUp.length > 0 && `holds up ${holdsUp.join(", ")}`,
      isUntested(section) && "untested: no rule names it",
    ],
  };
}
