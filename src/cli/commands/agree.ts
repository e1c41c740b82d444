import type { Command } from "commander";
import type { AgreeOptions } from "../../api/agree.js";
import { formatCount, formatDollars, plural } from "../../core/format.js";
import { CALLING, withFlags } from "../flags.js";
import { interruptSignal } from "../interrupt.js";
import { note, print, printJson, terminalOptions, warn } from "../output.js";
import { ProgressLine } from "../progress.js";

export function addAgree(program: Command): void {
  const command = program
    .command("agree")
    .description("compare a judge, or any rule, with your own labels")
    .argument("<labels>", "a CSV or TSV file with the columns reply and label (pass or fail)")
    .requiredOption("--suite <suite>", "the suite that holds the rule")
    .option("--rule <id>", "the rule that the labels are for, if the suite has several");
  withFlags(command, [...CALLING, "json"]).action(
    async (labels: string, { suite, ...flags }: AgreeOptions & { suite: string; json?: boolean }) => {
      const { measureAgreement } = await import("../../api/agree.js");
      const progress = new ProgressLine();
      const options = { ...flags, signal: interruptSignal(), onActivity: progress.onActivity };
      const result = await measureAgreement(labels, suite, options).finally(() => progress.clear());
      const { rules, activity } = result;
      warn(result.warnings);
      for (const stop of result.stops) note(stop);
      if (activity.calls + activity.cached > 0) {
        const { calls, cached, spent } = activity;
        note(`Judge: ${plural(calls, "call")}, ${formatCount(cached)} from the cache, cost ${formatDollars(spent)}`);
      }
      if (flags.json) printJson({ rules, activity });
      else print((await import("../../report/terminal-agreement.js")).renderAgreement(rules, terminalOptions()));
      process.exitCode = result.exitCode;
    },
  );
}
