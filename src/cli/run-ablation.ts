import { prepareAblation } from "../api/ablate.js";
import type { AblateOptions } from "../api/types.js";
import { displayPath } from "../core/errors.js";
import { renderSectionSizes } from "../report/terminal.js";
import { using } from "../run/session.js";
import { interruptSignal } from "./interrupt.js";
import { note, print, printJson, terminalOptions, warn } from "./output.js";
import { describeEstimate, present } from "./present.js";
import { ProgressLine } from "./progress.js";

interface Flags extends AblateOptions {
  dryRun?: boolean;
  json?: boolean;
}

export async function runAblation(suite: string, flags: Flags): Promise<void> {
  const progress = new ProgressLine();
  const { onProgress, onActivity } = progress;
  const signal = flags.dryRun ? undefined : interruptSignal();
  await using(prepareAblation(suite, { ...flags, onProgress, onActivity, signal }), async (run) => {
    warn(run.warnings);
    if (flags.dryRun) {
      const estimate = await run.estimate();
      if (flags.json) printJson({ ...estimate, sections: run.sections });
      else print(`${renderSectionSizes(run.sections, terminalOptions())}\n${describeEstimate(estimate)}`);
      if (flags.shrink) note("That is one full ablation. --shrink stays within it, unless the gate has many suspects.");
      return;
    }
    const result = await run.execute().finally(() => progress.clear());
    const { formatVersion, findings, sections, shrink, gate } = result.report;
    const { promptFile } = result;
    present(
      result,
      flags.json &&
        JSON.stringify({ formatVersion, findings, sections, ...(shrink && { shrink, gate }), promptFile }, null, 2),
      run.warnings,
    );
    if (promptFile) note(`Shorter prompt: ${displayPath(promptFile)}`);
    else if (flags.cut || (shrink && gate?.passed))
      note("The prompt is built for each task, so no shorter one is written. Make the cut in its code.");
  });
}
