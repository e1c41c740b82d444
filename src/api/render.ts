import { displayPath, InputError } from "../core/errors.js";
import { renderMarkdown } from "../report/markdown.js";
import { renderTerminal } from "../report/terminal.js";
import type { Result } from "./result.js";

export interface RenderOptions {
  /** Default `terminal`. */
  format?: "terminal" | "markdown";
  /** The terminal's columns. Default 120. */
  width?: number;
  /** Whether the terminal's text has ANSI colours. Default false. */
  colour?: boolean;
}

/** A result as the CLI prints it, or as `report.md` holds it. */
export function renderReport(
  { report, details, directory }: Pick<Result, "report" | "details"> & Partial<Pick<Result, "directory">>,
  { format = "terminal", width = 120, colour = false }: RenderOptions = {},
): string {
  const folder = directory && displayPath(directory);
  if (format === "markdown") return renderMarkdown(report, details, folder);
  if (format === "terminal") return renderTerminal(report, details, { width, colour }, folder);
  throw new InputError(`A report can't be rendered as "${format}". Use terminal or markdown.`);
}
