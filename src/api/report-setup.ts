import type { RuleInfo } from "../analysis/report.js";
import type { ReportInput } from "../analysis/report-input.js";
import { COMPLETE_RULE, type Rule } from "../core/rule.js";
import type { Plan } from "../plan/plan.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";

/** All of a report that is known before any reply. It is plain data, so a shard can store it for `merge`. */
export type ReportSetup = Omit<ReportInput, "tally" | "complete" | "look" | "shard">;

type SuiteSetup = Pick<ReportSetup, "suite" | "description" | "rules" | "settings" | "enforceBudget">;

export function suiteSetup(suite: Suite): SuiteSetup {
  return {
    suite: suite.name,
    description: suite.description,
    rules: describeRules(allRules(suite)),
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
    arms: plan.arms.map((arm) => ({ id: arm.id, modelId: arm.setup.model.id, budget: plan.budgetOf(arm) })),
    warnings: [...plan.warnings],
  };
}

/** Tasks may share a rule's id; a limit is given only where they all agree on it. */
function describeRules(rules: readonly Rule[]): RuleInfo[] {
  const described = new Map<string, RuleInfo>([[COMPLETE_RULE, { id: COMPLETE_RULE, check: COMPLETE_RULE }]]);
  for (const { id, check, group, section, options } of rules) {
    const maxWords = check === "words" ? (options.max as number | undefined) : undefined;
    const known = described.get(id);
    if (!known) described.set(id, { id, check, group, section, maxWords });
    else if (known.maxWords !== maxWords) known.maxWords = undefined;
  }
  return [...described.values()];
}
