import { describeProblem } from "../core/errors.js";
import { suggest } from "../core/suggest.js";
import { needsOf } from "../plan/plan.js";
import { tagsOf } from "../plan/select.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";

/** Tags that a turn gets as it is played. */
const GIVEN_TAG = /^(?:turn|policy):/;

/** Settings that a run would ignore. `whole` is the suite before the command line narrowed it or gave it other models. */
export function idleSettings(whole: Suite, chosen: Suite): string[] {
  return [...idleExemptions(whole), ...idlePrices([whole, chosen])];
}

function idleExemptions(suite: Suite): string[] {
  const rules = allRules(suite).filter(({ unless }) => unless.length > 0);
  const tags = rules.length > 0 ? [...new Set(suite.tasks.flatMap(tagsOf))] : [];
  return rules.flatMap(({ id, unless, place }) =>
    unless
      .filter((tag) => !tags.includes(tag) && !GIVEN_TAG.test(tag))
      .map((tag) => {
        const hint = tags.length > 0 ? suggest(tag, tags) : "";
        const message = `rule "${id}" has \`unless: ${tag}\`, but no task has that tag. ${hint}`.trim();
        return describeProblem({ place, message });
      }),
  );
}

function idlePrices(suites: readonly Suite[]): string[] {
  const keys = [...(suites[0]?.prices.keys() ?? [])];
  if (keys.length === 0) return [];
  const models = suites.flatMap((suite) => {
    const { models, rules, preferences } = needsOf(suite);
    return [...models, ...[suite, ...rules, ...preferences].flatMap(({ judge }) => judge ?? [])];
  });
  const labels = [...new Set(models.map(({ label }) => label))];
  return keys
    .filter((key) => !models.some(({ label, id, name }) => [label, id, name].includes(key)))
    .map((key) => `\`prices\` names "${key}", which is no model of this run. ${suggest(key, labels)}`);
}
