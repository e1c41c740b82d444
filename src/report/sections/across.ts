import { highestArms } from "../../analysis/metrics.js";
import type { ArmReport, Mover, Report } from "../../analysis/report.js";
import { shortList } from "../../core/format.js";
import { setupName } from "../../core/transcript.js";
import { type ArmLabels, pairKey, refKey } from "../arm-labels.js";
import { type Field, firstOf, groupBy, type Item, noteIf, type Section, tabulate } from "../document.js";
import { percent, percentOf, points } from "../figures.js";

const MOST_GRID_MODELS = 12;
const MOST_MOVERS = 5;

/** Models across and variants down, since there are usually more variants. */
export function modelGridSection(report: Report): Section {
  // Before and after share a model and variant, so a cell would have two arms; the later report's stands.
  const models = [...groupBy(report.arms, (arm) => arm.model)];
  const setups = [...new Set(report.arms.map(setupName))];
  const best = new Set(highestArms(report).map(refKey));
  const column = ([title, arms]: [string, ArmReport[]]): Field<string> => ({
    title,
    cell: (setup) => {
      const arm = arms.findLast((each) => setupName(each) === setup);
      const text = percentOf(arm?.adherence);
      return arm && text && best.has(refKey(arm)) ? { text: `best ${text}`, tone: "strong" } : text;
    },
  });
  const fields = [
    { title: "variant", isText: true, cell: (setup: string) => setup },
    ...models.slice(0, MOST_GRID_MODELS).map(column),
  ];
  const more = models.length - MOST_GRID_MODELS;
  return {
    title: "Adherence by model and variant",
    blocks:
      models.length > 1 && setups.length > 1
        ? [...tabulate(setups, fields), ...noteIf(more > 0, `…and ${more} more models, in summary.csv.`)]
        : [],
  };
}

export function bestSection(report: Report, names: ArmLabels): Section {
  const toItem = ({ arm, clear, tiedWith }: Report["best"][number]): Item => ({
    kind: "item",
    text: `${arm.model}: ${names.short(arm)}, ${tiedWith ? `tied with ${shortList(tiedWith.map(names.short), 4)}` : `${clear ? "" : "but not "}shown to beat the next`}`,
  });
  const hasChoice = [setupName, (arm: ArmReport) => arm.model].every((part) => new Set(report.arms.map(part)).size > 1);
  return {
    title: "Best for each model",
    blocks: hasChoice ? firstOf(report.best, MOST_GRID_MODELS, toItem, "report.json") : [],
  };
}

export function moversSection(report: Report, names: ArmLabels): Section {
  // Where a change is gated, how the run's own arms differ from each other is beside the point.
  const gated = new Set(report.comparisons.filter((each) => each.gated).map(pairKey));
  const largest = report.movers
    .filter((mover) => gated.size === 0 || gated.has(pairKey(mover)))
    .sort((a, b) => Math.abs(b.difference) - Math.abs(a.difference));
  const shown = ["rule", "task"].flatMap((kind) =>
    largest.filter((mover) => mover.kind === kind).slice(0, MOST_MOVERS),
  );
  const pair = (mover: Mover): string => `${names.full(mover.candidate)} against ${names.full(mover.baseline)}`;
  const fields: Field<Mover>[] = [
    { title: "rule or task", isText: true, cell: ({ kind, id }) => `${kind} ${id}` },
    { title: "from", cell: (mover) => percent(mover.baselineRate) },
    { title: "to", cell: (mover) => percent(mover.candidateRate) },
    { title: "change", cell: (mover) => `${points(mover.difference)} pts` },
    { title: "on shared tasks", cell: ({ sharedTasks }) => sharedTasks?.toString() },
  ];
  const isOnePair = new Set(report.comparisons.map(pairKey)).size === 1;
  return {
    title: "Moved most",
    blocks: tabulate(shown, fields, isOnePair ? undefined : pair),
  };
}

export function leftOutSection(report: Report): Section {
  const toItem = ([reason, entries]: [string, Report["leftOut"]]): Item => ({
    kind: "item",
    text: `${shortList([...new Set(entries.map(({ task }) => task))], 10)}: ${reason}`,
  });
  return {
    title: "Tasks left out",
    blocks: firstOf([...groupBy(report.leftOut, ({ reason }) => reason)], 6, toItem, "report.json"),
  };
}
