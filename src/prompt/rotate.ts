import { seedFrom } from "../core/hash.js";
import { parseAnswer } from "./directive.js";
import type { Task, TaskTurn } from "./types.js";

export interface PlacedTurn {
  turn: TaskTurn;
  /** Its place in the task as written, from 1. Only under `rotate`. */
  origin?: number;
}

/**
 * The task's turns in one repeat's order, which is the same in every arm. Over n repeats each of n turns stands at
 * each depth once. The task's id picks the starting point, so a suite is mixed even when it has fewer repeats.
 * A turn that changes what follows it stays put, and no other turn crosses it.
 */
export function orderTurns(task: Task, repeat: number): PlacedTurn[] {
  if (!task.rotate) return task.turns.map((turn) => ({ turn }));
  const seed = seedFrom(task.id);
  const hasDirectives = task.turns.some(({ directive }) => directive !== undefined);
  const ordered: PlacedTurn[][] = [];
  let stretch: PlacedTurn[] = [];
  for (const [index, turn] of task.turns.entries()) {
    const placed = { turn, origin: index + 1 };
    if (isIndependent(turn, hasDirectives)) {
      stretch.push(placed);
    } else {
      ordered.push(rotated(stretch, seed, repeat), [placed]);
      stretch = [];
    }
  }
  return [...ordered.flat(), ...rotated(stretch, seed, repeat)];
}

function isIndependent({ user, directive, model, state }: TaskTurn, hasDirectives: boolean): boolean {
  const mayBeAnswer = hasDirectives && parseAnswer(user ?? "") !== undefined;
  return directive === undefined && !model && !state && !mayBeAnswer;
}

function rotated<Item>(items: readonly Item[], seed: number, repeat: number): Item[] {
  if (items.length < 2) return [...items];
  const shift = (seed + (repeat - 1) * stride(items.length)) % items.length;
  return [...items.slice(shift), ...items.slice(0, shift)];
}

/** Near the golden section, so that a few repeats lie far apart; coprime with the length, so that none comes twice. */
function stride(length: number): number {
  let step = Math.round(length * 0.382);
  while (greatestCommonDivisor(step, length) !== 1) step++;
  return step;
}

function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? a : greatestCommonDivisor(b, a % b);
}
