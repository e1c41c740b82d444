import type { Command } from "commander";
import type { HistoryOptions } from "../../api/history.js";
import { displayPath } from "../../core/errors.js";
import { withFlags } from "../flags.js";
import { note, print, printJson, terminalOptions, warn } from "../output.js";

export function addHistory(program: Command): void {
  const command = program
    .command("history")
    .description("show a suite's adherence, bytes and cost by commit, and write a chart")
    .argument("<suite>", "a YAML, JSON or code file, or the name of a bundled suite")
    .option("--reports <dir>", "where the saved runs are (default: reports)")
    .option("--baseline <file>", "the committed baseline (default: reports/baselines/<suite>.json)")
    .option("--out <file>", "the chart (default: reports/<suite>/history.html)");
  withFlags(command, ["json"]).action(async (suite: string, flags: HistoryOptions & { json?: boolean }) => {
    const result = await (await import("../../api/history.js")).traceHistory(suite, flags);
    warn(result.warnings);
    if (flags.json) printJson(result);
    else print((await import("../../report/history.js")).renderHistory(result.arms, terminalOptions()));
    note(`Chart: ${displayPath(result.chartFile)}`);
  });
}
