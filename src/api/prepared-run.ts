import type { Estimate } from "../run/estimate.js";
import type { Result } from "./result.js";

/** A run that has passed every check which costs nothing. */
export interface PreparedRun {
  warnings: readonly string[];
  estimate(): Promise<Estimate>;
  execute(): Promise<Result>;
  close(): Promise<void>;
}

/** Closes the run, however its use ends. */
export async function using<Run extends PreparedRun, T>(
  preparing: Promise<Run>,
  use: (run: Run) => Promise<T>,
): Promise<T> {
  const run = await preparing;
  try {
    return await use(run);
  } finally {
    await run.close();
  }
}
