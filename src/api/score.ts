import { finishAll } from "../core/concurrency.js";
import { describeProblem, InputError, RunStopped } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import { type Rule, ruleApplies } from "../core/rule.js";
import { type Recorded, readRecorded } from "../logs/read.js";
import { DEFAULT_TAG } from "../prompt/strip.js";
import { buildReport } from "../report/build.js";
import { type Estimate, Estimator } from "../run/estimate.js";
import { Session, type SessionOptions } from "../run/session.js";
import { scoreTranscript } from "../score/score-transcript.js";
import { createScorer } from "../score/scorer.js";
import { ReportFolder } from "../store/report-folder.js";
import { toSuite } from "../suite/load.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import type { ExecuteOptions } from "./execute.js";
import { suiteFrame } from "./frame.js";
import { publish } from "./publish.js";
import { readForComparison } from "./read-report.js";
import { RecordedArms } from "./recorded-arms.js";
import { type RecordedTrial, recordingMatcher, taskFinder } from "./recorded-trial.js";
import { Recorder, recorderSettings } from "./recorder.js";
import { exitCodeOf, hasGap, type Result } from "./result.js";

export interface ScoreOptions extends SessionOptions, Pick<ExecuteOptions, "out" | "fresh"> {
  /** A report folder or file to gate against. */
  baseline?: string;
  strict?: boolean;
}

/** Scores recorded conversations, from files or folders, and writes a report folder. Only a judge is ever called. */
export async function scoreConversations(
  paths: readonly string[],
  source: string | Suite,
  options: ScoreOptions = {},
): Promise<Result> {
  const suite = suiteWithRules(source);
  const baselineReport = options.baseline === undefined ? undefined : readForComparison(options.baseline, options.out);
  const session = new Session(suite, options);
  const folder = new ReportFolder(suite.name, options.out);
  try {
    await session.open([]);
    if (options.fresh) startFresh(session, paths, suite);
    const started = performance.now();
    const { recorder, arms, warnings, hasGaps } = await scoreAll(paths, suite, session, folder);
    session.halt.throwIfRefused();
    const entries = arms.entries(suite);
    const complete = !hasGaps && session.stops.length === 0;
    const { report, details } = buildReport({
      ...suiteFrame(suite),
      kind: "score",
      tally: recorder.tally,
      arms: entries,
      baseline: arms.baseline(suite),
      strict: options.strict ?? false,
      baselineReport,
      complete,
      warnings: [...suite.warnings, ...session.warnings, ...warnings],
    });
    if (session.hasJudge) details.activity = { ...session.activity, seconds: (performance.now() - started) / 1000 };
    publish(folder, report, details, recorder.evidence, baselineReport);
    if (complete) session.folder.finishFresh();
    return {
      report,
      details,
      directory: folder.path,
      stops: session.stops,
      exitCode: exitCodeOf(report, session.halt.wasInterrupted),
    };
  } finally {
    folder.close();
    await session.close();
  }
}

/** What scoring would send to a judge, and cost. Nothing is sent or written. */
export async function estimateScoring(
  paths: readonly string[],
  source: string | Suite,
  options: ScoreOptions = {},
): Promise<Estimate> {
  const suite = suiteWithRules(source);
  const session = new Session(suite, options);
  try {
    await session.open([]);
    if (options.fresh) startFresh(session, paths, suite);
    const estimator = new Estimator(session);
    const scorer = await createScorer(allRules(suite), estimator.askJudge);
    const match = recordingMatcher(suite);
    for await (const recorded of readFor(suite, paths, () => {})) {
      const { transcript, rules } = match(recorded);
      await scoreTranscript(scorer, transcript, (turn) => rules[turn] ?? []);
    }
    return estimator.estimate;
  } finally {
    await session.close();
  }
}

function suiteWithRules(source: string | Suite): Suite {
  const suite = toSuite(source);
  if (allRules(suite).length === 0) throw new InputError("has no rule to score by. Add `rules`.", { file: suite.file });
  return suite;
}

function startFresh(session: Session, paths: readonly string[], suite: Suite): void {
  session.folder.startFresh(fingerprint([paths, suite.name]));
}

function readFor(
  suite: Suite,
  paths: readonly string[],
  onWarning: (message: string) => void,
): AsyncGenerator<Recorded> {
  const reminderTags = [...new Set([...suite.reminders.values()].flat().map(({ tag }) => tag ?? DEFAULT_TAG))];
  return readRecorded(paths, { reminderTags, findTask: taskFinder(suite), onWarning });
}

interface Scored {
  recorder: Recorder;
  arms: RecordedArms;
  warnings: Set<string>;
  hasGaps: boolean;
}

async function scoreAll(
  paths: readonly string[],
  suite: Suite,
  session: Session,
  folder: ReportFolder,
): Promise<Scored> {
  const scored: Scored = {
    recorder: new Recorder(folder, recorderSettings(suite)),
    arms: new RecordedArms(),
    warnings: new Set(),
    hasGaps: false,
  };
  const scorer = await createScorer(allRules(suite), session.askJudge);
  const match = recordingMatcher(suite);
  const read = (): AsyncGenerator<Recorded> => readFor(suite, paths, (message) => scored.warnings.add(message));
  // A judge costs money, so every line is checked before the first is scored.
  if (session.hasJudge) for await (const _ of read());

  let count = 0;
  const applied = new Set<Rule>();
  const scoreOne = async (
    index: number,
    { transcript, rules, hashes }: RecordedTrial,
    isOwn: boolean,
  ): Promise<void> => {
    try {
      await scoreTranscript(scorer, transcript, (turn) => rules[turn] ?? []);
    } catch (error) {
      if (!(error instanceof RunStopped)) throw error;
      for (const turn of transcript.turns)
        Object.assign(turn, { status: turn.status === "scripted" ? "scripted" : "unreached", scores: [] });
    }
    // A failed call in someone's log is part of what happened, and no gap in this scoring.
    scored.hasGaps ||= hasGap({
      ...transcript,
      turns: transcript.turns.filter(({ status }) => isOwn || status !== "error"),
    });
    scored.recorder.add(index, transcript, hashes);
  };
  const conversations = read();
  const worker = async (): Promise<void> => {
    for await (const recorded of conversations) {
      const trial = match(recorded);
      for (const [index, { tags }] of trial.transcript.turns.entries())
        for (const rule of trial.rules[index] ?? []) if (ruleApplies(rule, tags)) applied.add(rule);
      scored.arms.add(trial.transcript, recorded.own);
      await scoreOne(count++, trial, recorded.own);
      if (session.halt.reason) return;
    }
  };
  await finishAll(Array.from({ length: session.judgedAtOnce }, worker));
  for (const warning of idleRuleWarnings(suite, applied)) scored.warnings.add(warning);
  return scored;
}

/** Logs seldom have tags, so a rule with `when` is easily never tried. With no rule tried, there is nothing to report. */
function idleRuleWarnings({ file, rules }: Suite, applied: ReadonlySet<Rule>): string[] {
  if (applied.size === 0) {
    const wayOut = "Check that the task ids match, and `when` against the tags.";
    throw new InputError(`no rule applies to any recorded turn. ${wayOut}`, { file });
  }
  return rules
    .filter((rule) => !applied.has(rule))
    .map(({ id, place }) =>
      describeProblem({
        place,
        message: `rule "${id}" applies to no recorded turn. Check its \`when\` and \`unless\` against their \`tags\`.`,
      }),
    );
}
