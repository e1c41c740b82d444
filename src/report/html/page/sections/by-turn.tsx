import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import type { Drift } from "../../../../analysis/report.js";
import { formatConfidence } from "../../../../core/confidence.js";
import type { Arm } from "../arms.js";
import { describeRate, formatP, interval, slope } from "../format.js";
import { usePage } from "../page.js";
import { adherenceScale, Frame, INSET } from "../parts/frame.js";
import { type Panel, Panels } from "../parts/panels.js";
import { fitText, spread } from "../parts/place-labels.js";
import { failuresOf, RepliesLink } from "../parts/replies-link.js";
import type { Scale } from "../parts/row-chart.js";
import type { Section } from "../parts/section.js";
import { ArmTable } from "../parts/table.js";
import { differenceColumn } from "./difference-column.js";

export const byTurn: Section = {
  id: "turns",
  label: "Turns",
  title: "Adherence by turn",
  isShown: ({ arms }) => arms.some((arm) => arm.byTurn.length > 1),
  Body: ByTurn,
};

/** More bands than this in one chart hide each other, so each arm then gets a small chart of its own. */
const MOST_LINES = 4;
const LEAST_WIDTH = { shared: 600, small: 160 };

const BASES: Record<Drift["basis"], string> = {
  probes: "The same probes at each depth",
  rotated: "Questions rotated through the turns",
  turns: "Other questions at each turn, so it may be difficulty and not depth",
};

function ByTurn(): JSX.Element {
  const page = usePage();
  const arms = page.arms.filter((arm) => arm.byTurn.length > 0);
  const together: Panel = { draw: (width) => <Chart all={arms} arms={arms} width={width} height={300} isLabelled /> };
  const apart = (arm: Arm): Panel => ({
    heading: arm.heading,
    caption: arm.shortName,
    draw: (width) => <Chart all={arms} arms={[arm]} behind={page.baselines.get(arm)?.[0]} width={width} height={160} />,
  });
  return (
    <>
      <p class="lede">
        Bands are {formatConfidence(page.report.confidence)} intervals.
        {page.baselines.size > 0 && " The grey dashed line is the baseline."}
      </p>
      <Panels
        least={LEAST_WIDTH.small}
        panels={(width) => (arms.length <= MOST_LINES && width >= LEAST_WIDTH.shared ? [together] : arms.map(apart))}
      />
      {arms.some(({ drift }) => drift) && <Drifts arms={arms} />}
    </>
  );
}

interface ChartProps {
  /** Every chart has the same axes. */
  all: Arm[];
  arms: Arm[];
  behind?: Arm;
  width: number;
  height: number;
  isLabelled?: boolean;
}

function Chart({ all, arms, behind, width, height, isLabelled }: ChartProps): JSX.Element {
  const rates = all.flatMap((arm) => arm.byTurn);
  const turns = rates.map(({ turn }) => turn);
  const labelWidth = isLabelled ? Math.min(260, width / 4) : 0;
  const right = width - labelWidth;
  const x = scaleLinear([Math.min(...turns), Math.max(...turns)], [INSET.left + 10, right - 10]);
  const y = adherenceScale(
    rates.map(({ low }) => low),
    height,
  );
  const labels = spread(
    arms.map((arm) => y(arm.byTurn.at(-1)?.rate ?? 0)),
    17,
    height - INSET.bottom,
  );
  const baseline = [...usePage().baselines.values()].flat().find((arm) => arms.includes(arm));
  const others = arms.filter((arm) => arm !== baseline);
  const series = (arm: Arm): string => `series-${others.indexOf(arm) + 1}`;
  return (
    <Frame
      {...{ width, height, x, y, right }}
      name={`Adherence by turn: ${arms.map(({ name }) => name).join(", ")}`}
      xTicks={x.ticks(Math.max(3, right / 70)).filter(Number.isInteger)}
      xTitle="Turn"
      formatX={String}
    >
      {arms.map((arm) => (
        <polygon key={arm.index} class={`band ${series(arm)}`} points={band(arm, x, y)} />
      ))}
      {behind && <polyline class="line behind" points={line(behind, x, y)} />}
      {arms.map((arm, index) => (
        <g key={arm.index} class={series(arm)}>
          <Line arm={arm} x={x} y={y} />
          {isLabelled && (
            <g transform={`translate(${right + 4} ${labels[index]})`}>
              <line class="line" x2="22" />
              <text class="label" x="28" dy="0.35em">
                <title>{arm.name}</title>
                {fitText(arm.name, labelWidth - 36)}
              </text>
            </g>
          )}
        </g>
      ))}
    </Frame>
  );
}

function line(arm: Arm, x: Scale, y: Scale): string {
  return arm.byTurn.map(({ turn, rate }) => `${x(turn)},${y(rate)}`).join(" ");
}

function band({ byTurn: rates }: Arm, x: Scale, y: Scale): string {
  const top = rates.map(({ turn, high }) => `${x(turn)},${y(high)}`);
  const bottom = rates.map(({ turn, low }) => `${x(turn)},${y(low)}`);
  return [...top, ...bottom.reverse()].join(" ");
}

function Line({ arm, x, y }: { arm: Arm; x: Scale; y: Scale }): JSX.Element {
  const radius = Math.max(1.5, Math.min(3.5, (x(1) - x(0)) / 4));
  return (
    <>
      <polyline class="line" points={line(arm, x, y)} />
      {arm.byTurn.map((rate) => {
        const description = `${arm.name}, turn ${rate.turn}: ${describeRate(rate)}`;
        return (
          <RepliesLink
            key={rate.turn}
            arm={arm}
            view={{ turn: String(rate.turn), ...failuresOf(rate) }}
            label={description}
          >
            <circle class="point" cx={x(rate.turn)} cy={y(rate.rate)} r={radius}>
              <title>{description}</title>
            </circle>
          </RepliesLink>
        );
      })}
    </>
  );
}

function Drifts({ arms }: { arms: Arm[] }): JSX.Element {
  const page = usePage();
  const bases = new Set(arms.flatMap(({ drift }) => (drift ? BASES[drift.basis] : [])));
  return (
    <>
      <h3>Drift</h3>
      <p class="lede">The change in adherence for each turn deeper, in percentage points. {[...bases].join(". ")}.</p>
      <ArmTable
        name="Drift"
        rows={arms}
        columns={[
          { heading: "Each turn", cell: ({ drift }) => drift && <b>{slope(drift.perTurn)}</b> },
          { heading: "Interval", cell: ({ drift }) => drift && interval(drift.low, drift.high, slope) },
          { heading: "Against no drift", cell: ({ drift }) => drift && formatP(drift.p) },
          { heading: "Against the baseline", cell: differenceColumn(page, "drift", slope) },
        ]}
      />
    </>
  );
}
