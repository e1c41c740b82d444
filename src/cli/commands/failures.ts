import type { Command } from "commander";
import type { FailuresOptions } from "../../api/failures.js";
import { repeatable, wholeNumber, withFlags } from "../flags.js";
import { print, printJson, terminalOptions, warn } from "../output.js";

const SHOWN = 20;

export function addFailures(program: Command): void {
  const command = program
    .command("failures")
    .description("read a report's failing replies, with their questions")
    .argument("[report]", "a report folder (default: the latest under reports/)")
    .option(
      "--filter <kind=names>",
      "keep only these: rule=, task=, variant=, reminder= or model= (repeatable)",
      repeatable,
    )
    .option("--limit <n>", `show only the first N (default: ${SHOWN}, or all with --json)`, wholeNumber);
  withFlags(command, ["json"]).action(async (path: string | undefined, flags: FailuresOptions & { json?: boolean }) => {
    const { listFailures } = await import("../../api/failures.js");
    const result = await listFailures(path, { ...flags, limit: flags.limit ?? (flags.json ? undefined : SHOWN) });
    warn(result.warnings);
    if (flags.json) printJson(result);
    else print((await import("../../report/terminal-failures.js")).renderFailures(result, terminalOptions()));
  });
}
