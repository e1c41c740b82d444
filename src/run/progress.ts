import type { Turn } from "../core/transcript.js";
import type { Trial } from "../plan/trials.js";
import type { Models } from "./models.js";
import type { Progress } from "./types.js";

/** Counts replies over all of a session's rounds. */
export class ProgressCounter {
  private readonly models: Models;
  private readonly report: (progress: Progress) => void;
  private readonly counts = { done: 0, total: 0, errors: 0 };

  constructor(models: Models, report: (progress: Progress) => void) {
    this.models = models;
    this.report = report;
  }

  expect(trials: readonly Trial[]): void {
    this.counts.total += countReplies(trials);
  }

  readonly onTurn = ({ status }: Turn): void => {
    const { counts } = this;
    const { halt, stops, activity } = this.models;
    if (status === "error") counts.errors++;
    if (halt.reason || (status === "unreached" && stops.length > 0)) return;
    // The turns after a conversation's end will never have a reply.
    if (status === "unreached") counts.total--;
    else counts.total = Math.max(counts.total, ++counts.done);
    const { done, total, errors } = counts;
    const cached = Math.min(done, activity.cached + activity.shared);
    this.report({ done, total, errors, cached, spent: activity.spent });
  };
}

export function countReplies(trials: readonly Trial[]): number {
  let replies = 0;
  for (const { script } of trials) for (const { kind } of script.steps) if (kind === "live") replies++;
  return replies;
}
