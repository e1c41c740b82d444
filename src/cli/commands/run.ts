import type { Command } from "commander";
import type { RunOptions } from "../../api/types.js";
import { asOptions, CALLING, CHOOSING, wholeNumber, withFlags } from "../flags.js";

export function addRun(program: Command): void {
  const command = program
    .command("run")
    .description("send every task under every setup, score the replies, and write a report")
    .argument("<suite...>", "a YAML, JSON or code file, or the name of a bundled suite");
  withFlags(command, [...CHOOSING, "baseline"])
    .option("--against <ref>", "fail if worse than the variants as they are at this git ref")
    .option("--stop-early", "stop at a quarter or half of the tasks if the answer is already clear")
    .option(
      "--until-clear",
      "double the repeats until there is a verdict, only more tasks could help, or --max-cost is near",
    )
    .option("--depth <n>", "chain one-turn tasks into conversations of N turns, to measure drift", wholeNumber)
    .option("--noise", "also run the baseline setup against fresh draws of itself");
  withFlags(command, ["strict", ...CALLING, "dryRun", "shard", "out", "json"]).action(
    async (suites: string[], flags: RunOptions) => {
      const { runSuites } = await import("../run-suites.js");
      await runSuites(suites, asOptions(flags));
    },
  );
}
