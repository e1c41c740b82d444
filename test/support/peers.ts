import { beforeEach } from "vitest";

/** As in CI: nothing may be skipped, and the slowest tests run too. */
export const testsAll = Boolean(process.env.PROMPTSTAT_TEST_ALL);

/** Skips the tests of this block, with the reason, where a program that they need is absent. */
export function needsPeer(obstacle: string | undefined): void {
  beforeEach(({ skip }) => {
    if (obstacle !== undefined && testsAll) throw new Error(obstacle);
    skip(obstacle !== undefined, obstacle);
  });
}
