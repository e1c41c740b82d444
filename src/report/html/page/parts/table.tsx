import type { ComponentChildren, JSX } from "preact";
import type { Arm } from "../arms.js";
import { HeadedRows } from "./headed-rows.js";
import { useFirst } from "./use-first.js";

export interface Column<T> {
  heading: string;
  /** A column for which no row has anything is left out. */
  cell(row: T): ComponentChildren | undefined;
  isText?: boolean;
}

interface Props<T> {
  name: string;
  rows: readonly T[];
  /** The first names the row. */
  columns: Column<T>[];
  headingOf?(row: T): string | undefined;
}

const FIRST_ROWS = 30;

/** A row for each arm, with those of one model together. */
export function ArmTable({ columns, ...props }: Omit<Props<Arm>, "headingOf">): JSX.Element {
  const named = [{ heading: "Setup", cell: ({ shortName }: Arm) => shortName }, ...columns];
  return <Table {...props} columns={named} headingOf={({ heading }) => heading} />;
}

export function Table<T>({ headingOf = () => undefined, ...props }: Props<T>): JSX.Element {
  const [rows, more] = useFirst(props.rows, FIRST_ROWS);
  const [first, ...columns] = props.columns.filter(({ cell }) => props.rows.some((row) => cell(row) !== undefined));
  return (
    <>
      <div class="scrolls">
        <table class="plain" aria-label={props.name}>
          <thead>
            <tr>
              <th scope="col">{first?.heading}</th>
              {columns.map(({ heading, isText }) => (
                <th key={heading} scope="col" class={isText ? undefined : "number"}>
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <HeadedRows rows={rows} columns={columns.length + 1} headingOf={headingOf}>
            {(row) => (
              <tr>
                <th scope="row">{first?.cell(row)}</th>
                {columns.map(({ heading, cell, isText }) => (
                  <td key={heading} class={isText ? undefined : "number"}>
                    {cell(row) ?? "–"}
                  </td>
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
