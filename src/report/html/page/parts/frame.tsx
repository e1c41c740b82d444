import { scaleLinear } from "d3-scale";
import type { ComponentChildren, JSX } from "preact";
import { percent } from "../../../figures.js";
import type { Scale } from "./row-chart.js";

export const INSET = { top: 14, bottom: 42, left: 40 };

/** Adherence upwards, from a round number under the lowest value to 100%. */
export function adherenceScale(lows: readonly number[], height: number): Scale {
  const floor = Math.floor(Math.min(0.8, ...lows) * 5) / 5;
  return scaleLinear([floor, 1], [height - INSET.bottom, INSET.top]);
}

interface Props {
  name: string;
  width: number;
  height: number;
  x: Scale;
  y: Scale;
  /** Where the grid ends. */
  right: number;
  xTicks: number[];
  xTitle: string;
  formatX(value: number): string;
  children: ComponentChildren;
}

/** The axes of a chart of adherence against something else. */
export function Frame({ name, width, height, x, y, right, xTicks, xTitle, formatX, children }: Props): JSX.Element {
  const bottom = height - INSET.bottom;
  return (
    <svg class="frame" width={width} height={height} aria-label={name}>
      {y.ticks(height < 220 ? 3 : 5).map((tick) => (
        <g key={tick} transform={`translate(0 ${y(tick)})`}>
          <line class="grid" x1={INSET.left} x2={right} />
          <text class="tick" x={INSET.left - 6} dy="0.35em" text-anchor="end">
            {percent(tick)}
          </text>
        </g>
      ))}
      {xTicks.map((tick) => (
        <text key={tick} class="tick" x={x(tick)} y={bottom + 18} text-anchor="middle">
          {formatX(tick)}
        </text>
      ))}
      <text class="tick" x={(INSET.left + right) / 2} y={height - 6} text-anchor="middle">
        {xTitle}
      </text>
      {children}
    </svg>
  );
}
