import type { TaskHashes } from "../analysis/arm-tally.js";
import { InputError } from "../core/errors.js";
import { memoised } from "../core/memo.js";
import type { Arm } from "../plan/arms.js";
import { hashTask, rulesHasher } from "../plan/hashes.js";
import { refuseTooManyTrials } from "../plan/trials.js";
import { measureSetup } from "../prompt/budget.js";
import type { Task } from "../prompt/types.js";
import type { Session } from "../run/session.js";
import { modelsOf, survey } from "../run/survey.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { type Frame, type SuiteFrame, suiteFrame } from "./frame.js";

/** Arms over a suite's tasks, checked from end to end, with nothing yet sent. */
export interface Experiment {
  session: Session;
  suite: Suite;
  arms: readonly Arm[];
  /** Each arm's entry in the report, in the same order. An arm whose entry has `reuse` is not run. */
  entries: Frame["arms"];
  warnings: string[];
  hashesOf(arm: Arm, task: Task): TaskHashes;
  /** The replies that an arm should get for a task, over all repeats. */
  repliesOf(arm: Arm, task: Task): number;
}

export function requireRunnable(suite: Suite): void {
  const lacking = [
    suite.tasks.length === 0 && "has no task to run. Add `tasks`.",
    allRules(suite).length === 0 &&
      "has no rule, so there is nothing to measure. Add `rules`, such as { id: short, check: words, max: 60 }.",
    suite.models.length === 0 && "names no model. Add `models`, or pass one: --model local needs no key.",
  ];
  const problems = lacking.flatMap((message) => (message ? [{ place: { file: suite.file }, message }] : []));
  if (problems.length > 0) throw new InputError(problems);
}

export async function planExperiment(session: Session, suite: Suite, arms: readonly Arm[]): Promise<Experiment> {
  refuseTooManyTrials(arms.length, suite.tasks.length, suite.repeats);
  await session.open(modelsOf(suite));
  const found = survey(session, suite, arms);
  const hashRules = rulesHasher(suite);
  const taskHashes = memoised((task: Task) => ({ taskHash: hashTask(task), rulesHash: hashRules(task) }));
  const entries = arms.map((arm) => {
    const budget = measureSetup(arm.setup, suite.tasks, suite.budget);
    const remarks = [...budget.remarks, ...(found.arms.get(arm)?.remarks ?? [])];
    return { id: arm.id, modelId: arm.setup.model.id, budget: { ...budget, remarks } };
  });
  return {
    session,
    suite,
    arms,
    entries,
    warnings: [...suite.warnings, ...found.warnings, ...session.warnings],
    hashesOf(arm, task) {
      const { taskHash, rulesHash } = taskHashes(task);
      return { taskHash, rulesHash, requestHash: found.arms.get(arm)?.requestHashes.get(task.id) };
    },
    repliesOf: (arm, task) => found.arms.get(arm)?.replies.get(task.id) ?? 0,
  };
}

/** The part of a report's frame that every experiment fills in alike. */
export function experimentFrame({ suite, entries }: Experiment): SuiteFrame & Pick<Frame, "arms"> {
  const frame = suiteFrame(suite);
  return { ...frame, settings: { ...frame.settings, repeats: suite.repeats }, arms: entries };
}

export function armsToRun({ arms, entries }: Experiment): Arm[] {
  return arms.filter((_, index) => !entries[index]?.reuse);
}

/** Names all that would be sent, so that an unfinished `--fresh` run, or a sibling shard, can be recognised. */
export function planIdentity(experiment: Experiment, tasks: readonly Task[]): string[] {
  return experiment.arms.map(
    (arm) =>
      `${arm.draw ?? ""} ${tasks.map((task) => `${task.id} ${experiment.hashesOf(arm, task).requestHash}`).join()}`,
  );
}
