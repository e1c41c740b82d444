import * as z from "zod";

const count = z.int().nonnegative();
const share = z.number().min(0).max(1);
const texts = z.array(z.string());
const armRef = { model: z.string(), variant: z.string(), reminder: z.string() };
const pair = { baseline: z.object(armRef), candidate: z.object(armRef) };

const rate = z.object({ rate: share, low: share, high: share, tasks: count, replies: count, failed: count });
const rateOrNone = rate.extend({ rate: share.nullable(), low: share.nullable(), high: share.nullable() });

// By hand, since a large report has a million of these.
const isPasses = (value: unknown): boolean =>
  Array.isArray(value) &&
  Number.isInteger(value[0]) &&
  Number.isInteger(value[1]) &&
  value[0] >= 0 &&
  value[0] <= value[1];
const isRates = (value: unknown): boolean =>
  typeof value === "object" && value !== null && Object.values(value).every(isPasses);

const isNumbers = (value: unknown): boolean =>
  typeof value === "object" && value !== null && Object.values(value).every(Number.isFinite);

const task = z.object({
  id: z.string(),
  adherence: z.custom(isPasses, "expected [passed, scored]"),
  rates: z.custom(isRates, "expected [passed, scored] for each rate"),
  trials: count.optional(),
  conversations: z.record(z.string(), z.tuple([count, count, count])).optional(),
  unfinished: z.record(z.string(), count).optional(),
  unsure: z.record(z.string(), z.tuple([count, count])).optional(),
  unanswered: count.optional(),
  words: z.number().optional(),
  codeWords: z.number().nonnegative().optional(),
  outputTokens: z.number().nonnegative().optional(),
  cost: z.number().optional(),
  latency: z.number().nonnegative().optional(),
  values: z.custom(isNumbers, "expected a number for each rule").optional(),
  drift: z.tuple([z.number(), z.number()]).optional(),
  taskHash: z.string(),
  rulesHash: z.string(),
  requestHash: z.string().optional(),
});

const numbers = (...keys: string[]): z.ZodObject => z.object(Object.fromEntries(keys.map((key) => [key, z.number()])));

const arm = z.object({
  ...armRef,
  modelId: z.string().optional(),
  file: z.string().optional(),
  skippedRules: texts.optional(),
  toolCalls: z.record(z.string(), z.tuple([count, count])).optional(),
  firstRequestBytes: count.nullable(),
  budget: z.object({ sections: z.array(z.object({ id: z.string(), bytes: z.number() })), remarks: texts }).optional(),
  adherence: rateOrNone,
  groups: z.record(z.string(), rate),
  rules: z.array(rate.extend({ id: z.string(), mean: z.number().optional() })),
  byTurn: z.array(rate.extend({ turn: count })),
  byTag: z.array(rate.extend({ tag: z.string() })),
  byProbe: z.array(rate.extend({ probe: z.string(), turn: count })),
  identityByWorkspace: z.record(z.string(), rate).optional(),
  savedState: z.object({ checked: count, builtAsExpected: count, complied: rateOrNone }).optional(),
  drift: numbers("perTurn", "low", "high", "p", "tasks").extend({ basis: z.string() }).optional(),
  words: numbers("mean", "median", "p10", "p25", "p75", "p90", "max")
    .extend({ bins: z.array(numbers("from", "to", "replies")) })
    .nullable(),
  perReply: z
    .object({ outputTokens: z.number(), cost: z.number(), latency: numbers("median", "p95") })
    .partial()
    .optional(),
  counts: numbers(
    "trials",
    "passed",
    "failed",
    "error",
    "blocked",
    "unreached",
    "ruleError",
    "truncated",
    "refused",
    "empty",
  ),
  usage: numbers("input", "output", "cacheRead", "cacheWrite").nullable(),
  cost: z.number().nullable(),
  saved: z.number(),
  drawn: z.string().optional(),
  tasks: z
    .array(task)
    .refine((tasks) => new Set(tasks.map(({ id }) => id)).size === tasks.length, "a task is listed twice"),
});

const gateSettings = z.object({
  margin: share,
  metrics: texts.min(1),
  maxBroken: count.optional(),
  floors: z.record(z.string(), share),
  mustPass: z.object({ rules: texts, tasks: texts }),
  maxGrowth: z.union([numbers("bytes"), numbers("share")]).optional(),
  maxRise: z.record(z.string(), z.number()).optional(),
});

/** What a reader of `report.json` relies on. Other keys are let through, so that a later version may add some. */
export const reportSchema = z.object({
  kind: z.string(),
  suite: z.string(),
  description: z.string().optional(),
  findings: texts,
  cautions: texts.optional(),
  gate: z
    .object({ passed: z.boolean(), failures: z.array(z.object({ kind: z.string(), message: z.string() })) })
    .nullable(),
  settings: z.object({ gate: gateSettings, budget: numbers("low", "high") }),
  complete: z.boolean(),
  rules: z.array(z.object({ id: z.string(), check: z.string() })),
  arms: z.array(arm),
  comparisons: z.array(z.object({ ...pair, metric: z.string(), difference: z.number() })),
  movers: z.array(z.object({ ...pair, id: z.string() })),
  best: z.array(z.object({ arm: z.object(armRef) })),
  leftOut: z.array(z.object({ task: z.string(), reason: z.string() })),
  warnings: texts,
});
