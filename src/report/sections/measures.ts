import { hasMoved } from "../../analysis/metrics.js";
import type { ArmReport, Comparison, Report, TaskTally } from "../../analysis/report.js";
import { formatDollars } from "../../core/format.js";
import { MEASURES, measureOf, valueRuleOf } from "../../core/metric.js";
import { mean } from "../../stats/moments.js";
import { figure } from "../../wording/figures.js";
import {
  CHOICE_NOTE,
  caveatText,
  choiceText,
  formatLatency,
  formatMean,
  MEASURE_NAMES,
  ratioChange,
} from "../../wording/measures.js";
import { type ArmLabels, nameField, refKey, tabulateArms, tabulatePairs } from "../arm-labels.js";
import { type Cell, type Depth, type Field, noteIf, type Section, tabulate } from "../document.js";
import { intervalTitle, percentOf, range } from "../figures.js";
import { pairsToShow } from "./comparisons.js";

const MOST_COUNTS: Record<Depth, number> = { brief: 6, full: 40 };

/** Each task counts once, as in the ratios and findings. None unless every task with a reply has the figure. */
function overTasks({ tasks }: ArmReport, figureOf: (task: TaskTally) => number | undefined): number | undefined {
  const figures = tasks.filter(({ words }) => words !== undefined).map(figureOf);
  const known = figures.filter((each) => each !== undefined);
  return known.length > 0 && known.length === figures.length ? mean(known) : undefined;
}

/** What a reply takes under each arm. With several models, that is set against adherence. */
export function perReplySection(report: Report, arms: readonly ArmReport[], names: ArmLabels): Section {
  const choices = new Map(report.choices?.map((choice) => [refKey(choice.arm), choice]));
  const shown = <T>(value: T | undefined, format: (value: T) => string): string | undefined =>
    value === undefined ? undefined : format(value);
  const choice = (arm: ArmReport): Cell | undefined => {
    const found = choices.get(refKey(arm));
    return found && { text: choiceText(found, arm, names.full), tone: found.unbeaten ? "good" : "dim" };
  };
  const fields: Field<ArmReport>[] = [
    { title: "adherence", cell: (arm) => (choices.size > 0 ? percentOf(arm.adherence) : undefined) },
    {
      title: "words",
      cell: (arm) =>
        shown(
          overTasks(arm, ({ words, codeWords = 0 }) => (words === undefined ? undefined : words + codeWords)),
          figure,
        ),
    },
    {
      title: "tokens out",
      cell: (arm) =>
        shown(
          overTasks(arm, (task) => task.outputTokens),
          figure,
        ),
    },
    {
      title: "cost of 1,000",
      cell: (arm) =>
        shown(
          overTasks(arm, (task) => task.cost),
          (cost) => formatDollars(cost * 1000),
        ),
    },
    { title: "median time", cell: (arm) => shown(arm.perReply?.latency?.median, formatLatency) },
    { title: "p95 time", cell: (arm) => shown(arm.perReply?.latency?.p95, formatLatency) },
    { title: "standing", isText: true, cell: choice },
  ];
  const hasFigures = arms.some(
    ({ perReply }) => perReply && Object.values(perReply).some((each) => each !== undefined),
  );
  return {
    title: choices.size > 0 ? "Choosing a model: the mean reply" : "The mean reply",
    blocks:
      hasFigures || choices.size > 0
        ? [...tabulateArms(arms, names, fields), ...noteIf(choices.size, CHOICE_NOTE)]
        : [],
  };
}

export function ratiosSection(report: Report, names: ArmLabels, depth: Depth): Section {
  const pairs = pairsToShow(report, depth).flatMap((pair) => {
    const ratios = pair.filter(({ metric, ratio }) => ratio && measureOf(metric));
    return ratios[0] ? { ...ratios[0], ratios } : [];
  });
  const fields = MEASURES.map(
    (measure): Field<(typeof pairs)[number]> => ({
      title: MEASURE_NAMES[measure],
      cell: ({ ratios }) => {
        const row = ratios.find(({ metric }) => metric === measure);
        if (!row?.ratio) return undefined;
        const ends = range(row.ratio.low, row.ratio.high, ratioChange);
        return {
          text: ratioChange(row.ratio.value) + (ends ? ` (${ends})` : "") + caveatText(row.ratio),
          tone: hasMoved(row) ? undefined : "dim",
        };
      },
    }),
  );
  const { table, only } = tabulatePairs(pairs, names, fields);
  return { title: `Change in the mean reply${only ? ` ${only}` : ""} (${intervalTitle(report)})`, blocks: table };
}

/** What the counting rules found, which can move a long way while every reply still fails. */
export function countsSection(report: Report, names: ArmLabels, depth: Depth): Section {
  const rules = new Map(report.rules.map((rule) => [rule.id, rule]));
  const ruleOf = ({ metric }: Comparison): Report["rules"][number] | undefined => rules.get(valueRuleOf(metric) ?? "");
  // The table of words has said what a rule on words would, and in brief what any on length would.
  const isNews = (row: Comparison): boolean =>
    depth === "full"
      ? (row.baselineMean !== 0 || row.candidateMean !== 0) && ruleOf(row)?.maxWords === undefined
      : hasMoved(row) && ruleOf(row)?.group !== "length";
  const all = pairsToShow(report, depth)
    .flat()
    .filter((row) => ruleOf(row) && isNews(row));
  const kept = new Set(all.toSorted((a, b) => a.p - b.p).slice(0, MOST_COUNTS[depth]));
  const heading = (row: Comparison): string => `rule ${ruleOf(row)?.id}, mean count ${ruleOf(row)?.counts}`;
  const signedMean = (value: number): string => (value > 0 ? "+" : "") + formatMean(value);
  const fields: Field<Comparison>[] = [
    nameField(({ candidate }) => names.full(candidate)),
    { title: "against", isText: true, cell: ({ baseline }) => names.full(baseline) },
    { title: "from", cell: ({ baselineMean }) => formatMean(baselineMean) },
    { title: "to", cell: ({ candidateMean }) => formatMean(candidateMean) },
    { title: "change", cell: ({ difference }) => signedMean(difference) },
    { title: intervalTitle(report), cell: ({ low, high }) => range(low, high, signedMean) },
  ];
  const rows = all.filter((row) => kept.has(row));
  return {
    title: "What the rules counted",
    blocks: [
      ...tabulate(rows, fields, heading),
      ...noteIf(all.length > kept.size, `…and ${all.length - kept.size} more, in comparisons.csv.`),
    ],
  };
}
