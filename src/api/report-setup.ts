import type { RuleInfo } from "../analysis/report.js";
import type { ReportInput } from "../analysis/report-input.js";
import { findCheck } from "../checks/catalog.js";
import { REVISIONS } from "../checks/revisions.js";
import { fingerprint } from "../core/hash.js";
import { COMPLETE_RULE, type Rule } from "../core/rule.js";
import type { Arm } from "../plan/arms.js";
import { hashRule } from "../plan/hashes.js";
import type { Plan } from "../plan/plan.js";
import { comparesArms } from "../plan/rivalry.js";
import { distinct, groupBy } from "../report/document.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";

/** All of a report that is known before any reply. It is plain data, so a shard can store it for `merge`. */
export type ReportSetup = Omit<ReportInput, "tally" | "complete" | "look" | "shard">;

type SuiteSetup = Pick<
  ReportSetup,
  "suite" | "description" | "rules" | "proseRules" | "preferences" | "settings" | "enforceBudget"
>;

export function suiteSetup(suite: Suite): SuiteSetup {
  return {
    suite: suite.name,
    description: suite.description,
    rules: describeRules(allRules(suite)),
    proseRules: distinct(
      allRules(suite)
        .filter(readsOnlyProse)
        .map(({ id }) => id),
    ),
    preferences:
      suite.preferences.length > 0
        ? suite.preferences.map(({ id, ask, judge }) => ({ id, ask, judge: judge.id }))
        : undefined,
    settings: { gate: suite.gate, budget: suite.budget },
    enforceBudget: suite.enforceBudget,
  };
}

/** The part that every experiment fills in alike. The arms are in the plan's order. */
export function planSetup(plan: Plan): SuiteSetup & Pick<ReportSetup, "arms" | "warnings"> {
  const setup = suiteSetup(plan.suite);
  return {
    ...setup,
    settings: { ...setup.settings, repeats: plan.suite.repeats },
    arms: plan.arms.map((arm) => armEntry(plan, arm)),
    warnings: [...plan.warnings],
  };
}

export function armEntry(plan: Plan, arm: Arm): ReportSetup["arms"][number] {
  return { id: arm.id, modelId: arm.setup.model.id, budget: plan.budgetOf(arm) };
}

export function withWarnings(setup: ReportSetup, more: readonly string[]): ReportSetup {
  return { ...setup, warnings: distinct([...setup.warnings, ...more]) };
}

function readsOnlyProse({ check, options }: Rule): boolean {
  return options.in !== "all" && Object.hasOwn(Object(findCheck(check)?.options).shape ?? {}, "in");
}

function unitOf({ check, options: { per } }: Rule): string | undefined {
  if (!findCheck(check)?.counts) return undefined;
  return /\d/.test(String(per)) ? `per ${per}` : "a reply";
}

/** Tasks may share a rule's id; a limit is given only where they all agree on it. */
function describeRules(rules: readonly Rule[]): RuleInfo[] {
  const byId = groupBy(rules, ({ id }) => id);
  const described = Array.from(byId.values(), (alike): RuleInfo => {
    const { id, check, group, section } = alike[0] as Rule;
    const limits = distinct(alike.map((rule) => findCheck(rule.check)?.wordLimit?.(rule.options)));
    const judges = distinct(alike.flatMap(({ judge }) => judge ?? [])).map(
      ({ label: _, family: __, ...model }) => model,
    );
    const units = distinct(alike.map(unitOf));
    const revisions = distinct(alike.flatMap((rule) => REVISIONS.get(rule.check) ?? []));
    return {
      id,
      check,
      group,
      section,
      maxWords: limits.length === 1 ? limits[0] : undefined,
      counts: units.length === 1 ? units[0] : undefined,
      hash: fingerprint(distinct(alike.map(hashRule)).sort()),
      judge: judges.length > 0 ? fingerprint(distinct(judges.map(fingerprint)).sort()) : undefined,
      comparesArms: alike.some(comparesArms) || undefined,
      revision: revisions.length > 0 ? Math.max(...revisions) : undefined,
    };
  });
  return [{ id: COMPLETE_RULE, check: COMPLETE_RULE }, ...described];
}
