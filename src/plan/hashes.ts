import { dirname } from "node:path";
import { findCheck } from "../checks/catalog.js";
import { digest, fingerprint } from "../core/hash.js";
import type { Rule } from "../core/rule.js";
import type { Task } from "../prompt/types.js";
import type { Suite } from "../suite/types.js";

const HASH_LENGTH = 12;

/** Of the user's words alone, so that a task and a recording of it agree. */
export function hashWords(typed: readonly string[]): string {
  return digest(JSON.stringify(typed)).slice(0, HASH_LENGTH);
}

export function questionsOf(task: Task): string[] {
  return [...task.history, ...task.turns].flatMap(({ user }) => user ?? []);
}

/** Changes when the task asks something else, whichever arm it runs under. */
export function hashTask(task: Task): string {
  const setting = [
    task.history.map(({ steps, assistant }) => (steps ? [steps, assistant] : assistant)),
    task.turns.flatMap(({ directive, state }, index) =>
      directive === undefined && !state ? [] : [{ index, directive, state }],
    ),
    task.probes.map(({ user, at }) => ({ user, at })),
    task.state ? [task.state] : [],
    task.workspace ? [task.workspace.digest, task.edits] : [],
  ];
  // The suite's tools are under test, as a prompt is. Their canned results are part of what is asked.
  const added = [
    task.addedTools ?? "",
    task.tools?.flatMap(({ spec, results }) => (results.length > 0 ? [[spec.name, results]] : [])) ?? [],
    task.turns.flatMap(({ images }, index) => (images ? [[index, images.map((picture) => picture.digest)]] : [])),
    task.simulate ? [task.simulate.brief, task.simulate.model.id] : [],
  ];
  const words = hashWords(questionsOf(task));
  if (added.some(({ length }) => length > 0)) return fingerprint([words, setting, added]);
  return setting.every(({ length }) => length === 0) ? words : fingerprint([words, setting]);
}

/** Gives a hash that changes when a task's replies would be scored otherwise. The rules' order is no part of it. */
export function rulesHasher(suite: Suite): (task: Task | undefined) => string {
  const hashRules = (rules: readonly Rule[]): string[] => rules.map((rule) => hashRule(rule)).sort();
  const shared = hashRules(suite.rules);
  const sharedHash = fingerprint(shared);
  return (task) => {
    const parts = task ? [task, ...task.turns, ...task.probes] : [];
    if (parts.every(({ rules, tags }) => rules.length + tags.length === 0)) return sharedHash;
    const watched = [suite, ...parts].flatMap(({ rules }) => rules.flatMap(({ when, unless }) => [...when, ...unless]));
    const own = parts.map(({ rules, tags }) => [
      ...hashRules(rules),
      ...tags.filter((tag) => watched.includes(tag)).sort(),
    ]);
    return own.every(({ length }) => length === 0) ? sharedHash : fingerprint([shared, own]);
  };
}

export function hashRule({ id, check, group, options, when, unless, place, judge }: Rule): string {
  const source = findCheck(check)?.source?.(options, dirname(place.file));
  return fingerprint({ id, check, group, options, when, unless, source, judge: options.model ? undefined : judge?.id });
}
