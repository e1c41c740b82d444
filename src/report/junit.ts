import { mostBroken } from "../analysis/metrics.js";
import { type ArmRef, type ArmReport, BASELINE_SOURCE, type GateFailure, type Report } from "../analysis/report.js";
import type { Details } from "../analysis/report-details.js";
import { plural } from "../core/format.js";
import { type ArmLabels, labelArms, refKey } from "./arm-labels.js";
import { groupBy } from "./document.js";
import { forXml, onOneLine } from "./escape.js";
import { rateWithInterval } from "./figures.js";
import { describeComparison } from "./sections/comparisons.js";
import { describeBroken, failingReply } from "./sections/failures.js";

interface TestCase {
  name: string;
  /** Those of the kind `unchecked` make an error, and the rest a failure. */
  failures?: GateFailure[];
  skipped?: string;
  output?: string[];
}

/** Steady names, so that a CI server can follow each case from run to run. */
const CASE_NAMES: Record<GateFailure["kind"], string> = {
  worse: "no worse than the baseline",
  strict: "no worse than the baseline",
  broken: "no task broke",
  floor: "floors",
  "must-pass": "must-pass rules and tasks",
  budget: "byte budget",
  growth: "byte growth",
  rise: "words, tokens, cost and latency",
  unchecked: "all that the gate names was scored",
};

const UNDECIDED = "The gate could not decide this.";

/** A suite for each arm. Only the gate fails a case: a broken rule alone is a measurement. */
export function renderJunit(report: Report, details: Details): string {
  const names = labelArms(report.arms);
  const failures = groupBy(report.gate?.failures ?? [], (failure) => refKey(failure.arm));
  const measured = new Map(report.arms.map((arm) => [refKey(arm), arm]));
  const refs = [...report.arms, ...(report.gate?.failures ?? []).map(({ arm }) => arm)];
  const suites = [...new Map(refs.map((ref) => [refKey(ref), ref]))].map(([key, ref]) => {
    const arm = measured.get(key);
    const cases = new Map((arm ? casesOf(arm, report, names) : []).map((each) => [each.name, each]));
    for (const [name, group] of groupBy(failures.get(key) ?? [], ({ kind }) => CASE_NAMES[kind]))
      cases.set(name, { ...cases.get(name), name, failures: group, skipped: undefined });
    const name = [ref.source, ref.model, ref.variant, ref.reminder].filter((part) => part !== undefined).join(" / ");
    return { name, cases: [...cases.values()] };
  });
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="${attribute(report.suite)}" ${counts(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(({ name, cases }) => [
      `  <testsuite name="${attribute(name)}" ${counts(cases)}>`,
      ...cases.flatMap((each) => drawCase(each, `${report.suite} / ${name}`, details)),
      "  </testsuite>",
    ]),
    "</testsuites>\n",
  ].join("\n");
}

/** The arm's measurement, and each part of the gate that applies to it. */
function casesOf(arm: ArmReport, report: Report, names: ArmLabels): TestCase[] {
  const { passed, failed, error } = arm.counts;
  const rate = rateWithInterval(arm.adherence);
  const figures = `Adherence ${rate ?? "unknown"}: ${passed} passed, ${failed} failed, ${plural(error, "error")}.`;
  const measurement = {
    name: "measured",
    skipped: rate ? undefined : "No reply was scored.",
    output: [figures, ...mostBroken([arm]).map(describeBroken)],
  };
  if (!report.gate) return [measurement];
  const { floors, mustPass, maxGrowth, maxRise } = report.settings.gate;
  const { status, notes, failures } = report.gate;
  const isThisArm = (ref: ArmRef): boolean => refKey(ref) === refKey(arm);
  const own = report.comparisons.filter(({ candidate }) => isThisArm(candidate));
  const gated = own.filter((each) => each.gated);
  const isCompared = gated.length > 0 || own.some(({ baseline }) => baseline.source === BASELINE_SOURCE);
  // An earlier version, or a prompt with a section cut out, need not meet the standards.
  const isHeld =
    report.kind === "compare" ? gated.length > 0 : !arm.extra && !report.sections?.some((cut) => isThisArm(cut.arm));
  const has = (kind: GateFailure["kind"]): boolean =>
    failures.some((each) => each.kind === kind && isThisArm(each.arm));
  const leftToMerge = report.shard && "It is decided when the shards are merged.";
  const parts = [
    isCompared && {
      name: CASE_NAMES.worse,
      output: [...gated.map((each) => describeComparison(each, names)), ...notes],
    },
    isHeld && rate && Object.keys(floors).length > 0 && { name: CASE_NAMES.floor, skipped: leftToMerge },
    isHeld && rate && mustPass.rules.length + mustPass.tasks.length > 0 && { name: CASE_NAMES["must-pass"] },
    isHeld && arm.budget && arm.budget.status !== "over" && { name: CASE_NAMES.budget },
    gated.length > 0 && maxGrowth && { name: CASE_NAMES.growth },
    gated.length > 0 && maxRise && { name: CASE_NAMES.rise, skipped: has("strict") ? UNDECIDED : leftToMerge },
  ].filter((part) => typeof part === "object");
  // Nothing shows as passed beside what was left unchecked, even where the gate has failed on something else.
  const isInDoubt = status === "undecided" || has("unchecked");
  return [measurement, ...parts.map((part) => (isInDoubt ? { ...part, skipped: UNDECIDED } : part))];
}

const attribute = (text: string): string => forXml(onOneLine(text));

const tagOf = ({ kind }: GateFailure): string => (kind === "unchecked" ? "error" : "failure");

function counts(cases: readonly TestCase[]): string {
  const count = (tag: string): number =>
    cases.filter(({ failures }) => failures?.[0] && tagOf(failures[0]) === tag).length;
  const skipped = cases.filter((each) => each.skipped).length;
  return `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${skipped}"`;
}

function drawCase({ name, failures, skipped, output }: TestCase, className: string, details: Details): string[] {
  const opening = `    <testcase classname="${attribute(className)}" name="${attribute(name)}"`;
  const [first] = failures ?? [];
  const explanation = (failures ?? []).map((failure) => explainFailure(failure, details)).join("\n\n");
  const children = [
    first &&
      `<${tagOf(first)} type="${first.kind}" message="${attribute(first.message)}">${forXml(explanation)}</${tagOf(first)}>`,
    skipped && `<skipped message="${attribute(skipped)}"/>`,
    output && `<system-out>${forXml(output.join("\n"))}</system-out>`,
  ].filter(Boolean);
  return children.length === 0
    ? [`${opening}/>`]
    : [`${opening}>`, ...children.map((child) => `      ${child}`), "    </testcase>"];
}

function explainFailure(failure: GateFailure, details: Details): string {
  const quote = failingReply(failure, details);
  if (!quote) return failure.message;
  const was = quote.earlier === undefined ? "" : `Was: ${quote.earlier}\nNow: `;
  return `${failure.message}\n${quote.evidence} (${quote.source})\n${was}${quote.before}${quote.marked}${quote.after}`;
}
