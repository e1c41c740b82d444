import { existsSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { type ArmHistory, History, type Origin } from "../analysis/history.js";
import type { Report } from "../analysis/report.js";
import { parseReport } from "../analysis/report-file.js";
import { displayPath, InputError, messageOf } from "../core/errors.js";
import { memoised } from "../core/memo.js";
import { renderHistoryPage } from "../report/history-page.js";
import { writeWhole } from "../store/durable.js";
import { REPORTS_ROOT, safeName } from "../store/report-folder.js";
import { checkedOut, committedVersions, describeCommit } from "../suite/git-history.js";
import { openSuite, type SuiteSource } from "../suite/load.js";
import { reportFolders } from "./find-report.js";
import { checkOptions } from "./options.js";
import { readReport } from "./read-report.js";

export interface HistoryOptions {
  /** Where the saved runs are. Default `reports`. */
  reports?: string;
  /** The committed baseline. Default `reports/baselines/<suite>.json`. */
  baseline?: string;
  /** The chart, an HTML file. Default `reports/<suite>/history.html`. */
  out?: string;
}

export interface HistoryResult {
  suite: string;
  arms: ArmHistory[];
  chartFile: string;
  warnings: string[];
}

interface Dated {
  report: Report;
  origin: Origin;
  order: number[];
}

/** A suite's adherence, bytes and cost by commit, over its saved runs and each committed version of its baseline. */
export async function traceHistory(source: SuiteSource, options: HistoryOptions = {}): Promise<HistoryResult> {
  checkOptions(options, ["reports", "baseline", "out"]);
  const { name, file } = await openSuite(source);
  const { reports = REPORTS_ROOT, baseline = join(reports, "baselines", `${safeName(name)}.json`) } = options;
  const chartFile = resolve(options.out ?? join(reports, safeName(name), "history.html"));
  if (!/\.html?$/i.test(chartFile)) throw new InputError("The chart is a page. End --out with .html.");
  const commitOf = memoised((id: string) => describeCommit(file, id) ?? describeCommit(baseline, id));
  const [found, warnings]: [Dated[], string[]] = [[], []];

  function take(
    read: () => Report,
    { source, path }: Pick<Origin, "source" | "path">,
    written: number,
    at?: Origin["commit"],
  ): void {
    try {
      const report = read();
      if (report.suite !== name || report.shard || !["run", "score"].includes(report.kind)) return;
      const stated = at ?? report.commit;
      const commit = stated && commitOf(stated.id);
      // Git keeps whole seconds, and what was written within that second without a commit came before it.
      const time = commit ? commit.time + 999 : written;
      const date = new Date(time).toISOString().slice(0, 10);
      const origin = { source, path, commit: stated && { ...stated, subject: commit?.subject }, date };
      found.push({ report, origin, order: [time, commit?.depth ?? 0, Number(stated?.modified ?? 0), written] });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      warnings.push(`Left out${at ? `, at ${at.id.slice(0, 7)}` : ""}: ${error.message}`);
    }
  }

  for (const path of reportFolders(reports).filter((folder) => resolve(folder, "report.json") !== resolve(baseline)))
    take(() => readReport(path), { source: "run", path }, statSync(join(path, "report.json")).mtimeMs);
  const asBaseline = { source: "baseline", path: baseline } as const;
  const head = checkedOut(baseline);
  let newest: string | undefined;
  for (const { id, text } of committedVersions(baseline)) {
    newest ??= text;
    take(() => parseReport(text, baseline), asBaseline, 0, { id, modified: false });
  }
  if (existsSync(baseline) && readFileSync(baseline, "utf8").replaceAll("\r\n", "\n") !== newest)
    take(() => readReport(baseline), asBaseline, statSync(baseline).mtimeMs, head && { ...head, modified: true });
  else if (options.baseline !== undefined && newest === undefined)
    throw new InputError("does not exist, here or in git. Check --baseline.", { file: baseline });
  if (found.length === 0) {
    const nothing = `There is no run of "${name}" under ${displayPath(reports)}, and no baseline. Run the suite first.`;
    throw new InputError([nothing, ...warnings].join("\n"));
  }

  const history = new History();
  const inOrder = (a: Dated, b: Dated): number =>
    a.order.map((value, at) => value - (b.order[at] ?? 0)).find(Boolean) ?? 0;
  for (const { report, origin } of found.sort(inOrder)) history.add(report, origin);
  const arms = history.byArm();
  try {
    writeWhole(chartFile, renderHistoryPage(name, arms));
  } catch (error) {
    throw new InputError(`can't be written (${messageOf(error)}). Name another file with --out.`, { file: chartFile });
  }
  return { suite: name, arms, chartFile, warnings };
}
