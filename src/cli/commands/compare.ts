import { type Command, Option } from "commander";
import type { CompareOptions } from "../../api/compare.js";
import { amount, withFlags } from "../flags.js";

const FILES = { markdown: "report.md", csv: "comparisons.csv" };

export function addCompare(program: Command): void {
  const command = program
    .command("compare")
    .description("compare reports, before and after or across models")
    .argument("<baseline>", "a report folder or its report.json")
    .argument("<report...>", "one or more to compare with it")
    .option("--margin <share>", "differences within ± this are equivalent (default: the last report's)", amount)
    .addOption(
      new Option("--format <format>", "print this in place of the table").choices(Object.keys(FILES)).conflicts("json"),
    );
  withFlags(command, ["strict", "out", "json"]).action(
    async (
      baseline: string,
      others: string[],
      { format, ...flags }: CompareOptions & { json?: boolean; format?: keyof typeof FILES },
    ) => {
      const { compareReports } = await import("../../api/compare.js");
      const { present, reportFile } = await import("../present.js");
      const result = await compareReports([baseline, ...others], flags);
      const { formatVersion, findings, gate, comparisons, best, movers, leftOut } = result.report;
      const json =
        flags.json && JSON.stringify({ formatVersion, findings, gate, comparisons, best, movers, leftOut }, null, 2);
      present(result, json || (format && reportFile(result, FILES[format])));
    },
  );
}
