import { existsSync, readdirSync, statSync } from "node:fs";
import { basename, extname, join, resolve } from "node:path";
import * as z from "zod";
import { describeProblem, InputError, type Problem, refuseNewer } from "../core/errors.js";
import { isObject } from "../core/json.js";
import { isApplication } from "../core/model.js";
import { ModuleLoader } from "../core/modules/load.js";
import { packagePath } from "../core/packages.js";
import { suggest } from "../core/suggest.js";
import { DEFAULT_TEXTS } from "../prompt/texts.js";
import { fillableName, readsVars, templateProblems } from "../prompt/vars.js";
import { objectDocument, readSuiteFile } from "./code-document.js";
import type { SuiteDefinition } from "./definition.js";
import { readBudget, readGate } from "./gate.js";
import { readHostAccess } from "./host-access.js";
import { unknownKey } from "./issues.js";
import { readJudging } from "./judges.js";
import { readModel, readModels } from "./models.js";
import { readReminders } from "./reminders.js";
import { allRules, readRules } from "./rules.js";
import { SUITE_FORMAT_VERSION, suiteKeys } from "./schema.js";
import { type Diagnostics, type Source, sourceOf } from "./source.js";
import { readTasks } from "./tasks.js";
import { misnamedTools, ToolReader } from "./tools.js";
import type { Suite } from "./types.js";
import { readVariants } from "./variants.js";

/** A path, the name of a bundled suite, a suite's keys, or what `loadSuite` returned. */
export type SuiteSource = string | SuiteDefinition | Suite;

/**
 * Reads a suite and every file that it names. Takes a path, the name of a bundled suite, or the suite's keys as an
 * object, whose paths are then relative to the working directory. Throws one `InputError` with every problem.
 */
export function loadSuite(suite: string | object): Suite {
  const modules = new ModuleLoader();
  return modules.loadingSync(() => readAny(suite, modules));
}

/** As `loadSuite`, and its modules may await at their top level. */
export function openSuite(suite: SuiteSource): Promise<Suite> {
  const modules = new ModuleLoader();
  return modules.loading(() => readAny(suite, modules));
}

function readAny(suite: string | object, modules: ModuleLoader): Suite {
  if (suite instanceof Promise) throw new InputError("The suite is a promise. Await it first.");
  if (isObject(suite) && suite.variants instanceof Map) return suite as unknown as Suite;
  const diagnostics: Diagnostics = { problems: [], warnings: [] };
  const document = typeof suite === "string" ? readSuiteFile(locateSuite(suite), modules) : objectDocument(suite);
  const { file } = document;
  const root = sourceOf(document, diagnostics);
  if (!isObject(root.value)) {
    throw new InputError(
      "is not a suite, which has keys such as `rules` and `tasks`. To make one: promptstat init PROMPT_FILE",
      { file, line: 1 },
    );
  }
  const version = optional(root, "formatVersion");
  if (version !== undefined) refuseNewer(version, SUITE_FORMAT_VERSION, root.at("formatVersion").place);
  const loaded = readSuite(root, file, modules);
  if (diagnostics.problems.length > 0) throw new InputError(inReadingOrder(diagnostics.problems, file));
  return { ...loaded, document, warnings: [...new Set(diagnostics.warnings)] };
}

function locateSuite(name: string): string {
  const found = existsSync(name) ? statSync(name) : undefined;
  if (found ? !found.isDirectory() : !/^[\w-]+$/.test(name)) return resolve(name);
  const bundled = readdirSync(packagePath("evals")).flatMap((file) =>
    file.endsWith(".yaml") ? [basename(file, ".yaml")] : [],
  );
  // Even where the project has a folder of that name, such as `context`.
  if (bundled.includes(name)) return packagePath("evals", `${name}.yaml`);
  if (found) throw new InputError(`is a folder. Name the suites in it, as in ${join(name, "*.yaml")}.`, { file: name });
  throw new InputError(`"${name}" is neither a file nor a bundled suite. ${suggest(name, bundled)}`);
}

/** Gives what could be read, and leaves any problems in the source's diagnostics. */
export function readSuite(root: Source, file: string, modules: ModuleLoader): Omit<Suite, "warnings" | "document"> {
  for (const entry of root.entries().filter(({ key }) => !Object.hasOwn(suiteKeys, key))) {
    entry.problem(unknownKey(entry.key, entry.value, Object.keys(suiteKeys)));
  }
  const models = readModels(root.at("models"));
  const variants = readVariants(root.at("variants"), modules);
  const reminders = readReminders(root.at("reminders"));
  const problemsBefore = root.diagnostics.problems.length;
  const rules = readRules(root.at("rules"));
  const toolReader = new ToolReader(modules);
  const tools = toolReader.read(root.at("tools"));
  const tasks = readTasks(root, {
    tools,
    toolReader,
    simulator: { model: readModel(root.at("simulator"), models), isNamed: root.at("simulator").value != null },
    rules,
    models,
    readsVars: [...variants.values()].some(readsVars) || models.some(isApplication),
  });
  for (const [name, variant] of variants) {
    const problems = templateProblems(variant, tasks);
    root.diagnostics.problems.push(...problems);
    if (variant.template && tasks.length > 0 && problems.length === 0 && !fillableName(variant, tasks))
      root.at("variants", name, "template").warn("this prompt has nothing to fill in. Write a var as {{name}}.");
  }
  const everyRule = allRules({ rules, tasks });
  root.diagnostics.warnings.push(...misnamedTools(everyRule, tasks));
  const { judge, preferences } = readJudging(root, everyRule, models);
  const isWhole = root.diagnostics.problems.length === problemsBefore;
  return {
    file,
    name: optional(root, "name") ?? basename(file, extname(file)),
    description: optional(root, "description"),
    models,
    variants,
    reminders,
    baseline: readBaseline(root, { variant: variants, reminder: reminders }),
    rules,
    preferences,
    tasks,
    repeats: optional(root, "repeats") ?? 1,
    budget: readBudget(root.at("budget")),
    enforceBudget: root.at("budget").value !== undefined,
    gate: readGate(root.at("gate"), isWhole ? { rules: everyRule, tasks, preferences } : undefined),
    judge,
    tools,
    prices: new Map(Object.entries(optional(root, "prices") ?? {})),
    texts: readTexts(root),
    hostAccess: readHostAccess(root, { models, variants, tasks, rules: everyRule }),
  };
}

function optional<Key extends keyof typeof suiteKeys>(
  root: Source,
  key: Key,
): z.infer<(typeof suiteKeys)[Key]> | undefined {
  return root.at(key).parse(z.nullish(suiteKeys[key]) as z.ZodType<z.infer<(typeof suiteKeys)[Key]>>) ?? undefined;
}

function readBaseline(
  root: Source,
  declared: Record<"variant" | "reminder", ReadonlyMap<string, unknown>>,
): Suite["baseline"] {
  const baseline = optional(root, "baseline") ?? {};
  for (const kind of ["variant", "reminder"] as const) {
    const name = baseline[kind];
    // A suite that only scores recorded conversations names a baseline that it doesn't declare.
    if (name === undefined || declared[kind].has(name) || root.at(`${kind}s`).value === undefined) continue;
    root
      .at("baseline", kind)
      .problem(`the suite has no ${kind} "${name}". ${suggest(name, [...declared[kind].keys()])}`);
  }
  return baseline;
}

function readTexts(root: Source): Suite["texts"] {
  const texts = optional(root, "texts") ?? {};
  for (const key of Object.keys(texts).filter((name) => !Object.hasOwn(DEFAULT_TEXTS, name))) {
    root.at("texts", key).problem(`unknown text "${key}". ${suggest(key, Object.keys(DEFAULT_TEXTS))}`);
  }
  return texts;
}

function inReadingOrder(problems: readonly Problem[], suiteFile: string): Problem[] {
  const files = [...new Set([suiteFile, ...problems.map(({ place }) => place?.file)])];
  const distinct = new Map(
    problems.map((problem) => [describeProblem(problem), { ...problem, place: problem.place && { ...problem.place } }]),
  );
  return [...distinct.values()].sort(
    ({ place: a }, { place: b }) =>
      files.indexOf(a?.file) - files.indexOf(b?.file) ||
      (a?.line ?? 0) - (b?.line ?? 0) ||
      (a?.column ?? 0) - (b?.column ?? 0),
  );
}
