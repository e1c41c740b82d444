import type { ArmReport, Details, Example, GateFailure, Report } from "../../analysis/report.js";
import { formatCount, plural } from "../../core/format.js";
import { type ArmNames, refKey } from "../arm-names.js";
import { firstOf, groupBy, type Item, type Quote, type Section } from "../document.js";
import { keepEnd, keepStart } from "../figures.js";

const MOST_RULES = 5;
const MOST_GATE_FAILURES = 10;
const QUOTE_LENGTH = 140;
const LEAD_IN_LENGTH = 50;

interface BrokenRule {
  id: string;
  failed: number;
  replies: number;
}

export function brokenRules(arms: readonly ArmReport[]): BrokenRule[] {
  return [
    ...groupBy(
      arms.flatMap((arm) => arm.rules),
      (rule) => rule.id,
    ),
  ]
    .map(([id, rates]) => ({
      id,
      failed: rates.reduce((sum, rate) => sum + rate.failed, 0),
      replies: rates.reduce((sum, rate) => sum + rate.replies, 0),
    }))
    .filter((rule) => rule.failed > 0)
    .sort((a, b) => b.failed - a.failed);
}

export function describeBroken({ id, failed, replies }: BrokenRule): string {
  return `${id}: broken in ${formatCount(failed)} of ${plural(replies, "reply", "replies")}`;
}

export function brokenRulesSection(report: Report, details: Details, names: ArmNames): Section {
  // That an arm with no prompt breaks a rule is no news: quote the best arm that still does.
  const adherence = new Map(report.arms.map((arm) => [refKey(arm), arm.adherence.rate ?? 0]));
  const rank = (example: Example): number => adherence.get(refKey(example.arm)) ?? 0;
  const toItem = (rule: BrokenRule): Item => {
    const [example] = details.examples.filter((each) => each.rule === rule.id).sort((a, b) => rank(b) - rank(a));
    const arm = example && report.arms.length > 1 ? `${names.full(example.arm)}, ` : "";
    return { kind: "item", text: describeBroken(rule), quote: example && quoteOf(example, arm) };
  };
  return { title: "Most-broken rules", blocks: firstOf(brokenRules(report.arms), MOST_RULES, toItem, "summary.csv") };
}

export function gateSection(report: Report, details: Details): Section {
  const toItem = (failure: GateFailure): Item => ({
    kind: "item",
    text: failure.message,
    tone: "bad",
    quote: failingReply(failure, details),
  });
  return {
    title: "Gate failures",
    blocks: firstOf(report.gate?.failures ?? [], MOST_GATE_FAILURES, toItem, "report.json"),
  };
}

/** A reply that shows why the gate failed: of the rules and tasks to blame, the worst that has one. */
export function failingReply(failure: GateFailure, details: Details): Quote | undefined {
  if (["budget", "growth", "unchecked"].includes(failure.kind)) return undefined;
  const { rules = [], tasks = [] } = failure;
  const place = (names: string[], name: string): number => (names.includes(name) ? names.indexOf(name) : names.length);
  const isBlamed = ({ rule, task }: Example): boolean =>
    rules.length + tasks.length === 0 || rules.includes(rule) || tasks.includes(task);
  const [example] = details.examples
    .filter((each) => refKey(each.arm) === refKey(failure.arm) && isBlamed(each))
    .sort((a, b) => place(rules, a.rule) - place(rules, b.rule) || place(tasks, a.task) - place(tasks, b.task));
  return example && quoteOf(example, `rule ${example.rule}, `);
}

function quoteOf({ excerpt, span, task, repeat, turn, evidence }: Example, lead: string): Quote {
  // Marking all of a reply would point at nothing.
  const [start, end] = span && (span[0] > 0 || span[1] < excerpt.length - 1) ? span : [0, 0];
  const tidy = (text: string): string => text.replace(/[ \t\r\n]+/g, " ");
  const before = keepEnd(tidy(excerpt.slice(0, start)).trimStart(), LEAD_IN_LENGTH);
  const whole = tidy(excerpt.slice(start, end));
  const marked = keepStart(whole, QUOTE_LENGTH - before.length);
  const room = Math.max(0, QUOTE_LENGTH - before.length - marked.length);
  return {
    source: `${lead}task ${task}${repeat > 1 ? `, repeat ${repeat}` : ""}, turn ${turn}`,
    evidence: keepStart(tidy(evidence), QUOTE_LENGTH),
    before,
    marked,
    after: marked === whole ? keepStart(tidy(excerpt.slice(end)).trimEnd(), room) : "",
  };
}
