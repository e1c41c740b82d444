import type { JSX } from "preact";
import { formatCount } from "../../../../core/format.js";
import { formatConfidence } from "../../../../core/metric.js";
import { PICKS_NOTE } from "../../../../wording/preferences.js";
import { type Judged, judgedOn, shorterWon, splitText } from "../../../sections/preferences.js";
import { type Page, type Section, usePage } from "../page.js";
import { type Effect, Forest } from "../parts/forest.js";

export const preferences: Section = {
  id: "preferences",
  label: "Preferences",
  title: "Which reply the judge prefers",
  isShown: (page) => effectsOf(page).length > 0,
  Body: Preferences,
};

function Preferences(): JSX.Element {
  const page = usePage();
  return (
    <>
      <p class="lede">{PICKS_NOTE} The lead is the share of wins less the share of losses.</p>
      <Forest
        name="Preferences"
        headings={["Setup", "Lead in percentage points", "Estimate", "Verdict"]}
        effects={effectsOf(page)}
        margin={page.report.settings.gate.margin}
      />
    </>
  );
}

function effectsOf(page: Page): Effect[] {
  const { preferences: asked = [], comparisons } = page.report;
  return asked.flatMap(({ id, ask }) =>
    judgedOn(id, comparisons).map((row) => ({ heading: `${id}: ${ask}`, ...toEffect(row, page) })),
  );
}

function toEffect(comparison: Judged, { armOf, nameOf }: Page): Effect {
  const { baseline, candidate, difference, low, high, verdict, gated, confidence, picks } = comparison;
  const shorter = shorterWon(picks);
  const ties = picks.ties > 0 ? `, ${formatCount(picks.ties)} tied` : "";
  return {
    label: nameOf(candidate),
    note: `against ${nameOf(baseline)}${gated ? " · gated" : ""}`,
    difference,
    low,
    high,
    verdict,
    replies: { arm: armOf(candidate), view: { beside: nameOf(baseline) } },
    remarks: [
      `${formatCount(picks.wins)} won, ${formatCount(picks.losses)} lost${ties}`,
      `${splitText(picks)} split`,
      shorter && `shorter won ${shorter}`,
      confidence ? `${formatConfidence(confidence)} interval` : undefined,
    ],
  };
}
