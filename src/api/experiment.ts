import { MOST_FRESH_DRAWS } from "../analysis/confirm.js";
import { isDecided, type Look, plannedLooks } from "../analysis/looks.js";
import { MOST_ROUNDS } from "../analysis/rounds.js";
import { InputError } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import { armKey } from "../core/transcript.js";
import type { Arm } from "../plan/arms.js";
import { needsOf, Plan, type Round } from "../plan/plan.js";
import { setRivals } from "../plan/rivalry.js";
import { shuffleTasks, type Trial, tasksOfShard } from "../plan/trials.js";
import type { Task } from "../prompt/types.js";
import type { Analysis } from "../report/build.js";
import { type Analyse, confirmed, untilClear } from "../report/decide.js";
import { Session, using } from "../run/session.js";
import type { Estimate, SessionOptions } from "../run/types.js";
import type { Suite } from "../suite/types.js";
import { captureBudgets } from "./host-budget.js";
import { matchesOf } from "./matches.js";
import { Recorder, recorderSettings } from "./recorder.js";
import { redrawIn } from "./redraw.js";
import type { ReportSetup } from "./report-setup.js";
import type { Result } from "./result.js";
import { describeShard, shardSetup } from "./shard-file.js";
import type { ExperimentOptions, PreparedRun } from "./types.js";

/** In simulation, confirming suspects where nothing changed takes less than this share of one arm's calls. */
const CONFIRMATION_SHARE = 0.25;

export interface Experiment {
  session: Session;
  plan: Plan;
  reruns: Rerun[];
}

/** A baseline's arm. It is run on these tasks, and on any other only to confirm a suspect. */
export interface Rerun {
  plan: Plan;
  arm: Arm;
  tasks: ReadonlySet<Task>;
  /** The arm whose earlier self it is. */
  today: Arm;
}

export async function planExperiment(suite: Suite, arms: readonly Arm[], options: SessionOptions): Promise<Experiment> {
  const needs = needsOf(suite);
  const session = await new Session(options).open({
    ...needs,
    models: [...needs.models, ...arms.map(({ setup }) => setup.model)],
  });
  const plan = new Plan(suite, arms, session.models).requireSomeRule();
  for (const warning of session.models.warnings) plan.warnings.add(warning);
  return { session, plan, reruns: [] };
}

/** An arm whose entry in `setup` has `reuse` is not run. */
export function prepareExperiment(
  { session, plan, reruns }: Experiment,
  setup: ReportSetup,
  options: ExperimentOptions & { untilClear?: boolean; maxCost?: number },
): PreparedRun {
  const { shard, stopEarly } = options;
  if (shard && stopEarly) throw new InputError("--stop-early needs to see all the tasks, so it can't go with --shard.");
  if (shard && options.write === false)
    throw new InputError("A shard is merged from its folder, so it must write one.");
  const ordered = stopEarly ? shuffleTasks(plan.suite.tasks) : plan.suite.tasks;
  const tasks = shard ? tasksOfShard(ordered, shard) : ordered;
  const arms = plan.arms.filter((_, index) => !setup.arms[index]?.reuse);
  const { folder } = session.models;
  setRivals([plan, ...reruns.map((rerun) => rerun.plan)], matchesOf(plan, setup, reruns));
  if (options.fresh) folder.startFresh(fingerprint(plan.identity(tasks)));

  function trialsOf(some: readonly Task[], repeats?: Round["repeats"]): Trial[] {
    if (reruns.length === 0) return plan.trials({ arms, tasks: some, repeats });
    return some.flatMap((task) => {
      const earlier = reruns.flatMap((rerun) =>
        rerun.tasks.has(task) ? rerun.plan.trials({ tasks: [task], repeats }) : [],
      );
      return [...plan.trials({ arms, tasks: [task], repeats }), ...earlier].sort((a, b) => a.repeat - b.repeat);
    });
  }

  async function execute(recorder: Recorder): Promise<Result> {
    // Not before now, since it runs the variants' hooks, which a dry run must not.
    const plans = [plan, ...reruns.map((rerun) => rerun.plan)];
    const budgets = plans.flatMap((each) => each.arms.map((arm) => ({ arm, budget: each.budgetOf(arm) })));
    setup.warnings = [...setup.warnings, ...(await captureBudgets(plan.suite, budgets, session.models))];
    // An interrupted capture has measured nothing that could pass.
    if (session.models.halt.reason) setup.enforceBudget = false;
    let isWhole = true;
    const draw = async (trials: readonly Trial[]): Promise<void> => {
      await recorder.record(session.run(trials));
      setup.warnings = [...new Set([...setup.warnings, ...session.models.warnings])];
    };
    const looks = stopEarly ? plannedLooks(tasks.length) : [tasks.length];
    let last: Parameters<Analyse>[0] = shard ? { shard, taskCount: plan.suite.tasks.length } : {};
    const analyse: Analyse = (more) => recorder.analyse({ ...setup, ...last, ...more }, isWhole);
    for (const [index, to] of looks.entries()) {
      await draw(trialsOf(tasks.slice(looks[index - 1] ?? 0, to)));
      isWhole = session.isWhole;
      const look: Look | undefined = looks.length > 1 ? { index, tasks: to, of: tasks.length } : undefined;
      last = { ...last, look };
      if (to < tasks.length && isDecided(analyse({}).report)) break;
    }
    if (options.untilClear) {
      last = await untilClear(analyse, setup.settings, {
        canAfford: (analysis) => canDouble(analysis, session, options.maxCost),
        async draw(repeats) {
          await draw(trialsOf(tasks, repeats));
          // A round that the cap cut short is still so many more pairs of replies.
          isWhole = session.models.stops.every((stop) => stop === session.models.cap?.refusal);
        },
      });
    }

    const redraw = redrawIn(session, plans, {
      onTrial: (trial) => recorder.keepFreshDraw(trial),
      onRefusal: (message) => setup.warnings.push(message),
    });
    const { confirmations, ...analysis } = await confirmed(analyse, redraw);
    if (!shard) return recorder.finish(analysis, session.finish(), setup.baselineReport);
    recorder.folder?.write("shard.json", describeShard(plan, setup, shard, confirmations));
    return recorder.finish(recorder.analyse({ ...shardSetup(setup), shard }, session.isWhole), session.finish());
  }

  async function estimate(): Promise<Estimate> {
    const first = await session.estimate({ trials: trialsOf(tasks) });
    if (options.untilClear) first.mostRepeats = plan.suite.repeats * 2 ** (MOST_ROUNDS - 1);
    const gated = new Set(setup.pairs?.flatMap((pair) => (pair.gated ? armKey(pair.candidate) : [])));
    const isAlone = (arm: Arm): boolean => !!setup.redrawsAlone && !reruns.some(({ today }) => today === arm);
    const suspected = arms
      .filter((arm) => isAlone(arm) || gated.has(armKey(arm.id)))
      .concat(reruns.map(({ arm }) => arm));
    if (suspected.length === 0) return first;
    const round = {
      tasks: tasks.filter((_, index) => index % (1 / CONFIRMATION_SHARE) === 0),
      draw: "estimate",
      rulesOnly: true,
    };
    const trials = [plan, ...reruns.map((rerun) => rerun.plan)].flatMap((each) =>
      each.trials({ ...round, arms: suspected.filter((arm) => each.arms.includes(arm)) }),
    );
    const { calls, cost } = await session.estimate({ trials });
    const mostForOneTask = Math.ceil((2 * MOST_FRESH_DRAWS * calls) / trials.length);
    return { ...first, confirmation: { calls, cost: cost?.typical ?? null, mostForOneTask } };
  }

  if (folder.resumption) setup.warnings.push(folder.resumption);
  return {
    warnings: setup.warnings,
    estimate,
    execute: async () => using(new Recorder(recorderSettings(plan.suite), options), execute),
    close: () => session.close(),
  };
}

/** By what the replies cost when they were drawn, so that a rerun from the cache stops where the first run did. */
function canDouble({ report }: Analysis, { models }: Session, maxCost = Number.POSITIVE_INFINITY): boolean {
  const replies = report.arms.reduce(
    (sum, { cost, sameAs, unchanged }) => sum + (sameAs || unchanged ? 0 : (cost ?? 0)),
    0,
  );
  const doubled = 2 * (replies + (models.activity.judgeSpent ?? 0));
  return !models.cap?.refusal && doubled * (report.gate ? 1 + CONFIRMATION_SHARE / 2 : 1) <= maxCost;
}
