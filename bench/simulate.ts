/** Prints the tables of docs/statistics.md, and exits 1 if a figure misses its target. Seeded: every run prints the same. */
import { seedFrom } from "../src/core/hash.js";
import { seededRandom } from "../test/support/random.js";
import { differenceIsCovered, rateIsCovered, shareOfRuns } from "./simulation/coverage.js";
import { ablate, blamesIdleSection, driftIsCovered, gateEdit } from "./simulation/runs.js";
import type { Change, Random, Size } from "./simulation/world.js";

const RATES = [0.5, 0.85, 0.98];
const EDITS: [Change, number][] = [
  ["even", 0],
  ["reshuffled", 0],
  ["even", 0.1],
  ["broken", 0.03],
  ["broken", 0.1],
];

const sizes = (...rows: number[][]): Size[] => rows.map(([tasks, repeats, turns]) => ({ tasks, repeats, turns }));
const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
const shareOf = <Item>(items: Item[], holds: (item: Item) => unknown): number =>
  items.filter(holds).length / items.length;
const times = <Item>(runs: number, draw: (run: number) => Item): Item[] =>
  Array.from({ length: runs }, (_, run) => draw(run));

function target(share: number, isMet: boolean): string {
  if (!isMet) process.exitCode = 1;
  return percent(share) + (isMet ? "" : " MISSED");
}
const covering = (shares: number[]): string => target(Math.min(...shares), Math.min(...shares) >= 0.93);
const rarely = (share: number): string => target(share, share <= 0.05);

function table(title: string, columns: string[], rows: Size[], cells: (size: Size, random: Random) => string[]): void {
  const line = (row: string[]): void => console.log(`| ${row.join(" | ")} |`);
  console.log(`### ${title}\n`);
  line(["Tasks × repeats × turns", ...columns]);
  console.log(`|---|${"--:|".repeat(columns.length)}`);
  for (const size of rows) {
    const name = `${size.tasks} × ${size.repeats} × ${size.turns}`;
    line([name, ...cells(size, seededRandom(seedFrom(title + name)))]);
  }
  console.log();
}

table(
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

table(
  "Coverage of drift",
  ["An arm's drift", "A difference in drift"],
  sizes([10, 1, 4], [30, 3, 6], [100, 1, 4]),
  (size, random) => {
    const runs = times(1500, (run) => driftIsCovered(random, size, RATES[run % 3], run % 2 === 0 ? 0 : 0.03));
    return [0, 1].map((index) => covering([shareOf(runs, (covered) => covered[index])]));
  },
);

table(
  "False alarms of the whole gate",
  ["Fails with no true change"],
  sizes([10, 1, 1], [10, 10, 3], [40, 3, 3], [100, 3, 1], [200, 1, 1], [200, 10, 1]),
  (size, random) => {
    const edit = (run: number) => ({ size, rate: RATES[run % 3], change: EDITS[run % 2][0], drop: 0, whole: true });
    return [
      rarely(
        shareOf(
          times(600, (run) => gateEdit(random, edit(run)).gate?.passed),
          (passed) => !passed,
        ),
      ),
    ];
  },
);

table(
  "Power of the default gate, from a rate of 85%",
  ["Fails a drop of 5", "of 10", "of 20", "No change: fails", "`equivalent`", "passes `--strict`"],
  sizes([10, 1, 1], [30, 3, 1], [30, 10, 1], [100, 3, 1], [200, 3, 1]),
  (size, random) => {
    const runs = (drop: number) =>
      times(2000, () => gateEdit(random, { size, rate: 0.85, change: "even", drop }).comparisons[0]);
    const power = (drop: number): number => shareOf(runs(drop), ({ verdict }) => verdict === "worse");
    const [small, middling, large, same] = [power(0.05), power(0.1), power(0.2), runs(0)];
    return [
      percent(small),
      target(middling, middling >= 0.9 || size.tasks < 100),
      percent(large),
      rarely(shareOf(same, ({ verdict }) => verdict === "worse")),
      percent(shareOf(same, ({ verdict }) => verdict === "equivalent")),
      percent(shareOf(same, ({ low }) => (low ?? -1) > -0.05)),
    ];
  },
);

table(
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
