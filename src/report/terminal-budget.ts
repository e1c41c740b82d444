import type { ArmBudget, BudgetBounds } from "../core/budget.js";
import { formatBytes, formatCount, shortList } from "../core/format.js";
import { HOOKS_NOT_COUNTED } from "../prompt/host.js";
import { type ArmLabels, labelArms, tabulateArms } from "./arm-labels.js";
import {
  type Block,
  type Field,
  groupBy,
  type Item,
  note,
  noteIf,
  type Section,
  type Styled,
  tabulate,
} from "./document.js";
import { percent } from "./figures.js";
import { drawBlocks, drawSection, joinParts, usable } from "./terminal-blocks.js";
import type { TerminalOptions } from "./terminal-text.js";

export function renderBudget(arms: readonly ArmBudget[], bounds: BudgetBounds, requested: TerminalOptions): string {
  const options = usable(requested);
  const names = labelArms(arms);
  const over = arms.filter((arm) => arm.status === "over");
  return joinParts([
    drawBlocks(totals(arms, bounds, names), options),
    drawSection(bySection(arms, names), options),
    drawSection(remarks(arms, names), options),
    drawBlocks(
      over.map((arm): Item => ({ kind: "item", tone: "bad", text: describeExcess(arm, bounds.high, names.full(arm)) })),
      options,
    ),
  ]);
}

function describeExcess({ firstRequestBytes: bytes, sections }: ArmBudget, high: number, name: string): string {
  const [largest] = sections.toSorted((a, b) => b.bytes - a.bytes);
  const blame = largest ? ` Largest section: ${largest.id} (${formatCount(largest.bytes)} B).` : "";
  return `${name}: ${formatCount(bytes)} B, ${formatCount(bytes - high)} B over the ${formatBytes(high)} budget.${blame}`;
}

function totals(arms: readonly ArmBudget[], { low, high }: BudgetBounds, names: ArmLabels): Block[] {
  const whereAny = (title: string, bytes: (arm: ArmBudget) => number): Field<ArmBudget> => ({
    title,
    cell: (arm) => (bytes(arm) > 0 ? formatCount(bytes(arm)) : undefined),
  });
  const estimated = arms.some((arm) => !arm.tokens.exact && arm.tokens.count > 0);
  return [
    ...tabulateArms(arms, names, [
      { title: "bytes", cell: (arm) => ({ text: formatCount(arm.firstRequestBytes), tone: "strong" }) },
      {
        title: "budget",
        isText: true,
        cell: statusCell,
      },
      {
        title: "tokens",
        cell: ({ tokens }) => (tokens.exact || tokens.count === 0 ? "" : "~") + formatCount(tokens.count),
      },
      { ...whereAny("per turn", (arm) => arm.reminderBytesPerTurn), breaksBefore: true },
      whereAny("longest task", (arm) => arm.reminderBytesLongestTask),
      whereAny("tool schemas", (arm) => arm.toolSchemaBytes),
      whereAny("host's request", (arm) => arm.hostRequestBytes ?? 0),
    ]),
    note(
      `Bytes of the first request, against a budget of ${low < high ? `${formatBytes(low)} to ` : ""}${formatBytes(high)}.${estimated ? " ~ marks an estimate." : ""}`,
    ),
    ...noteIf(
      arms.some((arm) => arm.reminderBytesPerTurn > 0),
      "Per turn and longest task: the bytes that reminders add.",
    ),
  ];
}

function statusCell(budget: ArmBudget): Styled {
  if (budget.status === "over") return { text: "over", tone: "bad" };
  return budget.remarks.includes(HOOKS_NOT_COUNTED) ? { text: "unchecked", tone: "warn" } : { text: budget.status };
}

/** Arms that send the same sections are listed once. */
function bySection(arms: readonly ArmBudget[], names: ArmLabels): Section {
  const alike = groupBy(
    arms.filter((arm) => arm.sections.length > 0),
    (arm) => JSON.stringify(arm.sections),
  );
  const rows = [...alike.values()].flatMap((group) => {
    const heading = shortList(group.map(names.full), 3);
    return group
      .slice(0, 1)
      .flatMap((arm) => arm.sections.map((section) => ({ ...section, heading, total: arm.firstRequestBytes })));
  });
  const fields: Field<(typeof rows)[number]>[] = [
    { title: "section", isText: true, cell: (row) => row.id },
    { title: "kind", isText: true, cell: (row) => ({ text: row.kind, tone: "dim" }) },
    { title: "bytes", cell: (row) => formatCount(row.bytes) },
    { title: "share", cell: (row) => (row.total > 0 ? percent(row.bytes / row.total) : undefined) },
  ];
  return { title: "By section", blocks: tabulate(rows, fields, (row) => row.heading) };
}

function remarks(arms: readonly ArmBudget[], names: ArmLabels): Section {
  const all = arms.flatMap((arm) => arm.remarks.map((remark) => ({ remark, name: names.full(arm) })));
  const blocks = [...groupBy(all, ({ remark }) => remark)].map(([remark, group]): Item => {
    const whose = group.map(({ name }) => name);
    return { kind: "item", text: whose.length === arms.length ? remark : `${shortList(whose, 3)}: ${remark}` };
  });
  return { title: "Remarks", blocks };
}
