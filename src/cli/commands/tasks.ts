import type { Command } from "commander";
import type { TasksOptions, TasksResult } from "../../api/tasks.js";
import { displayPath } from "../../core/errors.js";
import { plural } from "../../core/format.js";
import { forTerminal } from "../../report/escape.js";
import { withFlags } from "../flags.js";
import { interruptSignal } from "../interrupt.js";
import { print, printJson, warn } from "../output.js";
import { ProgressLine } from "../progress.js";

type Flags = TasksOptions & { field?: TasksOptions["fields"]; json?: boolean };

export function addTasks(program: Command): void {
  const command = program
    .command("tasks")
    .description("make a task of each turn in chat logs, with the conversation before it")
    .argument("<file...>", "logs, as for `score`")
    .requiredOption("--out <file>", "the task file to write: .yaml, .jsonl or .json")
    .option("--suite <suite>", "the suite that they are for, whose tools and rules apply")
    .option("--failed", "only the turns that break one of the suite's rules");
  withFlags(command, ["field", "concurrency", "timeout", "cacheDir", "maxCost", "json"]).action(
    async (files: string[], { field, json, ...flags }: Flags) => {
      const { makeTasks } = await import("../../api/tasks.js");
      const progress = new ProgressLine();
      const options = { ...flags, fields: field, signal: interruptSignal(), onActivity: progress.onActivity };
      const result = await makeTasks(files, options).finally(() => progress.clear());
      warn(result.warnings);
      if (json) printJson(result);
      else print(forTerminal(summaryOf(result)));
      process.exitCode = result.exitCode;
    },
  );
}

function summaryOf({ conversations, tasks, written, exitCode }: TasksResult): string {
  const [file, ...toolFiles] = written.map(displayPath);
  const read = plural(conversations, "conversation");
  if (!file)
    return exitCode === 0
      ? `No turn of ${read} that breaks a rule could be made a task, so nothing was written.`
      : "Nothing was written.";
  return [
    `Wrote ${plural(tasks, "task")} from ${read} to ${file}${toolFiles.length > 0 ? `, and their tools to ${toolFiles.join(", ")}` : ""}.`,
    "They quote the logs, so read them before you commit them. Then add the file to a suite's `tasks`.",
  ].join("\n");
}
