import { isDeepStrictEqual } from "node:util";
import { checkReply, type InlineRule } from "../../checks/check-reply.js";
import { messageOf } from "../../core/errors.js";
import { plural } from "../../core/format.js";
import type { JsonObject } from "../../core/json.js";
import { COMPLETE_RULE } from "../../core/rule.js";
import type { Source } from "../../suite/source.js";
import { slug } from "../../text/excerpt.js";
import { namer } from "../names.js";
import { type AssertionContext, convertAssertion, type WrittenRule } from "./assertions.js";
import { type Config, Unconvertible } from "./config.js";
import type { Division } from "./prompts.js";
import { convertProvider, identify } from "./providers.js";
import type { Scripts } from "./scripts.js";
import { fill, hasLogic, isTemplate, lookUp, namesIn } from "./templates.js";
import type { Test } from "./tests.js";

export type WrittenTask = JsonObject & { vars?: JsonObject; rules?: WrittenRule[] };

/** Makes a suite's models, judge, rules and tasks of a config's parts. */
export class Converter {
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

/** The var that holds a prompt which had to be filled in beforehand. */
export const varFor = (variant: string): string => `filled_${variant.replace(/\W/g, "_")}`;
