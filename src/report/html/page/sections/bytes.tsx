import { scaleLinear } from "d3-scale";
import type { JSX } from "preact";
import type { BudgetBounds } from "../../../../core/budget.js";
import { formatBytes, formatCount } from "../../../../core/format.js";
import { setupName } from "../../../../core/transcript.js";
import { distinct, groupBy } from "../../../document.js";
import type { Arm } from "../arms.js";
import { typeset } from "../format.js";
import { type Section, usePage } from "../page.js";
import { extent, type Row, RowChart, type Scale } from "../parts/row-chart.js";
import { TradeOff } from "./trade-off.js";

export const bytes: Section = {
  id: "bytes",
  label: "Bytes",
  title: "What the prompts cost in bytes",
  isShown: ({ arms }) => arms.some(({ firstRequestBytes }) => firstRequestBytes),
  Body: Bytes,
};

/** A bound further off than so many times the longest bar would make every bar a sliver. */
const BOUND_IN_REACH = 2.5;

function Bytes(): JSX.Element {
  const { arms, report } = usePage();
  const bounds = report.settings.budget;
  const measured = arms.filter(({ firstRequestBytes }) => firstRequestBytes !== null);
  const longest = Math.max(1, ...measured.map(({ firstRequestBytes }) => firstRequestBytes ?? 0));
  const largest = Math.max(longest, ...[bounds.low, bounds.high].filter((bound) => bound <= BOUND_IN_REACH * longest));
  const scale = scaleLinear([0, largest * 1.06], [0, 100]);
  const hasExtras = measured.some(({ budget }) => budget && extras(budget).length > 0);
  const step = 2 ** Math.ceil(Math.log2(Math.max(1, largest / 5)));
  return (
    <>
      <TradeOff arms={measured} />
      <h3>The first request, by section</h3>
      <p class="lede">“Low” and “high” are the bounds of the byte budget.</p>
      <RowChart
        name="Bytes by section"
        headings={["Setup", "System prompt, and all added to the first message", "Total", hasExtras ? "Besides" : ""]}
        rows={alike(measured).map(({ arm, label }) => toRow(arm, label, scale, bounds))}
        scale={scale}
        ticks={Array.from({ length: Math.floor(largest / step) + 1 }, (_, index) => index * step)}
        formatTick={formatBytes}
        signposts={[
          { at: bounds.low, label: `low ${formatBytes(bounds.low)}` },
          { at: bounds.high, label: `high ${formatBytes(bounds.high)}` },
        ]}
      />
      {distinct(arms.flatMap(({ budget }) => budget?.remarks ?? [])).map((remark) => (
        <p key={remark} class="lede">
          {typeset(remark)}
        </p>
      ))}
    </>
  );
}

/** A setup that is the same size under every model needs only one bar. */
function alike(arms: Arm[]): { arm: Arm; label: string }[] {
  const setups = groupBy(arms, ({ source, variant, reminder }) => JSON.stringify([source, variant, reminder]));
  return [...setups.values()].flatMap((group) => {
    const [arm] = group;
    const sizes = distinct(group.map(({ firstRequestBytes, budget }) => JSON.stringify([firstRequestBytes, budget])));
    if (!arm || group.length === 1 || sizes.length > 1) return group.map((each) => ({ arm: each, label: each.name }));
    return { arm, label: arm.source ? `${setupName(arm)} (${arm.source})` : setupName(arm) };
  });
}

function toRow({ budget, firstRequestBytes }: Arm, label: string, scale: Scale, bounds: BudgetBounds): Row {
  const total = firstRequestBytes ?? 0;
  const sections = (budget?.sections ?? [{ id: "", kind: "shared", bytes: total }]).filter(
    ({ bytes: size }) => size > 0,
  );
  let end = 0;
  const segments = sections.map(({ id, kind, bytes: size }, index) => {
    end += size;
    return (
      <rect key={index} class={`segment ${kind}`} {...extent(scale, end - size, end)} y="9" height="17">
        <title>{`${id} ${formatBytes(size)}`}</title>
      </rect>
    );
  });
  return {
    label,
    marks: <g class="segments">{segments}</g>,
    caption:
      budget &&
      sections.length > 0 &&
      sections.map(({ id, kind, bytes: size }, index) => (
        <span key={index} class={`key ${kind}`}>
          {id} {formatBytes(size)}
        </span>
      )),
    cells: [
      <>
        <b>{formatBytes(total)}</b>
        {budget?.status === "over" && <small class="worse">✕ {formatBytes(total - bounds.high)} over</small>}
        {budget && total > 0 && (
          <small>{`${budget.tokens.exact ? "" : "about "}${formatCount(budget.tokens.count)} tokens`}</small>
        )}
      </>,
      budget && extras(budget).map((extra) => <small key={extra}>{extra}</small>),
    ],
  };
}

function extras({ reminderBytesPerTurn, toolSchemaBytes, hostRequestBytes }: NonNullable<Arm["budget"]>): string[] {
  return [
    reminderBytesPerTurn > 0 && `reminders add up to ${formatBytes(reminderBytesPerTurn)} a turn`,
    toolSchemaBytes > 0 && `tools add ${formatBytes(toolSchemaBytes)}`,
    hostRequestBytes && `the host sent ${formatBytes(hostRequestBytes)}`,
  ].filter((note) => typeof note === "string");
}
