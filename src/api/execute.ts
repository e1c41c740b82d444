import { isDecided, plannedLooks } from "../analysis/looks.js";
import type { Details, Report } from "../analysis/report.js";
import { InputError } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import { type Shard, shuffleTasks, tasksOfShard } from "../plan/trials.js";
import type { Task } from "../prompt/types.js";
import { buildReport } from "../report/build.js";
import { dryRun } from "../run/estimate.js";
import { prepareLanes } from "../run/prepare.js";
import { runTrials, type Work } from "../run/schedule.js";
import { scoreTranscript } from "../score/score-transcript.js";
import { createScorer, type Scorer } from "../score/scorer.js";
import { ReportFolder } from "../store/report-folder.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { armsToRun, type Experiment, planIdentity } from "./experiment.js";
import type { Frame } from "./frame.js";
import type { PreparedRun } from "./prepared-run.js";
import { publish } from "./publish.js";
import { Recorder, recorderSettings } from "./recorder.js";
import { exitCodeOf, hasGap, type Result } from "./result.js";
import { describeShard, shardFrame } from "./shard-file.js";

export interface Progress {
  /** Replies, of those planned. */
  done: number;
  total: number;
  /** Those that needed no call. */
  cached: number;
  errors: number;
  /** US dollars so far; null when a price is unknown. */
  spent: number | null;
}

export interface ExecuteOptions {
  /** The report folder. By default, a new one under `reports/<suite>/`. */
  out?: string;
  /** Draw new replies, which later runs then use. */
  fresh?: boolean;
  /** Run only this part of the tasks; `mergeShards` joins the parts. */
  shard?: Shard;
  /** Look at a quarter and at half of the tasks, and stop if the answer is already clear. */
  stopEarly?: boolean;
  onProgress?(progress: Progress): void;
}

export async function prepareExecution(
  experiment: Experiment,
  frame: Frame,
  options: ExecuteOptions,
): Promise<PreparedRun> {
  const { session, suite } = experiment;
  if (options.shard && options.stopEarly)
    throw new InputError("--stop-early needs to see all the tasks, so it can't go with --shard.");
  const ordered = options.stopEarly ? shuffleTasks(suite.tasks) : suite.tasks;
  const tasks = options.shard ? tasksOfShard(ordered, options.shard) : ordered;
  const scorer = await createScorer(allRules(suite), session.askJudge);
  if (options.fresh) session.folder.startFresh(fingerprint(planIdentity(experiment, tasks)));
  return {
    warnings: frame.warnings,
    estimate: () =>
      dryRun(session, { arms: armsToRun(experiment), tasks, repeats: suite.repeats }, async (askJudge) =>
        scoring(await createScorer(allRules(suite), askJudge), suite),
      ),
    async execute() {
      const folder = new ReportFolder(suite.name, options.out);
      try {
        return await execute({ experiment, frame, tasks, scorer, folder }, options);
      } finally {
        folder.close();
      }
    },
    close: () => session.close(),
  };
}

function scoring(scorer: Scorer, { rules }: Suite): Work["score"] {
  return (transcript, { steps }) =>
    scoreTranscript(scorer, transcript, (index) => {
      const own = steps[index]?.rules ?? [];
      return own.length > 0 ? [...rules, ...own] : rules;
    });
}

interface Execution {
  experiment: Experiment;
  frame: Frame;
  tasks: readonly Task[];
  scorer: Scorer;
  folder: ReportFolder;
}

async function execute(
  { experiment, frame, tasks, scorer, folder }: Execution,
  options: ExecuteOptions,
): Promise<Result> {
  const { session, suite } = experiment;
  const { shard } = options;
  const started = performance.now();
  const arms = armsToRun(experiment);
  const recorder = new Recorder(folder, recorderSettings(suite));
  let hasGaps = false;
  const work: Omit<Work, "tasks" | "firstIndex"> = {
    arms,
    repeats: suite.repeats,
    score: scoring(scorer, suite),
    onTurn: progressReporter(experiment, tasks, options),
    onTrial(trial, transcript) {
      hasGaps ||= hasGap(transcript);
      recorder.add(trial.index, transcript, experiment.hashesOf(trial.arm, trial.task));
    },
  };

  await prepareLanes(session, { arms, tasks, repeats: suite.repeats });
  const looks = options.stopEarly ? plannedLooks(tasks.length) : [tasks.length];
  for (let index = 0; ; index++) {
    const [from = 0, to = tasks.length] = [looks[index - 1], looks[index]];
    await runTrials(session, { ...work, tasks: tasks.slice(from, to), firstIndex: from * suite.repeats * arms.length });
    session.halt.throwIfRefused();
    const complete = !hasGaps && session.stops.length === 0;
    const look = looks.length > 1 ? { index, tasks: to, of: tasks.length } : undefined;
    const { report, details } = buildReport({
      ...(shard ? shardFrame(frame) : frame),
      tally: recorder.tally,
      complete,
      look,
      shard,
    });
    if (to < tasks.length && !isDecided(report)) continue;

    details.activity = { ...session.activity, seconds: (performance.now() - started) / 1000 };
    if (shard) folder.write("shard.json", describeShard(experiment, frame, shard));
    publish(folder, report, details, recorder.evidence, frame.baselineReport);
    return finish(experiment, report, details, folder.path);
  }
}

function finish({ session }: Experiment, report: Report, details: Details, directory: string): Result {
  // While a run lacks replies that another try could get, the same command takes it up again.
  const lacksReplies = session.stops.length > 0 || report.arms.some(({ counts }) => counts.error > counts.contextLimit);
  if (!lacksReplies) session.folder.finishFresh();
  return {
    report,
    details,
    directory,
    stops: session.stops,
    exitCode: exitCodeOf(report, session.halt.wasInterrupted),
  };
}

function progressReporter(
  experiment: Experiment,
  tasks: readonly Task[],
  { onProgress }: ExecuteOptions,
): Work["onTurn"] {
  if (!onProgress) return undefined;
  const { session } = experiment;
  const { activity } = session;
  let [done, errors, total] = [0, 0, 0];
  for (const arm of armsToRun(experiment)) for (const task of tasks) total += experiment.repliesOf(arm, task);
  return ({ status }) => {
    if (status === "error") errors++;
    if (session.halt.reason || (status === "unreached" && session.stops.length > 0)) return;
    // The turns after a conversation's end will never have a reply.
    if (status === "unreached") total--;
    else done++;
    const cached = Math.min(done, activity.cached + activity.shared);
    onProgress({ done, total, errors, cached, spent: activity.spent });
  };
}
