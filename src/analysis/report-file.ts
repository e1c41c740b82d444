import { InputError, refuseNewer } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { REPORT_FORMAT_VERSION, type Report } from "./report.js";
import { reportSchema } from "./report-schema.js";

/** The keys whose values are spread over lines, and how many levels deep. Anything else takes one line. */
const SPREAD = new Map([
  ["arms", 2],
  ...["findings", "gate", "failures", "rules", "comparisons", "movers", "best", "leftOut", "sections", "warnings"].map(
    oneLevel,
  ),
  ...["budget", "groups", "byTurn", "byTag", "byProbe", "tasks", "notes", "suspects", "setup", "choices"].map(oneLevel),
]);

function oneLevel(key: string): [string, number] {
  return [key, 1];
}

/**
 * A line for each task, rate and comparison, so that a committed baseline's diff shows just what moved. It comes in
 * pieces, since 100,000 tasks make 30 MB.
 */
export function* serializeReport(report: Report): Generator<string> {
  yield* layOut(report, 1, "");
  yield "\n";
}

function* layOut(value: object, levels: number, indent: string): Generator<string> {
  const isList = Array.isArray(value);
  const inner = `${indent}  `;
  let opening = isList ? "[" : "{";
  for (const [key, item] of isList ? value.entries() : Object.entries(value)) {
    if (item === undefined) continue;
    const start = `${opening}\n${inner}${isList ? "" : `${JSON.stringify(key)}: `}`;
    const levelsLeft = isList ? levels - 1 : (SPREAD.get(String(key)) ?? 0);
    const isSpread = levelsLeft > 0 && typeof item === "object" && item !== null;
    yield isSpread ? start : start + JSON.stringify(item);
    if (isSpread) yield* layOut(item, levelsLeft, inner);
    opening = ",";
  }
  yield `${opening === "," ? `\n${indent}` : opening}${isList ? "]" : "}"}`;
}

export function parseReport(text: string, file: string): Report {
  const data = parseJson(text, file);
  const version = isObject(data) ? data.formatVersion : undefined;
  if (typeof version !== "number") throw notAReport(file);
  refuseNewer(version, REPORT_FORMAT_VERSION, { file });
  const [issue] = reportSchema.safeParse(data).error?.issues ?? [];
  if (issue) throw new InputError(`is damaged at ${issue.path.join(".")} (${issue.message}). ${REMEDY}`, { file });
  return withLaterKeys(data as Report);
}

/** What promptstat 0.1 did not write, as far as it follows from what it did. */
function withLaterKeys(report: Report): Report {
  const { gate } = report;
  if (gate)
    report.gate = {
      ...gate,
      status: gate.status ?? (gate.passed ? "passed" : "failed"),
      notes: gate.notes ?? [],
      suspects: gate.suspects ?? [],
    };
  return report;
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
