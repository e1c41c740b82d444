import { criticalT } from "./distributions.js";

/** The normal quantile for an 80% chance. */
const Z_POWER = 0.841621;

/** With fewer, a change that falls on a fifth of the tasks gets no verdict however often they are repeated. */
const FEWEST_FOR_REPEATS = 30;

export interface Design {
  tasks: number;
  /** Of the tasks' differences in rate. */
  variance: number;
  /** The part of it that comes from replies varying within a task, which more repeats would shrink. */
  replyVariance: number;
  repliesPerTask: number;
  alpha: number;
}

/** With fewer changed tasks than this, even all moving one way could be chance. */
export function fewestTasks(alpha: number): number {
  return Math.floor(Math.log2(2 / alpha)) + 1;
}

/** With fewer tasks, more than `margin` of all tasks could have changed outright, and none of them be among these. */
export function fewestTasksForMargin(alpha: number, margin: number): number {
  return margin > 0 ? Math.ceil(Math.log(alpha) / Math.log(1 - Math.min(margin, 0.99))) : Number.POSITIVE_INFINITY;
}

/** The smallest true change in a rate that the design has an 80% chance to see; none if it could miss any. */
export function detectableChange(design: Design): number | undefined {
  if (design.tasks < fewestTasks(design.alpha)) return undefined;
  // Solves change² = scale × (variance + change / replies). The last term is the noise that the change itself brings,
  // and is all there is when two arms agreed on every task.
  const scale = signalNeeded(design.alpha, design.tasks) / design.tasks;
  const half = scale / design.repliesPerTask / 2;
  const change = half + Math.sqrt(half * half + scale * design.variance);
  return change <= 1 ? change : undefined;
}

/** The tasks that give an 80% chance to see `change`, whether it is spread over them or a few change outright. */
export function tasksNeeded(design: Design, change: number): number {
  const noise = (design.variance + change * Math.max(1 / design.repliesPerTask, 1 - change)) / (change * change);
  const fewest = Math.max(tasksToHold(design.alpha, change), design.tasks + 1);
  const roughly = Math.max(fewest, Math.ceil(signalNeeded(design.alpha, 1000) * noise));
  return Math.max(fewest, Math.ceil(signalNeeded(design.alpha, roughly) * noise));
}

/** How many times the replies would do the same on these tasks; none if the tasks themselves differ too much. */
export function replyFactorNeeded(design: Design, change: number): number | undefined {
  if (design.tasks < FEWEST_FOR_REPEATS) return undefined;
  const allowed = (design.tasks * change * change) / signalNeeded(design.alpha, design.tasks);
  const shrinking = Math.min(design.variance, design.replyVariance);
  const room = allowed - (design.variance - shrinking);
  return room > 0 ? (shrinking + change / design.repliesPerTask) / room : undefined;
}

/** Among so many tasks, four times in five enough change for the test, if a share of `change` do. */
function tasksToHold(alpha: number, change: number): number {
  const fewest = fewestTasks(alpha);
  return Math.ceil((fewest + Z_POWER * Math.sqrt(fewest * (1 - change))) / change);
}

/** The squared ratio of a change to its standard error at which it is seen four times in five. */
function signalNeeded(alpha: number, tasks: number): number {
  return (criticalT(alpha, tasks - 1) + Z_POWER) ** 2;
}
