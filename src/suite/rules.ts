import { CHECKS, findCheck } from "../checks/catalog.js";
import { isObject } from "../core/json.js";
import { COMPLETE_RULE, type Rule } from "../core/rule.js";
import { suggest } from "../core/suggest.js";
import type { Task } from "../prompt/types.js";
import { ruleKeys } from "./schema.js";
import type { Source } from "./source.js";

const COMMON_KEYS = Object.keys(ruleKeys.shape);

/** `alongside` are the rules that apply to the same replies, whose ids are therefore taken. */
export function readRules(source: Source, alongside: readonly Rule[] = []): Rule[] {
  const rules: Rule[] = [];
  for (const item of source.items()) {
    const rule = readRule(item);
    if (!rule) continue;
    if (rule.id === COMPLETE_RULE) item.at("id").problem(`"${COMPLETE_RULE}" is a built-in rule. Choose another id.`);
    else if ([...alongside, ...rules].some(({ id }) => id === rule.id)) {
      item.at("id").problem(`another rule on the same replies has the id "${rule.id}". Rename one.`);
    } else rules.push(rule);
  }
  return rules;
}

function readRule(source: Source): Rule | undefined {
  if (!isObject(source.value)) return source.problem("a rule is a map, such as { id: short, check: words, max: 60 }.");
  if (typeof source.value.check === "function")
    return readRule(source.with({ ...source.value, check: "custom", file: source.value.check }));
  const common = source.parse(ruleKeys);
  const { check } = source.value;
  if (typeof check !== "string") return undefined;
  const definition = findCheck(check);
  if (!definition) {
    const known = CHECKS.map(({ name }) => name);
    return source.at("check").problem(`unknown check "${check}". ${suggest(check, known)}`);
  }
  const written = source
    .entries()
    .filter(({ key }) => !COMMON_KEYS.includes(key))
    .map((option) => [option.key, Array.isArray(option.value) ? option.items().map(asWritten) : option.value]);
  const options = source.with(Object.fromEntries(written)).parse(definition.options, COMMON_KEYS);
  if (!common || !options) return undefined;
  const doubt = definition.doubt?.(options);
  if (doubt) source.warn(`rule "${common.id}" ${doubt}`);
  return {
    id: common.id,
    check,
    group: common.group ?? definition.group,
    options,
    when: toList(common.when),
    unless: toList(common.unless),
    section: common.section,
    place: source.place,
  };
}

/** In a list of phrases, `007` and `1.0` must not become 7 and 1. */
function asWritten(item: Source): unknown {
  return typeof item.value === "number" && item.asText() !== String(item.value) ? item.asText() : item.value;
}

/** A map of values, such as a task's `vars`. */
export function valuesAsWritten(source: Source): Record<string, unknown> {
  return Object.fromEntries(source.entries().map((entry) => [entry.key, asWritten(entry)]));
}

export function toList<T>(value: T | T[] | null | undefined): T[] {
  if (value === undefined || value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** Every rule written in a task, its turns and its probes. */
export function rulesOfTask({ rules, turns, probes }: Task): readonly Rule[] {
  if (!turns.some(hasRules) && !probes.some(hasRules)) return rules;
  return [...rules, ...[...turns, ...probes].flatMap((part) => part.rules)];
}

const hasRules = ({ rules }: { rules: readonly Rule[] }): boolean => rules.length > 0;

export function allRules(suite: { rules: readonly Rule[]; tasks: readonly Task[] }): Rule[] {
  const all = new Set(suite.rules);
  for (const task of suite.tasks) for (const rule of rulesOfTask(task)) all.add(rule);
  return [...all];
}
