/** How a suite differs from an earlier one, in the parts that `--against` takes from today for both sides. */

import { displayPath } from "../core/errors.js";
import { fingerprint } from "../core/hash.js";
import type { Model } from "../core/model.js";
import { isCodeFile } from "../core/modules/compile.js";
import { traceModule } from "../core/modules/imports.js";
import { scriptsIn } from "../core/promptfoo-package.js";
import type { Rule } from "../core/rule.js";
import { hashRule, hashTask } from "../plan/hashes.js";
import { needsOf } from "../plan/plan.js";
import type { Task } from "../prompt/types.js";
import { traceApp } from "../providers/app/code.js";
import { type FilesAtRef, hasChanged } from "../suite/git-files.js";
import type { SuiteAtRef } from "../suite/git-ref.js";
import { allRules, rulesOfTask } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import { named } from "../wording/figures.js";

/** Each as a clause. An addition is left out, since it can only make the gate harder to pass. */
export function editsSince({ suite: before, defaultVars, files }: SuiteAtRef, now: Suite): string[] {
  if (!before) return [];
  const tasks = new Map(now.tasks.map((task) => [task.id, task]));
  const [oldRules, newRules] = [hashesById(before), hashesById(now)];
  const isEdited = (old: Task): boolean => {
    const task = tasks.get(old.id);
    if (!task) return false;
    const kept = new Set(rulesOfTask(task).map(({ id }) => id));
    const hasLostRule = rulesOfTask(old).some(({ id }) => newRules.has(id) && !kept.has(id));
    return hasLostRule || printOf(old, defaultVars) !== printOf(task, defaultVars);
  };
  const idsOf = (some: readonly Task[]): string[] => some.map(({ id }) => id);
  const clause = (kind: string, how: string, ids: readonly string[]): string[] =>
    ids.length > 0 ? [`${named(kind, ids)} ${ids.length > 1 ? "were" : "was"} ${how}`] : [];
  const ids = [...oldRules.keys()];
  const removed = ids.filter((id) => !newRules.has(id));
  const isRewritten = (id: string): boolean =>
    [...(oldRules.get(id) ?? [])].some((hash) => newRules.get(id)?.has(hash) === false);
  const clauses = [
    ...clause("rule", "removed", removed),
    ...clause("rule", "edited", ids.filter(isRewritten)),
    ...clause("task", "removed or renamed", idsOf(before.tasks.filter(({ id }) => !tasks.has(id)))),
    ...clause("task", "edited", idsOf(before.tasks.filter(isEdited))),
    ...(["gate", "budget"] as const).flatMap((key) =>
      fingerprint(before[key]) === fingerprint(now[key]) ? [] : `\`${key}\` was edited`,
    ),
  ];
  return clauses.length > 0 ? [`${clauses.join("; ")} since ${files.ref}`] : [];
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

/** Without the vars whose defaults have changed, since each side has its own of those. */
function printOf(task: Task, defaultVars: readonly string[]): string {
  const vars = Object.entries(task.vars ?? {}).filter(([name]) => !defaultVars.includes(name));
  const turns = [task, ...task.turns].map(({ tags }) => tags);
  return fingerprint([hashTask(task), Object.fromEntries(vars), turns, task.turns.map(({ model }) => model?.id)]);
}

/** What may have changed and decides what is sent or who answers, but is today's on both sides. */
export function untestedSince({ suite: before, sharedKeys, files }: SuiteAtRef, now: Suite): string[] {
  const oldAgents = new Map(before?.tasks.map(({ id, subagent }) => [id, subagent?.prompt]));
  const hasNewAgent = now.tasks.some(({ id, subagent }) => oldAgents.get(id) && oldAgents.get(id) !== subagent?.prompt);
  const models = needsOf(now).models.filter((model) => !(model.app && now.models.includes(model)));
  const tools = [...new Set(now.tasks.flatMap(({ tools = [] }) => tools))];
  const isEdited = (file: string): boolean => hasChanged(files, file);
  const untested = [
    ...sharedKeys.map((key) => `\`${key}\``),
    ...(hasNewAgent ? ["subagent prompts"] : []),
    ...models.flatMap((model) => editedCode(model, files)),
    ...tools.flatMap(({ code }) => code?.fromCwd.filter(isEdited).map(displayPath) ?? []),
    ...(tools.some(({ code }) => code?.isUntraced) ? ["files that a tool reads and no `watch` names"] : []),
  ];
  return [...new Set(untested)];
}

/** Of an application that is not an arm's own, or of a script that promptfoo runs, as in `file://agent.py:call`. */
function editedCode(model: Model, files: FilesAtRef): string[] {
  if (model.app) {
    const code = traceApp(model);
    const isUnknown = code.untraced.length > 0 && !model.app.watch;
    return isUnknown || code.files.some((file) => hasChanged(files, file)) ? [model.label] : [];
  }
  const sources = scriptsIn(model.name).flatMap((file) => (isCodeFile(file) ? traceModule(file).files : [file]));
  return sources.filter((file) => hasChanged(files, file)).map(displayPath);
}
