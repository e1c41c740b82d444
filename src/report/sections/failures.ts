import { type BrokenRule, mostBroken } from "../../analysis/metrics.js";
import type { ArmReport, GateFailure, Report } from "../../analysis/report.js";
import type { Details, Example } from "../../analysis/report-details.js";
import { formatCount, keepEnd, keepStart, plural } from "../../core/format.js";
import { ADHERENCE, preferenceOf, ruleOf } from "../../core/metric.js";
import { gateTitle, metricName } from "../../wording/figures.js";
import { type ArmLabels, refKey } from "../arm-labels.js";
import { type Depth, firstOf, groupBy, type Item, note, type Quote, type Section } from "../document.js";

const MOST_RULES: Record<Depth, number> = { brief: 3, full: 5 };
const MOST_GATE_FAILURES = 10;
const MOST_BLAMED = 3;
const QUOTE_LENGTH = 110;
const LEAD_IN_LENGTH = 40;

export function describeBroken({ id, failed, replies }: BrokenRule): string {
  return `${id}: broken in ${formatCount(failed)} of ${plural(replies, "reply", "replies")}`;
}

export function brokenRulesSection(
  shown: readonly ArmReport[],
  details: Details,
  names: ArmLabels,
  depth: Depth,
): Section {
  const arms = shown.filter(({ extra }) => !extra);
  // That an arm with no prompt breaks a rule is no news: quote the best arm that still does.
  const adherence = new Map(arms.map((arm) => [refKey(arm), arm.adherence.rate ?? 0]));
  const rank = (example: Example): number => adherence.get(refKey(example.arm)) ?? -1;
  const toItem = (rule: BrokenRule): Item => {
    const [example] = details.examples
      .filter((each) => each.rule === rule.id && !each.isFresh)
      .sort((a, b) => rank(b) - rank(a));
    const arm = example && shown.length > 1 ? `${names.full(example.arm)}, ` : "";
    return {
      kind: "item",
      text: describeBroken(rule) + (arms.length > 1 ? ", all variants and models together" : ""),
      quote: example && quoteOf({ ...example, earlier: undefined }, arm),
    };
  };
  return { title: "Most-broken rules", blocks: firstOf(mostBroken(arms), MOST_RULES[depth], toItem, "summary.csv") };
}

export function gateSection(report: Report, details: Details, names: ArmLabels, depth: Depth): Section {
  const { gate } = report;
  if (!gate) return { title: "", blocks: [] };
  const examples = gate.failures.map((failure) => exampleFor(failure, details.examples));
  const items = gate.failures.map(
    (failure, index): Item => ({
      kind: "item",
      // In brief, the figures of a drop are in the table above and in the finding below.
      text: failure.kind === "worse" && depth === "brief" ? blame(failure, names) : failure.message,
      tone: failure.kind === "unchecked" ? "warn" : "bad",
      quote: examples.indexOf(examples[index]) === index ? failingReply(failure, details) : undefined,
    }),
  );
  const distinct = [...groupBy(items, ({ text }) => text).values()].flatMap((same) => same.slice(0, 1));
  const failures = firstOf(distinct, MOST_GATE_FAILURES, (item) => item, "report.json");
  return {
    title: gateTitle(gate),
    blocks: [...failures, ...firstOf(gate.notes, MOST_GATE_FAILURES, note, "report.json")],
  };
}

function blame({ arm, metric = ADHERENCE, rules = [], tasks = [] }: GateFailure, names: ArmLabels): string {
  const some = (kind: string, ids: readonly string[]): string[] =>
    ids.length > 0 ? [`${kind}${ids.length > 1 ? "s" : ""} ${ids.slice(0, MOST_BLAMED).join(", ")}`] : [];
  const where = [...some("rule", ruleOf(metric) === undefined ? rules : []), ...some("task", tasks)].join("; ");
  return `${names.full(arm)} got worse${metric === ADHERENCE ? "" : ` on ${metricName(metric).replaceAll('"', "")}`}${where && `, most of all on ${where}`}.`;
}

export function failingReply(failure: GateFailure, details: Details): Quote | undefined {
  const example = exampleFor(failure, details.examples);
  return example && quoteOf(example, `rule ${example.rule}, `);
}

export function isAboutReplies({ kind }: GateFailure): boolean {
  return kind !== "budget" && kind !== "growth" && kind !== "rise" && kind !== "unchecked";
}

/** A reply that shows why the gate failed: of the rules and tasks to blame, the worst that has one. */
export function exampleFor(failure: GateFailure, examples: readonly Example[]): Example | undefined {
  if (!isAboutReplies(failure)) return undefined;
  const own = examples.filter((each) => refKey(each.arm) === refKey(failure.arm));
  if (preferenceOf(failure.metric ?? "") !== undefined) return own.find(({ rule }) => rule === failure.metric);
  const { rules = [], tasks = [] } = failure;
  const place = (names: string[], name: string): number => (names.includes(name) ? names.indexOf(name) : names.length);
  const isBlamed = ({ rule, task }: Example): boolean =>
    tasks.includes(task) || (failure.kind !== "broken" && (rules.includes(rule) || rules.length + tasks.length === 0));
  const isPaired = ({ earlier }: Example): number => Number(earlier !== undefined);
  return own
    .filter((each) => preferenceOf(each.rule) === undefined && isBlamed(each))
    .sort(
      (a, b) =>
        place(rules, a.rule) - place(rules, b.rule) ||
        place(tasks, a.task) - place(tasks, b.task) ||
        isPaired(b) - isPaired(a),
    )[0];
}

function quoteOf({ excerpt, span, task, repeat, turn, evidence, isFresh, earlier }: Example, lead: string): Quote {
  // Marking all of a reply would point at nothing.
  const [start, end] = span && (span[0] > 0 || span[1] < excerpt.length - 1) ? span : [0, 0];
  const tidy = (text: string): string => text.replace(/[ \t\r\n]+/g, " ");
  const whole = tidy(excerpt.slice(start, end));
  const rest = tidy(excerpt.slice(end)).trimEnd();
  const leadIn = Math.max(LEAD_IN_LENGTH, QUOTE_LENGTH - whole.length - rest.length);
  const before = keepEnd(tidy(excerpt.slice(0, start)).trimStart(), leadIn);
  const marked = keepStart(whole, QUOTE_LENGTH - before.length);
  const room = Math.max(0, QUOTE_LENGTH - before.length - marked.length);
  return {
    source: `${lead}task ${task}${isFresh ? `, fresh draw ${repeat}` : repeat > 1 ? `, repeat ${repeat}` : ""}, turn ${turn}`,
    evidence: keepStart(tidy(evidence), QUOTE_LENGTH),
    earlier: earlier && keepStart(tidy(earlier).trim(), QUOTE_LENGTH),
    before,
    marked,
    after: marked === whole ? keepStart(rest, room) : "",
  };
}
