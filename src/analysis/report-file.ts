import { InputError } from "../core/errors.js";
import { REPORT_FORMAT_VERSION, type Report } from "./report.js";
import { reportSchema } from "./report-schema.js";

/** The keys whose values are spread over lines, and how many levels deep. Anything else takes one line. */
const SPREAD = new Map([
  ["arms", 2],
  ...["findings", "gate", "failures", "rules", "comparisons", "movers", "best", "leftOut", "sections", "warnings"].map(
    oneLevel,
  ),
  ...["budget", "groups", "byTurn", "byTag", "byProbe", "tasks"].map(oneLevel),
]);

function oneLevel(key: string): [string, number] {
  return [key, 1];
}

/** A line for each task, rate and comparison, so that a committed baseline's diff shows just what moved. */
export function serializeReport(report: Report): string {
  return `${layOut(report, 1, "")}\n`;
}

function layOut(value: unknown, levels: number, indent: string): string {
  if (levels === 0 || typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  const lines = Array.isArray(value)
    ? value.map((item) => layOut(item, levels - 1, inner))
    : Object.entries(value)
        .filter(([, item]) => item !== undefined)
        .map(([key, item]) => `${JSON.stringify(key)}: ${layOut(item, SPREAD.get(key) ?? 0, inner)}`);
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  return lines.length === 0 ? `${open}${close}` : `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}`;
}

export function parseReport(text: string, file: string): Report {
  const data = parseJson(text, file);
  const version = typeof data === "object" && data !== null && "formatVersion" in data ? data.formatVersion : undefined;
  if (typeof version !== "number") throw notAReport(file);
  if (version > REPORT_FORMAT_VERSION) {
    throw new InputError(
      `has format version ${version}, and this promptstat reads up to ${REPORT_FORMAT_VERSION}. Update promptstat.`,
      { file },
    );
  }
  const [issue] = reportSchema.safeParse(data).error?.issues ?? [];
  if (issue) throw new InputError(`is damaged at ${issue.path.join(".")} (${issue.message}). ${REMEDY}`, { file });
  return data as Report;
}

const REMEDY = "Restore it, or run the suite again to make a new one.";

function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    const conflict = /^<{7} /m.exec(text);
    if (conflict) {
      const line = text.slice(0, conflict.index).split("\n").length;
      throw new InputError(`has an unresolved merge conflict. ${REMEDY}`, { file, line });
    }
    if (text.trim() === "") throw new InputError(`is empty. ${REMEDY}`, { file });
    if (!/^\s*\{\s*"formatVersion"/.test(text)) throw notAReport(file);
    throw new InputError(`is cut short or is not valid JSON. ${REMEDY}`, { file });
  }
}

function notAReport(file: string): InputError {
  return new InputError("is not a promptstat report. Name a report folder, or the report.json in one.", { file });
}
