import type { Command } from "commander";
import type { BudgetOptions } from "../../api/budget.js";
import type { ArmBudget } from "../../core/budget.js";
import { asOptions, withFlags } from "../flags.js";
import { print, printJson, terminalOptions, warn } from "../output.js";
import { ProgressLine } from "../progress.js";

export function addBudget(program: Command): void {
  const command = program
    .command("budget")
    .description("print each setup's bytes, and fail if one is over the budget")
    .argument("<suite>", "a YAML, JSON or code file, or the name of a bundled suite")
    .option("--exact", "ask the provider for token counts, and capture Claude Code's real request (free)");
  withFlags(command, ["model", "family", "filter", "limit", "json"]).action(
    async (suite: string, flags: BudgetOptions & { json?: boolean }) => {
      const { measureBudget } = await import("../../api/budget.js");
      const progress = new ProgressLine();
      const { arms, bounds, exitCode, warnings } = await measureBudget(suite, {
        ...asOptions(flags),
        onActivity: progress.onActivity,
      }).finally(() => progress.clear());
      warn(warnings);
      if (flags.json) printJson({ arms: arms.map(asInReport), bounds });
      else print((await import("../../report/terminal-budget.js")).renderBudget(arms, bounds, terminalOptions()));
      process.exitCode = exitCode;
    },
  );
}

/** Each figure is where `report.json` has it, so one script reads both. */
function asInReport({ model, variant, reminder, firstRequestBytes, ...budget }: ArmBudget): object {
  return { model, variant, reminder, firstRequestBytes, budget };
}
