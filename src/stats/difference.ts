import { criticalT, criticalZ } from "./distributions.js";
import { type Interval, moments } from "./moments.js";

interface Evidence {
  /** One for each task; at least two. */
  differences: readonly number[];
  /** Of the sign-flip test on them. */
  p: number;
  /** The largest size that one task's difference can have: 1 for a rate, none for words. */
  bound?: number;
}

/** How far the interval reaches below and above the mean. */
type Reach = [below: number, above: number];

/** An interval for the mean difference that leaves out zero exactly when `p < alpha`. */
export function differenceInterval({ differences, p, bound }: Evidence, alpha: number): Interval {
  const tasks = differences.length;
  const { centre, squares, cubes, absoluteCubes } = moments(differences);
  const t = criticalT(alpha, tasks - 1);
  const plain = t * Math.sqrt(squares / (tasks - 1) / tasks);
  // A continuity correction of half a typical change, which matters where a task can only pass or fail.
  const stepped = plain + (bound !== undefined && squares > 0 ? absoluteCubes / squares / tasks / 2 : 0);

  // A few tasks that moved far suggest more like them. As in a score interval, the variance grows on their side.
  const lean = squares > 0 ? ((t * t) / (2 * tasks)) * (cubes / squares) : 0;
  const leaning = Math.max(stepped, Math.abs(lean) + Math.hypot(lean, plain));
  let reach: Reach = lean < 0 ? [leaning, stepped] : [stepped, leaning];

  if (bound !== undefined) {
    // The rule of three: this share of all tasks could change outright, and none be among those that were run.
    const unseen = 1 - alpha ** (1 / tasks);
    reach = [Math.max(reach[0], unseen * (bound + centre)), Math.max(reach[1], unseen * (bound - centre))];
  }

  const [below, above] = agreeWithTest(reach, { centre, plain, p, alpha });
  const limit = bound ?? Number.POSITIVE_INFINITY;
  return { low: Math.max(-limit, centre - below), high: Math.min(limit, centre + above) };
}

/** The exact test has the last word on zero, through the test-based limits of Miettinen (1976). */
function agreeWithTest(
  [below, above]: Reach,
  { centre, plain, p, alpha }: { centre: number; plain: number; p: number; alpha: number },
): Reach {
  const size = Math.abs(centre);
  const towardsZero = centre > 0 ? below : above;
  if (p >= alpha && towardsZero >= size) return [below, above];

  // A p of 1 would give no limit at all.
  const byTest = (size * criticalZ(alpha)) / criticalZ(Math.min(p, 0.5));
  if (p >= alpha) return [Math.max(below, byTest), Math.max(above, byTest)];
  const trimmed = Math.min(towardsZero, Math.max(byTest, plain));
  const near = trimmed < size ? trimmed : byTest;
  return centre > 0 ? [near, above] : [below, near];
}
