import type { Report } from "../analysis/report.js";
import type { Details } from "../analysis/report-details.js";
import { serializeReport } from "../analysis/report-file.js";
import { displayPath } from "../core/errors.js";
import { renderBudgetCsv, renderComparisonsCsv, renderSummaryCsv } from "../report/csv.js";
import type { Evidence } from "../report/html/evidence.js";
import { renderHtml } from "../report/html/render.js";
import { renderJunit } from "../report/junit.js";
import { renderMarkdown } from "../report/markdown.js";
import type { ReportFolder } from "../store/report-folder.js";

/** Writes every format that is a function of the report. */
export function publish(
  folder: ReportFolder,
  report: Report,
  details: Details,
  evidence: Evidence,
  baseline?: Report,
): void {
  folder.writePieces("report.json", serializeReport(report));
  folder.write("report.md", renderMarkdown(report, details, displayPath(folder.path)));
  folder.write("report.html", renderHtml(report, details, evidence, baseline));
  folder.write("junit.xml", renderJunit(report, details));
  folder.write("summary.csv", renderSummaryCsv(report));
  folder.write("budget.csv", renderBudgetCsv(report));
  folder.write("comparisons.csv", renderComparisonsCsv(report));
  folder.publish();
}
