import { fingerprint } from "../core/hash.js";
import { remembered } from "../core/memo.js";
import { type ArmId, armKey } from "../core/transcript.js";
import { repliesOf } from "./metrics.js";
import type { ArmReport, Report } from "./report.js";

export interface Origin {
  source: "run" | "baseline";
  /** The report folder, or the baseline's file. */
  path: string;
  /** `modified`: it ran on uncommitted changes to that commit. */
  commit?: { id: string; modified: boolean; subject?: string };
  /** The commit's, where that is known, and else the run's. */
  date: string;
}

export interface HistoryPoint extends Origin {
  adherence: ArmReport["adherence"];
  bytes: number | null;
  /** US dollars for 1,000 replies. */
  cost: number | null;
  /** Its tasks or its rules differ from those of the point before, so a change of adherence may not be the prompt's. */
  measuresOtherwise: boolean;
  /** Some of the suite's trials were left out, or did not finish. */
  partial: boolean;
}

export interface ArmHistory extends ArmId {
  /** The oldest first. */
  points: HistoryPoint[];
}

/** Takes reports in order, and keeps a few figures of each. Of the runs that sent the same at one commit, the last counts. */
export class History {
  private readonly arms = new Map<
    string,
    { id: ArmId; points: Map<string, { point: HistoryPoint; yardstick: string }> }
  >();

  add({ arms, complete, selected, stoppedEarly, rules }: Report, origin: Origin): void {
    for (const arm of arms.filter(({ extra }) => !extra)) {
      const { model, variant, reminder, adherence, firstRequestBytes: bytes, cost, counts, tasks } = arm;
      const { points } = remembered(this.arms, armKey(arm), () => ({
        id: { model, variant, reminder },
        points: new Map(),
      }));
      const replies = repliesOf(arm) + counts.ruleError;
      const point: HistoryPoint = {
        ...origin,
        adherence,
        bytes,
        cost: cost === null || replies === 0 ? null : 1000 * (arm.perReply?.cost ?? cost / replies),
        measuresOtherwise: false,
        partial: !complete || selected !== undefined || stoppedEarly !== undefined,
      };
      const yardstick = fingerprint([
        tasks.map(({ id, taskHash, rulesHash }) => `${id} ${taskHash} ${rulesHash}`).sort(),
        rules.flatMap(({ id, revision }) => (revision ? `${id} ${revision}` : [])).sort(),
      ]);
      const sent = tasks.map(({ requestHash = origin.path }) => requestHash).sort();
      const key = fingerprint([origin.source, origin.commit, yardstick, sent, point.partial]);
      points.delete(key);
      points.set(key, { point, yardstick });
    }
  }

  byArm(): ArmHistory[] {
    return Array.from(this.arms.values(), ({ id, points }) => ({
      ...id,
      points: [...points.values()].map(({ point, yardstick }, index, all) => ({
        ...point,
        measuresOtherwise: index > 0 && all[index - 1]?.yardstick !== yardstick,
      })),
    }));
  }
}
