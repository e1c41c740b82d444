/** The steps between a run's first replies and its report. They know no session, so the simulation takes the same ones. */

import { type Confirmation, confirmSuspects, type Redraw } from "../analysis/confirm.js";
import type { ReportInput } from "../analysis/report-input.js";
import type { Rounds } from "../analysis/rounds.js";
import type { Analysis } from "./build.js";

/** Builds the report from all that has been counted so far. */
export type Analyse = (more: Partial<ReportInput>) => Analysis;

/** Draws the gate's suspects again, if it has any, and gives the report that takes those draws into account. */
export async function confirmed(
  analyse: Analyse,
  redraw: Redraw,
  first = analyse({}),
): Promise<Analysis & { confirmations: Confirmation[] }> {
  if (first.open.length === 0) return { ...first, confirmations: [] };
  const confirmations = await confirmSuspects(first.open, redraw, first.report.settings.gate.maxBroken ?? 0);
  return { ...analyse({ confirmations }), confirmations };
}

export interface Rounder {
  /** Draws and counts these repeats of every task. */
  draw(repeats: readonly [first: number, last: number]): Promise<void>;
  /** Whether as much again as the run has cost can be spent. */
  canAfford(analysis: Analysis): boolean;
}

/** Doubles the repeats, of which the first are drawn already, until there is a reason to stop. Gives the last look. */
export async function untilClear(
  analyse: Analyse,
  settings: ReportInput["settings"],
  { draw, canAfford }: Rounder,
): Promise<Pick<ReportInput, "rounds" | "settings">> {
  for (let done = 1, repeats = settings.repeats ?? 1; ; done++, repeats *= 2) {
    const look = (rounds: Rounds): Pick<ReportInput, "rounds" | "settings"> => ({
      rounds,
      settings: { ...settings, repeats },
    });
    const analysis = analyse(look({ done }));
    const ended = analysis.ending ?? (!analysis.report.complete ? "errors" : canAfford(analysis) ? undefined : "cap");
    if (ended === "clear") return look({ done, ended });
    // The last look is held to a lower level, and may be clear after all.
    if (ended) return look({ done, ended, isClear: analyse(look({ done, ended })).ending === "clear" });
    await draw([repeats + 1, 2 * repeats]);
  }
}
