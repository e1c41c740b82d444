import type { JSX } from "preact";
import type { Rate } from "../../../../analysis/report.js";
import { percent } from "../../../figures.js";
import { describeRate } from "../format.js";
import { HeadedRows } from "./headed-rows.js";
import { failuresOf, type Replies, RepliesLink } from "./replies-link.js";
import { useFirst } from "./use-first.js";

export interface HeatCell extends Replies {
  rate: Rate;
}

/** A row or a column. An `Arm` is one. */
interface Line {
  name: string;
  heading?: string;
  /** Under its heading. */
  shortName?: string;
}

interface Props {
  name: string;
  rows: readonly Line[];
  columns: readonly Line[];
  cell(row: number, column: number): HeatCell | undefined;
}

const FIRST_ROWS = 30;
const MOST_COLUMNS_AT_EASE = 4;

/** Rates, darker where more replies fail. Each cell also states its number. */
export function HeatMap(props: Props): JSX.Element {
  const { name, columns, cell, ...turned } = upright(props);
  const [rows, more] = useFirst(turned.rows, FIRST_ROWS);
  return (
    <>
      <div class="scrolls">
        <table class="heat-map" aria-label={name} style={{ "--columns": columns.length }}>
          <thead>
            <tr>
              <td />
              {columns.map((column, index) => (
                <th key={index} scope="col">
                  {column.name}
                </th>
              ))}
            </tr>
          </thead>
          <HeadedRows rows={rows} columns={columns.length + 1} headingOf={({ heading }) => heading}>
            {(row, rowIndex) => (
              <tr>
                <th scope="row">{row.shortName ?? row.name}</th>
                {columns.map((column, index) => (
                  <Cell key={index} cell={cell(rowIndex, index)} name={`${row.name}, ${column.name}`} />
                ))}
              </tr>
            )}
          </HeadedRows>
        </table>
      </div>
      {more}
    </>
  );
}

/** A page has more room downwards than across, so a long side becomes the rows. */
function upright(props: Props): Props {
  const { rows, columns, cell } = props;
  if (columns.length <= Math.max(rows.length, MOST_COLUMNS_AT_EASE)) return props;
  return { ...props, rows: columns, columns: rows, cell: (row, column) => cell(column, row) };
}

function Cell({ cell, name }: { cell: HeatCell | undefined; name: string }): JSX.Element {
  if (!cell) {
    return (
      <td class="absent" title="No scored reply">
        –
      </td>
    );
  }
  const { rate, arm, view } = cell;
  const description = `${name}: ${describeRate(rate)}`;
  return (
    <td style={{ "--heat": 1 - rate.rate }} title={description}>
      <RepliesLink arm={arm} view={{ ...view, ...failuresOf(rate) }} label={description}>
        <span>{percent(rate.rate)}</span>
      </RepliesLink>
    </td>
  );
}
