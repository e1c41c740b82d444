import { existsSync } from "node:fs";
import { basename } from "node:path";
import { displayPath } from "../core/errors.js";
import { digest } from "../core/hash.js";
import type { Task } from "../prompt/types.js";
import { placeholdersIn } from "../prompt/vars.js";
import { slug } from "../text/excerpt.js";
import { nearTagWarner } from "./near-names.js";
import { PictureReader } from "./pictures.js";
import type { Source } from "./source.js";
import { readDefaults, readTask, type TaskContext } from "./task.js";
import { looksLikePath, readTaskFile, type VarColumns } from "./task-files.js";

const IDLE_VARS = "Tasks have `vars`, but no template, variant's function or application in the suite reads them.";
/** A suite in code may hold values that refer to themselves. */
const DEEPEST_TEXT = 6;

export function readTasks(suite: Source, shared: Omit<TaskContext, "workspaces" | "pictures">): Task[] {
  const context: TaskContext = { ...shared, workspaces: new Map(), pictures: new PictureReader() };
  const defaults = readDefaults(suite.at("defaults"), context);
  const columns: VarColumns = { areRead: shared.readsVars || hasCode(defaults.tools), defaults: defaults.vars ?? {} };
  const tasks: Task[] = [];
  const named = new Map<string, Source>();
  const varNames = new Set<string>();
  const areRead = (some: readonly Task[]): boolean => shared.readsVars || some.some(({ tools }) => hasCode(tools));
  const warnOfNearTags = nearTagWarner(shared.rules);
  for (const source of suite
    .at("tasks")
    .items()
    .flatMap((item) => expandFile(item, columns))) {
    const task = readTask(source, defaults, context);
    if (!task) continue;
    warnOfNearTags(task, source);
    if (task.vars) {
      const names = Object.keys(task.vars);
      for (const name of names) varNames.add(name);
      warnOfUnfilled(source, names);
      // A table's columns have a warning of their own.
      const isOwn = source.at("vars").value && !/\.[ct]sv$/i.test(source.document.file);
      if (isOwn && !areRead([task])) suite.diagnostics.warnings.push(IDLE_VARS);
    }
    const first = named.get(task.id)?.place;
    if (first) {
      source
        .at("id")
        .problem(`the task at ${displayPath(first.file)}:${first.line} has the id "${task.id}" too. Rename one.`);
    } else if (task.id) named.set(task.id, source);
    tasks.push(task);
  }
  if (defaults.vars && tasks.length > 0 && !areRead(tasks)) suite.diagnostics.warnings.push(IDLE_VARS);
  if (varNames.size > 0) for (const part of sharedTexts(suite)) warnOfUnfilled(part, [...varNames]);
  if (shared.simulator.isNamed && !tasks.some(({ simulate }) => simulate))
    suite.at("simulator").warn("no task has `simulate`, so the simulator plays nobody.");
  nameTheRest(tasks, new Set(named.keys()));
  return tasks;
}

function hasCode(tools: Task["tools"] = []): boolean {
  return tools.some(({ code }) => code);
}

/** A rule that forbids "{{name}}" would pass every reply. */
function warnOfUnfilled(source: Source, names: readonly string[], room = DEEPEST_TEXT): void {
  const { value } = source;
  const name = typeof value === "string" && placeholdersIn(value).find((each) => names.includes(each));
  if (name) source.warn(`{{${name}}} is taken as written. Only a variant's prompt can be a template.`);
  for (const part of room === 0 ? [] : Array.isArray(value) ? source.items() : source.entries())
    if (part.key !== "vars") warnOfUnfilled(part, names, room - 1);
}

function sharedTexts(suite: Source): Source[] {
  const variants = suite.at("variants").entries();
  return [
    ...["rules", "preferences", "reminders", "tools", "defaults"].map((key) => suite.at(key)),
    ...variants.flatMap((variant) => [variant.at("guard"), variant.at("guidance")]),
  ];
}

function expandFile(item: Source, columns: VarColumns): Source[] {
  if (typeof item.value !== "string") return [item];
  if (item.key !== "tasks" && isPrompt(item.value, item)) return [item.with({ prompt: item.value })];
  const path = item.value;
  const problemsBefore = item.diagnostics.problems.length;
  const tasks = item.attempt(() => readTaskFile(item.resolve(path), item.diagnostics, columns)) ?? [];
  if (tasks.length === 0 && item.diagnostics.problems.length === problemsBefore)
    item.problem(`${path} holds no task. Add one.`);
  return tasks;
}

/** In a list, words are a task by themselves, unless they could be meant as a file. */
function isPrompt(text: string, item: Source): boolean {
  return !looksLikePath(text) && /\S/.test(text) && !existsSync(item.resolve(text));
}

/** From the words and not the position, so that adding or moving a task keeps the others' replies and baselines. */
function nameTheRest(tasks: readonly Task[], taken: Set<string>): void {
  const copies = new Map<string, number>();
  for (const task of tasks.filter(({ id }) => id === "")) {
    const words = [
      ...task.turns.flatMap(({ user = "", simulated }) => (simulated ? [] : user)),
      ...(task.simulate ? [task.simulate.brief] : []),
      ...task.turns.flatMap(({ images = [] }) => images.map(({ file }) => basename(file))),
    ].join("\n");
    const base = [slug(words), digest(words).slice(0, 4)].filter(Boolean).join("-");
    let copy = copies.get(base) ?? 0;
    do task.id = ++copy === 1 ? base : `${base}-${copy}`;
    while (taken.has(task.id));
    copies.set(base, copy);
    taken.add(task.id);
  }
}
