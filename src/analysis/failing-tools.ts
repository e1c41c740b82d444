import { type Counts, stratifiedP } from "../stats/same-tasks.js";
import type { Pair } from "./pairs.js";
import type { ArmReport, Passes } from "./report.js";
import { looksBroken } from "./suspects.js";

/** Three calls that worked and then three that failed are just enough. */
const BEYOND_CHANCE = 0.051;

export interface FailingTool extends Counts {
  name: string;
  /** It mostly worked, and now never does. */
  isDead: boolean;
}

/** Tools whose calls give errors more than they did. A rule sees only that a call was made. */
export function failingTools({ baseline, candidate }: Pair): FailingTool[] {
  const callsOf = ({ toolCalls = {} }: ArmReport): Map<string, Passes> => new Map(Object.entries(toolCalls));
  const earlier = callsOf(baseline);
  return [...callsOf(candidate)].flatMap(([name, after]) => {
    const counts = { before: earlier.get(name) ?? ([0, 0] as const), after };
    const isShown = stratifiedP([counts]) < BEYOND_CHANCE;
    const isNews = after[0] < after[1] && (isShown || counts.before[0] === counts.before[1]);
    return isNews ? { name, ...counts, isDead: isShown && after[0] === 0 && looksBroken(counts) } : [];
  });
}
