import { compareText } from "../core/format.js";
import { armKey } from "../core/transcript.js";
import { mostBroken } from "./metrics.js";
import { refOf } from "./pairs.js";
import type { ArmReport, Details, Report } from "./report.js";
import type { Tally } from "./tally.js";

export function detailsOf({ arms, gate }: Report, tally: Tally): Details {
  const blamedTasks = (arm: ArmReport): string[] =>
    (gate?.failures ?? []).filter((failure) => armKey(failure.arm) === armKey(arm)).flatMap(({ tasks = [] }) => tasks);
  const examples = arms.flatMap((arm) =>
    tally
      .of(arm)
      .examples.choose(
        mostBroken([arm]).map(({ id }) => id),
        blamedTasks(arm),
      )
      .map((example) => ({ ...example, arm: refOf(arm) })),
  );
  const errors = arms
    .flatMap((arm) => Array.from(tally.of(arm).errors, ([reason, count]) => ({ arm: refOf(arm), reason, count })))
    .sort((a, b) => b.count - a.count || compareText(a.reason, b.reason));
  const latency = arms.flatMap((arm) => {
    const { milliseconds } = tally.of(arm);
    return milliseconds.size > 0 ? { arm: refOf(arm), milliseconds: milliseconds.quantile(0.5) } : [];
  });
  return { examples, errors, latency };
}
