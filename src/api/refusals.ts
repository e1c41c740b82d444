/** What a run refuses before any call: flags that conflict, and gates that no reply could decide. */

import { InputError } from "../core/errors.js";
import { gatesEveryRule } from "../core/gate.js";
import { ADHERENCE, ruleMetric, ruleOf } from "../core/metric.js";
import { isApplication } from "../core/model.js";
import { COMPLETE_RULE, type Rule } from "../core/rule.js";
import type { Arm } from "../plan/arms.js";
import type { Plan } from "../plan/plan.js";
import { rulesApplying } from "../plan/trials.js";
import { scriptConversation } from "../prompt/script.js";
import { allRules } from "../suite/rules.js";
import type { Suite } from "../suite/types.js";
import type { RunOptions } from "./types.js";
import type { Experiment } from "./workload.js";

/** Whether the run is gated against an earlier version. */
export function isCompared({ baseline, against }: RunOptions): boolean {
  return baseline !== undefined || against !== undefined;
}

export function refuseConflicts(options: RunOptions, arms: number): void {
  if (options.baseline !== undefined && options.against !== undefined)
    throw new InputError("Gate against --baseline or --against, not both.");
  if (options.untilClear && (options.shard || options.stopEarly))
    throw new InputError(
      "--until-clear looks at all the tasks after each round, so it can't go with --shard or --stop-early.",
    );
  if (options.untilClear && !isCompared(options) && arms === 1)
    throw new InputError(
      "--until-clear needs a comparison. Add a second variant, reminder or model, or use --against or --baseline.",
    );
}

/** `whole` is the suite before `--filter` and `--limit`, which may leave a rule with no turn on purpose. */
export function refuseIdleRules(plan: Plan, whole: Suite, options: RunOptions): void {
  const { gate } = plan.suite;
  const rates = [
    ...Object.keys(gate.floors),
    ...gate.mustPass.rules.map(ruleMetric),
    ...(isCompared(options) ? gate.metrics : []),
  ];
  const isGated = ({ id, group }: Rule): boolean =>
    (isCompared(options) && gatesEveryRule(gate)) ||
    [ADHERENCE, group, ruleMetric(id)].some((rate) => rates.includes(rate));
  const { setup } = plan.arms[0] as Arm;
  const appliesInWhole = (rule: Rule): boolean =>
    whole.tasks.some((task) => rulesApplying(whole.rules, scriptConversation(setup, task, 1)).includes(rule));
  // Tasks may share a rule's id, and the rule then decides something if any copy does.
  const isAllIdle = ({ id }: Rule): boolean => allRules(plan.suite).every((rule) => rule.id !== id || idle.has(rule));
  const idle = new Set(plan.idleForTags);
  const problems = [...idle]
    .filter((rule) => isGated(rule) && isAllIdle(rule) && !appliesInWhole(rule))
    .map(({ id, place }) => ({
      place,
      message: `rule "${id}" is gated but applies to no turn, so the gate could not be decided. Check its \`when\` and \`unless\` against the tags, or remove it.`,
    }));
  if (problems.length > 0) throw new InputError(problems);
}

/** `--filter` or `--limit` has left out something that the gate names, so no reply could make it pass. */
export function refuseUndecidable(suite: Suite): void {
  const { floors, mustPass } = suite.gate;
  const tasks = new Set(suite.tasks.map(({ id }) => id));
  const rules = new Set([COMPLETE_RULE, ...allRules(suite).map(({ id }) => id)]);
  const task = mustPass.tasks.find((id) => !tasks.has(id));
  const rule = [...mustPass.rules, ...Object.keys(floors).flatMap((metric) => ruleOf(metric) ?? [])].find(
    (id) => !rules.has(id),
  );
  if (task === undefined && rule === undefined) return;
  const what = task === undefined ? `the rule "${rule}"` : `the task "${task}"`;
  throw new InputError(
    `The gate names ${what}, which --filter, --limit or --depth leaves out, so it could not be decided. Include it.`,
  );
}

export function refuseUnmeasurable({ plan, session }: Experiment, options: RunOptions): void {
  if (!isCompared(options)) return;
  const { cost, latency } = plan.suite.gate.maxRise ?? {};
  if (latency !== undefined && options.batch)
    throw new InputError("gate.maxRise limits latency, which a batched reply lacks. Run without --batch.");
  const unpriced = plan.suite.models.find(
    (model) => !model.isHost && !isApplication(model) && !session.models.clientOf(model).price,
  );
  // A provider of the user's own may give each reply its cost.
  if (cost !== undefined && unpriced && !options.provider?.(unpriced))
    throw new InputError(
      `gate.maxRise limits cost, and the price of ${unpriced.label} is unknown. Give it under \`prices\`, or limit outputTokens.`,
    );
}
