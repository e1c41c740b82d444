export const ADHERENCE = "adherence";
const RULE_PREFIX = "rule:";

export function ruleMetric(id: string): string {
  return RULE_PREFIX + id;
}

/** The rule's id, where the metric is a rule's rate. */
export function ruleOf(metric: string): string | undefined {
  return metric.startsWith(RULE_PREFIX) ? metric.slice(RULE_PREFIX.length) : undefined;
}

const PREFERENCE_PREFIX = "prefer:";

export function preferenceMetric(id: string): string {
  return PREFERENCE_PREFIX + id;
}

export function preferenceOf(metric: string): string | undefined {
  return metric.startsWith(PREFERENCE_PREFIX) ? metric.slice(PREFERENCE_PREFIX.length) : undefined;
}

const VALUE_PREFIX = "value:";

/** The mean of what a rule counted. */
export function valueMetric(id: string): string {
  return VALUE_PREFIX + id;
}

export function valueRuleOf(metric: string): string | undefined {
  return metric.startsWith(VALUE_PREFIX) ? metric.slice(VALUE_PREFIX.length) : undefined;
}

/** What one reply takes, on average. */
export const MEASURES = ["words", "outputTokens", "cost", "latency"] as const;
export type Measure = (typeof MEASURES)[number];

export function measureOf(metric: string): Measure | undefined {
  return MEASURES.find((measure) => measure === metric);
}

/** The comparisons that a report shows first. */
export function isMain({ metric, gated }: { metric: string; gated?: boolean }): boolean {
  return gated || metric === ADHERENCE;
}

/** The chance of a false finding that a report allows itself. */
export const ALPHA = 0.05;

/** The level of an interval that no correction has widened. */
export const CONFIDENCE = 1 - ALPHA;

export function formatConfidence(confidence = CONFIDENCE): string {
  return `${Number((confidence * 100).toFixed(2))}%`;
}
