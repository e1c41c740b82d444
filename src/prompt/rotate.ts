import { seedFrom } from "../core/hash.js";
import type { Task, TaskTurn } from "./types.js";

interface PlacedTurn {
  turn: TaskTurn;
  /** Its place in the task as written, from 1. Only under `rotate`. */
  origin?: number;
}

/**
 * The task's turns in one repeat's order, which is the same in every arm. Over n repeats each of n turns stands at
 * each depth once. The task's id picks the starting point, so a suite is mixed even when it has fewer repeats.
 */
export function orderTurns({ id, turns, rotate }: Task, repeat: number): PlacedTurn[] {
  if (!rotate) return turns.map((turn) => ({ turn }));
  const placed = turns.map((turn, index) => ({ turn, origin: index + 1 }));
  const shift = (seedFrom(id) + (repeat - 1) * stride(turns.length)) % turns.length;
  return [...placed.slice(shift), ...placed.slice(0, shift)];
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
