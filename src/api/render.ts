import { InputError } from "../core/errors.js";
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
  { report, details }: Pick<Result, "report" | "details">,
  { format = "terminal", width = 120, colour = false }: RenderOptions = {},
): string {
  if (format === "markdown") return renderMarkdown(report, details);
  if (format === "terminal") return renderTerminal(report, details, { width, colour });
  throw new InputError(`A report can't be rendered as "${format}". Use terminal or markdown.`);
}
