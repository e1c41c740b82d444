import type { BudgetBounds } from "../core/budget.js";
import type { GateSettings } from "../core/gate.js";
import type { Model, Price } from "../core/model.js";
import type { Rule } from "../core/rule.js";
import type { Reminder, Task, Texts, Variant } from "../prompt/types.js";

/** A suite with every file that it names read and checked. */
export interface Suite {
  file: string;
  name: string;
  description?: string;
  models: readonly Model[];
  variants: ReadonlyMap<string, Variant>;
  reminders: ReadonlyMap<string, readonly Reminder[]>;
  /** As the suite names it; the first variant and reminder fill what it leaves out. */
  baseline: { variant?: string; reminder?: string };
  rules: readonly Rule[];
  tasks: readonly Task[];
  repeats: number;
  budget: BudgetBounds;
  /** The suite has a `budget` key, so `run` fails over the high bound where it would only warn. */
  enforceBudget: boolean;
  gate: GateSettings;
  judge?: Model;
  prices: ReadonlyMap<string, Partial<Price>>;
  texts: Texts;
  warnings: readonly string[];
}
