/** Prints the coverage of ratios that docs/statistics.md gives, and exits 1 if a figure misses its target. Seeded. */
import { risesOf } from "../src/analysis/measures.js";
import { ratioInterval } from "../src/stats/ratio.js";
import { percent, rarely, shareOf, sizes, table, target, times } from "./simulation/table.js";
import type { Random, Size } from "./simulation/world.js";

/** The standard deviations of the logarithm: between tasks, of a change's effect on a task, and between replies. */
type Spread = [tasks: number, effect: number, replies: number];

const SPREADS: Spread[] = [
  [0.3, 0, 0.1],
  [0.8, 0.2, 0.3],
  [0.8, 0.5, 0.3],
  [0.3, 0.1, 0.7],
];

/** Log-normal, with a mean of 1. */
function factor(random: Random, spread: number): number {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Math.exp(spread * normal - spread ** 2 / 2);
}

function draw(random: Random, { tasks, repeats }: Size, [between, effect, within]: Spread, ratio: number): number[][] {
  const replies = (): number => times(repeats, () => factor(random, within)).reduce((a, b) => a + b) / repeats;
  const levels = times(tasks, () => factor(random, between));
  return [
    levels.map((level) => level * replies()),
    levels.map((level) => level * ratio * factor(random, effect) * replies()),
  ];
}

function statusOf([before, after]: number[][]): string {
  const pair = {
    baseline: {},
    candidate: {},
    tasks: before.map((words, index) => [{ words }, { words: after[index] }]),
  };
  return [...risesOf([pair as never], { words: 0.2 }, { alpha: 0.05, strict: false }).values()][0][0].status;
}

await table(
  "Ratios, and a maxRise of 20%",
  [
    "Coverage, worst of 4 cases",
    "No change: fails, worst of 4",
    "undecided, each",
    "Twice the words: fails, worst to best",
  ],
  sizes([6, 1, 1], [12, 1, 1], [12, 3, 1], [30, 3, 1], [100, 1, 1]),
  (size, random) => {
    const each = (ratio: number, holds: (values: number[][]) => boolean): number[] =>
      SPREADS.map((spread) =>
        shareOf(
          times(4000, () => draw(random, size, spread, ratio)),
          holds,
        ),
      );
    const coverage = Math.min(
      ...each(0.5, ([before, after]) => {
        const interval = ratioInterval(before, after, 0.05);
        // Where the tasks give no interval, nothing is ruled out.
        return !interval || (interval.low <= 0.5 && interval.high >= 0.5);
      }),
    );
    const caught = each(2, (values) => statusOf(values) === "over");
    return [
      target(coverage, coverage >= 0.93),
      rarely(Math.max(...each(1, (values) => statusOf(values) === "over"))),
      each(1, (values) => statusOf(values) === "open")
        .map(percent)
        .join(", "),
      `${percent(Math.min(...caught))} to ${percent(Math.max(...caught))}`,
    ];
  },
);
