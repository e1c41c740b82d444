import type { Report } from "../analysis/report.js";
import type { Details } from "../analysis/report-details.js";
import { EXIT } from "../core/errors.js";

export interface Result {
  report: Report;
  /** Examples of failing replies, and facts about this run, which `report.json` leaves out. */
  details: Details;
  /** The report folder; empty under `write: false`. */
  directory: string;
  /** What the CLI exits with: 0, 1 for a failed gate, 3 when incomplete or undecided, or 130 when interrupted. */
  exitCode: number;
  /** Why some planned calls were never made. */
  stops: string[];
}

export function exitCodeOf(report: Report, wasInterrupted = false): number {
  if (wasInterrupted) return EXIT.interrupted;
  if (report.gate?.status === "failed") return EXIT.gateFailed;
  return report.complete && report.gate?.status !== "undecided" ? EXIT.ok : EXIT.incomplete;
}
