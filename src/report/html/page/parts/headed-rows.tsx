import { Fragment, type JSX } from "preact";

interface Props<T> {
  rows: readonly T[];
  columns: number;
  headingOf(row: T): string | undefined;
  children(row: T, index: number): JSX.Element;
}

/** A table's body, with a heading above each run of rows that share one. */
export function HeadedRows<T>({ rows, columns, headingOf, children: draw }: Props<T>): JSX.Element {
  const headings = rows.map(headingOf);
  return (
    <tbody>
      {rows.map((row, index) => (
        <Fragment key={index}>
          {headings[index] !== undefined && headings[index] !== headings[index - 1] && (
            <tr class="heading">
              <th colSpan={columns}>
                <span>{headings[index]}</span>
              </th>
            </tr>
          )}
          {draw(row, index)}
        </Fragment>
      ))}
    </tbody>
  );
}
