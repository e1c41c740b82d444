import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Document, visit } from "yaml";
import { InputError } from "../../core/errors.js";
import { isObject, type JsonObject } from "../../core/json.js";
import { type NewFile, pathFrom } from "../new-files.js";
import { Config } from "./config.js";
import { Converter, varFor, type WrittenTask } from "./converter.js";
import { type Division, readPrompts } from "./prompts.js";
import { Scripts } from "./scripts.js";
import { hasLogic, isTemplate } from "./templates.js";
import { readTests } from "./tests.js";

export interface Conversion {
  /** The suite comes last. */
  files: NewFile[];
  tasksFile: string;
  /** What was left out, each with its place in the config. */
  lost: string[];
  /** What works otherwise than it did. */
  changed: string[];
}

const READ_KEYS = [
  "$schema",
  "description",
  "prompts",
  "providers",
  "targets",
  "tests",
  "scenarios",
  "defaultTest",
  "evaluateOptions",
];
/** These only hold parts for `$ref` and for YAML's aliases. */
const HOLDERS = ["assertionTemplates", "definitions", "$defs"];
const MOST_TASKS_INLINE = 200;

/** The files of a suite that does what a promptfoo config does. `models` replace its providers. Nothing is written. */
export async function convertConfig(
  configFile: string,
  suiteFile: string,
  models: readonly string[],
): Promise<Conversion> {
  const config = new Config(configFile);
  const { root } = config;
  config.loseOthers(root, [...READ_KEYS, ...HOLDERS], "the key");
  config.loseOthers(root.at("evaluateOptions"), ["repeat"], "the option");
  const giveUp = (what: string): InputError =>
    new InputError([
      {
        place: { file: configFile },
        message: `has no ${what} that can be converted. Start from a prompt file: promptstat init PROMPT_FILE`,
      },
      ...config.listed(true).map((message) => ({ message })),
    ]);

  const division = readPrompts(config);
  if (!division) throw giveUp("prompt");
  const stem = suiteFile.replace(/\.ya?ml$/i, "");
  const converter = new Converter(config, new Scripts(`${stem}.checks.mjs`, config), division, models);
  const tests = readTests(config, converter.defaults);
  const { rules, tasks } = await converter.convert(tests);
  if (tasks.length === 0) throw giveUp("test");

  const tasksFile = tasks.length > MOST_TASKS_INLINE ? `${stem}.tasks.jsonl` : suiteFile;
  const sharedVars = takeSharedVars(tasks);
  const suite = {
    description: String(root.at("description").value ?? "").trim() || undefined,
    models: converter.models.length > 0 ? converter.models.map(shortened) : undefined,
    judge: converter.judge && shortened(converter.judge),
    variants: variantsOf(division, suiteFile),
    repeats: Number(root.at("evaluateOptions", "repeat").value) || undefined,
    rules: rules.length > 0 ? rules : undefined,
    defaults: sharedVars && { vars: sharedVars },
    tasks: tasksFile === suiteFile ? tasks : basename(tasksFile),
  };
  const [lost, changed] = [config.listed(true), config.listed(false)];
  const heading = [
    `Converted from ${pathFrom(suiteFile, configFile)} by \`promptstat init\`.`,
    ...(lost.length > 0 ? ["", "Not converted:", ...lost] : []),
    ...(changed.length > 0 ? ["", "Changed:", ...changed] : []),
  ];
  const { file, text } = converter.scripts;
  const files = [
    ...(text === undefined ? [] : [{ path: file, content: text }]),
    ...(tasksFile === suiteFile
      ? []
      : [{ path: tasksFile, content: tasks.map((task) => `${JSON.stringify(task)}\n`).join("") }]),
    { path: suiteFile, content: yamlOf(suite, heading) },
  ];
  return { files, tasksFile, lost, changed };
}

const shortened = (model: JsonObject): unknown => (Object.keys(model).length === 1 ? model.id : model);

function variantsOf({ variants }: Division, suiteFile: string): JsonObject | undefined {
  if (variants.every(({ text }) => text === "")) return undefined;
  return Object.fromEntries(
    variants.map(({ name, text, file }) => {
      if (hasLogic(text)) return [name, { text: `{{${varFor(name)}}}`, template: true }];
      const content = file ? { file: pathFrom(suiteFile, file) } : { text };
      return [name, text === "" ? null : { ...content, ...(isTemplate(text) && { template: true }) }];
    }),
  );
}

/** Takes out of the tasks the values that they all have. */
function takeSharedVars(tasks: readonly WrittenTask[]): JsonObject | undefined {
  const shared = Object.entries(tasks.length > 1 ? (tasks[0]?.vars ?? {}) : {}).filter(([name, value]) =>
    tasks.every(({ vars }) => isDeepStrictEqual(vars?.[name], value)),
  );
  for (const task of tasks) {
    for (const [name] of shared) delete task.vars?.[name];
    if (task.vars && Object.keys(task.vars).length === 0) delete task.vars;
  }
  return shared.length > 0 ? Object.fromEntries(shared) : undefined;
}

function yamlOf(suite: JsonObject, heading: readonly string[]): string {
  const document = new Document(suite, { aliasDuplicateObjects: false });
  visit(document, {
    Map(_, node) {
      const json = node.toJSON();
      node.flow = isObject(json) && "check" in json && JSON.stringify(json).length < 110;
    },
  });
  document.commentBefore = heading
    .map((line) => (line && ` ${line}`).replace(/[\p{Cc}\u2028\u2029]/gu, " "))
    .join("\n");
  return document.toString({ lineWidth: 0 });
}
