import type { ScaleLinear } from "d3-scale";
import type { ComponentChildren, JSX } from "preact";
import { HeadedRows } from "./headed-rows.js";
import { type Replies, RepliesLink } from "./replies-link.js";
import { useFirst } from "./use-first.js";

/** To a percentage of the plot's width, so that a row needs no measuring and fits any screen. */
export type Scale = ScaleLinear<number, number>;

export interface Row {
  /** Shown above the first of the rows that share it. */
  heading?: string;
  label: ComponentChildren;
  note?: ComponentChildren;
  /** SVG. */
  marks: ComponentChildren;
  /** Where its label and its plot lead. A mark may be a link of its own. */
  replies?: Replies;
  /** A line of text under the plot. */
  caption?: ComponentChildren;
  cells: ComponentChildren[];
  isMinor?: boolean;
}

interface Signpost {
  at: number;
  label: string;
}

interface Props {
  name: string;
  /** Of the labels, the plot and then each cell. */
  headings: string[];
  rows: Row[];
  scale: Scale;
  ticks: number[];
  formatTick(value: number): string;
  /** SVG drawn behind every row. */
  guides?: ComponentChildren;
  /** Named places on the axis or past its end, such as bounds. */
  signposts?: Signpost[];
}

const FIRST_ROWS = 30;

export function at(scale: Scale, value: number): string {
  return `${scale(value)}%`;
}

export function extent(scale: Scale, from: number, to: number): { x: string; width: string } {
  return { x: at(scale, from), width: `${scale(to) - scale(from)}%` };
}

/** A table with one column drawn on a shared axis. Names wrap as text does, and a screen reader gets the numbers. */
export function RowChart(props: Props): JSX.Element {
  const { name, headings, scale, ticks, formatTick } = props;
  const isOnAxis = ({ at: value }: Signpost): boolean => scale(value) <= 100;
  const signposts = props.signposts?.filter(isOnAxis) ?? [];
  const beyond = props.signposts?.filter((signpost) => !isOnAxis(signpost)) ?? [];
  const [rows, more] = useFirst(props.rows, FIRST_ROWS);
  const backdrop = (
    <>
      {ticks.map((tick) => (
        <Upright key={tick} class="grid" x={at(scale, tick)} />
      ))}
      {props.guides}
      {signposts.map((signpost) => (
        <Upright key={signpost.label} class="bound" x={at(scale, signpost.at)} />
      ))}
    </>
  );
  return (
    <>
      <table class="row-chart" aria-label={name}>
        <thead>
          <tr>
            <th scope="col">{headings[0]}</th>
            <th scope="col" class="plot">
              {headings[1]}
              {beyond.length > 0 && (
                <div class="signposts beyond">
                  {beyond.map(({ label }) => (
                    <span key={label}>{label}</span>
                  ))}
                </div>
              )}
              {signposts.length > 0 && <Axis class="signposts" scale={scale} labels={signposts} />}
              <Axis class="ticks" scale={scale} labels={ticks.map((tick) => ({ at: tick, label: formatTick(tick) }))} />
            </th>
            {headings.slice(2).map((heading) => (
              <th key={heading} scope="col" class="cell">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <HeadedRows rows={rows} columns={headings.length} headingOf={({ heading }) => heading}>
          {(row) => <ChartRow row={row} headings={headings} backdrop={backdrop} />}
        </HeadedRows>
      </table>
      {more}
    </>
  );
}

function ChartRow({ row, headings, backdrop }: { row: Row; headings: string[]; backdrop: JSX.Element }): JSX.Element {
  const { replies = { arm: undefined } } = row;
  return (
    <tr class={row.isMinor ? "minor" : undefined}>
      <th scope="row">
        <RepliesLink {...replies}>{row.label}</RepliesLink>
        {row.note && <small>{row.note}</small>}
      </th>
      <td class={row.caption ? "plot captioned" : "plot"}>
        <svg aria-hidden="true">
          {backdrop}
          <RepliesLink {...replies} isEcho>
            <rect class="target" width="100%" height="100%" />
          </RepliesLink>
          {row.marks}
        </svg>
        {row.caption && <small>{row.caption}</small>}
      </td>
      {row.cells.map((cell, index) => (
        <td key={index} class="cell" data-heading={headings[index + 2]}>
          {cell}
        </td>
      ))}
    </tr>
  );
}

function Axis(props: { class: string; scale: Scale; labels: Signpost[] }): JSX.Element {
  return (
    <div class={`axis ${props.class}`} aria-hidden={props.class === "ticks"}>
      {props.labels.map(({ at: value, label }) => (
        <span key={label} style={{ left: at(props.scale, value) }}>
          {label}
        </span>
      ))}
    </div>
  );
}

export function Upright({ x, class: kind }: { x: string; class: string }): JSX.Element {
  return <line class={kind} x1={x} x2={x} y1="0" y2="100%" />;
}

interface EstimateProps {
  scale: Scale;
  value: number;
  low: number | null;
  high: number | null;
  class?: string;
}

/** A point with its interval. */
export function Estimate({ scale, value, low, high, class: kind = "" }: EstimateProps): JSX.Element {
  return (
    <g class={`estimate ${kind}`}>
      {low !== null && high !== null && <line x1={at(scale, low)} x2={at(scale, high)} y1="50%" y2="50%" />}
      <circle cx={at(scale, value)} cy="50%" r="4.5" />
    </g>
  );
}
