import { Fragment, type JSX } from "preact";
import { capitalise } from "../../../../core/format.js";
import { type Block, type Row, styled } from "../../../document.js";
import { withMinus } from "../format.js";
import { type Section, usePage } from "../page.js";
import { Table } from "../parts/table.js";

export const measures: Section = {
  id: "measures",
  label: "Per reply",
  title: "Words, tokens, cost and time",
  isShown: (page) => page.perReply.length > 0,
  Body: PerReply,
};

export const counts: Section = {
  id: "counts",
  label: "Counts",
  title: "What the rules counted",
  isShown: (page) => page.counts.length > 0,
  Body: Counts,
};

function PerReply(): JSX.Element {
  return (
    <>
      {usePage().perReply.map(({ title, blocks }) => (
        <Fragment key={title}>
          <h3>{title}</h3>
          <Blocks name={title} blocks={blocks} />
        </Fragment>
      ))}
    </>
  );
}

function Counts(): JSX.Element {
  return (
    <>
      <p class="lede">A mean can move a long way while every reply still fails, or passes.</p>
      <Blocks name={counts.title} blocks={usePage().counts} />
    </>
  );
}

/** Tables and notes that the terminal and Markdown have too. */
function Blocks({ name, blocks }: { name: string; blocks: Block[] }): JSX.Element {
  return (
    <>
      {blocks.map((block, index) =>
        block.kind === "table" ? (
          <Table
            key={index}
            name={name}
            rows={block.rows}
            headingOf={({ group }) => group}
            columns={block.columns.map(({ title, isText }, column) => ({
              heading: capitalise(title),
              isText,
              cell({ cells }: Row) {
                const { text, tone } = styled(cells[column] ?? "");
                return <span class={tone}>{isText ? text : withMinus(text)}</span>;
              },
            }))}
          />
        ) : (
          <p key={index} class="lede">
            {block.text}
          </p>
        ),
      )}
    </>
  );
}
