import type { JSX } from "preact";
import type { Comparison } from "../../../../analysis/report.js";
import { capitalise, plural } from "../../../../core/format.js";
import { ADHERENCE, formatConfidence, isMain, ruleOf } from "../../../../core/metric.js";
import { scopeOfMeans, whatItTakes } from "../../../../wording/figures.js";
import { refKey } from "../../../arm-labels.js";
import { distinct, together } from "../../../document.js";
import { percent } from "../../../figures.js";
import { formatP, pointSize } from "../format.js";
import { type Page, type Section, usePage } from "../page.js";
import { type Effect, Forest } from "../parts/forest.js";
import { metricView, repliesBehindChange } from "../parts/replies-link.js";
import { type Option, Select } from "../parts/select.js";
import { useView } from "../view.js";
import { Movers } from "./movers.js";

export const differences: Section = {
  id: "differences",
  label: "Differences",
  title: "Differences from the baseline",
  // An ablation's own plot shows the same differences, corrected for their number.
  isShown: (page) => !page.report.sections?.length && ratesOf(page).length > 0,
  Body: Differences,
};

/** Up to this many rows, every rate is shown without being asked for. */
const ROWS_AT_EASE = 12;

function Differences(): JSX.Element {
  const page = usePage();
  const { view, change } = useView();
  const { margin } = page.report.settings.gate;
  const rates = ratesOf(page);
  const metrics = distinct(rates.map(({ metric }) => metric));
  const options: Option[] = [
    [
      "main",
      rates.some(({ gated, metric }) => gated && metric !== ADHERENCE) ? "Adherence and gated rates" : "Adherence",
    ],
    ["all", "Every rate"],
    ...metrics.filter((metric) => metric !== ADHERENCE).map((metric): Option => [metric, metricName(metric)]),
  ];
  const measure =
    options.find(([value]) => value === view.measure)?.[0] ?? (rates.length <= ROWS_AT_EASE ? "all" : "main");
  const shown = rates.filter(
    (rate) => measure === "all" || (measure === "main" ? isMain(rate) : rate.metric === measure),
  );
  const byMetric = shown.some(({ metric }) => metric !== shown[0]?.metric);
  return (
    <>
      <div class="intro">
        <p class="lede">
          Adherence is the share of replies that fail no rule. Lines are {formatConfidence(page.report.confidence)}{" "}
          intervals
          {shown.some(({ confidence }) => confidence !== page.report.confidence) && ", or wider where a row says so"},
          and to the right is better. A line wholly inside the shaded ±{pointSize(margin)} points counts as equivalent.
          {shown.filter(({ gated }) => !gated).length > 1 && " Among many rows, one may stand out by chance."}
          {page.library.arms.length > 0 && " Choose a row to read its replies."}
        </p>
        {metrics.length > 1 && (
          <Select
            label="Measure"
            value={measure}
            options={options}
            onChange={(value) => change("differences", { measure: value })}
          />
        )}
      </div>
      <Forest
        name="Differences from the baseline"
        headings={[byMetric ? "Rate" : "Setup", "Difference in percentage points", "Estimate", "Verdict"]}
        effects={together(shown, ({ baseline }) => refKey(baseline)).map((comparison) =>
          toEffect(comparison, byMetric, page),
        )}
        margin={margin}
      />
      <Movers />
    </>
  );
}

/** Not of an unchanged arm against its own earlier figures, which the page holds only once. */
function ratesOf({ report, armOf }: Page): Comparison[] {
  return report.comparisons.filter(({ verdict, baseline, picks }) => verdict && !picks && armOf(baseline));
}

function metricName(metric: string): string {
  const rule = ruleOf(metric);
  return rule === undefined ? capitalise(metric) : `Rule ${rule}`;
}

function toEffect(comparison: Comparison, byMetric: boolean, page: Page): Effect {
  const { armOf, nameOf } = page;
  const { baseline, candidate, metric, difference, low, high, verdict, tasks, confidence } = comparison;
  const arm = armOf(candidate);
  // The heading names the baseline's model already.
  const name = arm && candidate.model === baseline.model ? arm.shortName : nameOf(candidate);
  const isMinor = byMetric && !isMain(comparison);
  const means = `${percent(comparison.baselineMean)} → ${percent(comparison.candidateMean)}`;
  const scope = scopeOfMeans(comparison) || (isMinor ? "" : ` on ${plural(tasks, "task")}`);
  return {
    heading: byMetric ? `${name} against ${nameOf(baseline)}` : `Against ${nameOf(baseline)}`,
    label: byMetric ? metricName(metric) : name,
    note: `${means}${scope}${comparison.gated ? " · gated" : ""}`,
    isMinor,
    difference,
    low,
    high,
    verdict,
    replies: repliesBehindChange(
      comparison,
      [comparison.baselineMean, comparison.candidateMean],
      metricView(metric),
      page,
    ),
    remarks: [!isMinor && strength(comparison), confidence ? `${formatConfidence(confidence)} interval` : undefined],
  };
}

function strength({ p, adjustedP, needed }: Comparison): string {
  if (needed) return `to see ${whatItTakes(needed)}`;
  return adjustedP === undefined || adjustedP === p ? formatP(p) : `${formatP(adjustedP)}, corrected`;
}
