import { ADHERENCE, ALPHA } from "../core/metric.js";
import { fewestTasksForMargin } from "../stats/power.js";
import { hasStandards } from "./metrics.js";
import type { Report } from "./report.js";
import { rounded } from "./rounding.js";

/** The looks before the last, and the part of `ALPHA` that each spends. The last has what is left. */
const EARLY_LOOKS = [
  { share: 0.25, alpha: 0.005 },
  { share: 0.5, alpha: 0.01 },
];
/** Fewer tasks could hardly reach an early look's level, which would be spent for nothing. */
const FEWEST_AT_A_LOOK = 10;
/** In simulation, an unchanged arm at 85% passes a 5-point margin nine times in ten with this many replies. */
const REPLIES_FOR_FIVE_POINTS = 750;

/** The first `tasks` of a run's `of` tasks are finished. */
export interface Look {
  index: number;
  tasks: number;
  of: number;
}

function earlyLooks(tasks: number): { tasks: number; alpha: number }[] {
  const looks = EARLY_LOOKS.map(({ share, alpha }) => ({ tasks: Math.ceil(share * tasks), alpha }));
  return looks.filter((look) => look.tasks >= FEWEST_AT_A_LOOK);
}

/** How many tasks are finished at each look. The last is all of them. */
export function plannedLooks(tasks: number): number[] {
  return [...earlyLooks(tasks).map((look) => look.tasks), tasks];
}

export function alphaAt(look: Look | undefined): number {
  if (!look) return ALPHA;
  const early = earlyLooks(look.of);
  const planned = early.find(({ tasks }) => look.tasks <= tasks);
  return planned?.alpha ?? rounded(early.reduce((left, { alpha }) => left - alpha, ALPHA));
}

/** Whether a run may stop at this look. */
export function isDecided(report: Report): boolean {
  if (report.gate?.failures.some(({ kind }) => kind === "worse" || kind === "must-pass")) return true;
  // A gate that passes makes a claim about every task.
  if (hasStandards(report.settings.gate) || report.comparisons.some(({ gated }) => gated)) return false;
  const deciding = report.comparisons.filter(({ metric, picks }) => metric === ADHERENCE || picks);
  return deciding.length > 0 && deciding.every(({ verdict }) => verdict !== "inconclusive");
}

/** About what it takes for a harmless change to pass `--strict`, for each arm. */
export function strictNeeds(margin: number): { tasks: number; replies: number } {
  return {
    tasks: fewestTasksForMargin(ALPHA, margin),
    replies: Math.round(REPLIES_FOR_FIVE_POINTS * (0.05 / margin) ** 2),
  };
}
