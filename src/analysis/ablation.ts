import { ADHERENCE, ruleOf } from "../core/metric.js";
import type { ArmId } from "../core/transcript.js";
import { type ComparedPair, comparisonOf } from "./comparison.js";
import { refOf } from "./pairs.js";
import type { Comparison, SectionEffect, Verdict } from "./report.js";

const MOST_TOLD = 3;

/** One model's whole prompt, and the arms that each lack a section of it. A combined cut is one such arm. */
export interface Ablation {
  full: ArmId;
  without: Cut[];
}

export interface Cut {
  arm: ArmId;
  id: string;
  bytes: number;
  /** Its sections that no rule names. */
  untested: string[];
  costPerThousand: number | null;
}

export interface MeasuredCut {
  cut: Cut;
  pair: ComparedPair;
}

export function sectionEffects(cuts: readonly MeasuredCut[], alpha: number): SectionEffect[] {
  return cuts.map(({ cut, pair }) => {
    const main = comparisonOf(pair, ADHERENCE);
    return {
      id: cut.id,
      model: cut.arm.model,
      bytes: cut.bytes,
      difference: main?.difference ?? null,
      low: main?.low ?? null,
      high: main?.high ?? null,
      p: main?.adjustedP ?? null,
      verdict: main?.verdict ?? "inconclusive",
      // Once a section is known to matter, the search for its rules is no longer a search of every section.
      holdsUp: rulesHeldUp(pair, main?.verdict === "worse" ? alpha : alpha / cuts.length / 2),
      untested: cut.untested.length > 0,
      costPerThousand: cut.costPerThousand,
      arm: refOf(cut.arm),
    };
  });
}

/** Worst first, with Bonferroni's correction for the number of rules that moved at all. */
function rulesHeldUp({ comparisons }: ComparedPair, alpha: number): string[] {
  const moved = comparisons.filter(({ metric, difference }) => ruleOf(metric) !== undefined && difference !== 0);
  return moved
    .filter(({ verdict, p }) => verdict === "worse" && p * moved.length < alpha)
    .sort((a, b) => a.difference - b.difference)
    .flatMap(({ metric }) => ruleOf(metric) ?? []);
}

/** `model` is given where the ablation ran on several. */
export type CutConclusion = { model?: string } & (
  | { kind: "section-matters"; section: SectionEffect; comparison: Comparison }
  | { kind: "more-sections-matter"; sections: SectionEffect[]; verdict: Verdict }
  | { kind: "section-holds-rules"; section: SectionEffect }
  /** With the comparison that leaves room for the largest loss. */
  | { kind: "quiet-sections"; sections: SectionEffect[]; comparison: Comparison }
  | { kind: "unscored-sections" | "untested-sections"; ids: string[] }
  | { kind: "sections-may-overlap" }
);

export function concludeCuts(sections: readonly SectionEffect[], cuts: readonly MeasuredCut[]): CutConclusion[] {
  const models = [...new Set(sections.map(({ model }) => model))];
  const cutOf = (section: SectionEffect): MeasuredCut | undefined => cuts[sections.indexOf(section)];
  const found = models.flatMap((model) => {
    const own = sections.filter((section) => section.model === model);
    const measured = own.flatMap((section) => {
      const pair = cutOf(section)?.pair;
      const comparison = pair && comparisonOf(pair, ADHERENCE);
      return comparison ? { section, comparison } : [];
    });
    const ids = own.filter(({ difference }) => difference === null).map(({ id }) => id);
    const all = [
      ...concludeMeasured(measured),
      ...(ids.length > 0 ? [{ kind: "unscored-sections" as const, ids }] : []),
    ];
    return all.map((each): CutConclusion => (models.length > 1 ? { ...each, model } : each));
  });
  const quiet = sections.filter(
    ({ verdict, holdsUp }) => verdict !== "worse" && verdict !== "better" && holdsUp.length === 0,
  );
  const ids = [...new Set(quiet.flatMap((section) => cutOf(section)?.cut.untested ?? []))];
  if (ids.length > 0) found.push({ kind: "untested-sections", ids });
  if (sections.length > models.length && quiet.length > 1) found.push({ kind: "sections-may-overlap" });
  return found;
}

function concludeMeasured(all: readonly { section: SectionEffect; comparison: Comparison }[]): CutConclusion[] {
  const bySize = all.toSorted((a, b) => Math.abs(b.comparison.difference) - Math.abs(a.comparison.difference));
  const having = (verdict: Verdict): typeof all => bySize.filter(({ section }) => section.verdict === verdict);
  const mattering = (verdict: Verdict): CutConclusion[] => {
    const told = having(verdict).map((each) => ({ kind: "section-matters" as const, ...each }));
    const sections = told.splice(MOST_TOLD).map(({ section }) => section);
    return sections.length > 0 ? [...told, { kind: "more-sections-matter", sections, verdict }] : told;
  };
  const quiet = (verdict: Verdict): CutConclusion[] => {
    const some = having(verdict).filter(({ section }) => section.holdsUp.length === 0);
    const [comparison] = some.map((each) => each.comparison).sort((a, b) => (a.low ?? -1) - (b.low ?? -1));
    return comparison ? [{ kind: "quiet-sections", sections: some.map(({ section }) => section), comparison }] : [];
  };
  const narrow = [...having("equivalent"), ...having("inconclusive")].flatMap(({ section }) =>
    section.holdsUp.length > 0 ? { kind: "section-holds-rules" as const, section } : [],
  );
  return [...mattering("worse"), ...mattering("better"), ...narrow, ...quiet("equivalent"), ...quiet("inconclusive")];
}
