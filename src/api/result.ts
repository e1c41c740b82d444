import type { Details, Report } from "../analysis/report.js";
import { EXIT } from "../core/errors.js";
import type { Transcript } from "../core/transcript.js";

export interface Result {
  report: Report;
  /** Examples of failing replies, and facts about this run, which `report.json` leaves out. */
  details: Details;
  /** The report folder. */
  directory: string;
  /** What the CLI exits with: 0, 1 for a failed gate, 3 when incomplete, or 130 when interrupted. */
  exitCode: number;
  /** Why some planned calls were never made. */
  stops: string[];
}

export function exitCodeOf(report: Report, wasInterrupted = false): number {
  if (wasInterrupted) return EXIT.interrupted;
  if (report.gate?.passed === false) return EXIT.gateFailed;
  return report.complete ? EXIT.ok : EXIT.incomplete;
}

/** A call failed, or a rule could not be decided, so the figures lack something that was planned. */
export function hasGap({ turns }: Transcript): boolean {
  return turns.some(({ status, scores }) => status === "error" || scores.some(({ outcome }) => outcome === "error"));
}
