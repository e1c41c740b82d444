import { describeProblem, InputError } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import { namesSection, SPLITS, type Split } from "../prompt/sections.js";
import type { Variant } from "../prompt/types.js";
import { splitVariant, type VariantSection, withoutSections } from "../prompt/variant-sections.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { armsOf, baselineOf } from "./arms.js";

/** Each section is an arm, and past this many the correction for their number hides all but the largest effects. */
const MOST_CUTS = 200;

export interface CutSelection {
  /** Needed where several of the suite's variants have a prompt. */
  variant?: string;
  /** The reminder setting to run with. By default, the baseline's. */
  reminder?: string;
  /** By default, the declared sections, else `headings`, else `tags`. */
  by?: Split;
  /** Test one combined cut of these sections, on fresh draws, and write the shorter prompt. */
  cut?: readonly string[];
}

/** A variant with one section taken out, or several at once. */
export interface PlannedCut {
  id: string;
  variant: Variant;
  /** Those of its sections that no rule names. */
  untested: string[];
  /** The ids of the rules that name any. */
  rules: string[];
}

export interface CutPlan {
  /** With only the chosen variant and reminder. */
  suite: Suite;
  cuts: PlannedCut[];
  without(ids: readonly string[]): Variant;
  warnings: string[];
}

export function planCuts(written: Suite, selection: CutSelection): CutPlan {
  const suite = withBuilds(written);
  const [name, variant] = pick("variant", suite.variants, selection.variant ?? onlyPrompt(suite));
  const reminder = pick(
    "reminder",
    suite.reminders,
    selection.reminder ?? baselineOf(suite.baseline, armsOf(suite)).reminder,
  );
  const sections = sectionsToCut(name, variant, selection.by);
  const groups = selection.cut ? [findSections(name, sections, selection.cut)] : sections.map((section) => [section]);
  if (groups.length > MOST_CUTS) {
    throw new InputError(
      `"${name}" has ${groups.length} sections, over the limit of ${MOST_CUTS}. Split it into larger ones, or test some with --cut.`,
    );
  }
  const naming = allRules(suite).flatMap(({ id, section }) => (section === undefined ? [] : { id, section }));
  const rulesOf = (id: string): string[] => naming.flatMap((rule) => (namesSection(rule.section, id) ? rule.id : []));
  return {
    suite: { ...suite, variants: new Map([[name, variant]]), reminders: new Map([reminder]), baseline: {} },
    cuts: groups.map((group) => ({
      id: group.map(({ id }) => id).join(","),
      variant: withoutSections(variant, group),
      untested: group.map(({ id }) => id).filter((id) => rulesOf(id).length === 0),
      rules: [...new Set(group.flatMap(({ id }) => rulesOf(id)))],
    })),
    without: (ids) =>
      withoutSections(
        variant,
        sections.filter(({ id }) => ids.includes(id)),
      ),
    warnings: strayRuleWarnings(suite, sections),
  };
}

/** A function's sections can be known only from what it returns. */
function withBuilds(suite: Suite): Suite {
  const tasks = suite.tasks.filter(({ subagent }) => !subagent);
  const variants = [...suite.variants].map(([name, variant]): [string, Variant] => {
    const { build } = variant;
    const texts = build && suite.models.flatMap(({ id }) => tasks.map((task) => build(id, task)));
    return [name, texts ? { ...variant, builds: [...new Set(texts)] } : variant];
  });
  return { ...suite, variants: new Map(variants) };
}

function pick<T>(kind: string, choices: ReadonlyMap<string, T>, name: string): [string, T] {
  const chosen = choices.get(name);
  if (chosen !== undefined) return [name, chosen];
  throw new InputError(`--${kind}: no ${kind} is called "${name}". ${suggest(name, [...choices.keys()])}`);
}

function onlyPrompt({ variants, file }: Suite): string {
  const prompts = [...variants].filter(([, variant]) => splitVariant(variant).length > 0).map(([name]) => name);
  const [first, second] = prompts;
  if (first === undefined) throw new InputError("has no prompt to take apart. Add one under `variants`.", { file });
  if (second !== undefined) throw new InputError(`Choose a prompt with --variant: ${prompts.join(", ")}.`);
  return first;
}

function sectionsToCut(name: string, variant: Variant, by: Split | undefined): VariantSection[] {
  if (by !== undefined && !SPLITS.includes(by))
    throw new InputError(`--by: a prompt can't be split by "${by}". ${suggest(by, SPLITS)}`);
  if (splitVariant(variant).length === 0)
    throw new InputError(`"${name}" has no text of its own to take apart. Choose another --variant.`);
  const sections = splitVariant(variant, by);
  if (sections.length > (by === undefined ? 1 : 0)) return sections;
  const other = SPLITS.find((split) => splitVariant(variant, split).length > 1);
  const wayOut = other ? `Try --by ${other}.` : "Give it Markdown headings, or declare its `sections` in the suite.";
  throw new InputError(`"${name}" has no ${by ?? "sections"} to remove one at a time. ${wayOut}`);
}

/** In the prompt's order, so that one cut has one name. A declared id may itself hold a comma. */
function findSections(name: string, sections: readonly VariantSection[], cut: readonly string[]): VariantSection[] {
  const ids = sections.map(({ id }) => id);
  const asked = cut.flatMap((text) => (ids.includes(text) ? text : text.split(","))).map((text) => text.trim());
  const wanted = asked.filter(Boolean).map((text) => {
    const id = ids.includes(text) ? text : ids.findLast((candidate) => isSameName(text, candidate));
    if (id === undefined) throw new InputError(`--cut: "${name}" has no section "${text}". ${suggest(text, ids)}`);
    return id;
  });
  if (wanted.length === 0) throw new InputError(`--cut names no section. Choose from: ${ids.join(", ")}.`);
  return sections.filter(({ id }) => wanted.includes(id));
}

function isSameName(text: string, id: string): boolean {
  return namesSection(text, id) && text.split("/").length === id.split("/").length;
}

/** A suite's rules serve all its variants, so a name is stray only if none of them has it. */
function strayRuleWarnings(suite: Suite, sections: readonly VariantSection[]): string[] {
  const known = [...suite.variants.values()].flatMap((variant) =>
    [undefined, ...SPLITS].flatMap((by) => splitVariant(variant, by)),
  );
  const ids = sections.map(({ id }) => id);
  const warnings = allRules(suite).flatMap(({ id, section, place }) =>
    section === undefined || known.some((each) => namesSection(section, each.id))
      ? []
      : describeProblem({
          place,
          message: `rule "${id}" names the section "${section}", which no prompt has. ${suggest(section, ids)}`,
        }),
  );
  return [...new Set(warnings)];
}
