/** The chance of a false finding that a report allows itself. */
export const ALPHA = 0.05;

/** The level of an interval that no correction has widened. */
export const CONFIDENCE = 1 - ALPHA;

export function formatConfidence(confidence = CONFIDENCE): string {
  return `${Number((confidence * 100).toFixed(2))}%`;
}
