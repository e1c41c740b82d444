import { basename } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Document, visit } from "yaml";
import { checkReply, type InlineRule } from "../../checks/check-reply.js";
import { InputError, messageOf } from "../../core/errors.js";
import { plural } from "../../core/format.js";
import { isObject, type JsonObject } from "../../core/json.js";
import { COMPLETE_RULE } from "../../core/rule.js";
import type { Source } from "../../suite/source.js";
import { slug } from "../../text/excerpt.js";
import { pathFrom } from "../suite-text.js";
import type { NewFile } from "../task-file.js";
import { type AssertionContext, convertAssertion, type WrittenRule } from "./assertions.js";
import { Config, namer, Unconvertible } from "./config.js";
import { type Division, readPrompts } from "./prompts.js";
import { convertProvider, identify } from "./providers.js";
import { Scripts } from "./scripts.js";
import { fill, hasLogic, isTemplate, lookUp, namesIn } from "./templates.js";
import { readTests, type Test } from "./tests.js";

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

type WrittenTask = JsonObject & { vars?: JsonObject; rules?: WrittenRule[] };

class Converter {
  readonly models: JsonObject[];
  readonly defaults: Source;
  readonly scripts: Scripts;
  judge?: JsonObject;
  private readonly config: Config;
  private readonly division: Division;
  private readonly providerTransforms: unknown[] = [];
  private readonly schemaFaults = new Map<string, string | undefined>();

  constructor(config: Config, scripts: Scripts, division: Division, models: readonly string[]) {
    this.config = config;
    this.scripts = scripts;
    this.division = division;
    const { root } = config;
    this.defaults = config.items(root.at("defaultTest"))[0] ?? root.with({});
    const providers =
      models.length > 0 ? [] : config.items(root.at(root.at("targets").value ? "targets" : "providers"));
    const label = namer();
    const converted = providers.flatMap((source): JsonObject[] => {
      const model = config.attempt(source, () => convertProvider(source, config));
      if (!model) return [];
      this.providerTransforms.push(identify(source).source.at("transform").value);
      const name = label(String(model.label ?? model.id));
      return [name === model.id ? model : { ...model, label: name }];
    });
    this.models = [...models.map((id) => ({ id })), ...converted];
  }

  /** A default assertion is a rule of the suite where it comes to the same rules for every test. */
  async convert(tests: readonly Test[]): Promise<{ rules: WrittenRule[]; tasks: WrittenTask[] }> {
    const defaults = this.config.items(this.defaults.at("assert"));
    const converted: { test: Test; task: WrittenTask; inherited: WrittenRule[][]; own: WrittenRule[] }[] = [];
    for (const test of tests) {
      const task = this.config.attempt(test.source, () => this.taskOf(test));
      if (!task) continue;
      const inherited = [];
      for (const source of defaults)
        inherited.push(test.options.disableDefaultAsserts ? [] : await this.rulesOf(source, test));
      const own = [];
      for (const source of test.assertions) own.push(...(await this.rulesOf(source, test)));
      converted.push({ test, task, inherited, own });
    }
    const first = converted[0]?.inherited ?? [];
    const isShared = first.map((rules, index) =>
      converted.every(({ inherited }) => isDeepStrictEqual(inherited[index], rules)),
    );
    const named = (rules: WrittenRule[], taken: readonly WrittenRule[]): WrittenRule[] => {
      const name = namer([COMPLETE_RULE, "adherence", ...taken.map(({ id }) => id)]);
      return rules.map((rule) => ({ ...rule, id: name(rule.id) }));
    };
    const rules = named(first.filter((_, index) => isShared[index]).flat(), []);
    const name = namer();
    const tasks = converted.map(({ test, task, inherited, own }) => {
      const taskRules = named([...inherited.filter((_, index) => !isShared[index]).flat(), ...own], rules);
      const id = slug(test.description ?? "");
      return { ...(id && { id: name(id) }), ...task, ...(taskRules.length > 0 && { rules: taskRules }) };
    });
    const unchecked = rules.length > 0 ? [] : converted.filter((_, index) => !tasks[index]?.rules);
    if (unchecked[0])
      this.config.change(
        unchecked[0].test.source,
        `no rule checks ${plural(unchecked.length, "task")}. Add \`rules\`, or any reply will do.`,
      );
    return { rules, tasks };
  }

  private taskOf({ source, vars: given, options, tags }: Test): WrittenTask {
    const { variants, earlier, user } = this.division;
    const vars = { ...given };
    const templates = [user, ...earlier.map(({ content }) => content), ...variants.map(({ text }) => text)];
    const prompt = `${options.prefix ?? ""}${fill(user, given)}${options.suffix ?? ""}`;
    if (prompt.trim() === "")
      throw new Unconvertible(`a test is left out, since it has no value for ${user.slice(0, 60)}.`);
    for (const { name, text } of variants) {
      const filled = fill(text, given);
      if (hasLogic(text)) vars[varFor(name)] = filled;
    }
    for (const name of templates.filter((text) => !hasLogic(text)).flatMap(namesIn))
      if (lookUp(given, name) === undefined) {
        this.config.change(source, `a test has no value for {{${name}}}, so it is empty, as it was in promptfoo.`);
        vars[name] = "";
      }
    for (const { source } of variants.filter(({ text }) => hasLogic(text)))
      this.config.change(source, "a prompt with template logic is filled in now, and stands in each task's vars.");
    const history = earlier.map(({ role, content }) => ({ role, content: fill(content, given) }));
    const isRead = variants.some(({ text }) => isTemplate(text));
    return {
      prompt,
      ...(history.length > 0 && { history }),
      ...(isRead && { vars }),
      ...(tags.length > 0 && { tags }),
    };
  }

  private async rulesOf(source: Source, test: Test): Promise<WrittenRule[]> {
    const { config, scripts } = this;
    const grader = [test.source, this.defaults]
      .map((each) => each.at("options", "provider"))
      .find(({ value }) => value);
    const context: AssertionContext = {
      config,
      scripts,
      vars: test.vars,
      transform: [test.options.transform, test.options.postprocess, ...this.providerTransforms],
      grader,
      judgeFor: (assertion, named) => this.judgeFor(assertion, named),
    };
    const rules = convertAssertion(source, context);
    const faults = await Promise.all(rules.map((rule) => this.schemaFault(rule)));
    return rules.filter(
      (_, index) => !faults[index] || config.lose(source, `a JSON schema is refused: ${faults[index]}`),
    );
  }

  /** A schema is only compiled when its check is loaded. */
  private async schemaFault({ id: _, ...rule }: WrittenRule): Promise<string | undefined> {
    if (rule.schema === undefined) return undefined;
    const key = JSON.stringify(rule);
    if (!this.schemaFaults.has(key))
      this.schemaFaults.set(key, await checkReply("{}", rule as InlineRule).then(() => undefined, messageOf));
    return this.schemaFaults.get(key);
  }

  private judgeFor(assertion: Source, grader: Source | undefined): string | undefined {
    const { config } = this;
    const named = grader && config.attempt(grader, () => convertProvider(config.follow(grader), config));
    const model = named ?? this.judge ?? this.models[0];
    if (!model) throw new Unconvertible("a graded assertion has no model to judge it. Convert again with --model.");
    if (!named) config.change(assertion, `no grader that can be used is named, so ${model.id} is the \`judge\`.`);
    // The settings of a model under test, such as a short reply, would spoil a judge's answer.
    const { id, label, baseUrl, apiKeyEnv, headers } = model;
    this.judge ??= named ?? JSON.parse(JSON.stringify({ id, label, baseUrl, apiKeyEnv, headers }));
    if (!named || isDeepStrictEqual(named, this.judge)) return undefined;
    if (Object.keys(named).length === 1) return String(named.id);
    return config.change(assertion, `a second grader with settings of its own gives way to the suite's \`judge\`.`);
  }
}

const varFor = (variant: string): string => `filled_${variant.replace(/\W/g, "_")}`;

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
