import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { type ArmReport, BASELINE_SOURCE, type Report } from "../../analysis/report.js";
import type { Details } from "../../analysis/report-details.js";
import { remembered } from "../../core/memo.js";
import { ADHERENCE } from "../../core/metric.js";
import { packagePath } from "../../core/packages.js";
import { nextSteps } from "../../wording/next-steps.js";
import { labelArms, refKey } from "../arm-labels.js";
import type { Section } from "../document.js";
import { embedJson, forXml } from "../escape.js";
import { exampleFor } from "../sections/failures.js";
import { countsSection, perReplySection, ratiosSection } from "../sections/measures.js";
import { scopeLine } from "../sections/overview.js";
import type { Evidence } from "./evidence.js";
import type { Figures, PageArm, PageData, TaskCounts } from "./page-data.js";

/** Figures are never left out, so conversations get what remains of this, and never less than the least. */
const PAGE_BYTES = 9_800_000;
const LEAST_EVIDENCE_BYTES = 500_000;

const MOST_QUOTED = 20;

/** One file that works offline, and whose policy lets it neither load nor send anything. */
export function renderHtml(report: Report, details: Details, evidence: Evidence, baseline?: Report): string {
  const script = readFileSync(packagePath("dist", "report-page.js"), "utf8");
  const style = readFileSync(packagePath("dist", "report-page.css"), "utf8");
  const earlierArms = baseline ? armsComparedWith(report, baseline) : [];
  const arms = [...earlierArms, ...report.arms];
  const figures = embedJson(figuresOf(report, earlierArms, details));
  const room = PAGE_BYTES - Buffer.byteLength(figures) - script.length - style.length;
  const kept = evidence.pack(Math.max(room, LEAST_EVIDENCE_BYTES), (tasks) => embedJson(taskCounts(arms, tasks)));
  const policy = `default-src 'none'; script-src ${digest(script)}; style-src ${digest(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>${forXml(report.suite)} · promptstat</title>
<style>${style}</style>
</head>
<body>
<noscript>${report.findings.map((finding) => `<p>${forXml(finding)}</p>`).join("")}<p>The rest of this report needs JavaScript.</p></noscript>
<div id="page"></div>
${dataElement("figures", figures)}
${dataElement("tasks", kept.tasks)}
${dataElement("evidence", kept.json)}
<script>${script}</script>
</body>
</html>
`;
}

/** An unchanged arm has the baseline's very figures, which need not be shown twice. */
function armsComparedWith({ arms, comparisons, leftOut }: Report, baseline: Report): ArmReport[] {
  const changed = new Set(arms.filter(({ unchanged }) => !unchanged).map(refKey));
  const compared = new Set(
    comparisons.filter(({ candidate }) => changed.has(refKey(candidate))).map((pair) => refKey(pair.baseline)),
  );
  const unlike = new Set(leftOut.map(({ task }) => task));
  return baseline.arms
    .map((arm) => ({ ...arm, source: BASELINE_SOURCE, unchanged: undefined }))
    .filter((arm) => compared.has(refKey(arm)))
    .map((arm) => ({ ...arm, tasks: arm.tasks.filter(({ id }) => !unlike.has(id)) }));
}

function figuresOf(report: Report, earlierArms: ArmReport[], { examples, ...details }: Details): Figures {
  const withoutTasks = ({ tasks: _tasks, setup: _setup, ...arm }: ArmReport): PageArm => arm;
  const names = labelArms([...earlierArms, ...report.arms]);
  const filled = (...sections: Section[]): Section[] => sections.filter(({ blocks }) => blocks.length > 0);
  return {
    report: { ...report, arms: report.arms.map(withoutTasks) },
    earlierArms: earlierArms.map(withoutTasks),
    details,
    scope: scopeLine(report),
    perReply: filled(perReplySection(report, report.arms, names), ratiosSection(report, names, "full")),
    counts: countsSection(report, names, "full").blocks,
    next: nextSteps(report),
    examples: (report.gate?.failures ?? [])
      .slice(0, MOST_QUOTED)
      .map((failure) => exampleFor(failure, examples) ?? null),
  };
}

function taskCounts(arms: readonly ArmReport[], kept: ReadonlySet<string>): TaskCounts {
  const counts: TaskCounts["counts"] = [];
  const places = new Map<string, number>();
  const rows = new Map<string, (number | null)[]>();
  arms.forEach(({ tasks }, index) => {
    for (const { id, adherence, rates } of tasks) {
      if (!kept.has(id)) continue;
      const own = { [ADHERENCE]: adherence, ...rates };
      const row = remembered(rows, id, () => arms.map(() => null));
      row[index] = remembered(places, JSON.stringify(own), () => counts.push(own) - 1);
    }
  });
  return { counts, tasks: [...rows] };
}

function dataElement(id: keyof PageData, json: string): string {
  return `<script type="application/json" id="${id}-data">${json}</script>`;
}

function digest(source: string): string {
  return `'sha256-${createHash("sha256").update(source).digest("base64")}'`;
}
