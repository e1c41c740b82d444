import type { Command } from "commander";
import type { InitOptions, InitResult } from "../../api/init.js";
import { EXIT, messageOf } from "../../core/errors.js";
import { forTerminal } from "../../report/escape.js";
import { asOptions, withFlags } from "../flags.js";
import { interruptSignal } from "../interrupt.js";
import { note, print, printJson, warn } from "../output.js";

type Flags = InitOptions & { json?: boolean; dryRun?: boolean };

/** Where a shared flag means something of its own here. */
const DESCRIPTIONS: Record<string, string> = {
  model: "the model to test, such as claude-haiku-5-5 (repeatable; default: a tiny local one)",
  "dry-run": "give the cost of drafting, and send and write nothing",
  "max-cost": "never spend more than this on drafting (default: 5)",
  "max-tokens": "the drafting model's longest answer (default: 32000; 4096 for a local one)",
  timeout: "how long a server may stay silent (default: 900)",
  fresh: "ask the drafting model again",
};

export function addInit(program: Command): void {
  const command = program
    .command("init")
    .description("write a suite around your own prompt, with rules drafted from what it states")
    .argument(
      "[prompt-file]",
      "or a Claude Code plugin's or project's folder, or a promptfoo config (default: the project's own, such as CLAUDE.md, or a new starter)",
    )
    .option("--draft-with <model>", "have this model draft the rules and the tasks (default: patterns, for free)")
    .option("--tasks <set>", "coding, writing, support, identity or a task file (default: by the prompt's subject)")
    .option("--out <path>", "the suite's file or folder (default: evals/<name>.yaml)");
  withFlags(command, [
    "model",
    "dryRun",
    "maxCost",
    "maxTokens",
    "concurrency",
    "timeout",
    "cacheDir",
    "fresh",
    "json",
  ]);
  for (const option of command.options) option.description = DESCRIPTIONS[option.name()] ?? option.description;
  command.action(async (prompt: string | undefined, { json, dryRun, ...flags }: Flags) => {
    const { estimateInit, initSuite } = await import("../../api/init.js");
    const { conversionLines, costLine, summaryOf } = await import("../init-summary.js");
    if (dryRun) {
      const estimate = await estimateInit(prompt, asOptions(flags));
      return json ? printJson(estimate) : print(forTerminal(costLine(estimate)));
    }
    const result = await (flags.draftWith === undefined
      ? initSuite(prompt, asOptions(flags))
      : draft(prompt, { ...asOptions(flags), onEstimate: (estimate) => note(costLine(estimate)) }));
    if (!result) return;
    warn(result.warnings);
    if (json) printJson(result);
    else print(forTerminal((result.conversion ? conversionLines(result) : summaryOf(result)).join("\n")));
  });
}

/** Undefined when it was interrupted. */
async function draft(prompt: string | undefined, options: InitOptions): Promise<InitResult | undefined> {
  const [{ initSuite }, { ProgressLine }] = await Promise.all([import("../../api/init.js"), import("../progress.js")]);
  const progress = new ProgressLine();
  const signal = interruptSignal();
  try {
    return await initSuite(prompt, { ...options, signal, onActivity: progress.onActivity }).finally(() =>
      progress.clear(),
    );
  } catch (error) {
    if (!signal.aborted) throw error;
    note(messageOf(error));
    process.exitCode = EXIT.interrupted;
    return undefined;
  }
}
