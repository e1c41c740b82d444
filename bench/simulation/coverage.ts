import { differenceInterval } from "../../src/stats/difference.js";
import { estimateRate } from "../../src/stats/rate.js";
import { signFlipP } from "../../src/stats/sign-flip.js";
import { CHANGES, type Change, drawChance, nextLuck, type Random, type Size } from "./world.js";

export function shareOfRuns(runs: number, happens: () => boolean): number {
  let count = 0;
  for (let run = 0; run < runs; run++) if (happens()) count++;
  return count / runs;
}

function drawShare(random: Random, { repeats, turns }: Size, chance: number): number {
  let passed = 0;
  let luck = 0;
  for (let reply = 0; reply < repeats * turns; reply++) {
    luck = nextLuck(random, reply % turns, luck);
    if (luck < chance) passed++;
  }
  return passed / (repeats * turns);
}

export function rateIsCovered(random: Random, size: Size, rate: number): boolean {
  const shares = Array.from({ length: size.tasks }, () => drawShare(random, size, drawChance(random, rate)));
  const { low, high } = estimateRate(shares, size.tasks * size.repeats * size.turns, 0.05);
  return low <= rate && rate <= high;
}

export function differenceIsCovered(random: Random, size: Size, rate: number, change: Change, drop: number): boolean {
  const differences = Array.from({ length: size.tasks }, () => {
    const chance = drawChance(random, rate);
    return drawShare(random, size, CHANGES[change](random, chance, rate, drop)) - drawShare(random, size, chance);
  });
  const { low, high } = differenceInterval({ differences, p: signFlipP(differences), bound: 1 }, 0.05);
  return low <= -drop && -drop <= high;
}
