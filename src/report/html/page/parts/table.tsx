import type { ComponentChildren, JSX } from "preact";
import { useFirst } from "./use-first.js";

export interface Column<T> {
  heading: string;
  /** A column for which no row has anything is left out. */
  cell(row: T): ComponentChildren | undefined;
  isText?: boolean;
}

const FIRST_ROWS = 30;

/** The first column names the row. */
export function Table<T>(props: { name: string; rows: readonly T[]; columns: Column<T>[] }): JSX.Element {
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
          <tbody>
            {rows.map((row, index) => (
              <tr key={index}>
                <th scope="row">{first?.cell(row)}</th>
                {columns.map(({ heading, cell, isText }) => (
                  <td key={heading} class={isText ? undefined : "number"}>
                    {cell(row) ?? "–"}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {more}
    </>
  );
}
