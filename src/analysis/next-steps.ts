import { ALPHA, isMain, preferenceOf, ruleMetric } from "../core/metric.js";
import { armKey } from "../core/transcript.js";
import { fewestTasks } from "../stats/power.js";
import { earlierCrashes, mostBroken, sinkingRule } from "./metrics.js";
import type { Comparison, Report } from "./report.js";

const MOST_STEPS = 2;

export type Step =
  | { kind: "retry" | "mend-rule" | "against" | "accept-rise" }
  | { kind: "until-clear" | "add-tasks"; open: Comparison }
  | { kind: "read"; rule: string; task?: string };

/** What the reader had best do now, the most useful first. */
export function stepsAfter(report: Report): Step[] {
  if (report.shard) return [];
  // Where something is known to be worse, what is still open comes second.
  const next = report.comparisons.some(isLoss)
    ? [toRead(report), toSettle(report)]
    : [toSettle(report), toRead(report)];
  const steps = [afterErrors(report), ...next, afterRise(report)].filter((step) => step !== undefined);
  const isUnguarded = report.kind === "run" && !report.gate && report.arms.some(({ file }) => file);
  return (steps.length === 0 && isUnguarded ? [{ kind: "against" as const }] : steps).slice(0, MOST_STEPS);
}

const isLoss = (comparison: Comparison): boolean => isMain(comparison) && comparison.verdict === "worse";

function afterErrors({ kind, arms }: Report): Step | undefined {
  if (kind === "compare") return undefined;
  if (kind !== "score" && arms.some((arm) => arm.counts.error > earlierCrashes(arm))) return { kind: "retry" };
  return arms.some(({ counts }) => counts.ruleError > 0) ? { kind: "mend-rule" } : undefined;
}

function afterRise({ gate }: Report): Step | undefined {
  return gate?.failures.some(({ kind }) => kind === "rise") ? { kind: "accept-rise" } : undefined;
}

function toSettle({ kind, arms, comparisons, gate, complete, settings, untilClear }: Report): Step | undefined {
  if (kind === "ablate" || !complete || sinkingRule(arms)) return undefined;
  if (gate?.failures.some((failure) => failure.kind !== "strict" && failure.kind !== "unchecked")) return undefined;
  const own = new Set(arms.filter(({ extra }) => !extra).map(armKey));
  const main = comparisons.filter((each) => isMain(each) && own.has(armKey(each.candidate)));
  const changes = main.filter(({ baseline }) => baseline.source !== undefined || !own.has(armKey(baseline)));
  const gated = main.filter((each) => each.gated);
  const asked = [gated, changes].find((some) => some.length > 0) ?? main;
  // An experiment that found its winner has its answer.
  if (gated.length === 0 && main.some(({ verdict }) => verdict === "better")) return undefined;
  // An arm that says nothing is denied its lead, and more replies would not change that.
  const open = asked.find(({ verdict, low, picks }) => verdict === "inconclusive" && (picks || (low ?? 0) <= 0));
  if (!open) return undefined;
  // Where every reply passed, or none did, more of the same replies would too.
  const isAtAnEnd = open.baselineMean === open.candidateMean && Number.isInteger(open.baselineMean);
  const repeatsMayHelp =
    open.tasks >= fewestTasks(ALPHA) && !isAtAnEnd && ((settings.repeats ?? 1) === 1 || Boolean(open.needed?.repeats));
  if (kind === "run" && repeatsMayHelp && !untilClear) return { kind: "until-clear", open };
  // Most harmless changes are inconclusive, and the gate has said what it ruled out.
  return gate?.passed && open.gated ? undefined : { kind: "add-tasks", open };
}

/** Only of replies that the report's folder holds. */
function toRead({ kind, arms, gate, best, comparisons }: Report): Step | undefined {
  if (kind === "compare") return undefined;
  const held = arms.filter(({ extra, unchanged }) => !extra && !unchanged);
  // What the best still gets wrong matters more than what the others do.
  const leaders = held.filter((arm) => best.some((each) => armKey(each.arm) === armKey(arm)));
  const broken = [...mostBroken(leaders), ...mostBroken(held)].map(({ id }) => id);
  for (const { kind: fault, metric = "", rules = [], tasks = [] } of gate?.failures ?? []) {
    if (fault === "worse" && preferenceOf(metric) !== undefined) return { kind: "read", rule: metric };
    const rule = rules.find((id) => broken.includes(id));
    if (rule) return { kind: "read", rule, task: fault === "broken" && tasks.length === 1 ? tasks[0] : undefined };
  }
  // Under a gate on a change, a rule that fails as it did before is beside the point.
  const isOnChange = gate && (arms.some(({ extra }) => extra) || comparisons.some(({ baseline }) => baseline.source));
  const hasSlipped = (id: string): boolean =>
    comparisons.some(({ metric, verdict }) => metric === ruleMetric(id) && verdict === "worse") ||
    Boolean(gate?.suspects.some(({ rule, status }) => rule === id && status !== "cleared"));
  const slipped = isOnChange || comparisons.some(isLoss) ? broken.find(hasSlipped) : undefined;
  const rule = isOnChange ? slipped : (slipped ?? broken[0]);
  return rule === undefined ? undefined : { kind: "read", rule };
}
