import type { JSX } from "preact";
import type { Comparison } from "../../../../analysis/report.js";
import { formatConfidence } from "../../../../core/confidence.js";
import { capitalise, formatDollars } from "../../../../core/format.js";
import { MEASURES, valueRuleOf } from "../../../../core/metric.js";
import {
  CHOICE_NOTE,
  choiceText,
  formatLatency,
  formatMean,
  MEASURE_NAMES,
  ratioChange,
} from "../../../../wording/measures.js";
import { pairKey } from "../../../arm-labels.js";
import { groupBy } from "../../../document.js";
import { rateWithInterval } from "../../../figures.js";
import { interval, signedBy } from "../format.js";
import { type Page, usePage } from "../page.js";
import type { Section } from "../parts/section.js";
import { Table } from "../parts/table.js";

export const models: Section = {
  id: "models",
  label: "Models",
  title: "Adherence against cost and latency",
  isShown: ({ report }) => report.choices !== undefined,
  Body: Models,
};

export const measures: Section = {
  id: "measures",
  label: "Savings",
  title: "Words, tokens, cost and time against the baseline",
  isShown: (page) => compared(page).some(({ ratio }) => ratio),
  Body: Ratios,
};

export const counts: Section = {
  id: "counts",
  label: "Counts",
  title: "What the rules counted",
  isShown: (page) => countsOf(page).length > 0,
  Body: Counts,
};

/** Not an unchanged arm against its own earlier figures, nor an arm that only repeats another's replies. */
function compared({ report, armOf }: Page): Comparison[] {
  return report.comparisons.filter(({ baseline, candidate }) => armOf(baseline) && !armOf(candidate)?.sameAs);
}

function countsOf(page: Page): Comparison[] {
  const rows = compared(page).filter((row) => valueRuleOf(row.metric) && (row.baselineMean || row.candidateMean));
  return [...groupBy(rows, ({ metric }) => metric).values()].flat();
}

function Models(): JSX.Element {
  const { report, armOf, nameOf } = usePage();
  const rows = (report.choices ?? []).flatMap((choice) => {
    const arm = armOf(choice.arm);
    return arm ? { choice, arm, ...arm.perReply } : [];
  });
  return (
    <>
      <p class="lede">{CHOICE_NOTE}</p>
      <Table
        name="Adherence against cost and latency"
        rows={rows}
        columns={[
          { heading: "Arm", cell: ({ arm }) => arm.name },
          { heading: "Adherence", cell: ({ arm }) => rateWithInterval(arm.adherence) },
          { heading: "1,000 replies", cell: ({ cost }) => formatDollars(cost === undefined ? null : cost * 1000) },
          { heading: "Median time", cell: ({ latency }) => latency && formatLatency(latency.median) },
          { heading: "95th percentile", cell: ({ latency }) => latency && formatLatency(latency.p95) },
          {
            heading: "Standing",
            isText: true,
            cell: ({ choice, arm }) => {
              const text = capitalise(choiceText(choice, arm, nameOf));
              return choice.unbeaten ? <b class="better">● {text}</b> : text;
            },
          },
        ]}
      />
    </>
  );
}

function Ratios(): JSX.Element {
  const page = usePage();
  const withRatio = compared(page).filter(({ ratio }) => ratio);
  const pairs = [...groupBy(withRatio, pairKey).values()].flatMap((rows) => (rows[0] ? { ...rows[0], rows } : []));
  const against = ({ baseline }: Comparison): string => `Against ${page.nameOf(baseline)}`;
  const change = (ratio: number): string => ratioChange(ratio).replace("-", "−");
  return (
    <>
      <p class="lede">The change in the mean reply, with its {formatConfidence(page.report.confidence)} interval.</p>
      <Table
        name="Change in the mean reply"
        rows={[...groupBy(pairs, against).values()].flat()}
        headingOf={against}
        columns={[
          { heading: "Arm", cell: ({ candidate }) => page.nameOf(candidate) },
          ...MEASURES.map((measure) => ({
            heading: capitalise(MEASURE_NAMES[measure]),
            cell: ({ rows }: (typeof pairs)[number]) => {
              const ratio = rows.find(({ metric }) => metric === measure)?.ratio;
              return (
                ratio && (
                  <>
                    {change(ratio.value)}
                    <small>{interval(ratio.low, ratio.high, change)}</small>
                  </>
                )
              );
            },
          })),
        ]}
      />
    </>
  );
}

function Counts(): JSX.Element {
  const page = usePage();
  const signed = signedBy(formatMean);
  const heading = ({ metric }: Comparison): string => {
    const id = valueRuleOf(metric);
    return `Rule ${id}, ${page.report.rules.find((rule) => rule.id === id)?.counts}`;
  };
  return (
    <>
      <p class="lede">A mean can move a long way while every reply still fails, or passes.</p>
      <Table
        name="What the rules counted"
        rows={countsOf(page)}
        headingOf={heading}
        columns={[
          { heading: "Arm", cell: ({ candidate }) => page.nameOf(candidate) },
          { heading: "Against", cell: ({ baseline }) => page.nameOf(baseline), isText: true },
          { heading: "From", cell: ({ baselineMean }) => formatMean(baselineMean) },
          { heading: "To", cell: ({ candidateMean }) => formatMean(candidateMean) },
          {
            heading: "Change",
            cell: ({ difference, low, high }) => (
              <>
                {signed(difference)}
                <small>{interval(low, high, signed)}</small>
              </>
            ),
          },
        ]}
      />
    </>
  );
}
