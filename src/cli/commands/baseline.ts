import type { Command } from "commander";
import { displayPath } from "../../core/errors.js";
import { forTerminal } from "../../report/escape.js";
import { print, warn } from "../output.js";

export function addBaseline(program: Command): void {
  program
    .command("baseline")
    .description("save a report as the baseline to commit, for `run --baseline`")
    .argument("[report]", "a report folder (default: the latest run under reports/)")
    .option("--to <file>", "where to save it (default: reports/baselines/<suite>.json)")
    .option("--force", "save a run that did not pass its gate, or that left out tasks")
    .action(async (report: string | undefined, flags: { to?: string; force?: boolean }) => {
      const { saveBaseline } = await import("../../api/baseline.js");
      const { from, to, warnings = [] } = saveBaseline({ from: report, ...flags });
      warn(warnings);
      print(
        forTerminal(
          `Saved ${displayPath(from)} as ${displayPath(to)}. Commit that file, and pass it to run --baseline.`,
        ),
      );
    });
}
