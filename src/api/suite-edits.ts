/** How a suite differs from an earlier one, in the parts by which both sides of the gate are judged. */

import { ruleChanges } from "../analysis/match.js";
import type { ArmReport, Report, RuleInfo } from "../analysis/report.js";
import { type GateSettings, gatesEveryRule } from "../core/gate.js";
import { fingerprint } from "../core/hash.js";
import { ruleOf } from "../core/metric.js";
import { COMPLETE_RULE, type Rule, ruleApplies, tagsForRules } from "../core/rule.js";
import { setupName } from "../core/transcript.js";
import type { Arm } from "../plan/arms.js";
import { hashRule, hashTask } from "../plan/hashes.js";
import type { Plan } from "../plan/plan.js";
import type { Task } from "../prompt/types.js";
import type { SuiteAtRef } from "../suite/git-ref.js";
import { allRules, rulesOfTask } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { named } from "../wording/figures.js";

type Edit = [kind: string, how: string, ids: readonly string[]];
type Limits = Pick<Suite, "gate" | "budget">;

/** An addition is left out, since it can only make the gate harder to pass. */
function describe(edits: readonly Edit[], [was, is]: [Limits, Limits], since: string): string[] {
  // As a report of promptstat 0.1 would have it today.
  const whole = (gate: GateSettings): object => ({
    ...gate,
    everyRule: gatesEveryRule(gate),
    maxBroken: gate.maxBroken ?? 0,
  });
  const clauses = [
    ...edits.flatMap(([kind, how, ids]) =>
      ids.length > 0 ? `${named(kind, [...new Set(ids)])} ${new Set(ids).size > 1 ? "were" : "was"} ${how}` : [],
    ),
    ...(fingerprint(whole(was.gate)) === fingerprint(whole(is.gate)) ? [] : ["`gate` was edited"]),
    ...(fingerprint(was.budget) === fingerprint(is.budget) ? [] : ["`budget` was edited"]),
  ];
  return clauses.length > 0 ? [`${clauses.join("; ")} since ${since}`] : [];
}

const idsOf = (some: readonly { id: string }[]): string[] => some.map(({ id }) => id);

export function editsSinceRef({ suite: before, gone, files }: SuiteAtRef, now: Suite): string[] {
  if (!before) return [];
  const tasks = new Map(now.tasks.map((task) => [task.id, task]));
  const [oldRules, newRules] = [hashesById(before), hashesById(now)];
  const isEdited = (old: Task): boolean => {
    const task = tasks.get(old.id);
    if (!task) return false;
    const kept = new Set(idsOf(rulesOfTask(task)));
    const hasLostRule = rulesOfTask(old).some(({ id }) => newRules.has(id) && !kept.has(id));
    return hasLostRule || printOf(old) !== printOf(task);
  };
  const ids = [...oldRules.keys()];
  const isRewritten = (id: string): boolean =>
    [...(oldRules.get(id) ?? [])].some((hash) => newRules.get(id)?.has(hash) === false);
  const edits: Edit[] = [
    ...Object.entries(gone).map(([kind, names]): Edit => [kind, "removed", names]),
    ["rule", "removed", ids.filter((id) => !newRules.has(id))],
    ["rule", "edited", ids.filter(isRewritten)],
    ["task", "removed or renamed", idsOf(before.tasks.filter(({ id }) => !tasks.has(id)))],
    ["task", "edited", idsOf(before.tasks.filter(isEdited))],
  ];
  return describe(edits, [before, now], files.ref);
}

function hashesById(suite: Suite): Map<string, Set<string>> {
  const hashes = new Map<string, Set<string>>();
  for (const rule of allRules(suite)) hashes.set(rule.id, (hashes.get(rule.id) ?? new Set<string>()).add(hashOf(rule)));
  for (const { id, ask, judge } of suite.preferences)
    hashes.set(`prefer:${id}`, new Set([fingerprint([ask, judge.id])]));
  return hashes;
}

/** A custom check's file may be missing at the ref. */
function hashOf(rule: Rule): string {
  try {
    return hashRule(rule);
  } catch {
    return "";
  }
}

/** Without its vars and its tools' definitions, since each side has its own of those. */
function printOf(task: Task): string {
  return fingerprint([
    hashTask({ ...task, addedTools: undefined }),
    !task.subagent,
    [task, ...task.turns].map(({ tags }) => tags),
  ]);
}

/** `rules` are those of the `whole` suite, and `pairs` has each of the baseline's arms that is still run. */
export function editsSinceBaseline(
  baseline: Report,
  pairs: readonly { earlier: ArmReport; arm: Arm }[],
  { plan, whole, rules }: { plan: Plan; whole: Suite; rules: readonly RuleInfo[] },
): string[] {
  const [first] = pairs;
  if (!first) return [];
  const gone = baseline.arms.filter((arm) => !arm.extra && !pairs.some(({ earlier }) => earlier === arm));
  const hasModel = ({ model }: ArmReport): boolean => pairs.some(({ earlier }) => earlier.model === model);
  const { removed, edited } = ruleChanges(baseline.rules, rules);
  const before = new Map(first.earlier.tasks.map((task) => [task.id, task]));
  const isEdited = (task: Task): boolean => {
    const [old, now] = [before.get(task.id), plan.hashesOf(first.arm, task)];
    if (!old || old.taskHash !== now.taskHash) return old !== undefined;
    if (old.rulesHash === now.rulesHash) return false;
    const { steps } = plan.trial(first.arm, task, 1).script;
    const applied = steps.flatMap((step) =>
      idsOf([...plan.suite.rules, ...step.rules].filter((rule) => ruleApplies(rule, tagsForRules(step, steps)))),
    );
    const explained = [COMPLETE_RULE, ...applied, ...removed, ...edited];
    return Object.keys(old.rates).some((metric) => !explained.includes(ruleOf(metric) ?? COMPLETE_RULE));
  };
  const today = new Set(idsOf([...whole.tasks, ...plan.suite.tasks]));
  const edits: Edit[] = [
    ["model", "removed or left out", gone.filter((arm) => !hasModel(arm)).map(({ model }) => model)],
    ["setup", "removed or left out", gone.filter(hasModel).map(setupName)],
    ["rule", "removed", removed],
    ["rule", "edited", edited],
    ["task", "removed or renamed", [...before.keys()].filter((id) => !today.has(id))],
    ["task", "edited", idsOf(plan.suite.tasks.filter(isEdited))],
  ];
  return describe(edits, [baseline.settings, whole], "the baseline");
}
