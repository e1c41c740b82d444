import type { ArmReport, Counts, Report } from "../../analysis/report.js";
import type { Details } from "../../analysis/report-details.js";
import { formatCount, formatDollars, formatDuration, keepStart, plural, shortList } from "../../core/format.js";
import type { Group } from "../../core/rule.js";
import { type ArmLabels, tabulateArms } from "../arm-labels.js";
import {
  type Cell,
  distinct,
  type Field,
  firstOf,
  groupBy,
  type Item,
  note,
  noteIf,
  type Section,
} from "../document.js";
import { interval, intervalTitle, percentOf } from "../figures.js";

const GROUP_ORDER: readonly Group[] = ["style", "length", "identity", "content"];

/** What was measured, in one line. */
export function scopeLine(report: Report): string {
  const models = distinct(report.arms.map((arm) => arm.model));
  const tasks = new Set(report.arms.flatMap((arm) => arm.tasks.map((task) => task.id))).size;
  const { repeats } = report.settings;
  const { shard, stoppedEarly, selected } = report;
  return [
    models.length === 1 ? models[0] : plural(models.length, "model"),
    plural(tasks, "task") + (repeats && repeats > 1 ? ` × ${repeats} repeats` : ""),
    selected && `only ${formatCount(selected.tasks)} of the suite's ${plural(selected.of, "task")} were chosen`,
    shard && `shard ${shard.index}/${shard.count}`,
    stoppedEarly && `stopped early at ${stoppedEarly.tasks} of ${stoppedEarly.of} tasks`,
    !report.complete && "incomplete",
  ]
    .filter(Boolean)
    .join(" · ");
}

export function armsSection(report: Report, shown: readonly ArmReport[], names: ArmLabels): Section {
  const unchanged = shown.filter((arm) => arm.unchanged).map(names.full);
  const twins = shown.flatMap((arm) =>
    arm.sameAs ? `${names.full(arm)} = ${names.short({ ...arm, ...arm.sameAs })}` : [],
  );
  const counts = countsAside(shown.filter((arm) => !arm.sameAs));
  const remarks = new Set(shown.flatMap((arm) => (arm.sameAs ? [] : (arm.budget?.remarks ?? []))));
  return {
    title: "Adherence",
    blocks: [
      ...tabulateArms(shown, names, armFields(report)),
      note("Adherence is the share of replies that broke no rule. CI is its confidence interval."),
      ...noteIf(counts, counts),
      ...noteIf(remarks.size, [...remarks].join(" ")),
      ...noteIf(twins.length, `Same requests, so same replies: ${shortList(twins, 6)}.`),
      ...noteIf(unchanged.length, `Unchanged from the baseline, with its figures: ${shortList(unchanged, 6)}.`),
    ],
  };
}

function armFields(report: Report): Field<ArmReport>[] {
  const showsCost = report.kind === "run" || report.kind === "ablate" || report.arms.some((arm) => arm.cost !== null);
  return [
    { title: "bytes", cell: bytesCell },
    { title: "adherence", cell: (arm) => ({ text: percentOf(arm.adherence) ?? "–", tone: "strong" }) },
    { title: intervalTitle(report), cell: (arm) => interval(arm.adherence) },
    ...GROUP_ORDER.map((group) => ({ title: group, cell: (arm: ArmReport) => percentOf(arm.groups[group]) })),
    {
      title: "median words",
      breaksBefore: true,
      cell: (arm) => (arm.words ? formatCount(arm.words.median) : undefined),
    },
    { title: "pass", cell: (arm) => formatCount(arm.counts.passed) },
    { title: "fail", cell: (arm) => formatCount(arm.counts.failed) },
    { title: "error", cell: ({ counts }) => ({ text: formatCount(counts.error), tone: counts.error ? "bad" : "dim" }) },
    { title: "cost", cell: (arm) => (showsCost ? costCell(arm) : undefined) },
  ];
}

/** With no reply, it is not the price that is missing. */
function costCell({ cost, words }: ArmReport): Cell {
  return cost === null && !words ? "–" : formatDollars(cost);
}

function bytesCell({ firstRequestBytes, budget }: ArmReport): Cell | undefined {
  if (firstRequestBytes === null) return undefined;
  const bytes = formatCount(firstRequestBytes);
  return budget?.status === "over" ? { text: `(over) ${bytes}`, tone: "bad" } : bytes;
}

/** The counts that are too rare to earn a column. */
export function countsAside(arms: readonly Pick<ArmReport, "counts">[]): string {
  const sentence = (lead: string, kinds: [keyof Counts, string][]): string[] => {
    const parts = kinds.flatMap(([kind, label]) => {
      const total = arms.reduce((sum, arm) => sum + (arm.counts[kind] ?? 0), 0);
      return total > 0 ? [`${formatCount(total)} ${label}`] : [];
    });
    return parts.length > 0 ? [`${lead}: ${parts.join(", ")}.`] : [];
  };
  return [
    ...sentence("Among the failed", [
      ["truncated", "truncated"],
      ["refused", "refused"],
      ["empty", "empty"],
    ]),
    ...sentence("Turns not scored", [
      ["blocked", "blocked"],
      ["unreached", "never reached"],
      ["unjudged", "on which no rule was decided"],
      ["ruleError", "with a rule that errored"],
    ]),
    ...sentence("Conversations", [["contextLimit", "ended at the context limit"]]),
  ].join(" ");
}

export function errorsSection(report: Report, details: Details, names: ArmLabels): Section {
  const reasons = [...groupBy(details.errors, (error) => error.reason)]
    .map(([reason, errors]) => ({ reason, errors, count: errors.reduce((sum, error) => sum + error.count, 0) }))
    .sort((a, b) => b.count - a.count);
  const toItem = ({ reason, errors, count }: (typeof reasons)[number]): Item => {
    const arms = errors.map((error) => names.full(error.arm));
    const where = report.arms.length > 1 ? ` (${shortList(arms, 2)})` : "";
    return { kind: "item", text: `${formatCount(count)} × ${keepStart(reason, 300)}${where}` };
  };
  return { title: "Errors", blocks: firstOf(reasons, 3, toItem, "transcripts.jsonl") };
}

/** What this run did, as against what its replies cost when they were first drawn. */
export function activityLine({ activity }: Details, report: Report): string | undefined {
  if (!activity || activity.calls + activity.cached === 0) return undefined;
  const saved = report.arms.reduce((sum, arm) => sum + arm.saved, 0);
  return [
    plural(activity.calls, "call"),
    activity.cached > 0 && `${formatCount(activity.cached)} from the cache`,
    activity.spent && `${formatDollars(activity.spent)} spent`,
    activity.judgeSpent && `${formatDollars(activity.judgeSpent)} on the judge`,
    activity.calls > 0 && saved > 0 && `${formatDollars(saved)} saved by prompt caching and batching`,
    activity.seconds >= 1 && formatDuration(activity.seconds),
  ]
    .filter(Boolean)
    .join(" · ");
}
