import { detailsOf } from "../analysis/details.js";
import type { Report } from "../analysis/report.js";
import { displayPath, InputError } from "../core/errors.js";
import { renderMarkdown } from "../report/markdown.js";
import { renderTerminal } from "../report/terminal.js";
import { checkOptions } from "./options.js";
import type { Result } from "./result.js";

export interface RenderOptions {
  /** Default `terminal`. */
  format?: "terminal" | "markdown";
  /** The terminal's columns. Default 120. */
  width?: number;
  /** Whether the terminal's text has ANSI colours. Default false. */
  colour?: boolean;
}

type Renderable = Pick<Result, "report"> & Partial<Pick<Result, "details" | "directory">>;

/** A result as the CLI prints it, or as `report.md` holds it. A report by itself has no replies to quote. */
export function renderReport(source: Renderable | Report, options: RenderOptions = {}): string {
  checkOptions(options, ["format", "width", "colour"]);
  const { format = "terminal", width = 120, colour = false } = options;
  const given = (Object(source).report ? source : { report: source }) as Renderable;
  if (!Array.isArray(given.report?.arms))
    throw new InputError("renderReport takes a run's result, or a report such as readReport returns.");
  const { report, details = detailsOf(report, () => undefined), directory } = given;
  const folder = directory && displayPath(directory);
  if (format === "markdown") return renderMarkdown(report, details, folder);
  if (format === "terminal") return renderTerminal(report, details, { width, colour }, folder);
  throw new InputError(`A report can't be rendered as "${format}". Use terminal or markdown.`);
}
