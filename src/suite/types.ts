import type { BudgetBounds } from "../core/budget.js";
import type { GateSettings } from "../core/gate.js";
import type { Model, Price } from "../core/model.js";
import type { Preference, Rule } from "../core/rule.js";
import type { HostAccess, OwnTool, Reminder, Task, Texts, Variant } from "../prompt/types.js";
import type { Document } from "./document.js";

/** The first variant and reminder fill what it leaves out. */
export interface NamedBaseline {
  variant?: string;
  reminder?: string;
}

/** A suite with every file that it names read and checked. Only `loadSuite` makes one. */
export interface Suite {
  file: string;
  name: string;
  description?: string;
  warnings: readonly string[];
}

/** @internal The rest of a suite, which the published types leave out so that it stays free to change. */
export interface Suite {
  /** What was written, and where. */
  document: Document;
  models: readonly Model[];
  variants: ReadonlyMap<string, Variant>;
  reminders: ReadonlyMap<string, readonly Reminder[]>;
  baseline: NamedBaseline;
  rules: readonly Rule[];
  preferences: readonly Preference[];
  tasks: readonly Task[];
  repeats: number;
  budget: BudgetBounds;
  /** The suite has a `budget` key, so `run` fails over the high bound where it would only warn. */
  enforceBudget: boolean;
  gate: GateSettings;
  judge?: Model;
  /** Those that every task has, unless it says otherwise. */
  tools: readonly OwnTool[];
  prices: ReadonlyMap<string, Partial<Price>>;
  texts: Texts;
  hostAccess?: HostAccess;
}
