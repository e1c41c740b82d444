import { beforeEach } from "vitest";

/** Skips the tests of this block, with the reason, where a program that they need is absent. */
export function needsPeer(obstacle: string | undefined): void {
  beforeEach(({ skip }) => {
    if (obstacle !== undefined && process.env.PROMPTSTAT_TEST_ALL) throw new Error(obstacle);
    skip(obstacle !== undefined, obstacle);
  });
}
