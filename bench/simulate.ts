/** Prints the tables of bench/README.md, and exits 1 if a figure misses its target. Seeded: every run prints the same. */
import { differenceIsCovered, rateIsCovered, shareOfRuns } from "./simulation/coverage.js";
import { ablate, blamesIdleSection, driftIsCovered } from "./simulation/runs.js";
import { percent, rarely, shareOf, sizes, table, target, times } from "./simulation/table.js";
import type { Change } from "./simulation/world.js";

const RATES = [0.5, 0.85, 0.98];
const EDITS: [Change, number][] = [
  ["even", 0],
  ["reshuffled", 0],
  ["even", 0.1],
  ["broken", 0.03],
  ["broken", 0.1],
];

const covering = (shares: number[]): string => target(Math.min(...shares), Math.min(...shares) >= 0.93);

await table(
  "Coverage of rates and differences",
  ["A rate, worst of 3 cases", "A difference, worst of 15 cases"],
  sizes(
    [10, 1, 1],
    [10, 10, 3],
    [30, 1, 1],
    [30, 3, 1],
    [30, 10, 1],
    [100, 1, 3],
    [100, 3, 1],
    [200, 1, 1],
    [200, 10, 1],
  ),
  (size, random) => [
    covering(RATES.map((rate) => shareOfRuns(4000, () => rateIsCovered(random, size, rate)))),
    covering(
      RATES.flatMap((rate) =>
        EDITS.map(([change, drop]) => shareOfRuns(2000, () => differenceIsCovered(random, size, rate, change, drop))),
      ),
    ),
  ],
);

await table(
  "Coverage of drift",
  ["An arm's drift", "A difference in drift"],
  sizes([10, 1, 4], [30, 3, 6], [100, 1, 4]),
  (size, random) => {
    const runs = times(1500, (run) => driftIsCovered(random, size, RATES[run % 3], run % 2 === 0 ? 0 : 0.03));
    return [0, 1].map((index) => covering([shareOf(runs, (covered) => covered[index])]));
  },
);

await table(
  "Ablation of eight sections",
  ["Finds the essential one", "the harmful one", "the twins, cut together", "Blames any of the other six"],
  sizes([30, 3, 1], [100, 3, 1]),
  (size, random) => {
    const each = times(400, () => ablate(random, size, "each"));
    const together = times(400, () => ablate(random, size, "twins"));
    const found = (reports: typeof each, index: number, verdict: string): string =>
      percent(shareOf(reports, ({ sections }) => sections?.[index].verdict === verdict));
    return [
      found(each, 0, "worse"),
      found(each, 1, "better"),
      found(together, 0, "worse"),
      rarely(shareOf(each, blamesIdleSection)),
    ];
  },
);

await import("./simulate-gate.js");
