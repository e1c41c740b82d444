import { compareText } from "../core/format.js";
import { armKey } from "../core/transcript.js";
import type { ArmTally } from "./arm-tally.js";
import { mostBroken } from "./metrics.js";
import { refOf } from "./pairs.js";
import type { ArmRef, ArmReport, Report } from "./report.js";
import type { Details, Example } from "./report-details.js";

const MOST_QUOTED = 50;

/** `tallyOf` gives none for an arm whose replies are not at hand. `fresh` are examples from a confirmation's draws. */
export function detailsOf(
  { arms, gate }: Report,
  tallyOf: (arm: ArmRef) => ArmTally | undefined,
  fresh: readonly Example[] = [],
): Details {
  const examplesOf = (arm: ArmReport): Example[] => {
    const kept = tallyOf(arm)?.examples;
    const failures = (gate?.failures ?? []).filter(
      (failure) => armKey(failure.arm) === armKey(arm) && failure.arm.source === arm.source,
    );
    const blamed = failures.flatMap(({ tasks = [], rules = [], baseline }) =>
      tasks.slice(0, MOST_QUOTED).flatMap((task): [Example, string | undefined][] => {
        const example = kept?.ofTask(task, rules);
        return example ? [[example, baseline && tallyOf(baseline)?.examples.passing(example)]] : [];
      }),
    );
    const earlier = new Map(blamed.filter(([, reply]) => reply !== undefined));
    const chosen = [...mostBroken([arm]).flatMap(({ id }) => kept?.ofRule(id) ?? []), ...blamed.map(([each]) => each)];
    const losses = failures.flatMap(
      ({ metric, tasks = [], baseline }) =>
        (metric && baseline && kept?.loss(metric, tasks, baseline, tallyOf(baseline)?.examples)) || [],
    );
    const paired = [...new Set(chosen)].map((example) => ({ ...example, earlier: earlier.get(example) }));
    return [...paired, ...losses].map((example) => ({ ...example, arm: refOf(arm) }));
  };
  const errors = arms
    .flatMap((arm) => Array.from(tallyOf(arm)?.errors ?? [], ([reason, count]) => ({ arm: refOf(arm), reason, count })))
    .sort((a, b) => b.count - a.count || compareText(a.reason, b.reason));
  const latency = arms.flatMap((arm) => {
    const milliseconds = tallyOf(arm)?.milliseconds;
    return milliseconds?.size ? { arm: refOf(arm), milliseconds: milliseconds.quantile(0.5) } : [];
  });
  return { examples: [...arms.flatMap(examplesOf), ...fresh], errors, latency };
}
