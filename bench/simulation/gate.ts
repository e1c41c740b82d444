/** Imagined edits, put through the product's whole gate: its tally, its rounds, its fresh draws and its decision. */

import type { Report } from "../../src/analysis/report.js";
import { createTally } from "../../src/analysis/tally.js";
import { DEFAULT_GATE } from "../../src/core/gate.js";
import { COMPLETE_RULE, type Score } from "../../src/core/rule.js";
import type { Transcript } from "../../src/core/transcript.js";
import { buildReport } from "../../src/report/build.js";
import { type Analyse, confirmed, untilClear } from "../../src/report/decide.js";
import { armNamed, inputFor, turnWith } from "./runs.js";
import { drawChance, nextLuck, type Random, type Size } from "./world.js";

/** The scores of each reply of one conversation. */
export type Play = (variant: string, task: number) => Score[][];

export interface GateRun {
  report: Report;
  /** The conversations drawn to confirm suspects, over those of one arm's first round. */
  extra: number;
}

export interface Trying {
  /** Draw further rounds, as `--until-clear` does with no cap. */
  untilClear?: boolean;
  /** False for a gate that has only the replies in hand, as under `score`. */
  canRedraw?: boolean;
  /** The earlier arm is a stored baseline that can't be run again, so only the later is drawn. */
  alone?: boolean;
}

/** Gates the variant "after" against "before". */
export async function runGate(play: Play, tasks: number, repeats: number, trying: Trying = {}): Promise<GateRun> {
  const tally = createTally();
  const draw = (variant: string, task: number, repeat: number): Transcript => ({
    ...armNamed(variant),
    task: `t${task}`,
    repeat,
    turns: play(variant, task).map(turnWith),
  });
  const drawRepeats = async ([first, last]: readonly [number, number]): Promise<void> => {
    for (let task = 0; task < tasks; task++)
      for (let repeat = first; repeat <= last; repeat++)
        for (const variant of ["after", "before"])
          tally.add(draw(variant, task, repeat), { taskHash: "task", rulesHash: "rules", requestHash: variant });
  };
  const input = inputFor(tally, ["after", "before"], {
    settings: { gate: DEFAULT_GATE, budget: { low: 0, high: 0 }, repeats },
    pairs: [{ baseline: armNamed("before"), candidate: armNamed("after"), gated: true }],
    extraArms: [armNamed("before")],
    canRedraw: trying.canRedraw ?? true,
  });
  const analyse: Analyse = (more) => buildReport({ ...input, ...more });

  await drawRepeats([1, repeats]);
  if (trying.alone) {
    const { report } = analyse({});
    const [after, before] = report.arms;
    const baselineReport = { ...report, arms: [{ ...before, variant: after.variant, extra: undefined }] };
    Object.assign(input, {
      arms: input.arms.slice(0, 1),
      pairs: [],
      extraArms: [],
      baselineReport,
      redrawsAlone: true,
    });
  }
  if (trying.untilClear)
    Object.assign(input, await untilClear(analyse, input.settings, { draw: drawRepeats, canAfford: () => true }));
  let fresh = 0;
  const { report } = await confirmed(analyse, async (draws) => {
    fresh += draws.length;
    return draws.map(({ arm, task, repeat }) => draw(arm.variant, Number(task.slice(1)), repeat));
  });
  return { report, extra: fresh / (tasks * repeats) };
}

export interface World {
  size: Size;
  /** Each has its own chance on each task. Together they give this adherence. */
  rules: number;
  adherence?: number;
  /** Taken off the first rule, on every task in proportion. It is the drop in adherence too. */
  drop?: number;
  /** On so many tasks the first rule falls from a chance of over 95%, or from `from`, to 2%, or to `to`. */
  broken?: number;
  from?: number;
  to?: number;
}

export function gateWorld(random: Random, world: World, trying?: Trying): Promise<GateRun> {
  const { size, rules, adherence = 0.85, drop = 0, broken = 0, from, to = 0.02 } = world;
  const rate = Number((adherence ** (1 / rules)).toFixed(4));
  const before = Array.from({ length: size.tasks }, () =>
    Array.from({ length: rules }, () => drawChance(random, rate)),
  );
  for (const chances of before.slice(0, broken)) while (chances[0] <= 0.95) chances[0] = drawChance(random, rate);
  for (const chances of from ? before.slice(0, broken) : []) chances[0] = from;
  const after = before.map(([first, ...rest], task) => [task < broken ? to : first * (1 - drop / adherence), ...rest]);
  const play: Play = (variant, task) => {
    const chances = (variant === "before" ? before : after)[task];
    const luck = chances.map(() => 0);
    return Array.from({ length: size.turns }, (_, turn) => [
      { rule: COMPLETE_RULE, outcome: "pass" },
      ...chances.map((chance, rule): Score => {
        luck[rule] = nextLuck(random, turn, luck[rule]);
        return { rule: `rule${rule}`, outcome: luck[rule] < chance ? "pass" : "fail" };
      }),
    ]);
  };
  return runGate(play, size.tasks, size.repeats, trying);
}

/** Of so many runs: the share that did not pass, that failed, and the mean extra calls. */
export async function outcomesOf(runs: number, run: () => Promise<GateRun>) {
  const totals = { stopped: 0, failed: 0, extra: 0 };
  for (let index = 0; index < runs; index++) {
    const { report, extra } = await run();
    totals.stopped += Number(!report.gate?.passed);
    totals.failed += Number(report.gate?.status === "failed");
    totals.extra += extra;
  }
  return { stopped: totals.stopped / runs, failed: totals.failed / runs, extra: totals.extra / runs };
}
