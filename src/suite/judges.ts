import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { findCheck } from "../checks/catalog.js";
import { describeProblem, InputError, type Place } from "../core/errors.js";
import { remembered } from "../core/memo.js";
import type { Model } from "../core/model.js";
import type { Preference, Rule } from "../core/rule.js";
import { findModel, readModel } from "./models.js";
import { toList } from "./rules.js";
import { preferenceSchema } from "./schema.js";
import type { Source } from "./source.js";

/** Reads the suite's `judge` and its preferences, and gives a model to each rule whose check asks one. */
export function readJudging(
  root: Source,
  rules: readonly Rule[],
  models: readonly Model[],
): { judge?: Model; preferences: Preference[] } {
  const judge = readModel(root.at("judge"), models);
  const found = new Map<string, Model>();
  const judgeOf = (subject: string, name: string | undefined, place: Place): Model | undefined => {
    try {
      if (name === undefined && root.at("judge").value === undefined)
        throw new InputError(`${subject} has no model to judge it. Add \`judge: MODEL\` to the suite.`);
      if (name === undefined) return judge;
      const known = judge ? [judge, ...models] : models;
      return remembered(found, `${place.file} ${name}`, () => findModel(name, known, (path) => locate(path, place)));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return void root.diagnostics.problems.push({ place, message: error.message });
    }
  };
  for (const rule of rules) {
    const asked = findCheck(rule.check)?.asks?.(rule.options);
    if (!asked) continue;
    rule.judge = judgeOf(`rule "${rule.id}"`, asked.model, rule.place);
    if (Number(rule.options.votes) > 1 && rule.judge?.temperature === 0) {
      const message = `rule "${rule.id}" pays for several votes, which gain nothing at temperature 0. Remove one setting.`;
      root.diagnostics.warnings.push(describeProblem({ place: rule.place, message }));
    }
  }
  const preferences: Preference[] = [];
  for (const item of root.at("preferences").items()) {
    const written = item.parse(preferenceSchema);
    if (!written) continue;
    const { id, ask, model, when, unless } = written;
    if (preferences.some((other) => other.id === id))
      item.at("id").problem(`another preference has the id "${id}". Rename one.`);
    const own = judgeOf(`preference "${id}"`, model, item.place);
    if (own) preferences.push({ id, ask, judge: own, when: toList(when), unless: toList(unless), place: item.place });
  }
  if (judge && ![...rules, ...preferences].some((asking) => asking.judge === judge))
    root.at("judge").warn("no rule or preference asks this judge. A check that may ask one needs `judge: true`.");
  return { judge, preferences };
}

/** From the file that names it. promptstat 0.1 took a judge's path from the working directory, which still works. */
function locate(path: string, { file }: Place): string {
  const near = resolve(dirname(file), path);
  return existsSync(near) || !existsSync(path) ? near : resolve(path);
}
