import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import type { Verdict } from "../../../../analysis/report.js";
import { interval, pointSize, points, signedBy } from "../format.js";
import { at, Estimate, extent, type Row, RowChart, Upright } from "./row-chart.js";

export interface Effect extends Omit<Row, "marks" | "cells"> {
  difference: number | null;
  low: number | null;
  high: number | null;
  verdict: Verdict | undefined;
  /** Small lines under the verdict. */
  remarks: (string | false | undefined)[];
}

interface Props {
  name: string;
  /** Of the labels, the plot, the estimate and the verdict. */
  headings: string[];
  effects: Effect[];
  margin: number;
}

const SIGNS: Record<Verdict, string> = { better: "▲", worse: "▼", equivalent: "=", inconclusive: "?" };

/** Differences between rates with their intervals, against zero and the margin. */
export function Forest({ name, headings, effects, margin }: Props): JSX.Element {
  const ends = effects.flatMap(({ difference, low, high }) => [difference ?? 0, low ?? 0, high ?? 0]);
  const reach = Math.max(2 * margin, 0.02);
  const scale = scaleLinear([Math.min(-reach, ...ends), Math.max(reach, ...ends)], [0, 100]).nice(8);
  const rows = effects.map(({ difference, low, high, verdict, remarks, ...row }) => ({
    ...row,
    marks: difference !== null && <Estimate scale={scale} value={difference} low={low} high={high} class={verdict} />,
    cells: [
      difference === null ? (
        "not measured"
      ) : (
        <>
          <b>{points(difference)}</b>
          <small>{interval(low, high, points)}</small>
        </>
      ),
      <>
        {verdict && (
          <span class={`verdict ${verdict}`}>
            <span aria-hidden="true">{SIGNS[verdict]}</span>
            {verdict}
          </span>
        )}
        {remarks.map((remark) => remark && <small key={remark}>{remark}</small>)}
      </>,
    ],
  }));
  return (
    <RowChart
      name={name}
      headings={headings}
      rows={rows}
      scale={scale}
      ticks={scale.ticks(6)}
      formatTick={signedBy(pointSize)}
      guides={
        <>
          <rect class="margin" {...extent(scale, -margin, margin)} y="0" height="100%" />
          <Upright class="zero" x={at(scale, 0)} />
        </>
      }
    />
  );
}
