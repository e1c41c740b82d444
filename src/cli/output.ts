import { forTerminal } from "../report/escape.js";
import type { TerminalOptions } from "../report/terminal-text.js";

const WIDTH_WHEN_PIPED = 120;

/** The result, on stdout. Renderers have already made it safe. */
export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Anything that is not the result, on stderr. */
export function note(text: string): void {
  process.stderr.write(`${forTerminal(text)}\n`);
}

export function warn(warnings: Iterable<string>): void {
  for (const warning of warnings) note(`Warning: ${warning}`);
}

export function terminalOptions(): TerminalOptions {
  const { stdout, env } = process;
  const colour = env.FORCE_COLOR ? env.FORCE_COLOR !== "0" : stdout.isTTY && !env.NO_COLOR && env.TERM !== "dumb";
  return {
    colour: Boolean(colour),
    width: (stdout.isTTY && stdout.columns) || Number(env.COLUMNS) || WIDTH_WHEN_PIPED,
  };
}
