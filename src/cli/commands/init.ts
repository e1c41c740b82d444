import type { Command } from "commander";
import type { InitOptions, InitResult } from "../../api/init.js";
import { displayPath } from "../../core/errors.js";
import { plural } from "../../core/format.js";
import { forTerminal } from "../../report/escape.js";
import { excerpt } from "../../text/excerpt.js";
import { asOptions, withFlags } from "../flags.js";
import { print, printJson, warn } from "../output.js";

export function addInit(program: Command): void {
  const command = program
    .command("init")
    .description("write a suite around your own prompt, with rules drafted from what it states")
    .argument("[prompt-file]", "default: the project's own, such as CLAUDE.md, or else a new starter")
    .option("--tasks <set>", "coding, writing, support, identity or a task file (default: by the prompt's subject)")
    .option("--out <path>", "the suite's file or folder (default: evals/<name>.yaml)");
  withFlags(command, ["model", "json"]).action(
    async (prompt: string | undefined, flags: InitOptions & { json?: boolean }) => {
      const { initSuite } = await import("../../api/init.js");
      const result = await initSuite(prompt, asOptions(flags));
      warn(result.warnings);
      if (flags.json) printJson(result);
      else print(forTerminal(summaryOf(result).join("\n")));
    },
  );
}

function summaryOf({ suiteFile, promptFile, tasksFile, written, rules, judgeRules, next }: InitResult): string[] {
  const idWidth = Math.max(...rules.map(({ rule }) => rule.id.length));
  const prompt = displayPath(promptFile);
  return [
    ...(written.includes(promptFile) ? [`Found no prompt file here, so wrote a starter: ${prompt}`] : []),
    `Wrote ${displayPath(suiteFile)}: ${prompt} against no prompt, with and without a reminder.`,
    `Its tasks are in ${displayPath(tasksFile)}. Its rules:`,
    "",
    ...rules.map(({ rule, sources: [source], remarks }) => {
      const from = source
        ? `${lineOf(source.place, promptFile)}: ${excerpt(source.text, 72).slice(1, -1)}`
        : remarks.join(" ");
      return `  ${rule.id.padEnd(idWidth)}  ${from}`;
    }),
    "",
    ...(judgeRules.length > 0
      ? [
          `No built-in check covers ${plural(judgeRules.length, "other instruction")}; the suite shows how to have a model judge ${judgeRules.length > 1 ? "them" : "it"}.`,
          "",
        ]
      : []),
    "Next, a short first run (leave out --limit for the whole answer):",
    ...next.map((line) => `  ${line}`),
  ];
}

function lineOf({ file, line }: { file: string; line?: number }, promptFile: string): string {
  return file === promptFile ? `line ${line}` : `${displayPath(file)}:${line}`;
}
