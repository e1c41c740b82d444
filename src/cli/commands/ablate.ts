import type { Command } from "commander";
import type { AblateOptions } from "../../api/types.js";
import { asOptions, CALLING, CHOOSING, repeatable, withFlags } from "../flags.js";

export function addAblate(program: Command): void {
  const command = program
    .command("ablate")
    .description("remove a prompt's sections one at a time, and measure what each contributes")
    .argument("<suite>", "a YAML, JSON or code file, or the name of a bundled suite")
    .option("--variant <name>", "the prompt to take apart (default: the suite's only one)")
    .option("--reminder <name>", "the reminder setting to run with (default: the baseline's)")
    .option("--by <part>", "remove headings, tags or items (default: declared sections, else headings, else tags)")
    .option("--cut <a,b>", "test removing these sections together, on fresh draws, and write that prompt", repeatable)
    .option("--shrink", "search for the shortest prompt that does as well, confirm it, and write it")
    .option("--include-untested", "let --shrink also try sections that no rule names")
    .option("--to <file>", "a new file for the shorter prompt (default: in the report folder)");
  withFlags(command, [...CHOOSING, ...CALLING, "dryRun", "out", "json"]).action(
    async (suite: string, flags: AblateOptions) => {
      const { runAblation } = await import("../run-ablation.js");
      await runAblation(suite, asOptions(flags));
    },
  );
}
