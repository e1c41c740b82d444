import { dirname } from "node:path";
import { findCheck } from "../checks/catalog.js";
import type { Answer, CheckEnvironment, Question } from "../checks/definition.js";
import type { Check } from "../checks/types.js";
import { InputError, type Problem } from "../core/errors.js";
import type { Model } from "../core/model.js";
import type { Rule } from "../core/rule.js";

export type AskJudge = (judge: Model, question: Question) => Promise<Answer>;

/** Loads each rule's check, and reports every rule that can't work at once. Rules that are alike share one. */
export async function loadChecks(
  rules: readonly Rule[],
  askJudge: AskJudge,
  isStandIn?: CheckEnvironment["isStandIn"],
): Promise<Map<Rule, Check>> {
  const checks = new Map<Rule, Check>();
  const loading = new Map<string, Promise<Check>>();
  const problems: Problem[] = [];
  for (const rule of new Set(rules)) {
    const key = JSON.stringify([rule.check, rule.options, rule.place.file]);
    const check =
      loading.get(key) ??
      loadCheck(rule, { directory: dirname(rule.place.file), ask: askerFor(rule, askJudge), isStandIn });
    loading.set(key, check);
    try {
      checks.set(rule, await check);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      for (const { place = rule.place, message } of error.problems) problems.push({ place, message });
    }
  }
  if (problems.length > 0) throw new InputError(problems);
  return checks;
}

async function loadCheck(rule: Rule, environment: CheckEnvironment): Promise<Check> {
  const definition = findCheck(rule.check);
  if (!definition) throw new InputError(`unknown check "${rule.check}".`);
  return definition.load(rule.options, environment);
}

function askerFor({ id, judge }: Rule, askJudge: AskJudge): CheckEnvironment["ask"] {
  return async (question) => {
    if (!judge) throw new Error(`The check of "${id}" asks a model, and its definition lacks \`asks\`.`);
    return askJudge(judge, question);
  };
}
