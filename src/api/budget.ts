import type { ArmBudget, BudgetBounds } from "../core/budget.js";
import { EXIT } from "../core/errors.js";
import { armsOf, isMeasuredWhole } from "../plan/arms.js";
import { type Selection, select } from "../plan/select.js";
import { measureSetup } from "../prompt/budget.js";
import { promptWarnings } from "../prompt/lint.js";
import type { SessionOptions } from "../run/types.js";
import { openSuite, type SuiteSource } from "../suite/load.js";
import { withSomeModel } from "../suite/models.js";
import { checkOptions } from "./options.js";

export interface BudgetOptions
  extends Pick<Selection, "models" | "family" | "filter" | "limit">,
    Pick<SessionOptions, "env" | "onActivity"> {
  /** Ask each provider for its own token count, and capture a host's real request. Free, but may need a key. */
  exact?: boolean;
}

export interface BudgetResult {
  arms: ArmBudget[];
  bounds: BudgetBounds;
  /** Every arm is known not to be over the high bound. With a plugin or a project, that takes `exact`. */
  passed: boolean;
  /** What the CLI exits with: 0, 1 where an arm is over, or 3 where the suite's own `budget` could not be checked. */
  exitCode: number;
  warnings: string[];
}

/** Each arm's bytes, by section. No model is called and no file is written. */
export async function measureBudget(source: SuiteSource, options: BudgetOptions = {}): Promise<BudgetResult> {
  checkOptions(options, ["models", "family", "filter", "limit", "exact", "env", "onActivity", "dryRun"]);
  const suite = withSomeModel(select(await openSuite(source), options));
  const planned = armsOf(suite).map((arm) => ({
    arm,
    budget: { ...arm.id, ...measureSetup(arm.setup, suite.tasks, suite.budget) },
  }));
  const warnings = [...suite.warnings, ...planned.flatMap(({ arm }) => promptWarnings(arm.setup, suite.tasks))];
  if (options.exact) warnings.push(...(await (await import("./exact-budget.js")).makeExact(suite, planned, options)));
  const arms = planned.map(({ budget }) => budget);
  const isOver = arms.some(({ status }) => status === "over");
  const isUnchecked = !options.exact && planned.some(({ arm }) => isMeasuredWhole(arm));
  if (isUnchecked && !isOver)
    warnings.push("The budget is not checked, since only the plugin's or project's files were counted. Add --exact.");
  return {
    arms,
    bounds: suite.budget,
    passed: !isOver && !isUnchecked,
    exitCode: isOver ? EXIT.gateFailed : isUnchecked && suite.enforceBudget ? EXIT.incomplete : EXIT.ok,
    warnings: [...new Set(warnings)],
  };
}
