/** What a run warns of before any call, and so a dry run too. */

import { hasStandards } from "../analysis/metrics.js";
import { overBudget } from "../analysis/standards.js";
import { describeProblem } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import type { Arm } from "../plan/arms.js";
import { needsOf, type Plan } from "../plan/plan.js";
import { tagsOf } from "../plan/select.js";
import { traceApp } from "../providers/app/code.js";
import { countReplies } from "../run/progress.js";
import { passesWithOneWord } from "../score/one-word.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { phraseArms } from "../wording/arms.js";
import { listOf } from "../wording/figures.js";
import { describeShortfall, IDLE_STRICT, strictWarning } from "../wording/gate.js";
import { ONE_WORD_PASSES } from "../wording/measures.js";
import { isCompared } from "./refusals.js";
import type { ReportSetup } from "./report-setup.js";
import type { RunOptions } from "./types.js";

/** Tags that a turn gets as it is played. */
const GIVEN_TAG = /^(?:turn|policy):/;

/** Settings that a run would ignore. `whole` is the suite before the command line narrowed it or gave it other models. */
export function idleSettings(whole: Suite, chosen: Suite): string[] {
  return [...idleExemptions(whole), ...idlePrices([whole, chosen])];
}

function idleExemptions(suite: Suite): string[] {
  const rules = [...allRules(suite), ...suite.preferences].filter(({ unless }) => unless.length > 0);
  const tags = rules.length > 0 ? [...new Set(suite.tasks.flatMap(tagsOf))] : [];
  return rules.flatMap(({ id, unless, place }) =>
    unless
      .filter((tag) => !tags.includes(tag) && !GIVEN_TAG.test(tag))
      .map((tag) => {
        const hint = tags.length > 0 ? suggest(tag, tags) : "";
        const message = `"${id}" has \`unless: ${tag}\`, but no task has that tag. ${hint}`.trim();
        return describeProblem({ place, message });
      }),
  );
}

function idlePrices(suites: readonly Suite[]): string[] {
  const keys = [...(suites[0]?.prices.keys() ?? [])];
  if (keys.length === 0) return [];
  const models = suites.flatMap((suite) => {
    const { models, rules, preferences } = needsOf(suite);
    return [...models, ...[suite, ...rules, ...preferences].flatMap(({ judge }) => judge ?? [])];
  });
  // A table may be shared by many suites, so only a model that it lacks can have been misspelt.
  const unpriced = models.filter(({ label, id, name }) => ![label, id, name].some((key) => keys.includes(key)));
  const labels = [...new Set(unpriced.map(({ label }) => label))];
  return keys
    .filter((key) => labels.length > 0 && !models.some(({ label, id, name }) => [label, id, name].includes(key)))
    .map((key) => `\`prices\` names "${key}", which is no model of this run. ${suggest(key, labels)}`);
}

/** Flags that would have no effect, or could hardly be met. */
export function idleFlags(plan: Plan, setup: ReportSetup, options: RunOptions): string[] {
  const { tasks, gate } = plan.suite;
  if (!isCompared(options)) {
    const isAlone = options.stopEarly && plan.arms.length === 1;
    return [
      ...(isAlone ? ["--stop-early has no effect, because one setup has nothing to be compared with."] : []),
      ...(options.strict && !hasStandards(gate) ? [IDLE_STRICT] : []),
    ];
  }
  const arm = options.strict && plan.arms.find((_, index) => !setup.arms[index]?.reuse);
  const warning =
    arm && strictWarning(tasks.length, countReplies(plan.trials({ arms: [arm] })) / tasks.length, gate.margin);
  return warning ? [warning] : [];
}

/** Why a gate can't trust cached replies or a baseline's figures to stand for today's code, if it can't. */
export function untracedCode(suite: Suite): string[] {
  const apps = needsOf(suite).models.filter(
    (model) => model.app && !model.app.watch && traceApp(model).untraced.length > 0,
  );
  const tools = suite.tasks.flatMap(({ tools = [] }) => tools.filter(({ code }) => code?.isUntraced));
  const names = new Set([...apps.map(({ label }) => label), ...tools.map(({ spec }) => `the tool "${spec.name}"`)]);
  const warning = `The gate draws every reply anew, since the files read by ${listOf([...names])} can't all be followed. With a \`watch\`, it would reuse them.`;
  return names.size > 0 ? [warning] : [];
}

export function untestedWarnings(untested: readonly string[] = []): string[] {
  return untested.length > 0 ? [`The gate can't pass, since both sides get today's ${listOf([...untested])}.`] : [];
}

export function oversizeWarnings(plan: Plan, arms: readonly Arm[]): string[] {
  const names = phraseArms(arms.map(({ id }) => id));
  return arms.flatMap((arm) => {
    const budget = plan.budgetOf(arm);
    const excess = overBudget({ ...arm.id, ...budget, budget }, plan.suite.budget.high);
    return excess ? describeShortfall(excess, names) : [];
  });
}

/** Kept out of the report, which says what the replies were really like. */
export async function oneWordWarnings(suite: Suite): Promise<string[]> {
  return suite.preferences.length === 0 && (await passesWithOneWord(allRules(suite))) ? [ONE_WORD_PASSES] : [];
}
