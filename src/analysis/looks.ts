import { ALPHA } from "../core/confidence.js";
import { formatCount, plural } from "../core/format.js";
import { ADHERENCE } from "../core/metric.js";
import { rounded } from "./figures.js";
import { hasStandards } from "./metrics.js";
import type { Report } from "./report.js";
import { pointsText } from "./wording.js";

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
  // A floor or a must-pass rule is a claim about every task, so it can't be met early.
  if (hasStandards(report.settings.gate)) return false;
  const gated = report.comparisons.filter((comparison) => comparison.gated);
  const deciding = gated.length > 0 ? gated : report.comparisons.filter(({ metric }) => metric === ADHERENCE);
  return deciding.length > 0 && deciding.every(({ verdict }) => verdict !== "inconclusive");
}

/** Said before any money is spent, where a harmless change would probably fail `--strict`. */
export function strictWarning(tasks: number, repliesPerTask: number, margin: number): string | undefined {
  if (margin <= 0) return "With a margin of 0, --strict passes only a change that is shown to be better.";
  const fewestTasks = Math.ceil(Math.log(ALPHA) / Math.log(1 - Math.min(margin, 0.99)));
  const fewestReplies = Math.round(REPLIES_FOR_FIVE_POINTS * (0.05 / margin) ** 2);
  const replies = Math.round(tasks * repliesPerTask);
  if (tasks >= fewestTasks && replies >= fewestReplies) return undefined;
  return (
    `--strict may fail even a harmless change. Ruling out a drop of ${pointsText(margin)} takes about ` +
    `${formatCount(fewestReplies)} replies an arm over at least ${plural(fewestTasks, "task")}, and this run has ` +
    `${formatCount(replies)} over ${formatCount(tasks)}. Add tasks or repeats, or widen gate.margin.`
  );
}
