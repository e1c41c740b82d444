import { existsSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { displayPath, InputError, refuseUnused } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import { type BundleSubject, findBundle, hostModels } from "../init/bundle-subject.js";
import { draftSuite, type SuiteDraft } from "../init/draft-suite.js";
import { findPrompts, STARTER_PROMPT } from "../init/find-prompt.js";
import { type LocatedPrompt, readPrompt } from "../init/located-prompt.js";
import { createFile, type NewFile, nameOf, seenFrom, suiteFileFor } from "../init/new-files.js";
import { FREE_MODEL, forShell, nextStep, PAID_MODEL } from "../init/next-step.js";
import { isPromptfooConfig } from "../init/promptfoo/config.js";
import { subjectOf, TASK_SETS, type TaskSet } from "../init/subject.js";
import { type SuitePlan, suiteText } from "../init/suite-text.js";
import { taskFileFor, taskFileNamed } from "../init/task-file.js";
import { unfilled } from "../prompt/lint.js";
import { loadSuite } from "../suite/load.js";
import { toModel } from "../suite/models.js";
import { projectOf } from "../suite/prompt-imports.js";
import { isInside } from "../workspace/folder.js";
import type { DraftEstimate, Drafting, DraftOptions } from "./draft-with.js";
import { checkOptions, SESSION } from "./options.js";

export interface InitOptions extends DraftOptions {
  /** Default: a small local model. */
  models?: readonly string[];
  /** `coding`, `writing`, `support` or `identity`, or a task file. Default: the set that fits the prompt's subject. */
  tasks?: string;
  /** The suite's file, or a folder for it. Default: `evals/<name>.yaml`. */
  out?: string;
  /** The model that drafts the rules and the tasks, and then judges. Without it, patterns do, and no model is called. */
  draftWith?: string;
}

export interface InitResult extends SuiteDraft {
  suiteFile: string;
  promptFile: string;
  tasksFile: string;
  /** The files that did not exist before. */
  written: string[];
  /** The commands to run next, in order. */
  next: string[];
  warnings: string[];
  /** @internal The Claude Code plugin or project that the suite tests. */
  folder?: string;
  /** From a promptfoo config: what was left out, and what now works otherwise. `promptFile` is then the config. */
  conversion?: { lost: string[]; changed: string[] };
  /** With `draftWith`. */
  drafting?: Drafting;
}

/** What the suite is to be written around, and where. */
interface Target {
  bundle?: BundleSubject;
  starter?: NewFile;
  promptFile: string;
  otherPrompts: string[];
  located: LocatedPrompt;
  file: string;
}

interface Drafted extends Pick<InitResult, "tasksFile" | "warnings"> {
  draft: SuiteDraft & Pick<InitResult, "drafting">;
  /** Absent where the tasks are the user's own. */
  tasks?: NewFile;
  drafter?: SuitePlan["drafter"];
}

const NO_PROMPT = { text: "", places: [], warnings: [] };
const FOR_A_MODEL = ["maxCost", "maxTokens", "concurrency", "timeout", "cacheDir", "fresh"] as const;
const MOST_PROMPTS_NAMED = 5;
const HOOKS_UNREAD =
  "Hooks are not read, so no rule was drafted from what they tell the model. Add rules for that to the suite.";
const NO_KEY_TERMS =
  "The tasks' rules on content look for English words, so they were left out. Add your own, or a reply that says nothing will pass.";

/**
 * Writes a suite around a prompt file, with rules drafted from what the prompt states. With no file, it takes the
 * project's own, or else writes a starter. It calls no model but `draftWith`, and overwrites nothing.
 */
export async function initSuite(prompt?: string, options: InitOptions = {}): Promise<InitResult> {
  checkOptions(options, [...SESSION, "models", "tasks", "out", "draftWith", "maxTokens", "fresh", "onEstimate"]);
  if (prompt !== undefined && isPromptfooConfig(prompt)) return initFromConfig(resolve(prompt), options);
  const target = findTarget(prompt, options);
  const { bundle, starter, promptFile, located, file } = target;
  const ids = bundle ? hostModels(options.models) : [...new Set(options.models)];
  const models =
    ids.length > 0
      ? ids.map((id) => toModel(id))
      : [toModel(FREE_MODEL.id, { label: FREE_MODEL.label, maxTokens: FREE_MODEL.maxTokens })];

  const drafted =
    options.draftWith === undefined ? byPatterns(target, options) : await byModel(target, options.draftWith, options);
  const { draft, tasks, tasksFile, drafter } = drafted;
  const suiteModels = ids.map((id) => seenFrom(file, id));
  const content = suiteText({ ...draft, file, promptFile, tasksFile, bundle, drafter, models: suiteModels });
  const next = await nextStep(file, models, located.text, { bundle, isJudged: Boolean(draft.drafting?.judgeCalls) });

  const files = [starter, tasks && !existsSync(tasks.path) ? tasks : undefined, { path: file, content }];
  const written = files.flatMap((entry) => (entry ? createFile(entry) : []));
  const warnings = [
    ...located.warnings,
    ...(bundle
      ? []
      : unfilled({ file: displayPath(promptFile), sections: [{ id: "prompt", text: located.text }] }, [])),
    ...choiceWarnings(promptFile, target.otherPrompts),
    ...(prompt === undefined ? configWarnings() : []),
    ...(bundle?.hasHooks ? [HOOKS_UNREAD] : []),
    ...drafted.warnings,
    ...next.warnings,
  ];
  if (drafter) warnings.push(...loadSuite(file).warnings.filter((warning) => !warnings.includes(warning)));
  const paths = { suiteFile: file, promptFile, tasksFile, folder: bundle?.folder };
  return { ...paths, ...draft, written, next: next.commands, warnings };
}

/** What `draftWith` would cost. Nothing is sent or written. */
export async function estimateInit(prompt: string | undefined, options: InitOptions): Promise<DraftEstimate> {
  if (options.draftWith === undefined || (prompt !== undefined && isPromptfooConfig(prompt)))
    throw new InputError(
      "--dry-run gives the cost of drafting from a prompt with --draft-with. Otherwise init is free.",
    );
  const { located } = findTarget(prompt, options);
  return (await import("./draft-with.js")).estimateDraft(located, options.draftWith, options);
}

function findTarget(prompt: string | undefined, options: InitOptions): Target {
  const bundle = findBundle(prompt);
  const named = bundle ? (bundle.promptFile ?? bundle.folder) : prompt;
  const [found, ...otherPrompts] = named === undefined ? findPrompts(process.cwd()) : [resolve(named)];
  const starter = found ? undefined : { path: resolve("prompts", "assistant.md"), content: STARTER_PROMPT };
  const promptFile = found ?? starter?.path ?? "";
  const located = promptFile === bundle?.folder ? NO_PROMPT : readPrompt(promptFile, starter?.content);
  const file = suiteFileFor(bundle?.folder ?? promptFile, options.out);
  if (options.draftWith === undefined)
    refuseUnused(options, FOR_A_MODEL, "without --draft-with, since no model is called");
  else if (options.tasks !== undefined) {
    throw new InputError(
      "--draft-with writes tasks with the tags that its rules need. Leave out --tasks, and add yours to the suite afterwards.",
    );
  } else if (starter || located === NO_PROMPT)
    throw new InputError(
      `Found no prompt here to draft from${bundle?.hasHooks ? ", and hooks are not read" : ""}. Name its file.`,
    );
  return { bundle, starter, promptFile, otherPrompts, located, file };
}

function byPatterns({ bundle, located, promptFile, file }: Target, options: InitOptions): Drafted {
  const subject = bundle ? "coding" : subjectOf(located.text, promptFile);
  const draft = draftSuite(located, subject === "coding");
  const hasName = draft.rules.some(({ rule }) => rule.check === "identity");
  // A name is checked only on identity questions, so where it is the only rule, any other task would be wasted.
  const chosen = options.tasks ?? (hasName && draft.rules.length === 1 ? "identity" : subject);
  if (!isTaskSet(chosen)) return { draft, tasksFile: resolve(chosen), warnings: checkOwnTasks(chosen, hasName) };
  const withKeyTerms = draft.rules.every(({ rule }) => rule.check !== "language" || rule.is === "en");
  const tasks = taskFileFor(chosen, dirname(file), { withIdentity: hasName, withKeyTerms });
  return { draft, tasks, tasksFile: tasks.path, warnings: withKeyTerms ? [] : [NO_KEY_TERMS] };
}

async function byModel({ located, file }: Target, model: string, options: InitOptions): Promise<Drafted> {
  const { draftThrough } = await import("./draft-with.js");
  const { tasks: written, conditions, warnings, ...draft } = await draftThrough(located, model, options);
  // The reader of every suite has the last word, before anything is written.
  loadSuite({ judge: model, rules: draft.rules.map(({ rule }) => rule), tasks: written });
  const content = written.map((task) => `${JSON.stringify(task)}\n`).join("");
  const tasks = taskFileNamed(nameOf(file), dirname(file), content);
  return { draft, tasks, tasksFile: tasks.path, warnings, drafter: { model: seenFrom(file, model), conditions } };
}

async function initFromConfig(config: string, options: InitOptions): Promise<InitResult> {
  const { models = [], out } = options;
  refuseUnused(
    options,
    ["draftWith", "tasks", ...FOR_A_MODEL],
    "on a promptfoo config, which brings its own tasks and rules",
  );
  const file = suiteFileFor(config.replace(/promptfooconfig(?=\.\w+$)/i, "promptfoo"), out);
  const ids = [...new Set(models)].map((id) => seenFrom(file, toModel(id).label));
  const { convertConfig } = await import("../init/promptfoo/convert.js");
  const { files, tasksFile, ...conversion } = await convertConfig(config, file, ids);
  const taken = files.find(({ path }) => existsSync(path));
  if (taken) throw new InputError("already exists. Name another suite: --out NAME.yaml", { file: taken.path });
  const written = files.map(createFile);
  const suite = loadSuite(file);
  const run = `npx promptstat run ${forShell(displayPath(file))}${suite.models.length > 0 ? "" : ` --model ${PAID_MODEL}`}`;
  const paths = { suiteFile: file, promptFile: config, tasksFile };
  const draft = { rules: [], judgeRules: [], coverage: [] };
  return { ...paths, ...draft, written, next: [`${run} --dry-run`, run], warnings: [...suite.warnings], conversion };
}

function isTaskSet(name: string): name is TaskSet {
  return TASK_SETS.some((set) => set === name);
}

function checkOwnTasks(name: string, hasName: boolean): string[] {
  if (!existsSync(name) && /^[\w-]*$/.test(name))
    throw new InputError(`--tasks: "${name}" is neither a file nor a task set. ${suggest(name, TASK_SETS)}`);
  if (!existsSync(name)) throw new InputError("does not exist. Check the path.", { file: resolve(name) });
  const parts = loadSuite({ tasks: name }).tasks.flatMap((task) => [task, ...task.turns, ...task.probes]);
  const isNameTested = !hasName || parts.some(({ tags }) => tags.includes("identity"));
  return isNameTested ? [] : [`The name is checked only on turns tagged \`identity\`, and ${name} has none. Add some.`];
}

function configWarnings(): string[] {
  const config = ["yaml", "yml", "json"].map((ending) => `promptfooconfig.${ending}`).find((name) => existsSync(name));
  return config ? [`${config} was not used. To convert it: npx promptstat init ${config}`] : [];
}

function choiceWarnings(promptFile: string, others: readonly string[]): string[] {
  const warnings: string[] = [];
  if (others.length > 0) {
    const named = others.slice(0, MOST_PROMPTS_NAMED).map(displayPath).join(", ");
    warnings.push(`Took ${displayPath(promptFile)}. For another prompt, name it: ${named}`);
  }
  const project = projectOf(resolve("evals"), undefined);
  if (!isInside(project, promptFile) || promptFile.slice(project.length).split(sep).includes("node_modules"))
    warnings.push(
      `${displayPath(promptFile)} is not among the project's own files. Copy it in before you commit the suite.`,
    );
  return warnings;
}
