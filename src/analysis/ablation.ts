import { formatBytes } from "../core/format.js";
import { ADHERENCE, ruleOf } from "../core/metric.js";
import type { ArmId } from "../core/transcript.js";
import { type ComparedPair, comparisonOf } from "./comparison.js";
import { whatItTakes } from "./pair-findings.js";
import { refOf } from "./pairs.js";
import type { Comparison, SectionEffect, Verdict } from "./report.js";
import { intervalText, listOf, pointsText, quotedList } from "./wording.js";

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

export function ablationFindings(sections: readonly SectionEffect[], cuts: readonly MeasuredCut[]): string[] {
  const models = [...new Set(sections.map(({ model }) => model))];
  const told = sections.map((section, index): Section => {
    const pair = cuts[index]?.pair;
    const main = pair && comparisonOf(pair, ADHERENCE);
    return { ...section, confidence: main?.confidence, main };
  });
  const findings = models.flatMap((model) =>
    modelFindings(told.filter((section) => section.model === model)).map((text) =>
      models.length > 1 ? `${model}: ${text}` : text,
    ),
  );
  return [...findings, ...caveats(sections, cuts, sections.length > models.length)];
}

type Section = SectionEffect & Pick<Comparison, "confidence"> & { main: Comparison | undefined };

function modelFindings(sections: readonly Section[]): string[] {
  const withVerdict = (verdict: Verdict): Section[] =>
    sections
      .filter((section) => section.verdict === verdict && section.difference !== null)
      .sort((a, b) => Math.abs(b.difference ?? 0) - Math.abs(a.difference ?? 0));
  const quiet = (verdict: Verdict): Section[] => withVerdict(verdict).filter(({ holdsUp }) => holdsUp.length === 0);
  const narrow = [...withVerdict("equivalent"), ...withVerdict("inconclusive")].filter(
    ({ holdsUp }) => holdsUp.length > 0,
  );
  const unscored = sections.filter(({ difference }) => difference === null);
  return [
    ...tellSome(withVerdict("worse"), essentialFinding, "Adherence also falls without"),
    ...tellSome(withVerdict("better"), harmfulFinding, "Adherence also rises without"),
    ...narrow.map(
      (section) =>
        `${sized(section)} holds up ${rulesNamed(section)}, though overall adherence shows no clear loss without it.`,
    ),
    ...quietFinding(
      quiet("equivalent"),
      (names) => `Removing ${names} left adherence within the margin, on these rules and tasks.`,
    ),
    ...quietFinding(quiet("inconclusive"), (names) => `Can't tell the effect of removing ${names}.`),
    ...(unscored.length > 0 ? [`Nothing was scored for ${quotedList(unscored.map(({ id }) => id))}.`] : []),
  ];
}

function tellSome(sections: readonly Section[], tell: (section: Section) => string, rest: string): string[] {
  const others = sections.slice(MOST_TOLD).map(sized);
  return [...sections.slice(0, MOST_TOLD).map(tell), ...(others.length > 0 ? [`${rest} ${listOf(others)}.`] : [])];
}

function essentialFinding(section: Section): string {
  const rules = section.holdsUp.length > 0 ? ` It holds up ${rulesNamed(section)}.` : "";
  return `${sized(section)} earns its place: without it adherence falls ${pointsText(section.difference ?? 0)} (${intervalText(section)}).${rules}`;
}

function harmfulFinding(section: Section): string {
  return `${sized(section)} does harm: without it adherence rises ${pointsText(section.difference ?? 0)} (${intervalText(section)}).`;
}

function quietFinding(sections: readonly Section[], opening: (names: string) => string): string[] {
  if (sections.length === 0) return [];
  const names = (sections.length > 1 ? "any one of " : "") + listOf(sections.map(sized));
  const { low, verdict, main } = sections.reduce((a, b) => ((b.low ?? -1) < (a.low ?? -1) ? b : a));
  const sentences = [
    opening(names),
    (low ?? -1) < 0 && `A loss of up to ${pointsText(low ?? -1)} could have been missed.`,
    verdict === "inconclusive" && main?.needed && `To see ${whatItTakes(main.needed)}.`,
  ];
  return [sentences.filter(Boolean).join(" ")];
}

function caveats(sections: readonly SectionEffect[], cuts: readonly MeasuredCut[], hasSeveral: boolean): string[] {
  const quiet = sections.filter(
    ({ verdict, holdsUp }) => verdict !== "worse" && verdict !== "better" && holdsUp.length === 0,
  );
  const untested = [...new Set(quiet.flatMap((section) => cuts[sections.indexOf(section)]?.cut.untested ?? []))];
  return [
    ...(untested.length > 0
      ? [
          `Untested: no rule names ${quotedList(untested)}, so these rules may not measure what ${untested.length > 1 ? "they are" : "it is"} for.`,
        ]
      : []),
    ...(hasSeveral && quiet.length > 1
      ? ["Two sections that say the same thing each look idle. Before removing several, test them together with --cut."]
      : []),
  ];
}

function sized({ id, bytes }: SectionEffect): string {
  return `"${id}" (${formatBytes(bytes)})`;
}

function rulesNamed({ holdsUp }: SectionEffect): string {
  return `the ${holdsUp.length > 1 ? "rules" : "rule"} ${quotedList(holdsUp)}`;
}
