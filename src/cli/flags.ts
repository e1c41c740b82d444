import { type Command, InvalidArgumentError, Option } from "commander";
import type { Shard } from "../plan/trials.js";

export function wholeNumber(text: string): number {
  if (!/^[1-9]\d{0,14}$/.test(text)) throw new InvalidArgumentError("Give a whole number of at least 1.");
  return Number(text);
}

export function amount(text: string): number {
  if (!/^\$?(\d+\.?\d*|\.\d+)(e-?\d+)?$/i.test(text))
    throw new InvalidArgumentError("Give a number of zero or more, such as 0.5.");
  return Number(text.replace("$", ""));
}

function shard(text: string): Shard {
  const [index, count] = (/^(\d+)\/(\d+)$/.exec(text) ?? []).slice(1).map(Number);
  if (!index || !count || index > count) throw new InvalidArgumentError("Write I/N, with I from 1 to N, such as 2/4.");
  return { index, count };
}

function field(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, path] = /^\s*(\w+)\s*=\s*(.*\S)/.exec(text) ?? [];
  if (!name || !path) throw new InvalidArgumentError("Write NAME=PATH, such as response=result.text.");
  if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`"${name}" is given twice. Give it once.`);
  return { ...earlier, [name]: path };
}

export const repeatable = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Flags that several commands share. Each is the library option of the same name. */
const FLAGS = {
  model: () =>
    new Option(
      "--model <id>",
      "a model in place of the suite's, such as local or claude-haiku-5-5 (repeatable)",
    ).argParser(repeatable),
  family: () => new Option("--family <name>", "give every model this family's notes"),
  filter: () =>
    new Option(
      "--filter <kind=names>",
      "keep only these: task=, tag=, variant= or reminder=, with * for any text (repeatable)",
    ).argParser(repeatable),
  field: () =>
    new Option(
      "--field <name=path>",
      "where the log keeps a prompt, response, messages, variant or the like (repeatable)",
    ).argParser(field),
  limit: () => new Option("--limit <n>", "use only the first N tasks").argParser(wholeNumber),
  repeats: () => new Option("--repeats <n>", "draws of each task, in place of the suite's").argParser(wholeNumber),
  maxTokens: () => new Option("--max-tokens <n>", "the longest reply of each tested model").argParser(wholeNumber),
  baseline: () => new Option("--baseline <report>", "fail if worse than this report folder or file"),
  strict: () => new Option("--strict", "also fail unless a drop beyond the margin is ruled out"),
  concurrency: () => new Option("--concurrency <n>", "calls at once (default: 16)").argParser(wholeNumber),
  timeout: () =>
    new Option("--timeout <seconds>", "how long a server may stay silent (default: 300)").argParser(wholeNumber),
  cacheDir: () => new Option("--cache-dir <dir>", "where replies are kept (default: .promptstat)"),
  fresh: () => new Option("--fresh", "draw new replies, which later runs then use"),
  dryRun: () => new Option("--dry-run", "give the calls and the cost, and send nothing"),
  maxCost: () => new Option("--max-cost <usd>", "never spend more than this").argParser(amount),
  batch: () => new Option("--batch", "use the Message Batches API, at half price"),
  shard: () => new Option("--shard <i/n>", "run one part of the tasks; see `merge`").argParser(shard),
  out: () => new Option("--out <dir>", "the report folder (default: a new one under reports/)"),
  json: () => new Option("--json", "print the result as JSON, and nothing else"),
};

export const CHOOSING = ["model", "family", "filter", "limit", "repeats", "maxTokens"] as const;
export const CALLING = ["concurrency", "timeout", "cacheDir", "fresh", "maxCost", "batch"] as const;

export function withFlags(command: Command, names: readonly (keyof typeof FLAGS)[]): Command {
  for (const name of names) command.addOption(FLAGS[name]());
  return command;
}

/** `--model` is repeatable, so the library calls it `models`. */
export function asOptions<Flags extends object>({
  model,
  ...flags
}: Flags & { model?: string[] }): Omit<Flags, "model"> & { models?: string[] } {
  return { ...flags, models: model };
}
