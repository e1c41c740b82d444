import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Report } from "../analysis/report.js";
import { serializeReport } from "../analysis/report-file.js";
import { InputError } from "../core/errors.js";
import { namesOwnCode } from "../core/model.js";
import { armKey, setupName } from "../core/transcript.js";
import { writeWhole } from "../store/durable.js";
import { REPORTS_ROOT, safeName } from "../store/report-folder.js";
import { percentText } from "../wording/figures.js";
import { isFolder, latestReport } from "./find-report.js";
import { checkOptions } from "./options.js";
import { readReport } from "./read-report.js";

export interface BaselineOptions {
  /** A report folder or file. By default, the latest run's. */
  from?: string;
  /** By default, `reports/baselines/<suite>.json`. */
  to?: string;
  /** Save a run that did not pass its gate, or that left out some of the tasks. */
  force?: boolean;
}

export type BaselineResult = Required<Omit<BaselineOptions, "force">> & {
  /** Present where the baseline is lower than the one that it replaces, or will gate less well than it might. */
  warnings?: string[];
};

/** Writes a report's figures to a file fit to commit. */
export function saveBaseline(options: BaselineOptions = {}): BaselineResult {
  checkOptions(options, ["from", "to", "force"]);
  const { from, to, force } = options;
  const source = from ?? latestReport(REPORTS_ROOT, (folder) => ["run", "score"].includes(readReport(folder).kind));
  if (source === undefined)
    throw new InputError(`There is no report under ${REPORTS_ROOT}/. Run the suite first, or name a report folder.`);
  const report = readReport(source);
  const flaw = flawOf(report) ?? (force ? undefined : doubtOf(report));
  if (flaw) throw new InputError(`can't be a baseline: ${flaw}`, { file: source });

  const named = to ?? join(REPORTS_ROOT, "baselines", `${safeName(report.suite)}.json`);
  const target = isFolder(named) || /[/\\]$/.test(named) ? join(named, "report.json") : named;
  // Reading it refuses a file that is not a report, which is then left as it is.
  const replaced = existsSync(target) ? readReport(target) : undefined;
  if (from === undefined && replaced && replaced.suite !== report.suite) {
    throw new InputError(
      `is the baseline of "${replaced.suite}", but the latest run is of "${report.suite}". Name the report to use.`,
      { file: target },
    );
  }
  writeWhole(target, [...serializeReport(figuresOnly(report))].join(""));
  const warnings = [...fallWarnings(report, replaced), ...rerunWarnings(report)];
  return { from: source, to: target, ...(warnings.length > 0 && { warnings }) };
}

/** Later runs are held to the new figures, so no gate will see this fall. */
function fallWarnings({ arms, settings }: Report, replaced: Report | undefined): string[] {
  return arms.flatMap((arm) => {
    const [from, to] = [replaced?.arms.find((old) => armKey(old) === armKey(arm))?.adherence.rate, arm.adherence.rate];
    if (from == null || to === null || from - to <= settings.gate.margin) return [];
    return `This lowers the baseline of "${setupName(arm)}" on ${arm.model} from ${percentText(from, to)} to ${percentText(to, from)} adherence. Commit it only if you accept that.`;
  });
}

function rerunWarnings({ kind, rules, arms }: Report): string[] {
  if (kind !== "run" || !rules.some(({ hash }) => hash)) return [];
  const warnings = arms.flatMap((arm) => {
    const code = namesOwnCode(arm.modelId ?? "") ? "its application" : arm.setup?.tools && "a tool";
    if (arm.extra || (arm.setup && !code)) return [];
    const cause = arm.setup
      ? `can't run ${arm.model} again once ${code} has changed`
      : `can't run "${setupName(arm)}" again, since code or a plugin builds its prompt`;
    return `This baseline ${cause}, so a broken task may leave the gate undecided. \`run --against REF\` runs the old code.`;
  });
  return [...new Set(warnings)];
}

function flawOf({ kind, complete, shard, stoppedEarly }: Report): string | undefined {
  if (kind === "compare" || kind === "ablate")
    return `it is from \`${kind}\`. Use the report of a \`run\` or a \`score\`.`;
  if (shard) return "it is one shard. Merge the shards first.";
  if (stoppedEarly) return "it stopped early, which favours a lucky draw. Run it again without --stop-early.";
  return complete ? undefined : "it is incomplete. Run the same command again to finish it.";
}

function doubtOf({ gate, selected }: Report): string | undefined {
  if (gate && !gate.passed)
    return `its gate ${gate.status === "failed" ? "failed" : "is undecided"}. If you accept the change, save it with --force.`;
  return (
    selected &&
    `it ran only ${selected.tasks} of the suite's ${selected.of} tasks. Run them all, or save it with --force.`
  );
}

/** Without what came of comparing it with the last baseline, so that saving the same figures changes no line. */
function figuresOnly(report: Report): Report {
  const arms = report.arms.filter(({ extra }) => !extra).map(({ unchanged: _, ...arm }) => arm);
  return {
    ...report,
    commit: undefined,
    arms,
    findings: [],
    gate: null,
    comparisons: [],
    movers: [],
    best: [],
    choices: undefined,
    leftOut: [],
    warnings: [],
  };
}
