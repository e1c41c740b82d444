/** The gate's tables in bench/README.md. `bench/simulate.ts` prints them with the rest. */
import { gateWorld, outcomesOf, type Trying, type World } from "./simulation/gate.js";
import { replay, STYLE, scoreRuns } from "./simulation/replay.js";
import { gateEdit } from "./simulation/runs.js";
import { percent, rarely, seeded, shareOf, sizes, table, target, times } from "./simulation/table.js";
import type { Random } from "./simulation/world.js";

const RUNS = 400;
const outcomes = (random: Random, world: World, trying?: Trying, runs = RUNS) =>
  outcomesOf(runs, () => gateWorld(random, world, trying));
const atLeast = (share: number, least: number): string => target(share, share >= least);

await table(
  "The whole gate, with ten rules",
  [
    "No change: does not pass",
    "with `--until-clear`",
    "with nothing drawn again",
    "Extra calls",
    "Catches one broken task",
    "Three",
  ],
  sizes([12, 1, 1], [12, 3, 1], [12, 1, 4], [100, 1, 1], [100, 3, 1]),
  async (size, random) => {
    const world = { size, rules: 10 };
    const same = await outcomes(random, world, {}, 2 * RUNS);
    return [
      rarely(same.stopped),
      rarely((await outcomes(random, world, { untilClear: true })).stopped),
      rarely((await outcomes(random, world, { canRedraw: false })).stopped),
      target(same.extra, same.extra <= 0.25 || size.turns > 1),
      atLeast((await outcomes(random, { ...world, broken: 1 })).failed, 0.9),
      atLeast((await outcomes(random, { ...world, broken: 3 })).failed, 0.99),
    ];
  },
);

await table(
  "Where the gate is weaker",
  ["Catches one task that falls from 90% to 10%", "from 90% to 30%", "Extra calls at 50% adherence"],
  sizes([12, 1, 1], [12, 3, 1]),
  async (size, random) => [
    percent((await outcomes(random, { size, rules: 10, broken: 1, from: 0.9, to: 0.1 })).failed),
    percent((await outcomes(random, { size, rules: 10, broken: 1, from: 0.9, to: 0.3 })).failed),
    percent((await outcomes(random, { size, rules: 10, adherence: 0.5 })).extra),
  ],
);

await table(
  "A baseline that can't be run again",
  ["No change: does not pass", "fails", "Stops one task that falls to 10%"],
  sizes([12, 1, 1], [12, 3, 1], [100, 1, 1], [100, 3, 1]),
  async (size, random) => {
    const same = await outcomes(random, { size, rules: 10 }, { alone: true });
    const fallen = await outcomes(random, { size, rules: 10, broken: 1, to: 0.1 }, { alone: true });
    return [percent(same.stopped), rarely(same.failed), percent(fallen.stopped)];
  },
);

await table(
  "Power of the default gate, from a rate of 85%",
  ["Fails a drop of 5", "of 10", "of 20", "No change: `equivalent`", "passes `--strict`"],
  sizes([10, 1, 1], [30, 3, 1], [30, 10, 1], [100, 3, 1], [200, 3, 1]),
  async (size, random) => {
    const power = async (drop: number): Promise<number> =>
      (await outcomes(random, { size, rules: 1, drop }, {}, 1000)).failed;
    const [small, middling, large] = [await power(0.05), await power(0.1), await power(0.2)];
    const same = times(1000, () => gateEdit(random, { size, rate: 0.85, change: "even", drop: 0 }).comparisons[0]);
    return [
      percent(small),
      target(middling, middling >= 0.9 || size.tasks < 100),
      percent(large),
      percent(shareOf(same, ({ verdict }) => verdict === "equivalent")),
      percent(shareOf(same, ({ low }) => (low ?? -1) > -0.05)),
    ];
  },
);

// The folder of the nine runs, one JSON Lines file each.
const [, , folder] = process.argv;
if (folder) {
  const replies = await scoreRuns(folder);
  console.log("### Replays of real runs\n\n| Arms | Do not pass, of 72 | Fail | Extra calls |\n|---|--:|--:|--:|");
  const cases = [
    [STYLE, 0],
    ["plain-language", 0],
    [null, 0],
    [STYLE, 1],
    [STYLE, 4],
    [STYLE, 20],
  ] as const;
  for (const [style, lost] of cases) {
    const runs = await replay(seeded(`${style} ${lost}`), replies, style, lost);
    const count = (holds: (status?: string) => boolean): number =>
      runs.filter(({ report }) => holds(report.gate?.status)).length;
    const extra = percent(runs.reduce((sum, run) => sum + run.extra, 0) / runs.length);
    console.log(
      `| ${style ?? "no style"}, lost on ${lost} | ${count((status) => status !== "passed")} | ${count((status) => status === "failed")} | ${extra} |`,
    );
  }
} else console.log("The replays of real runs were skipped: name their folder.");
