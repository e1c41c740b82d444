import { seedFrom } from "../../src/core/hash.js";
import { seededRandom } from "../../test/support/random.js";
import type { Random, Size } from "./world.js";

export const seeded = (name: string): Random => seededRandom(seedFrom(name));
export const sizes = (...rows: number[][]): Size[] =>
  rows.map(([tasks, repeats, turns]) => ({ tasks, repeats, turns }));
export const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;
export const shareOf = <Item>(items: Item[], holds: (item: Item) => unknown): number =>
  items.filter(holds).length / items.length;
export const times = <Item>(runs: number, draw: (run: number) => Item): Item[] =>
  Array.from({ length: runs }, (_, run) => draw(run));

/** A figure that misses its target says so, and makes the program exit 1. */
export function target(share: number, isMet: boolean): string {
  if (!isMet) process.exitCode = 1;
  return percent(share) + (isMet ? "" : " MISSED");
}
export const rarely = (share: number): string => target(share, share <= 0.05);

export async function table(
  title: string,
  columns: string[],
  rows: Size[],
  cells: (size: Size, random: Random) => string[] | Promise<string[]>,
): Promise<void> {
  const line = (row: string[]): void => console.log(`| ${row.join(" | ")} |`);
  console.log(`### ${title}\n`);
  line(["Tasks × repeats × turns", ...columns]);
  console.log(`|---|${"--:|".repeat(columns.length)}`);
  for (const size of rows) {
    const name = `${size.tasks} × ${size.repeats} × ${size.turns}`;
    line([name, ...(await cells(size, seeded(title + name)))]);
  }
  console.log();
}
