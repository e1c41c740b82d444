/** npm run simulate:shrink -- [RUNS] [FIRST_SEED] */
import { runShrink, type ShrinkWorld } from "./simulation/shrink.js";

const [runs = 100, firstSeed = 1] = process.argv.slice(2).map(Number);
const WORLDS: ShrinkWorld[] = [
  { idle: 3, needed: 2, twins: 1, tasks: 20, repeats: 1, without: 0.3 },
  { idle: 6, needed: 2, twins: 1, tasks: 30, repeats: 1, without: 0.3 },
  { idle: 6, needed: 2, twins: 1, tasks: 40, repeats: 2, without: 0.6 },
  { idle: 16, needed: 5, twins: 2, tasks: 30, repeats: 1, without: 0.3 },
];

console.log(
  "| Idle, needed, twin sections | Tasks × repeats | A needed rule falls to | Idle bytes removed | Lost a needed section | Calls over a full ablation's: mean, most |",
);
console.log("|---|---|--:|--:|--:|--:|");
for (const world of WORLDS) {
  const found = [];
  for (let seed = firstSeed; seed < firstSeed + runs; seed++)
    found.push({ ...(await runShrink(world, seed)), result: undefined });
  const mean = (key: string) => found.reduce((sum, run) => sum + Number(run[key]), 0) / runs;
  const percent = (share: number) => `${Math.round(100 * share)}%`;
  const most = Math.max(...found.map(({ callsOverAblation }) => callsOverAblation));
  const cells = [
    `${world.idle}, ${world.needed}, ${2 * world.twins}`,
    `${world.tasks} × ${world.repeats}`,
    percent(world.without),
    percent(mean("idleRemoved")),
    percent(mean("lostNeeded")),
    `${mean("callsOverAblation").toFixed(2)}, ${most.toFixed(2)}`,
  ];
  console.log(`| ${cells.join(" | ")} |`);
}
