import { comparePairs } from "../analysis/comparison.js";
import { clearFirst, conclude } from "../analysis/conclusions.js";
import { decideGate } from "../analysis/gate.js";
import { asPlanned, checkComparable, ruleChanges } from "../analysis/match.js";
import { choicesAmong } from "../analysis/model-choice.js";
import { moversOf } from "../analysis/movers.js";
import { type Across, pairReports } from "../analysis/pairs.js";
import { bestOfEachModel } from "../analysis/ranking.js";
import { REPORT_FORMAT_VERSION, type Report } from "../analysis/report.js";
import type { Headline } from "../analysis/report-details.js";
import { InputError } from "../core/errors.js";
import { ALPHA } from "../core/metric.js";
import { phraseArms } from "../wording/arms.js";
import { wordFindings } from "../wording/conclusions.js";
import { wordGate } from "../wording/gate.js";
import { sameReplyCautions } from "../wording/measures.js";
import { incompleteSource, unmatchedArms, warningsOf } from "../wording/warnings.js";

interface Loaded {
  source: string;
  report: Report;
}

/** Compares each later report with the first, under the last one's settings. */
export function compareLoaded(
  reports: readonly Loaded[],
  options: { strict: boolean; margin?: number },
): { report: Report; headline?: Headline } {
  const all = reports.map((loaded, index) => markSource(loaded, reports.slice(0, index)));
  const [first, ...later] = all;
  const last = later.at(-1)?.report;
  if (!first || !last) throw new InputError("compare needs at least two reports. The first is the baseline.");

  const margin = options.margin ?? last.settings.gate.margin;
  const settings = { ...last.settings, gate: { ...last.settings.gate, margin } };
  const matched = later.map((candidate) => pairWithFirst(first, candidate));
  const compared = comparePairs(
    matched.flatMap((across) => across.pairs),
    settings.gate,
    ALPHA,
  );
  const leftOut = uniqueBy(
    matched.flatMap((across) => across.leftOut),
    ({ task, reason }) => `${reason}\n${task}`,
  );
  const arms = all.flatMap(({ report }) => report.arms);
  const names = phraseArms(arms);
  const complete = all.every(({ report }) => report.complete);
  const rules = uniqueBy(
    all.toReversed().flatMap(({ report }) => report.rules),
    ({ id }) => id,
  );
  // Reports of different models are only described, so nothing about them is held to the gate.
  const held = [...new Set(compared.filter(({ gated }) => gated).map(({ candidate }) => candidate))];
  // A report doesn't say whether its suite set a budget, except by having failed it.
  const enforceBudget = held.length > 0 && Boolean(last.gate?.failures.some(({ kind }) => kind === "budget"));
  const decision = decideGate({
    arms: held,
    pairs: compared,
    rules,
    settings,
    enforceBudget,
    strict: options.strict,
    complete,
    alpha: ALPHA,
  });
  const { pairs, shortfalls } = decision;
  const candidates = later.flatMap(({ report }) => report.arms);
  const { gate, warnings } = wordGate(decision, { settings: settings.gate, arms: candidates, leftOut }, names);
  const conclusions = conclude({ arms: candidates, pairs, rules, margin, alpha: ALPHA, shortfalls });
  const { findings, headline } = wordFindings(clearFirst(conclusions), names, margin);

  const report: Report = {
    formatVersion: REPORT_FORMAT_VERSION,
    kind: "compare",
    suite: last.suite,
    description: last.description,
    cautions: sameReplyCautions(arms, names),
    findings,
    gate: held.length > 0 ? gate : null,
    settings,
    complete,
    rules,
    arms,
    comparisons: pairs.flatMap(({ comparisons }) => comparisons),
    movers: pairs.flatMap(moversOf),
    best: bestOfEachModel(arms, margin, ALPHA),
    choices: choicesAmong(arms, pairs),
    leftOut,
    warnings: [
      ...warnings,
      ...all.flatMap(({ source, report }) => incompleteSource(source, report)),
      ...unmatchedArms(arms, pairs, names),
      ...warningsOf([], pairs, leftOut, names),
    ],
  };
  return { report, headline };
}

/** A source named twice is numbered, so that its arms can still be told apart. */
function markSource({ source: given, report }: Loaded, earlier: readonly Loaded[]): Loaded {
  if (report.kind === "compare") {
    throw new InputError("is itself a comparison. Name the reports of runs.", { file: given });
  }
  const uses = earlier.filter(({ source }) => source === given).length;
  const source = uses > 0 ? `${given} (${uses + 1})` : given;
  return {
    source,
    report: { ...report, arms: report.arms.map((arm) => ({ ...arm, source, unchanged: undefined, setup: undefined })) },
  };
}

function pairWithFirst(first: Loaded, candidate: Loaded): Across {
  const sides = { baseline: first.source, candidate: candidate.source };
  checkComparable(
    first.report,
    { arms: candidate.report.arms.map(asPlanned), rules: candidate.report.rules },
    { names: sides },
  );
  const changes = ruleChanges(first.report.rules, candidate.report.rules);
  const across = pairReports(first.report.arms, candidate.report.arms, sides, () => changes);
  return {
    ...across,
    pairs: across.pairs.map((pair) => ({
      ...pair,
      gated: across.sharesModel,
      absent: candidate.report.kind === "score" ? pair.absent : [],
    })),
  };
}

function uniqueBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}
