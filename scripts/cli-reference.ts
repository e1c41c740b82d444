import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import type { Command } from "commander";
import { createProgram } from "../src/cli/program.js";

const INTRODUCTION = `# Commands

<!-- Written from the program by \`npm run docs\`. -->

Results go to stdout; progress and warnings go to stderr.

| Exit | Meaning |
|---|---|
| 0 | Finished, and no gate failed. An experiment in which one setup is worse still exits 0 |
| 1 | A [gate](ci.md) failed |
| 2 | Bad usage or input, refused credentials or an unknown model |
| 3 | [Incomplete](running.md#when-things-go-wrong), and no gate failed. What finished is kept |
| 130 | Interrupted. What finished is kept |
`;

const cell = (text: string) => text.replaceAll("|", "\\|").replaceAll("*", "\\*").replaceAll("<", "\\<");

function section(command: Command, explained: Set<string>): string {
  const help = command.createHelp();
  const options = command.options.map((option) => ({ option, text: help.optionDescription(option) }));
  const repeated = options.filter(({ option, text }) => explained.has(option.flags + text));
  const rows = [
    ...command.registeredArguments.map((argument) => [argument.name(), help.argumentDescription(argument)]),
    ...options.filter((entry) => !repeated.includes(entry)).map(({ option, text }) => [option.flags, text]),
  ];
  for (const { option, text } of options) explained.add(option.flags + text);
  const description = command.description();
  return [
    `## ${command.name()}`,
    `\`${help.commandUsage(command)}\`: ${description}.`,
    ["| | |", "|---|---|", ...rows.map(([name, text]) => `| \`${name}\` | ${cell(text)} |`)].join("\n"),
    ...(repeated.length > 0 ? [`As above: ${repeated.map(({ option }) => `\`${option.long}\``).join(", ")}.`] : []),
  ].join("\n\n");
}

export function cliReference(): string {
  const explained = new Set<string>();
  const sections = createProgram().commands.map((command) => section(command, explained));
  return `${INTRODUCTION}\n${sections.join("\n\n")}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url))
  writeFileSync(new URL("../docs/commands.md", import.meta.url), cliReference());
