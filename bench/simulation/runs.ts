/** Imagined runs, put through the product's own tally, comparisons and gate. */

import { isDecided, plannedLooks } from "../../src/analysis/looks.js";
import type { Report } from "../../src/analysis/report.js";
import type { ReportInput } from "../../src/analysis/report-input.js";
import { createTally, type Tally } from "../../src/analysis/tally.js";
import { DEFAULT_GATE } from "../../src/core/gate.js";
import type { Score } from "../../src/core/rule.js";
import type { ArmId, Turn } from "../../src/core/transcript.js";
import { buildReport } from "../../src/report/build.js";
import { CHANGES, type Change, drawChance, nextLuck, type Random, type Size } from "./world.js";

const GROUPS = ["length", "style", "identity"] as const;
const HASHES = { taskHash: "task", rulesHash: "rules" };
const outcomes = (broken?: string): Score[] =>
  GROUPS.map((group) => ({ rule: group, group, outcome: group === broken ? "fail" : "pass" }));
const PASS = outcomes();
const FAILS = GROUPS.map(outcomes);

export const armNamed = (variant: string): ArmId => ({ model: "imagined", variant, reminder: "none" });

export function turnWith(scores: Score[], index: number): Turn {
  return {
    number: index + 1,
    typed: "",
    tags: [],
    messages: [],
    reminders: [],
    toolsOffered: false,
    status: "ok",
    scores,
  };
}

/** Every repeat of one task. A reply that fails breaks one of three rules, each in a group of its own. */
export function addTask(
  tally: Tally,
  random: Random,
  variant: string,
  task: number,
  size: Size,
  chanceAt: (turn: number) => number,
): void {
  for (let repeat = 1; repeat <= size.repeats; repeat++) {
    const turns: Turn[] = [];
    let luck = 0;
    for (let turn = 0; turn < size.turns; turn++) {
      luck = nextLuck(random, turn, luck);
      const scores = luck < chanceAt(turn) ? PASS : FAILS[Math.floor(random() * FAILS.length)];
      turns.push(turnWith(scores, turn));
    }
    tally.add({ model: "imagined", variant, reminder: "none", task: `t${task}`, repeat, turns }, HASHES);
  }
}

export function reportOn(tally: Tally, variants: string[], more: Partial<ReportInput> = {}): Report {
  return buildReport(inputFor(tally, variants, more)).report;
}

export function inputFor(tally: Tally, variants: string[], more: Partial<ReportInput>): ReportInput {
  return {
    kind: "run",
    suite: "simulation",
    tally,
    rules: [],
    settings: { gate: DEFAULT_GATE, budget: { low: 0, high: 0 } },
    arms: variants.map((variant) => ({ id: armNamed(variant) })),
    baseline: armNamed(variants[0]),
    enforceBudget: false,
    strict: false,
    complete: true,
    warnings: [],
    ...more,
  };
}

export interface Edit {
  size: Size;
  rate: number;
  change: Change;
  drop: number;
  /** Gate on adherence and on each of the three groups, and stop at a planned look if that is decided. */
  whole?: boolean;
}

/** The report of an edited prompt gated against its earlier self, with nothing drawn again. */
export function gateEdit(random: Random, { size, rate, change, drop, whole }: Edit): Report {
  const tally = createTally();
  const gate = whole ? { ...DEFAULT_GATE, metrics: ["adherence", ...GROUPS] } : DEFAULT_GATE;
  const looks = whole ? plannedLooks(size.tasks) : [size.tasks];
  let task = 0;
  for (let index = 0; ; index++) {
    for (; task < looks[index]; task++) {
      const before = drawChance(random, rate);
      const after = CHANGES[change](random, before, rate, drop);
      addTask(tally, random, "before", task, size, () => before);
      addTask(tally, random, "after", task, size, () => after);
    }
    const report = reportOn(tally, ["after", "before"], {
      settings: { gate, budget: { low: 0, high: 0 } },
      pairs: [{ baseline: armNamed("before"), candidate: armNamed("after"), gated: true }],
      extraArms: [armNamed("before")],
      look: whole ? { index, tasks: task, of: size.tasks } : undefined,
    });
    if (task === size.tasks || isDecided(report)) return report;
  }
}

/** Two arms, the first of which loses `perTurn` with each turn. Are its drift, and the two's difference, covered? */
export function driftIsCovered(random: Random, size: Size, rate: number, perTurn: number): boolean[] {
  const tally = createTally();
  for (let task = 0; task < size.tasks; task++) {
    const chance = drawChance(random, rate);
    addTask(tally, random, "drifting", task, size, (turn) => chance * (1 - (turn * perTurn) / rate));
    addTask(tally, random, "steady", task, size, () => chance);
  }
  const { arms, comparisons } = reportOn(tally, ["drifting", "steady"]);
  const covers = (interval, truth: number): boolean => interval.low <= truth && truth <= interval.high;
  return [
    covers(arms[0].drift, -perTurn),
    covers(
      comparisons.find(({ metric }) => metric === "drift"),
      perTurn,
    ),
  ];
}

/** What removing each section leaves of a task's chance. Either twin does the work of both. */
const PLANTED = { essential: 0.7, harmful: 1 / 0.8, twin1: 1, twin2: 1, idle1: 1, idle2: 1, idle3: 1, idle4: 1 };
const BOTH_TWINS = { "twin1+twin2": 0.7 };

/** An ablation of eight sections, or the combined cut of the twins. */
export function ablate(random: Random, size: Size, cut: "each" | "twins"): Report {
  const effects = Object.entries(cut === "each" ? PLANTED : BOTH_TWINS);
  const tally = createTally();
  for (let task = 0; task < size.tasks; task++) {
    const whole = drawChance(random, 0.85) / PLANTED.harmful;
    addTask(tally, random, "whole", task, size, () => whole);
    for (const [id, effect] of effects) addTask(tally, random, id, task, size, () => whole * effect);
  }
  const without = effects.map(([id]) => ({ arm: armNamed(id), id, bytes: 500, untested: [], costPerThousand: null }));
  const variants = ["whole", ...without.map(({ id }) => id)];
  return reportOn(tally, variants, { kind: "ablate", ablation: [{ full: armNamed("whole"), without }] });
}

/** Whether any section with no effect of its own was called better or worse, or said to hold up a rule. */
export function blamesIdleSection({ sections = [] }: Report): boolean {
  return sections.some(
    ({ id, verdict, holdsUp }) =>
      PLANTED[id] === 1 && (verdict === "worse" || verdict === "better" || holdsUp.length > 0),
  );
}
