import { checkComparable } from "../analysis/match.js";
import type { Report } from "../analysis/report.js";
import { InputError } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import { preferenceOf } from "../core/metric.js";
import type { LogFields } from "../logs/fields.js";
import { Recordings } from "../plan/recordings.js";
import { Session, using } from "../run/session.js";
import type { Estimate, SessionOptions } from "../run/types.js";
import { openSuite, type SuiteSource } from "../suite/load.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { checkOptions, OUTPUT, SESSION } from "./options.js";
import { readBaseline } from "./read-report.js";
import { readWithRivals } from "./recorded-rivals.js";
import { Recorder, recorderSettings } from "./recorder.js";
import { type ReportSetup, suiteSetup } from "./report-setup.js";
import type { Result } from "./result.js";
import type { ExperimentOptions, OutputOptions } from "./types.js";

export interface ScoreOptions extends SessionOptions, OutputOptions, Pick<ExperimentOptions, "fresh"> {
  /** A report folder or file to gate against. */
  baseline?: string;
  strict?: boolean;
  /** Where the log keeps each thing, such as `{ prompt: "request.text", variant: "meta.arm" }`. */
  fields?: LogFields;
}

const OPTIONS = [...SESSION, ...OUTPUT, "batch", "fresh", "baseline", "strict", "fields"] as const;

/** Scores recorded conversations, from files or folders, and writes a report folder. Only a judge is ever called. */
export async function scoreConversations(
  paths: readonly string[],
  source: SuiteSource,
  options: ScoreOptions = {},
): Promise<Result> {
  checkOptions(options, OPTIONS);
  const suite = await openSuite(source);
  const baselineReport = readBaseline(options);
  return using(openForScoring(paths, suite, options), (session) =>
    using(new Recorder(recorderSettings(suite), options), async (recorder) => {
      if (session.hasJudge) await checkLogs(new Recordings(suite, options.fields), paths, baselineReport);
      const recordings = new Recordings(suite, options.fields);
      await recorder.record(session.score(readWithRivals(recordings, paths)));
      const warnings = [...suite.warnings, ...session.models.warnings, ...recordings.warnings];
      const setup = { ...setupOf(recordings), strict: options.strict ?? false, baselineReport, warnings };
      const { activity, ...outcome } = session.finish();
      const analysis = recorder.analyse(setup, session.isWhole);
      return recorder.finish(analysis, session.hasJudge ? { ...outcome, activity } : outcome, baselineReport);
    }),
  );
}

/** Known once all the logs are read. */
function setupOf({ suite, arms, idleRules }: Recordings): Omit<ReportSetup, "strict" | "warnings"> {
  const found = { arms: arms.entries(suite), baseline: arms.baseline(suite), idleRules: idleRules.map(({ id }) => id) };
  return { ...suiteSetup(suite), ...found, kind: "score" };
}

/** A judge costs money, so a bad line, or arms that the baseline lacks, are refused before it is asked. */
async function checkLogs(recordings: Recordings, paths: readonly string[], baseline?: Report): Promise<void> {
  for await (const _ of recordings.read(paths));
  const { arms, rules } = setupOf(recordings);
  const planned = arms.map(({ id, modelId }) => ({ ...id, modelId, tasks: new Map() }));
  // Which tasks can be compared depends on the scores.
  if (baseline) checkComparable(baseline, { arms: planned, rules }, { isGate: true, isRerun: () => true });
}

/** What scoring would send to a judge, and cost. Nothing is sent or written. */
export async function estimateScoring(
  paths: readonly string[],
  source: SuiteSource,
  options: ScoreOptions = {},
): Promise<Estimate> {
  checkOptions(options, [...OPTIONS, "dryRun"]);
  const suite = await openSuite(source);
  return using(openForScoring(paths, suite, options), (session) =>
    session.estimate({ conversations: readWithRivals(new Recordings(suite, options.fields), paths) }),
  );
}

/** @internal */
export async function openForScoring(paths: readonly string[], suite: Suite, options: ScoreOptions): Promise<Session> {
  const rules = allRules(suite);
  const { preferences, prices } = suite;
  if (rules.length + preferences.length === 0)
    throw new InputError("has no rule to score by. Add `rules`.", { file: suite.file });
  const gated = suite.gate.metrics.find((metric) => preferenceOf(metric));
  if (gated && options.baseline !== undefined)
    throw new InputError(
      `gate.metrics names "${gated}", which needs both sides' replies, and a baseline report has none. Score the old and the new as two variants, or use \`run\`.`,
    );
  const session = await new Session(options).open({ rules, preferences, prices });
  if (options.fresh) session.models.folder.startFresh(fingerprint([paths, suite.name]));
  return session;
}
