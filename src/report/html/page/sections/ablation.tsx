import type { JSX } from "preact";
import type { SectionEffect } from "../../../../analysis/report.js";
import { formatBytes, formatDollars } from "../../../../core/format.js";
import { pointSize } from "../format.js";
import { type Page, usePage } from "../page.js";
import { type Effect, Forest } from "../parts/forest.js";
import { failuresOf } from "../parts/replies-link.js";
import type { Section } from "../parts/section.js";
import { VerdictLabel } from "../parts/verdict.js";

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
        {pointSize(settings.gate.margin)} points. This holds for these rules and tasks only, and two sections that say
        the same thing each look idle.
      </p>
      <Forest
        name="Effect of removing each section"
        headings={["Section", "Change in adherence without it, in percentage points", "Estimate", "Without it", "Size"]}
        effects={sections.map((section) => toEffect(section, sections, page))}
        margin={settings.gate.margin}
      />
    </>
  );
}

function toEffect(section: SectionEffect, all: readonly SectionEffect[], { armOf }: Page): Effect {
  const { id, model, bytes, difference, low, high, verdict, holdsUp, untested, costPerThousand } = section;
  const arm = armOf(section.arm);
  const largest = Math.max(1, ...all.map((other) => other.bytes));
  return {
    heading: all.some((other) => other.model !== model) ? model : undefined,
    label: id,
    note: holdsUp.length > 0 && `holds up ${holdsUp.join(", ")}`,
    difference,
    low,
    high,
    verdict,
    replies: { arm, view: arm && { rule: holdsUp[0], ...failuresOf(arm.adherence) } },
    cells: [
      <>
        <VerdictLabel verdict={verdict} />
        {untested && (
          <small>
            <b>untested</b>: no rule names it
          </small>
        )}
      </>,
      <>
        {formatBytes(bytes)}
        <span class="size-bar" style={{ width: `${(100 * bytes) / largest}%` }} />
        {Boolean(costPerThousand) && <small>{formatDollars(costPerThousand)} per 1,000 requests</small>}
      </>,
    ],
  };
}
