import type { Shrink } from "../analysis/report.js";
import { type Searcher, searchCuts } from "../analysis/shrink.js";
import { InputError } from "../core/errors.js";
import { DEFAULT_GATE } from "../core/gate.js";
import { fingerprint } from "../core/hash.js";
import { memoised } from "../core/memo.js";
import type { Transcript } from "../core/transcript.js";
import { type Arm, armsOf, withVariant } from "../plan/arms.js";
import type { CutPlan } from "../plan/cuts.js";
import { splitTasks } from "../plan/holdout.js";
import { Plan } from "../plan/plan.js";
import { setRivals } from "../plan/rivalry.js";
import type { Task } from "../prompt/types.js";
import { prepareExperiment } from "./experiment.js";
import { Recorder, recorderSettings } from "./recorder.js";
import { planSetup, type ReportSetup } from "./report-setup.js";
import { planShorterPrompt } from "./shorter-prompt.js";
import type { AblateOptions, AblateResult, PreparedAblation } from "./types.js";
import { planExperiment } from "./workload.js";

const FEWEST_TASKS = 4;
/** Of one full ablation's draws. The rest is left for the gate's suspects, which a small suite has many of. */
const PLANNED_SHARE = 0.85;

/** Searches half of the tasks for the shortest prompt that does as well, and gates what it finds on the other half. */
export async function prepareShrink(
  { suite, cuts, without, warnings }: CutPlan,
  options: AblateOptions,
): Promise<PreparedAblation> {
  if (suite.tasks.length < FEWEST_TASKS)
    throw new InputError(
      `--shrink searches on half of the tasks and confirms on the rest, so it needs ${FEWEST_TASKS} or more.`,
    );
  const wholeArms = armsOf(suite);
  const {
    id: { variant: name, reminder },
    setup: { variant },
  } = wholeArms[0] as Arm;
  planShorterPrompt(name, variant, options.to);
  const armsWithout = (ids: readonly string[], label: string): Arm[] => {
    const shorter = without(ids);
    return wholeArms.map((arm) => withVariant(arm, label, shorter));
  };
  const cutArms = cuts.map(({ id }) => armsWithout([id], `${name} without ${id}`));
  const { session, plan } = await planExperiment(suite, [...wholeArms, ...cutArms.flat()], options);
  const planOf = (arms: readonly Arm[], tasks: readonly Task[]): Plan =>
    new Plan({ ...suite, tasks }, arms, session.models);
  const bytesOf = (arm?: Arm, of = plan): number => (arm ? of.budgetOf(arm).firstRequestBytes : 0);
  const { search, heldOut } = splitTasks(plan);
  const sections = cuts.map(({ id, rules }, index) => ({
    id,
    bytes: bytesOf(wholeArms[0]) - bytesOf(cutArms[index]?.[0]),
    rules: rules.filter((rule) => search.rules.has(rule)),
  }));
  const candidates = sections.filter(({ rules }) => options.includeUntested || rules.length > 0);
  if (candidates.length === 0) {
    throw new InputError(
      `No rule tests any section of "${name}", so no cut could be shown harmless. Give rules a \`section\`, or pass --include-untested.`,
    );
  }
  if (options.fresh) session.models.folder.startFresh(fingerprint(["shrink", plan.identity()]));
  const allWarnings = [...new Set([...plan.warnings, ...warnings, ...session.models.warnings])];

  const searchTasks = new Map(search.tasks.map((task) => [task.id, task]));
  const againstWhole = (cut: Plan): Plan => {
    const matches = cut.arms.flatMap((arm) => {
      const whole = wholeArms.find(({ id }) => id.model === arm.id.model);
      return whole ? { baseline: { plan, arm: whole }, candidate: { plan: cut, arm } } : [];
    });
    setRivals([cut], matches);
    return cut;
  };
  const searchPlan = memoised(
    (ids: readonly string[]) => againstWhole(planOf(armsWithout(ids, name), search.tasks)),
    2,
  );
  const searcher: Searcher = {
    tasks: [...searchTasks.keys()],
    repeats: suite.repeats,
    allowance: Math.floor(
      (PLANNED_SHARE * (cuts.length + 1) * suite.tasks.length - 2 * heldOut.tasks.length) * suite.repeats,
    ),
    async draw(removed, draws) {
      const trials = draws.flatMap(({ task, repeats }) =>
        searchPlan(removed).trials({ tasks: [searchTasks.get(task) as Task], repeats, rulesOnly: true }),
      );
      const drawn: Transcript[] = [];
      for await (const { transcript } of session.run(trials)) drawn.push(transcript);
      return session.isWhole ? drawn : undefined;
    },
  };

  async function execute(): Promise<AblateResult> {
    // The report comes last, so a folder that can't be written is looked for now, while that costs nothing.
    new Recorder(recorderSettings(suite), options).close();
    const { removed, kept } = await searchCuts(candidates, searcher);
    const shorter = removed.length > 0 ? armsWithout(removed, `${name}, shorter`) : [];
    // With no cut to confirm, the report is of the replies that the search drew for the whole prompt.
    const arms = shorter.length > 0 ? [...wholeArms, ...shorter].map((arm) => ({ ...arm, draw: "shrink" })) : wholeArms;
    const last = planOf(arms, (shorter.length > 0 ? heldOut : search).tasks);
    const cut = sections.filter(({ id }) => removed.includes(id));
    const shrink: Shrink = {
      bytes: { before: bytesOf(arms[0], last), after: bytesOf(arms[shorter.length], last) },
      tasks: { searched: search.tasks.length, heldOut: heldOut.tasks.length },
      removed: cut.map(({ id, bytes, rules }) => ({
        id,
        bytes,
        rules: rules.filter((rule) => heldOut.rules.has(rule)),
      })),
      kept: [
        ...kept,
        ...sections.flatMap((each) => (candidates.includes(each) ? [] : { id: each.id, why: "untested" as const })),
      ],
    };
    const planned = planSetup(last);
    const setup: ReportSetup = {
      ...planned,
      ...(shorter.length === 0 && { settings: { ...planned.settings, gate: DEFAULT_GATE }, enforceBudget: false }),
      kind: "ablate",
      baseline: { variant: name, reminder },
      strict: false,
      canRedraw: true,
      pairs: shorter.map(({ id }, index) => ({ baseline: (wholeArms[index] as Arm).id, candidate: id, gated: true })),
      extraArms: shorter.length > 0 ? wholeArms.map(({ id }) => id) : [],
      shrink,
      warnings: allWarnings,
    };
    const result = await prepareExperiment({ session, plan: last }, setup, {
      ...options,
      fresh: false,
    }).execute();
    const isConfirmed = shorter.length > 0 && result.report.gate?.passed;
    return {
      ...result,
      promptFile: isConfirmed ? planShorterPrompt(name, without(removed), options.to)(result.directory) : undefined,
    };
  }

  return {
    warnings: allWarnings,
    sections: candidates.map(({ id, bytes }) => ({ id, bytes })),
    estimate: () => session.estimate({ trials: againstWhole(plan).trials() }),
    execute,
    close: () => session.close(),
  };
}
