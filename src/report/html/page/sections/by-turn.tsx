import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import type { Course, Drift } from "../../../../analysis/report.js";
import { formatConfidence } from "../../../../core/metric.js";
import { distinct } from "../../../document.js";
import type { Arm } from "../arms.js";
import { describeRate, formatP, interval, slope } from "../format.js";
import { type Section, usePage } from "../page.js";
import { adherenceScale, Frame, INSET } from "../parts/frame.js";
import { type Panel, Panels } from "../parts/panels.js";
import { fitText, spread } from "../parts/place-labels.js";
import { failuresOf, RepliesLink } from "../parts/replies-link.js";
import type { Scale } from "../parts/row-chart.js";
import { type Option, Select } from "../parts/select.js";
import { ArmTable, type Column } from "../parts/table.js";
import { useView, type View } from "../view.js";
import { differenceColumn } from "./difference-column.js";

export const byTurn: Section = {
  id: "turns",
  label: "Turns",
  title: "Adherence by turn",
  isShown: ({ arms }) => askedAtDepths(arms).length > 0,
  Body: ByTurn,
};

type Asked = "probes" | "turns";

/** One arm's rate at each depth. */
interface Curve {
  arm: Arm;
  rates: Course["byTurn"];
  drift: Drift | undefined;
  /** The filters that choose its replies. */
  view: View;
}

const ASKED: Record<Asked, string> = { probes: "The probes", turns: "The conversation’s own turns" };

/** More bands than this in one chart hide each other, so each arm then gets a small chart of its own. */
const MOST_LINES = 4;
const LEAST_WIDTH = { shared: 600, small: 160 };

const BASES: Record<Drift["basis"], string> = {
  probes: "The same probes are asked at each depth",
  rotated: "The questions are rotated through the turns",
  turns: "Later turns ask other questions, so this may be their difficulty and not the depth",
};

function ratesOf(course: Course, asked: Asked): Course["byTurn"] {
  return (asked === "probes" ? course.probesByTurn : course.byTurn) ?? [];
}

/** Probes come first, since only they are the same question at each depth. */
function askedAtDepths(courses: readonly Course[]): Asked[] {
  return (["probes", "turns"] as const).filter((asked) => courses.some((course) => ratesOf(course, asked).length > 1));
}

function ByTurn(): JSX.Element {
  const page = usePage();
  const { view, change } = useView();
  const measured = new Set(page.arms.flatMap(({ courses = [] }) => courses.map(({ rule }) => rule)));
  const rules = distinct(page.arms.flatMap((arm) => arm.rules.map(({ id }) => id))).filter((id) => measured.has(id));
  const rule = rules.find((id) => id === view.course);
  const courses = page.arms.flatMap((arm) => {
    const course = rule === undefined ? arm : arm.courses?.find((each) => each.rule === rule);
    return course ? { arm, course } : [];
  });
  const choices = askedAtDepths(courses.map(({ course }) => course));
  const asked = choices.find((each) => each === view.along) ?? choices[0] ?? "turns";
  const filters = { rule, asked: page.arms.some(({ byProbe }) => byProbe.length > 0) ? asked : undefined };
  const curves = courses
    .map(({ arm, course }): Curve => ({ arm, rates: ratesOf(course, asked), drift: course.drift, view: filters }))
    .filter(({ rates }) => rates.length > 0);
  const together: Panel = {
    draw: (width) => <Chart all={curves} curves={curves} width={width} height={300} isLabelled />,
  };
  const apart = (curve: Curve): Panel => {
    const behind = curves.find(({ arm }) => arm === page.baselines.get(curve.arm)?.[0]);
    return {
      heading: curve.arm.heading,
      caption: curve.arm.shortName,
      draw: (width) => <Chart all={curves} curves={[curve]} behind={behind} width={width} height={160} />,
    };
  };
  return (
    <>
      <div class="intro">
        <p class="lede">
          The share of replies {asked === "probes" && "to the probes "}that{" "}
          {rule === undefined ? "fail no rule" : `pass “${rule}”`}. Bands are {formatConfidence(page.report.confidence)}{" "}
          intervals.
          {page.baselines.size > 0 && " The grey dashed line is the baseline."}
        </p>
        {choices.length > 1 && (
          <Select
            label="Questions"
            value={asked}
            options={choices.map((each): Option => [each, ASKED[each]])}
            onChange={(along) => change("turns", { along })}
          />
        )}
        {rules.length > 0 && (
          <Select
            label="Rate"
            blank="All rules together"
            value={rule}
            options={rules.map((id): Option => [id, `Rule ${id}`])}
            onChange={(course) => change("turns", { course })}
          />
        )}
      </div>
      <Panels
        least={LEAST_WIDTH.small}
        panels={(width) =>
          curves.length <= MOST_LINES && width >= LEAST_WIDTH.shared ? [together] : curves.map(apart)
        }
      />
      {curves.some(({ drift }) => drift) && <Drifts curves={curves} isOfRule={rule !== undefined} />}
    </>
  );
}

interface ChartProps {
  /** Every chart has the same axes. */
  all: Curve[];
  curves: Curve[];
  behind?: Curve;
  width: number;
  height: number;
  isLabelled?: boolean;
}

function Chart({ all, curves, behind, width, height, isLabelled }: ChartProps): JSX.Element {
  const arms = curves.map(({ arm }) => arm);
  const rates = all.flatMap((curve) => curve.rates);
  const turns = rates.map(({ turn }) => turn);
  const labelWidth = isLabelled ? Math.min(260, width / 4) : 0;
  const right = width - labelWidth;
  const x = scaleLinear([Math.min(...turns), Math.max(...turns)], [INSET.left + 10, right - 10]);
  const y = adherenceScale(
    rates.map(({ low }) => low),
    height,
  );
  const labels = spread(
    curves.map((curve) => y(curve.rates.at(-1)?.rate ?? 0)),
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
      {curves.map((curve) => (
        <polygon key={curve.arm.index} class={`band ${series(curve.arm)}`} points={band(curve, x, y)} />
      ))}
      {behind && <polyline class="line behind" points={line(behind, x, y)} />}
      {curves.map((curve, index) => (
        <g key={curve.arm.index} class={series(curve.arm)}>
          <Line curve={curve} x={x} y={y} />
          {isLabelled && (
            <g transform={`translate(${right + 4} ${labels[index]})`}>
              <line class="line" x2="22" />
              <text class="label" x="28" dy="0.35em">
                <title>{curve.arm.name}</title>
                {fitText(curve.arm.name, labelWidth - 36)}
              </text>
            </g>
          )}
        </g>
      ))}
    </Frame>
  );
}

function line({ rates }: Curve, x: Scale, y: Scale): string {
  return rates.map(({ turn, rate }) => `${x(turn)},${y(rate)}`).join(" ");
}

function band({ rates }: Curve, x: Scale, y: Scale): string {
  const top = rates.map(({ turn, high }) => `${x(turn)},${y(high)}`);
  const bottom = rates.map(({ turn, low }) => `${x(turn)},${y(low)}`);
  return [...top, ...bottom.reverse()].join(" ");
}

function Line({ curve, x, y }: { curve: Curve; x: Scale; y: Scale }): JSX.Element {
  const { arm, rates, view } = curve;
  const radius = Math.max(1.5, Math.min(3.5, Math.max(...x.range()) / rates.length / 4));
  return (
    <>
      <polyline class="line" points={line(curve, x, y)} />
      {rates.map((rate) => {
        const description = `${arm.name}, turn ${rate.turn}: ${describeRate(rate)}`;
        return (
          <RepliesLink
            key={rate.turn}
            arm={arm}
            view={{ ...view, turn: String(rate.turn), ...failuresOf(rate) }}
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

function Drifts({ curves, isOfRule }: { curves: Curve[]; isOfRule: boolean }): JSX.Element {
  const page = usePage();
  const bases = new Set(curves.flatMap(({ drift }) => (drift ? BASES[drift.basis] : [])));
  const column = (heading: string, show: (drift: Drift) => JSX.Element | string): Column<Arm> => ({
    heading,
    cell(arm) {
      const drift = curves.find((curve) => curve.arm === arm)?.drift;
      return drift && show(drift);
    },
  });
  return (
    <>
      <h3>Drift</h3>
      <p class="lede">The change in that share for each turn deeper, in percentage points. {[...bases].join(". ")}.</p>
      <ArmTable
        name="Drift"
        rows={curves.map(({ arm }) => arm)}
        columns={[
          column("Each turn", ({ perTurn }) => <b>{slope(perTurn)}</b>),
          column("Interval", ({ low, high }) => interval(low, high, slope)),
          column("Against no drift", ({ p }) => formatP(p)),
          ...(isOfRule ? [] : [{ heading: "Against the baseline", cell: differenceColumn(page, "drift", slope) }]),
        ]}
      />
    </>
  );
}
