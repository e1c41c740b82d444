import { readFileSync } from "node:fs";
import { Command } from "commander";
import { packagePath } from "../core/packages.js";
import { addAblate } from "./commands/ablate.js";
import { addAgree } from "./commands/agree.js";
import { addBaseline } from "./commands/baseline.js";
import { addBudget } from "./commands/budget.js";
import { addCache } from "./commands/cache.js";
import { addCompare } from "./commands/compare.js";
import { addFailures } from "./commands/failures.js";
import { addHistory } from "./commands/history.js";
import { addInit } from "./commands/init.js";
import { addMerge } from "./commands/merge.js";
import { addRun } from "./commands/run.js";
import { addScore } from "./commands/score.js";
import { addShow } from "./commands/show.js";
import { addTasks } from "./commands/tasks.js";
import { addView } from "./commands/view.js";

/** Each command loads what it needs only when it runs, so that the others start quickly. */
const COMMANDS = [
  addInit,
  addRun,
  addBudget,
  addShow,
  addScore,
  addTasks,
  addAgree,
  addCompare,
  addAblate,
  addBaseline,
  addMerge,
  addFailures,
  addHistory,
  addView,
  addCache,
];

const EPILOGUE = `
Start with:
  promptstat init PROMPT_FILE      write a suite around your own prompt
  promptstat run quickstart        try a bundled suite on a small local model

Exit codes: 0 done, 1 a gate failed, 2 bad usage or input, 3 incomplete, 130 interrupted.`;

export function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const program = new Command("promptstat")
    .description(description)
    .version(version)
    .exitOverride()
    .addHelpText("after", EPILOGUE);
  for (const add of COMMANDS) add(program);
  program.showHelpAfterError("See `promptstat --help`.");
  for (const command of program.commands) command.showHelpAfterError(`See \`promptstat ${command.name()} --help\`.`);
  return program;
}
