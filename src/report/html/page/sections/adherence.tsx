import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import { highestArms } from "../../../../analysis/metrics.js";
import { BASELINE_SOURCE } from "../../../../analysis/report.js";
import { formatCount } from "../../../../core/format.js";
import { formatConfidence } from "../../../../core/metric.js";
import { distinct } from "../../../document.js";
import { percent } from "../../../figures.js";
import { countsAside } from "../../../sections/overview.js";
import type { Arm } from "../arms.js";
import { interval } from "../format.js";
import { type Page, type Section, usePage } from "../page.js";
import { HeatMap } from "../parts/heat-map.js";
import { failuresOf, RepliesLink } from "../parts/replies-link.js";
import { Estimate, type Row, RowChart } from "../parts/row-chart.js";

export const adherence: Section = {
  id: "adherence",
  label: "Adherence",
  title: "Adherence",
  isShown: ({ arms }) => arms.length > 0,
  Body: Adherence,
};

const scale = scaleLinear([0, 1], [0, 100]);

function Adherence(): JSX.Element {
  const page = usePage();
  const floor = page.report.settings.gate.floors.adherence;
  return (
    <>
      <p class="lede">
        The share of scored replies that fail no rule, with its {formatConfidence(page.report.confidence)} interval. A
        setup is one variant of the prompt, with any reminder, on one model.
      </p>
      <RowChart
        name="Adherence of each setup"
        headings={["Setup", "Replies that fail no rule", "Estimate", "Replies"]}
        rows={page.arms.map((arm) => toRow(arm, page))}
        scale={scale}
        ticks={[0, 0.25, 0.5, 0.75, 1]}
        formatTick={percent}
        signposts={floor === undefined ? [] : [{ at: floor, label: `floor ${percent(floor)}` }]}
      />
      <ModelsByVariants arms={page.arms} />
    </>
  );
}

function toRow(arm: Arm, page: Page): Row {
  const { rate, low, high } = arm.adherence;
  const isComparedWith = [...page.baselines.values()].flat().includes(arm);
  return {
    heading: arm.heading,
    label: arm.shortName,
    note: standing(arm, isComparedWith, page).join(" · "),
    marks: rate !== null && (
      <Estimate
        scale={scale}
        value={rate}
        low={low}
        high={high}
        class={isComparedWith && !page.baselines.has(arm) ? "baseline" : ""}
      />
    ),
    replies: { arm, view: failuresOf(arm.adherence) },
    cells: [
      rate === null ? (
        "not scored"
      ) : (
        <>
          <b>{percent(rate)}</b>
          <small>{interval(low, high, percent)}</small>
        </>
      ),
      <>
        {formatCount(arm.counts.passed)} passed, {formatCount(arm.counts.failed)} failed
        {arm.counts.error > 0 && (
          <small>
            <RepliesLink arm={arm} view={{ outcome: "error" }}>
              {formatCount(arm.counts.error)} not scored
            </RepliesLink>
          </small>
        )}
        <small>{countsAside([arm])}</small>
      </>,
    ],
  };
}

function standing(arm: Arm, isComparedWith: boolean, { report, earlierArms, armOf }: Page): string[] {
  const best = report.best.find((entry) => highestArms({ best: [entry] }).some((ref) => armOf(ref) === arm));
  return [
    isComparedWith && arm.source !== BASELINE_SOURCE && (earlierArms.length > 0 ? "the suite’s baseline" : "baseline"),
    best && (best.tiedWith ? "joint highest" : best.clear ? "highest" : "highest, but not clearly"),
    arm.unchanged && "unchanged, so not run again",
  ].filter((note) => typeof note === "string");
}

function ModelsByVariants({ arms }: { arms: Arm[] }): JSX.Element | null {
  const models = distinct(arms.map(({ model }) => model));
  const setups = distinct(arms.map(({ shortName }) => shortName));
  if (models.length < 2 || setups.length < 2 || setups.length === arms.length) return null;
  return (
    <>
      <h3>Models and variants</h3>
      <HeatMap
        name="Adherence by model and variant"
        rows={setups.map((name) => ({ name }))}
        columns={models.map((name) => ({ name }))}
        cell={(row, column) => {
          const arm = arms.find((other) => other.shortName === setups[row] && other.model === models[column]);
          return arm && arm.adherence.rate !== null ? { arm, rate: arm.adherence } : undefined;
        }}
      />
    </>
  );
}
