import type { JSX } from "preact";
import { judgedOf } from "../../../../analysis/pick-tally.js";
import type { Comparison, Picks } from "../../../../analysis/report.js";
import { formatConfidence } from "../../../../core/confidence.js";
import { formatCount } from "../../../../core/format.js";
import { preferenceMetric } from "../../../../core/metric.js";
import { PICKS_NOTE } from "../../../../wording/preferences.js";
import { percent } from "../../../figures.js";
import { type Page, usePage } from "../page.js";
import { type Effect, Forest } from "../parts/forest.js";
import type { Section } from "../parts/section.js";
import { VerdictLabel } from "../parts/verdict.js";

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
        headings={["Arm", "Lead in percentage points", "Estimate", "Verdict"]}
        effects={effectsOf(page)}
        margin={page.report.settings.gate.margin}
      />
    </>
  );
}

function effectsOf(page: Page): Effect[] {
  const { preferences: asked = [], comparisons } = page.report;
  return asked.flatMap(({ id, ask }) =>
    comparisons.flatMap((row) =>
      row.metric === preferenceMetric(id) && row.picks && (row.low !== 0 || row.high !== 0)
        ? { heading: `${id}: ${ask}`, ...toEffect(row, row.picks, page) }
        : [],
    ),
  );
}

function toEffect(comparison: Comparison, picks: Picks, { armOf, nameOf }: Page): Effect {
  const { baseline, candidate, difference, low, high, verdict, gated, confidence } = comparison;
  const decided = picks.shorterWon + picks.longerWon;
  const ties = picks.ties > 0 ? `, ${formatCount(picks.ties)} tied` : "";
  return {
    label: nameOf(candidate),
    note: `against ${nameOf(baseline)}${gated ? " · gated" : ""}`,
    difference,
    low,
    high,
    verdict,
    replies: { arm: armOf(candidate), view: { beside: nameOf(baseline) } },
    cells: [
      <>
        {verdict && <VerdictLabel verdict={verdict} />}
        <small>
          {formatCount(picks.wins)} won, {formatCount(picks.losses)} lost{ties}
        </small>
        <small>
          {formatCount(picks.splits)} split ({percent(picks.splits / judgedOf(picks))})
        </small>
        {decided > 0 && (
          <small>
            shorter won {formatCount(picks.shorterWon)} of {formatCount(decided)}
          </small>
        )}
        {confidence && <small>{formatConfidence(confidence)} interval</small>}
      </>,
    ],
  };
}
