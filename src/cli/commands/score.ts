import type { Command } from "commander";
import type { ScoreOptions } from "../../api/score.js";
import { CALLING, withFlags } from "../flags.js";
import { interruptSignal } from "../interrupt.js";
import { print, printJson } from "../output.js";
import { ProgressLine } from "../progress.js";

type Flags = ScoreOptions & { suite: string; field?: ScoreOptions["fields"]; dryRun?: boolean; json?: boolean };

export function addScore(program: Command): void {
  const command = program
    .command("score")
    .description("score recorded conversations or chat logs, and write a report; only a judge is ever called")
    .argument("<file...>", "JSON or JSON Lines logs, folders of them, or a report folder")
    .requiredOption("--suite <suite>", "the suite whose rules apply");
  withFlags(command, ["field", "baseline", "strict", ...CALLING, "dryRun", "out", "json"]).action(
    async (files: string[], { suite, field, ...rest }: Flags) => {
      const flags = { ...rest, fields: field };
      const { estimateScoring, scoreConversations } = await import("../../api/score.js");
      const { describeEstimate, present, reportFile } = await import("../present.js");
      if (flags.dryRun) {
        const estimate = await estimateScoring(files, suite, flags);
        return flags.json ? printJson(estimate) : print(describeEstimate(estimate));
      }
      const progress = new ProgressLine();
      const options = { ...flags, signal: interruptSignal(), onActivity: progress.onActivity };
      const result = await scoreConversations(files, suite, options).finally(() => progress.clear());
      present(result, flags.json && reportFile(result, "report.json"));
    },
  );
}
