import type { ArmBudget, BudgetBounds } from "../core/budget.js";
import { armsOf } from "../plan/arms.js";
import { type Selection, select } from "../plan/select.js";
import { measureSetup } from "../prompt/budget.js";
import { promptWarnings } from "../prompt/lint.js";
import type { SessionOptions } from "../run/types.js";
import { openSuite, type SuiteSource } from "../suite/load.js";
import { withSomeModel } from "../suite/models.js";

export interface BudgetOptions
  extends Pick<Selection, "models" | "family" | "filter" | "limit">,
    Pick<SessionOptions, "env" | "onActivity"> {
  /** Ask each provider for its own token count, and capture a host's real request. Free, but may need a key. */
  exact?: boolean;
}

export interface BudgetResult {
  arms: ArmBudget[];
  bounds: BudgetBounds;
  /** No arm is over the high bound. */
  passed: boolean;
  warnings: string[];
}

/** Each arm's bytes, by section. No model is called and no file is written. */
export async function measureBudget(source: SuiteSource, options: BudgetOptions = {}): Promise<BudgetResult> {
  const suite = withSomeModel(select(await openSuite(source), options));
  const planned = armsOf(suite).map((arm) => ({
    arm,
    budget: { ...arm.id, ...measureSetup(arm.setup, suite.tasks, suite.budget) },
  }));
  const warnings = [...suite.warnings, ...planned.flatMap(({ arm }) => promptWarnings(arm.setup, suite.tasks))];
  if (options.exact) warnings.push(...(await (await import("./exact-budget.js")).makeExact(suite, planned, options)));
  else if (planned.some(({ arm }) => arm.setup.variant.bundle))
    warnings.push(
      "Only a plugin's or a project's files were counted, so the real request may be over the budget. To gate it, add --exact.",
    );
  const arms = planned.map(({ budget }) => budget);
  return {
    arms,
    bounds: suite.budget,
    passed: arms.every(({ status }) => status !== "over"),
    warnings: [...new Set(warnings)],
  };
}
