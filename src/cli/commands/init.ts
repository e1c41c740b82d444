import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Command } from "commander";
import type { InitOptions, InitResult } from "../../api/init.js";
import { displayPath } from "../../core/errors.js";
import { plural } from "../../core/format.js";
import { forTerminal } from "../../report/escape.js";
import { excerpt } from "../../text/excerpt.js";
import { asOptions, withFlags } from "../flags.js";
import { print, printJson, warn } from "../output.js";

type Rule = InitResult["rules"][number];

export function addInit(program: Command): void {
  const command = program
    .command("init")
    .description("write a suite around your own prompt, with rules drafted from what it states")
    .argument(
      "[prompt-file]",
      "or a Claude Code plugin's or project's folder, or a promptfoo config (default: the project's own, such as CLAUDE.md, or a new starter)",
    )
    .option("--tasks <set>", "coding, writing, support, identity or a task file (default: by the prompt's subject)")
    .option("--out <path>", "the suite's file or folder (default: evals/<name>.yaml)");
  const model = withFlags(command, ["model"]).options.at(-1);
  if (model) model.description = "the model to test, such as claude-haiku-5-5 (repeatable; default: a tiny local one)";
  withFlags(command, ["json"]).action(
    async (prompt: string | undefined, { json, ...flags }: InitOptions & { json?: boolean }) => {
      const { initSuite } = await import("../../api/init.js");
      const result = await initSuite(prompt, asOptions(flags));
      warn(result.warnings);
      if (json) printJson(result);
      else print(forTerminal((result.conversion ? conversionLines(result) : summaryOf(result)).join("\n")));
    },
  );
}

function conversionLines({ promptFile, written, conversion, next }: InitResult): string[] {
  const section = (title: string, lines: readonly string[] = []): string[] =>
    lines.length > 0 ? ["", title, ...lines.map((line) => `  ${line}`)] : [];
  return [
    `Wrote ${written.toReversed().map(displayPath).join(", ")} from ${displayPath(promptFile)}.`,
    ...section("Not converted, and so not tested:", conversion?.lost),
    ...section("Changed:", conversion?.changed),
    ...section("Next, the cost and then the run:", next),
  ];
}

function summaryOf({
  suiteFile,
  promptFile,
  tasksFile,
  written,
  rules,
  judgeRules,
  next,
  folder,
}: InitResult): string[] {
  const prompt = displayPath(promptFile);
  return [
    ...(written.includes(promptFile) ? [`Found no prompt file here, so wrote a starter: ${prompt}`] : []),
    folder
      ? `Wrote ${displayPath(suiteFile)}: Claude Code with and without ${basename(folder)}.`
      : `Wrote ${displayPath(suiteFile)}: ${prompt} against no prompt, with and without a reminder.`,
    `Its tasks are in ${displayPath(tasksFile)}. Its rules:`,
    "",
    ...rules.flatMap((rule, index) => ruleLines(rule, rules[index - 1], promptFile)),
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

/** A rule and its values, under the words that it came from, which rules from one sentence share. */
function ruleLines(
  { rule, sources: [source], remarks }: Rule,
  previous: Rule | undefined,
  promptFile: string,
): string[] {
  const { id, check, section, when, element, ...options } = rule;
  const values = Object.entries(options).map(([key, value]) => `${key}: ${[value].flat().join(", ")}`);
  const stated = `    ${id}${values.length > 0 ? ` (${clipped(values.join("; "))})` : ""}`;
  if (!source) return [`  ${remarks.join(" ")}`, stated];
  if (isDeepStrictEqual(source, previous?.sources[0])) return [stated];
  return [`  ${lineOf(source.place, promptFile)}: ${clipped(source.text)}`, stated];
}

function clipped(text: string): string {
  return excerpt(text, 80).slice(1, -1);
}

function lineOf({ file, line }: { file: string; line?: number }, promptFile: string): string {
  return file === promptFile ? `line ${line}` : `${displayPath(file)}:${line}`;
}
