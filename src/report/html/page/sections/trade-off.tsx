import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import type { Rate } from "../../../../analysis/report.js";
import { formatBytes, formatCount } from "../../../../core/format.js";
import { distinct, groupBy } from "../../../document.js";
import type { Arm } from "../arms.js";
import { describeRate } from "../format.js";
import { adherenceScale, Frame, INSET } from "../parts/frame.js";
import { type Panel, Panels } from "../parts/panels.js";
import { placeLabels } from "../parts/place-labels.js";
import { failuresOf, RepliesLink } from "../parts/replies-link.js";

interface Point {
  arm: Arm;
  bytes: number;
  rate: Rate;
}

const HEIGHT = 300;
const LEAST_PANEL_WIDTH = 440;

/** Bytes against adherence, with a chart for each model of each report, since arms are ranked only there. */
export function TradeOff({ arms }: { arms: Arm[] }): JSX.Element | null {
  const points = arms.flatMap((arm): Point[] =>
    arm.adherence.rate === null ? [] : [{ arm, bytes: arm.firstRequestBytes ?? 0, rate: arm.adherence }],
  );
  const models = [...groupBy(points, ({ arm: { model, source } }) => (source ? `${model} (${source})` : model))].filter(
    ([, own]) => distinct(own.map(({ bytes }) => bytes)).length > 1,
  );
  if (models.length === 0) return null;
  const panels = models.map(
    ([model, own]): Panel => ({
      caption: own.length < points.length ? model : undefined,
      draw: (width) => <Scatter all={points} points={own} width={width} />,
    }),
  );
  return (
    <>
      <p class="lede">
        Adherence against size: up and to the left is better. A filled point is unbeaten: no other of its model has both
        fewer bytes and higher adherence. Upright lines are intervals.
      </p>
      <Panels least={LEAST_PANEL_WIDTH} panels={() => panels} />
    </>
  );
}

function Scatter({ all, points, width }: { all: Point[]; points: Point[]; width: number }): JSX.Element {
  const x = scaleLinear([0, 1.1 * Math.max(...all.map(({ bytes }) => bytes))], [INSET.left + 14, width - 20]);
  const y = adherenceScale(
    all.map(({ rate }) => rate.low),
    HEIGHT,
  );
  const placed = points
    .toSorted((a, b) => Number(b.arm.unbeaten) - Number(a.arm.unbeaten) || a.bytes - b.bytes)
    .map((point) => ({
      ...point,
      x: x(point.bytes),
      y: y(point.rate.rate),
      text: point.arm.shortName,
    }));
  const labels = placeLabels(placed, {
    x: INSET.left,
    y: 0,
    width: width - INSET.left,
    height: HEIGHT - INSET.bottom + 8,
  });
  const frontier = placed.filter(({ arm }) => arm.unbeaten);
  return (
    <Frame
      {...{ width, x, y }}
      name="Bytes against adherence"
      height={HEIGHT}
      right={width}
      xTicks={x.ticks(Math.max(3, width / 110)).filter(Number.isInteger)}
      xTitle="Bytes in the first request"
      formatX={formatCount}
    >
      <polyline class="line behind" points={frontier.map((point) => `${point.x},${point.y}`).join(" ")} />
      {placed.map(({ arm, rate, x: across }) => (
        <line key={arm.index} class="whisker" x1={across} x2={across} y1={y(rate.low)} y2={y(rate.high)} />
      ))}
      {placed.map(({ arm, bytes, rate, ...point }, index) => {
        const description = `${arm.name}: ${formatBytes(bytes)}, ${describeRate(rate)}${arm.unbeaten ? "; unbeaten" : ""}`;
        const label = labels[index];
        return (
          <RepliesLink key={arm.index} arm={arm} view={failuresOf(rate)} label={description}>
            <g class={arm.unbeaten ? "dot unbeaten" : "dot"}>
              <title>{description}</title>
              <circle cx={point.x} cy={point.y} r="4.5" />
              {label && (
                <text
                  class="label"
                  x={label.x}
                  y={label.y}
                  dy="0.35em"
                  text-anchor={label.x < point.x ? "end" : "start"}
                >
                  {label.text}
                </text>
              )}
            </g>
          </RepliesLink>
        );
      })}
    </Frame>
  );
}
