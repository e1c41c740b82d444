/**
 * The built-in checks that decide some reply otherwise than they did in promptstat 0.1, so that a baseline's scores are
 * not taken for today's. Raise the whole number for a change that touches ordinary replies, and the decimal for one that
 * touches only odd ones, such as those with invisible characters: the old scores can then still be compared with.
 */
export const REVISIONS: ReadonlyMap<string, number> = new Map([
  ["closing-offer", 2],
  ["language", 2],
  ["number", 2],
  ["stock-opener", 2],
  ["tools", 2],
  ["answer", 1.1],
  ["echoes-reminder", 1.1],
  ["forbid", 1.1],
  ["identity", 1.1],
  ["require", 1.1],
  ["restates-question", 1.1],
  ["sentence-length", 1.1],
  ["sentences", 1.1],
]);
